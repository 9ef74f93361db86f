package syntax

import (
	"fmt"
	"slices"
	"testing"
)

func TestDeclared(t *testing.T) {
	got, err := Declared("import \"os\"\n%env A=1\nconst c = 1\na, _ := 1, 2\nvar (\n\tb int\n)\nearlier = 3\nif local := 1; true {}\nfunc f() { inner := 1 }")
	if slices.Sort(got); err != nil || !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestRefer(t *testing.T) {
	refs := Refer([]string{
		"import \"study/lib\"\ndir, set := \"data\", \"train\"\n%load 'my lib.go'\n!wc -l <words.txt",
		"os.ReadFile(filepath.Join(dir, set+\".csv\"))\n%time lib.Open(fmt.Sprintf(\"frame%03d.png\", 1))",
		`out := "best.bin"; net.Save(out); os.OpenFile("log", os.O_APPEND, 0); os.OpenFile("in", os.O_RDONLY, 0); b.WriteString("name")`,
		"not Go (",
	}, []string{"set"})
	for _, name := range []string{"data/*.csv", "frame*.png", "words.txt", "my lib.go", "in", "name"} {
		if !slices.Contains(refs.Named, name) {
			t.Errorf("%s is not among %q", name, refs.Named)
		}
	}
	written := slices.DeleteFunc(refs.Written, func(name string) bool { return name == "*" })
	if got := fmt.Sprint(refs.Imports, refs.Loaded, written); got != "[study/lib] [my lib.go] [best.bin log]" {
		t.Errorf("got %s", got)
	}
}

func TestBrackets(t *testing.T) {
	var b Brackets
	for _, c := range []struct {
		line string
		open bool
	}{{"f(func() {", true}, {"s := `)", false}, {"}`; g('}')", true}, {"})", false}} {
		if got := b.StillOpen(c.line); got != c.open {
			t.Errorf("after %s: %t", c.line, got)
		}
	}
}

func TestStatements(t *testing.T) {
	for source, want := range map[string][]int{
		"func f() {\n\tg()\n}\n\nf()":                 {2, 5},
		"var (\n\ta = 1\n\tb = 2\n)":                  {2, 3},
		"select {\ncase <-c:\n\tf()\n}":               {1, 3},
		"!ls\n%time f()\n%%time\n%who\n%%timeit\ng()": {2, 6},
		"%%writefile a\nf()":                          nil,
		"f(":                                          nil,
	} {
		if got := Statements(source); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", source, got, want)
		}
	}
}

func TestOutlineSeesInsideMagics(t *testing.T) {
	o := OutlineOf("%%time\nimport \"os\"\n!ls -l\n%time x := os.Args")
	if got := fmt.Sprint(o.Magics, o.Imports, o.Declared()); got != "[{%%time } {! ls -l} {%time x := os.Args}] [os] [x]" {
		t.Errorf("got %s", got)
	}
}
