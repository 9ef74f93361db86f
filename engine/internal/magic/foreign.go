package magic

import (
	"cmp"
	"errors"
	"go/token"
	"regexp"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// What people bring along from IPython, gonb and gophernotes, and what to write here in its place.

// otherMagics has the names of magics, separated by spaces, and their counterpart.
var otherMagics = map[string]string{
	"%whos %who_ls %list":                              "%who lists the declared names",
	"%run %loadpy":                                     "%load FILE runs a file",
	"%pip %conda %goflags %go111module":                "an import downloads its module, and %get MODULE@VERSION chooses a version",
	"%autoget %noautoget":                              "an import always downloads its module",
	"%track %untrack %goworkfix %load_ext %autoreload": "packages of the notebook's go.mod are found and watched without it",
	"%matplotlib":                                      "plots are shown without it: end the cell with chart.Line(xs, ys) or a gonum plot",
	"%pinfo %pinfo2 %pdoc %pdef %psource":              "?NAME describes a name",
	"%lsmagic %magic %quickref":                        "%help lists the magics",
	"%prun %%prun %lprun":                              "%%profile lists a cell's costliest functions",
	"%test %%pytest":                                   "%%test runs a cell's tests",
	"%main %exec":                                      "statements run where they stand, with no main",
	"%args":                                            `set os.Args = []string{"main", ...}`,
	"%set_env":                                         "%env NAME=VALUE sets a variable",
	"%rm %remove %xdel %reset_selective":               "declare the name again, or forget all names with %reset",
	"%sx %system %sc %%sx %%system %%!":                "!COMMAND runs a command, and %%bash a script",
	"%with_inputs %with_password":                      "fmt.Scan and display.Password ask for input",
	"%capture %%capture":                               "end the cell with ; to hide its value, or call display.Clear()",
	"%%html %%HTML %%js %%javascript":                  "call display.HTML(`...`)",
	"%%markdown":                                       "call display.Markdown(`...`)",
	"%%latex":                                          "call display.Latex(`...`)",
	"%%svg":                                            "call display.SVG(`...`)",
	"%%file":                                           "%%writefile FILE writes the cell",
	"%%python %%python3 %%perl %%ruby %%zsh":           "%%script PROGRAM gives the cell to any program",
	"%widgets %widgets_hb":                             "package widget needs no setting up",
	"%wasm":                                            "basinbook publish runs a notebook in a browser",
}

func counterpartOf(magic string) string {
	for names, advice := range otherMagics {
		if strings.Contains(" "+names+" ", " "+magic+" ") {
			return advice
		}
	}
	return ""
}

const gonbDisplay = "gonb's packages show nothing here: use display.HTML, Markdown, PNG, SVG and Show, " +
	"display.Output to update a display, fmt.Scan for input, and package widget"

// otherCalls pairs a pattern of the compiler's complaint with advice.
var otherCalls = map[string]string{
	`undefined: (gonbui|widgets|comms|dom)\b`: gonbDisplay,
	`undefined: (Display|_ctx|display\.(Any|Auto|Image|JPEG|Display|MakeData3?|Data|MIMEMap))\b|undefined: display$`: "display.Show(value) shows any value, images included, and so does ending the cell with it",
	`undefined: display\.Math\b`:                             "display.Latex shows a formula",
	`undefined: display\.JavaScript\b`:                       "display.HTML takes a <script> element",
	`undefined: display\.(File|PDF)\b`:                       "read the file, and give it to display.PNG, SVG or HTML",
	`undefined: clear_output\b`:                              "display.Clear() removes the cell's output",
	`assignment mismatch: 2 variables but plot\.New returns`: "plot.New no longer returns an error: write p := plot.New(), and end the cell with p to show it",
	`illegal character U\+0024`:                              "a shell command begins with !, not $",
}

// advise adds to a compile error what to write instead, if the code was meant for another kernel.
func advise(err error) error {
	failed, ok := errors.AsType[*engine.Error](err)
	if !ok || failed.Kind != engine.CompileError {
		return err
	}
	for complaint, advice := range otherCalls {
		if regexp.MustCompile(complaint).MatchString(failed.Message) {
			failed.Message += "; " + advice
			failed.Trace = append(failed.Trace, advice)
			break
		}
	}
	return err
}

// refuseGonb fails a cell that imports the packages through which gonb's cells talk to gonb. They would do nothing.
func refuseGonb(cell engine.Cell) error {
	const gonbui = "github.com/janpfeifer/gonb/gonbui"
	if !strings.Contains(cell.Source, gonbui) {
		return nil
	}
	parsed, _ := split.Parse(token.NewFileSet(), cell.Source) // the engine reports a mistake
	for _, spec := range cmp.Or(parsed, new(split.Cell)).Imports {
		if strings.HasPrefix(spec.Path.Value[1:], gonbui) {
			return failure(engine.CompileError, cell, parsed.Position(spec.Pos()).Line-1, errors.New(gonbDisplay))
		}
	}
	return nil
}
