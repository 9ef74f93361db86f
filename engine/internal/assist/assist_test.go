package assist_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/assist"
	"github.com/basinbook/basinbook/engine/wire"
)

const earlierCells = `import m "math"
// A Point is a place.
type Point struct{ X, Y float64; label string }
// Norm is the length.
func (p Point) Norm() float64 { return m.Hypot(p.X, p.Y) }
func (p *Point) Scale(k float64) {}
type Stack[T any] struct{ items []T }
func (s *Stack[T]) Pop() T { panic(0) }
var (origin Point; points []Point; builder strings.Builder; größe int)
`

func newAssistant(t testing.TB) assist.Assistant {
	t.Helper()
	session := engine.New(engine.Config{Dir: t.TempDir()})
	if _, err := session.Run(t.Context(), engine.Cell{Source: earlierCells}); err != nil {
		t.Fatal(err)
	}
	return assist.New(session)
}

func valueOf(name string) string { return "value of " + name }

// atCursor removes the cursor's mark from a cell.
func atCursor(marked string) (source string, cursor int) {
	return strings.Replace(marked, "‸", "", 1), strings.Index(marked, "‸")
}

func texts(c wire.Completion) (list []string) {
	for _, item := range c.Matches {
		list = append(list, item.Text)
	}
	return list
}

