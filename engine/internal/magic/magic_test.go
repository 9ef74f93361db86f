package magic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine"
)

// A testHost writes what a front end would show, or be told.
type testHost struct {
	session *engine.Session
	strings.Builder
}

func (h *testHost) Session() *engine.Session                       { return h.session }
func (h *testHost) Summary(_ context.Context, value any) string    { return fmt.Sprint(value) }
func (h *testHost) Describe(_ context.Context, name string) string { return "about " + name }
func (h *testHost) Page(text string)                               { h.WriteString(text) }
func (h *testHost) Loaded(string, []byte)                          { h.WriteString("(loaded)\n") }
func (h *testHost) Moved()                                         { h.WriteString("(moved)\n") }
func (h *testHost) Reset()                                         { h.session = engine.New(engine.Config{}) }
func (h *testHost) Get(_ context.Context, module string) error     { return errors.New("no " + module) }

// play runs cells, and returns what they print, their values and their errors. The user types the answers.
func play(t *testing.T, cells []string, answers ...string) string {
	t.Chdir(t.TempDir())
	t.Setenv("BASINBOOK_COMPILER", "off")
	h := new(testHost)
	h.Reset()
	shell := Shell{Host: h, Stdout: h, Stderr: h, Ask: func(string) (line string, err error) {
		if len(answers) == 0 {
			return "", io.EOF
		}
		line, answers = answers[0], answers[1:]
		return line, nil
	}}
	for _, source := range cells {
		if values, err := shell.Run(t.Context(), engine.Cell{Name: "In", Source: source}); err != nil {
			fmt.Fprintln(h, err)
		} else if len(values) > 0 {
			fmt.Fprintln(h, values...)
		}
	}
	return h.String()
}

func TestRun(t *testing.T) {
	t.Setenv("PHRASE", "")
	for _, c := range []struct{ cells, want string }{
		{"x := 1\n%time x++\nx", `Wall time: .*, CPU time: .*\n2\n`},
		{"%%time\n\n%time missing", `In:3:7: undefined: missing\n`},
		{"n := 0\n%timeit -n 3 -r 2 n++\nn", `.* per loop \(2 runs of 3 loops\), interpreted\n6\n`},
		{"const c = 3\nvar b bool\nfunc a() {}\n%who var const", `var +b +bool +false\nconst +c +untyped int +3\n`},
		{"a, b := 1, 2\n%forget a\n%who\n%reset -f\n%who", `var +b +int +2\nNothing is declared.\n`},
		{"%env PHRASE = 'a b'\n%env PHRASE", `\(moved\)\na b\n`},
		{"%%writefile d/a.go\nx := 2 | %%writefile -a d/a.go\nx * x | %load d/a.go", `Wrote d/a.go\nAppended to d/a.go\n\(loaded\)\n4\n`},
		{"%%writefile a.go\n%load a.go | %load a.go", `Wrote a.go\n\(loaded\)\na.go:1: a.go loads itself\n`},
		{"x := 7\n%save s\n%reset\n%restore s\nx", `Saved 1 variable .* to s.\nRestored 1 variable .* from s.\n7\n`},
		{"x?\n%pwd?", `about x\n%pwd\n\nShow the working directory.\n`},
		{"\n%get a b", `In:2: %get a: no a\n`},
		{"Display(1)", `In:1:1: undefined: Display; display.Show.*\n`},
	} {
		if got := play(t, strings.Split(c.cells, " | ")); !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
			t.Errorf("%q gave %q, want %q", c.cells, got, c.want)
		}
	}
}

func TestArgumentsThatDoNotFitShowTheUsage(t *testing.T) {
	for _, line := range []string{
		"%time", "%timeit", "%timeit -n 0 f()", "%who is", "%reset all", "%forget ,", "%stale x", "%rerun x", "%save", "%restore", "%stop x",
		"%pwd x", "%load", "%get", "%%time x", "%%timeit", "%%sql a b", "%%writefile", "%%script", "%%test -x", "!",
	} {
		if got, want := play(t, []string{line}), "In:1: usage: "+find(strings.Fields(line)[0]).synopsis()+"\n"; got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func TestDebugEvaluatesInTheCallsOfAPanic(t *testing.T) {
	got := play(t, []string{"func inner(n int) { panic(n) }\nfunc outer(m int) { inner(m + 1) }\nouter(20)", "%debug"}, "n * 2", "up", "m * 3")
	if want := `(?s)in inner\n.*n = 21\n.*\n42\nat In:2, in outer\n.*\n60\n$`; !regexp.MustCompile(want).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}

func TestAFailureTellsWhatIsLeftToRun(t *testing.T) {
	h := new(testHost)
	h.Reset()
	shell := Shell{Host: h, Stdout: h}
	_, err := shell.Run(t.Context(), engine.Cell{Source: "x := 1\n%who\nmissing\n%who"})
	if stop, ok := errors.AsType[*Stop](err); !ok || stop.Rest.Line != 2 || stop.Rest.Source != "missing\n%who" || stop.Partway {
		t.Errorf("got %#v", err)
	}
}
