package syntax

import (
	"slices"
	"strings"
	"testing"
)

func TestNeeds(t *testing.T) {
	// Cells are divided by |, and those that the last one needs begin with +.
	for _, notebook := range []string{
		`+x := 1 | y := 2 | fmt.Println(y) | fmt.Println(x)`,
		`+x := 1 |+x++ |+p := &x |+*p = 5 | x`,
		`+n := 0 |+func inc() { n++ } |+inc() | n`,
		`+func f() int { return 1 } | f() |+func f() int { return 2 } | f()`,
		`+func g() int { return 1 } |+func f() int { return g() } | for i := range 3 { f() } | for i := range 2 { f() }`,
		`+type T int |+func (t *T) M() {} | T(2) | new(T).M()`,
		`+rng.Int() | rand.Int() | rng.Int() + rand.Int()`,
		`+log.SetFlags(0) | strings.ToUpper("a") | log.Print(strings.ToLower("A"))`,
		`+os.Mkdir("a", 0o777) |+net.Save("a/b") |+%%writefile c |+import "a.test/b" | gray.Load("c")`,
		`+%time x := 1 | %timeit 2 | x`,
		`+x := 1 + | y := len( | len(x)`,
		`for {} | 1`,
		"+%%time\n!make | %%time\n%who | gray.Load(`c`)",
	} {
		sources, want := strings.Split(notebook, "|"), []int{}
		for i, source := range sources {
			if sources[i] = strings.TrimSpace(strings.TrimPrefix(source, "+")); source[0] == '+' {
				want = append(want, i)
			}
		}
		if got := Needs(sources); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", notebook, got)
		}
	}
}