var completions = map[string]string{
	"fmt.Pri‸":                            "Print Printf Println",
	"fmt.printl‸":                         "Println",
	"fmt.Printl‸xyz(1)":                   "Println",
	"strco‸":                              "strconv",
	"distu‸":                              "distuv",
	"rand.NewP‸":                          "NewPCG",
	"m.Hyp‸":                              "Hypot",
	"fallt‸":                              "fallthrough",
	"appe‸":                               "append",
	"grö‸":                                "größe",
	"origin.‸":                            "X Y label Norm Scale",
	"Point.‸":                             "Norm Scale",
	"points[0].N‸":                        "Norm",
	"builder.Wr‸":                         "Write WriteByte WriteRune WriteString",
	"builder.bu‸":                         "",
	"(&Stack[Point]{}).Pop().N‸":          "Norm",
	"must(os.Open(`a`)).ReadD‸":           "ReadDir",
	"time.Now().\n\tUnixM‸":               "UnixMicro UnixMilli",
	"mat.NewDense(1, 1, nil).T().D‸":      "Dims",
	"fmt.Println(1, origin.N‸":            "Norm",
	"fmt.Println(origin.N‸)":              "Norm",
	"defer builder.Res‸":                  "Reset",
	"go builder.Res‸":                     "Reset",
	"if origin.N‸":                        "Norm",
	"if v := origin.N‸ {\n}":              "Norm",
	"for _, pt := range points {\npt.N‸":  "Norm",
	"for index := 0; inde‸":               "index",
	"for _, pt := range points {\n}\npt‸": "",
	"switch v := any(1).(type) {\ncase Point:\nv.N‸":                     "Norm",
	"switch origin.X {\ncase origin.Y‸":                                  "Y",
	"select {\ncase <-ctx.Do‸":                                           "Done",
	"sort.Slice(points, func(left, right int) bool { return points[lef‸": "left",
	"zebra := zeb‸":                                                "",
	"zeb‸\nzebra := 1":                                             "",
	"origin := time.Now()\norigin.Ye‸":                             "Year YearDay",
	"origin := origin.N‸":                                          "Norm",
	"v := 1\nv := origin\nv.N‸\nv := 2":                            "Norm",
	"v := 1\nv := origin\nzebra := 2\nzeb‸":                        "zebra",
	"fmt := origin\nfmt.N‸":                                        "Norm",
	"var early Point\nfunc f() { early.N‸":                         "Norm",
	"func f() { late.N‸ }\nlate := origin":                         "Norm",
	"func f(zebra Point) (zebu int) {\nzeb‸":                       "zebra zebu",
	"func f(p Poi‸":                                                "Point",
	"func f[Elem fmt.Stringer](v Elem) {\nv.‸":                     "String",
	"func (p Point) Twice() {\np.‸":                                "X Y label Norm Scale Twice",
	"func (s *Stack[T]) Len() int { return len(s.i‸":               "items",
	"later().N‸\nfunc later() Point { return origin }":             "Norm",
	"f(later().N‸\nfunc later() Point {}":                          "Norm",
	"type Point struct{ Z int }\nPoint{}.‸":                        "Z",
	"type A struct{ *A; Point; Y int }\nvar a A\na.‸":              "A Point X Y label Norm Scale",
	"type A struct{ at time.Dur‸":                                  "Duration",
	"1 +* ) (]\norigin.N‸":                                         "Norm",
	"package main\nimport s \"strings\"\nfunc main() {\ns.ToU‸\n}": "ToUpper ToUpperSpecial",
	"import \"math/rand\"\nrand.Int31‸":                            "Int31 Int31n",
	"import \"fmt\"; fmt.Errorf‸":                                  "Errorf",
	"import \"nowhere\"\nnowhere.‸":                                "",
	"type A Point\nA{}.‸":                                          "X Y label",
	"type A = Point\nfunc (A) Twice() {}\norigin.T‸":               "Twice",
	"Point{X: 1, ‸":                                                "Y label",
	"Point{‸, Y: 1}":                                               "X label",
	"Point{la‸: 1}":                                                "label",
	"Point{X: orig‸":                                               "origin",
	"Point{orig‸":                                                  "origin",
	"[]*Point{{lab‸":                                               "label",
	"distuv.Normal{‸}":                                             "Mu Sigma Src",
	"%%compile\norigin.N‸":                                         "Norm",
	"%%\r\nv := `a\r\nb` // c\r\norigin.N‸":                        "Norm",
	"%time origin.N‸":                                              "Norm",
	"!ls data/*.png\norigin.N‸":                                    "Norm",
	"// origin.‸":                                                  "",
	"/* origin.‸ */":                                               "",
	"1.‸":                                                          "",
	"12‸":                                                          "",
	"missing.‸":                                                    "",
	`import "encoding/x‸`:                                          "encoding/xml",
	"import (\n\"fmt\"\nd \"distu‸\"\n)":                           "gonum.org/v1/gonum/stat/distuv",
	`os.Open("‸`:                                                   `data/ say \"hi\".txt`,
	`os.Open("data/ph‸")`:                                          "data/photo.png",
	`os.Open(".h‸`:                                                 ".hidden",
	`os.Open("data/photo.png").‸`:                                  "",
}

func TestComplete(t *testing.T) {
	a := newAssistant(t)
	t.Chdir(t.TempDir())
	for _, name := range []string{"data/photo.png", `say "hi".txt`, ".hidden"} {
		if os.MkdirAll(filepath.Dir(name), 0o777) != nil || os.WriteFile(name, nil, 0o666) != nil {
			t.Skip("cannot create", name)
		}
	}
	for marked, want := range completions {
		if got := strings.Join(texts(a.Complete(atCursor(marked))), " "); got != want {
			t.Errorf("%q: got %.200q, want %q", marked, got, want)
		}
	}
}

func TestKindsAndSignatures(t *testing.T) {
	a := newAssistant(t)
	for source, want := range map[string]wire.Match{
		"origin.X": {Text: "X", Kind: "field", Signature: "float64"},
		"point":    {Text: "points", Kind: "variable", Signature: "[]Point"},
		"Poin":     {Text: "Point", Kind: "class", Signature: "struct"},
		"math.Pi":  {Text: "Pi", Kind: "constant", Signature: "untyped float"},
		"ran":      {Text: "rand", Kind: "module", Signature: "math/rand/v2"},
		"rang":     {Text: "range", Kind: "keyword", Signature: ""},
		"len":      {Text: "len", Kind: "function", Signature: "func(v Type) int"},
	} {
		if got := a.Complete(source, len(source)).Matches; !slices.Contains(got, want) {
			t.Errorf("%q: got %v, want %v", source, got, want)
		}
	}
}

