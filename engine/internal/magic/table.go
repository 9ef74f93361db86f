package magic

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An entry documents a magic.
type entry struct {
	name string
	// usage shows the arguments.
	usage   string
	summary string
	takes   arguments
	run     func(*call, context.Context) error // nil for the engine's own
}

// arguments says what the rest of a magic's line may hold. For any finer rule the magic returns errUsage.
type arguments int

const (
	optional arguments = 0
	none     arguments = 1 << iota
	required
	paths // the names of files are completed
)

// entries lists the magics in the order of %help.
func entries() []entry {
	return []entry{
		{"%time", "STATEMENT", "Run a statement and say how long it took", required, (*call).time},
		{"%timeit", "[-n LOOPS] [-r RUNS] STATEMENT", "Time a statement by running it many times", optional, (*call).timeit},
		{"%who", "[var|const|func|type]...", "List the declared names", optional, (*call).who},
		{"%reset", "", "Forget every name and import", optional, (*call).reset},
		{"%forget", "NAME...", "Remove names", optional, (*call).forget},
		{"%stale", "", "List the variables that are lost, or were made from something that has changed", none, (*call).stale},
		{"%rerun", "", "Run the cells of the stale variables again", none, (*call).rerun},
		{"%save", "FILE", "Write the imports, declarations and values to a file", required | paths, (*call).save},
		{"%restore", "FILE", "Bring back what %save wrote", required | paths, (*call).restore},
		{"%debug", "[EXPRESSION]", "Show the variables of the last panic's calls, and evaluate expressions there", optional, (*call).debug},
		{"%stop", "", "Stop the goroutines that earlier cells left running", none, (*call).stop},
		{"%env", "[NAME[=VALUE]]", "List the names of environment variables, or show or set one", optional, (*call).env},
		{"%cd", "[DIR]", "Change or show the working directory", paths, (*call).cd},
		{"%pwd", "", "Show the working directory", none, (*call).cd},
		{"%ls", "[ARGUMENT]...", "List files", paths, (*call).ls},
		{"%load", "FILE", "Run a file as a cell", required | paths, (*call).load},
		{"%get", "MODULE[@VERSION]...", "Require a module at a version", required, (*call).get},
		{"%help", "[NAME]", "List the magics, or describe a name", optional, (*call).help},
		{"%%time", "", "Run the cell and say how long it took", none, (*call).time},
		{"%%timeit", "[-n LOOPS] [-r RUNS]", "Time the cell by running it many times", optional, (*call).timeitCell},
		{"%%sql", "[DB] [NAME [[]TYPE]]", "Run SQL on files and slices of structs, or on a *sql.DB", optional, (*call).sql},
		{"%%writefile", "[-a] FILE", "Write the cell to a file, or append it", paths, (*call).writefile},
		{"%%bash", "[ARGUMENT]...", "Run the cell in bash", paths, (*call).bash},
		{"%%sh", "[ARGUMENT]...", "Run the cell in sh", paths, (*call).sh},
		{"%%script", "COMMAND", "Run a command with the cell as its input", required | paths, (*call).script},
		{"%%test", "[-run RE] [-bench RE] [-benchtime T]", "Run the cell's tests, examples and benchmarks", optional, (*call).test},
		{"%%profile", "[FILE]", "Run the cell and list its costliest functions", paths, (*call).profile},
		{"%%compile", "", "Run the cell as compiled code", optional, nil},
		{"%%interpret", "", "Run the cell in the interpreter", optional, nil},
		{Command, "COMMAND", "Run a shell command", required | paths, (*call).command},
		{Question, "NAME", "Describe a name; NAME? does too", optional, (*call).help},
	}
}

func find(name string) *entry {
	all := entries()
	if i := slices.IndexFunc(all, func(e entry) bool { return e.name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

// call runs the magic if the arguments fit it, and otherwise shows how it is written.
func (e entry) call(ctx context.Context, c *call) error {
	err := errUsage
	if c.args == "" && e.takes&required == 0 || c.args != "" && e.takes&none == 0 {
		err = e.run(c, ctx)
	}
	if errors.Is(err, errUsage) {
		return errors.New("usage: " + e.synopsis())
	}
	return err
}

// synopsis shows how the magic is written.
func (e entry) synopsis() string {
	if e.name == Command || e.name == Question {
		return e.name + e.usage
	}
	return strings.TrimSpace(e.name + " " + e.usage)
}

// describe returns the help on a magic, or nothing if there is none of that name.
func describe(name string) string {
	if e := find(name); e != nil {
		return e.synopsis() + "\n\n" + e.summary + "."
	}
	return ""
}

func (c *call) help(ctx context.Context) error {
	if c.args == "" {
		var rows []string
		for _, e := range entries() {
			rows = append(rows, e.synopsis()+"\t"+e.summary)
		}
		return c.printTable(rows)
	}
	text := describe(c.args)
	if text == "" {
		text = c.Describe(ctx, c.args)
	}
	if text == "" {
		return fmt.Errorf("undefined: %s", c.args)
	}
	c.Page(strings.TrimRight(text, "\n") + "\n")
	return nil
}

// An UnknownError reports a line that has the form of a magic and names none.
type UnknownError struct{ Part }

func (e *UnknownError) Error() string {
	if advice := counterpartOf(e.Magic); advice != "" {
		return fmt.Sprintf("unknown magic %s; %s", e.Magic, advice)
	}
	if other := "%" + e.Magic; find(other) != nil {
		return fmt.Sprintf("unknown magic %s; %s takes the lines below it", e.Magic, other)
	}
	return fmt.Sprintf("unknown magic %s; %%help lists them", e.Magic)
}

// Split separates a cell's magics from its Go code. A magic begins a line on which a top-level
// statement could begin. The lines %%, %%compile and %%interpret are the engine's, and stay in the Go.
//
// A line such as !ok is Go if it negates a call, a name used earlier in the cell,
// or a name for which declared returns true. Declared may be nil.
func Split(source string, declared func(name string) bool) ([]Part, error) {
	parts := separate(source, declared)
	for _, part := range parts {
		if part.Magic != "" && find(part.Magic) == nil {
			return nil, &UnknownError{part}
		}
	}
	return parts, nil
}
