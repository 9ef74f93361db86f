package check

import (
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/stdlib/symbols"
)

type session struct {
	*Table
	t        *testing.T
	importer types.Importer
}

func newSession(t *testing.T, cells ...string) session {
	table := NewTable()
	s := session{table, t, symbols.NewImporter(table.Fset)}
	for _, cell := range cells {
		s.check(cell).Commit()
	}
	return s
}

func (s session) check(source string) *Change {
	s.t.Helper()
	change, err := s.Check(source, s.importer)
	if err != nil {
		s.t.Fatal(source, ": ", err)
	}
	return change
}

func TestOnlyWhatDependsOnACellIsCheckedAgain(t *testing.T) {
	for cell, want := range map[string]string{
		"func unrelated() {}":                    "unrelated",
		"const size = 3":                         "T T.area big size",
		"func big(T) bool { return true }":       "big",
		"func (T) volume() int { return 1 }":     "T.volume",
		"func (T) area() int { return 2 }":       "T T.area big",
		"func (inner) shadow() {}":               "inner inner.shadow outer",
		"type T struct{ side [size]int }":        "T T.area big",
		"func (T) volume() {}\nfunc lonely() {}": "T T.area T.volume big lonely",
		"n := 1; fmt.Println(n, big(T{}), size)": "n",
	} {
		s := newSession(t, "const size = 2\ntype T struct{ side [size]int }\ntype inner struct{}\ntype outer struct{ inner }",
			"func (t T) area() int { return t.side[0] }\nfunc big(t T) bool { return t.area() > 1 }")
		var names []string
		for _, d := range s.check(cell).Touched() {
			names = append(names, d.Name)
		}
		if got := strings.Join(slices.Sorted(slices.Values(names)), " "); got != want {
			t.Errorf("%s touches %s, want %s", cell, got, want)
		}
	}
}

func TestAMethodThatIsNotCommittedLeavesNoTrace(t *testing.T) {
	s := newSession(t, "type T int")
	s.check("func (T) m() {}").Discard()
	if _, err := s.Check("func (T) n() {}\nundefined()", s.importer); err == nil {
		t.Fatal("no error")
	}
	for _, call := range []string{"T(0).m()", "T(0).n()"} {
		if _, err := s.Check(call, s.importer); err == nil {
			t.Errorf("%s compiles", call)
		}
	}
}

func TestLineagesIgnoreMethodsAndTheNamesOfParameters(t *testing.T) {
	lineage := func(source string) string { return newSession(t, source).Lookup("T").Lineage() }
	base := lineage("type T[E any] struct{ next *T[E] }")
	for source, same := range map[string]bool{
		"type T[X any] struct{ next *T[X] }\nfunc (T[X]) m() {}": true,
		"type T[E any] struct{ other *T[E] }":                    false,
		"type T[E any] struct{ next *T[E] `tag` }":               false,
		"type T[E comparable] struct{ next *T[E] }":              false,
	} {
		if lineage(source) == base != same {
			t.Errorf("%s: same lineage is not %t", source, same)
		}
	}
}

func TestCountsOfDataMovedAreNotShown(t *testing.T) {
	for source, want := range map[string]int{
		`fmt.Println()`: 0, `io.Copy(io.Discard, os.Stdin)`: 0, `os.Stdout.WriteString("")`: 0, `fmt.Sscan("")`: 0, `copy([]int{}, []int{})`: 0,
		`fmt.Sprint()`: 1, `strconv.Atoi("")`: 1, `binary.ReadVarint(nil)`: 1, `os.ReadFile("")`: 1,
		"func WriteReport() (int, error) { return 1, nil }\nWriteReport()": 1,
	} {
		if shown, _ := newSession(t).check(source).Cell.FinalValues(); shown != want {
			t.Errorf("%s shows %d values", source, shown)
		}
	}
}