func TestHelp(t *testing.T) {
	a := newAssistant(t)
	for marked, wants := range map[string][]string{
		"fmt.Pri‸ntln":                              {"func fmt.Println(a ...any) (n int, err error)\n\nPrintln formats"},
		"strings.Repeat(\"a\", ‸":                   {"func strings.Repeat("},
		"strings.Repeat(f(1), 2‸)":                  {"func strings.Repeat("},
		"strings.Repeat(\"a\", 2)‸":                 {"func strings.Repeat("},
		"strings.Repeat(unknown‸":                   {"func strings.Repeat("},
		"slices.Sort‸":                              {"func slices.Sort[S ~[]E, E cmp.Ordered](x S)", "ascending"},
		"builder.Len‸":                              {"func (*strings.Builder) Len() int", "accumulated bytes"},
		"strings.Builder.Len‸":                      {"func (*strings.Builder) Len() int"},
		"ctx.Done‸":                                 {"Done returns a channel"},
		"http.Client{Timeout‸: 1}":                  {"field Timeout time.Duration", "time limit"},
		"distuv.Normal{‸":                           {"Mu    float64\n", "Gaussian", "func (distuv.Normal) CDF("},
		"io.Reader‸":                                {"Read(p []byte)", "wraps the basic Read"},
		"math.Pi‸":                                  {"const math.Pi untyped float = 3.14159"},
		"rand‸":                                     {`package rand // import "math/rand/v2"`, "pseudo-random", "func rand.IntN(n int) int"},
		"append(‸":                                  {"func append(slice []Type, elems ...Type) []Type\n\nThe append built-in"},
		"float64‸":                                  {"IEEE 754"},
		"origin‸":                                   {"var origin Point\n\nvalue of origin"},
		"Point‸":                                    {"label string", "A Point is a place.", "func (*Point) Scale(k float64)"},
		"origin.Norm‸()":                            {"Norm is the length."},
		"f‸(1)\n// f is new.\nfunc f(n int) {}":     {"func f(n int)\n\nf is new."},
		"// T is new.\ntype T‸ struct{ n int }":     {"T is new."},
		"type T struct{\nn int // count\n}\nT{}.n‸": {"field n int\n\ncount"},
		"func f(origin string) { origin‸ }":         {"var origin string"},
		"missing‸":                                  nil,
		"origin.fmt‸":                               nil,
		"‸":                                         nil,
		"if true {\n‸":                              nil,
	} {
		source, cursor := atCursor(marked)
		got := a.Help(source, cursor, valueOf)
		if (got != "") != (wants != nil) || strings.Contains(got, "value of") != (marked == "origin‸") {
			t.Errorf("%q: got %q", marked, got)
		}
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("%q: %.400q lacks %q", marked, got, want)
			}
		}
	}
}

func TestTheSessionsObjectsAreLeftAlone(t *testing.T) {
	session := engine.New(engine.Config{Dir: t.TempDir()})
	if _, err := session.Run(t.Context(), engine.Cell{Source: "fresh := 1"}); err != nil {
		t.Fatal(err)
	}
	fresh := session.Scope().Objects["fresh"]
	before := fresh.Parent()
	if text := assist.New(session).Help("fresh", 0, valueOf); !strings.Contains(text, "value of fresh") || fresh.Parent() != before {
		t.Errorf("help is %q, and the variable's scope %v", text, fresh.Parent())
	}
}

