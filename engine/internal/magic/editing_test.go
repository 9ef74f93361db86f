package magic

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/assist"
)

func TestReadiness(t *testing.T) {
	for want, sources := range map[assist.Status][]string{
		assist.Complete:   {"", "x := 1", "%who", "!echo {", "x?", "%time f()", "%timeit -n 3 f()", "%%writefile a\n{\n", "%%time\nf()\n", "%%compile\nf()\n"},
		assist.Incomplete: {"for {", "%who\nf(", "%time for {", `!echo \`, "%%writefile a", "%%writefile a\nb", "%%test\nfunc f() {\n", "%%compile", "s := `\n%who"},
		assist.Invalid:    {"%nothing", "x := )", "%time x := )"},
	} {
		for _, source := range sources {
			if got, _ := Readiness(source); got != want {
				t.Errorf("Readiness(%q) = %s, want %s", source, got, want)
			}
		}
	}
}

func TestComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("notes.go", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string][]string{
		"%ti":           {"%time", "%timeit"},
		"x := 1\n%%w":   {"x := 1\n%%writefile"},
		"%load no":      {"%load notes.go"},
		"!wc -l <no":    {"!wc -l <notes.go"},
		"%time no":      nil,
		"s := `\n%ti":   nil,
		"b := a &&\n!n": nil,
	} {
		c, ok := Complete(source, len(source), nil)
		var got []string
		for _, item := range c.Matches {
			got = append(got, source[:c.Start]+item.Text)
		}
		if ok != (want != nil) || !slices.Equal(got, want) {
			t.Errorf("Complete(%q) = %q, %v; want %q", source, got, ok, want)
		}
	}
}

func TestHelp(t *testing.T) {
	if text := Help("%timeit f()", 3); !strings.HasPrefix(text, "%timeit [-n LOOPS]") {
		t.Errorf("help on the magic: %q", text)
	}
	if text := Help("%timeit f()", 9); text != "" {
		t.Errorf("help on its argument: %q", text)
	}
}

func TestManualListsEveryMagic(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/magics.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries() {
		if row := "`" + strings.ReplaceAll(e.synopsis(), "|", `\|`) + "`"; !strings.Contains(string(manual), row) {
			t.Errorf("docs/magics.md lacks %s", row)
		}
	}
}

func TestNoMagicOfOursIsCalledForeign(t *testing.T) {
	for _, e := range entries() {
		if advice := counterpartOf(e.name); advice != "" {
			t.Errorf("%s exists, and has the advice %q", e.name, advice)
		}
	}
}