func TestReadiness(t *testing.T) {
	for want, sources := range map[string][]string{
		"complete:": {
			"", "1 + 2", "x := 1 // {", "func f() {}\nf()", "import \"fmt\"", "package main\nfunc main() {}",
			"for i := 0; i < 3; i++ {\n}", "s := `a\n{`", "%time f(", "!echo it's", "func() {}()", "x;", "/* a */",
		},
		"incomplete:": {"s := `a", "/* a", "f(`a\n"},
		"incomplete:    ": {
			"func f() {", "x := 1 +", "f(1,", "f(1,\n", "import (", "type T struct {\nX int", "x.", "var", "if x {\n} else {",
			"for range 3 { // loop", "switch x {\ncase 1:", "func (p Point) Norm() float64 {\nreturn 1\n", "xs := []int{1, 2",
		},
		"incomplete:        ": {"func f() {\nif x {"},
		"invalid:":            {"1 2", "f(]", "}", `s := "a`, "x := := 1", "f(1 2,", "import fmt 1", "a b\nfunc f() {", "x = 'a"},
	} {
		for _, source := range sources {
			if status, indent := assist.Readiness(source); string(status)+":"+indent != want {
				t.Errorf("%q is %s:%q, want %q", source, status, indent, want)
			}
		}
	}
}

// FuzzAnyCursor's seeds ask about every place in every cell above, and in every beginning of one.
func FuzzAnyCursor(f *testing.F) {
	a := newAssistant(f)
	for marked := range completions {
		source, _ := atCursor(marked)
		f.Add(source)
	}
	f.Add(earlierCells)
	f.Fuzz(func(t *testing.T, whole string) {
		for cursor := range len(whole) + 1 {
			assist.Readiness(whole[:cursor])
			for _, source := range []string{whole, whole[:cursor]} {
				a.Help(source, cursor, valueOf)
				if c := a.Complete(source, cursor); c.Start < 0 || c.Start > c.End || c.End != cursor {
					t.Errorf("%q at %d: replaces %d to %d", source, cursor, c.Start, c.End)
				}
			}
		}
	})
}

func ExampleAssistant_Complete() {
	a := assist.New(engine.New(engine.Config{}))
	source := "for _, word := range strings.Fiel"
	for _, item := range a.Complete(source, len(source)).Matches[:1] {
		fmt.Println(item.Text, item.Signature)
	}
	// Output: Fields func(s string) []string
}

func TestCompletionAfterManyRedeclarations(t *testing.T) {
	a := newAssistant(t)
	const top = "type pair struct{ left, right int }\nfunc build() pair { return pair{} }\nearliest := build()\nv := earliest\n"
	again := strings.Repeat("v := v\n", 300)
	for marked, want := range map[string]string{
		"var e any\ne, n := v, 1\ne.‸":                     "",
		again + "v.‸":                                      "left right",
		again + "earlie‸":                                  "earliest",
		again + "build().r‸":                               "right",
		again + "origin.N‸":                                "Norm",
		again + "v := time.Now()\nv.Ye‸":                   "Year YearDay",
		again + "v.‸\nv := time.Now()\n" + again:           "left right",
		"func f() { v.Ye‸ }\n" + again + "v := time.Now()": "Year YearDay",
	} {
		if got := strings.Join(texts(a.Complete(atCursor(top+marked))), " "); got != want {
			t.Errorf("%q: got %q, want %q", strings.ReplaceAll(marked, again, "..."), got, want)
		}
	}
}

func BenchmarkComplete(b *testing.B) {
	a := newAssistant(b)
	for name, source := range map[string]string{
		"member":     "fmt.Pri",
		"name":       "poi",
		"local":      "func f(ps []Point) {\nfor _, p := range ps {\nfmt.Println(p.",
		"5000 lines": strings.Repeat("v := math.Sqrt(2)\nfmt.Println(v)\n", 2500) + "origin.",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				a.Complete(source, len(source))
			}
		})
	}
}

func BenchmarkHelpOnABigPackage(b *testing.B) {
	a := newAssistant(b)
	for b.Loop() {
		a.Help("http", 4, nil)
	}
}
