package history

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A notebook runs cells that are written as effects: "a b < x y" declares a and b, and reads x and y.
// On the left, "+a" assigns to a variable, and "f=text" defines a function.
type notebook struct {
	History
	*testing.T
	count int
}

func (n *notebook) end(id, effects string, outcome Outcome) {
	made, read, _ := strings.Cut(effects, "<")
	e := Effects{Reads: strings.Fields(read), Defines: map[string]string{}}
	for _, name := range strings.Fields(made) {
		if function, source, ok := strings.Cut(name, "="); ok {
			e.Defines[function] = source
		} else if variable, ok := strings.CutPrefix(name, "+"); ok {
			e.Assigns = append(e.Assigns, variable)
		} else {
			e.Declares = append(e.Declares, name)
		}
	}
	n.count++
	n.Record(Origin{Run: fmt.Sprint(n.count), ID: id, Name: id, Source: effects}, e, outcome)
}

// play takes cells as "id: effects".
func (n *notebook) play(cells ...string) {
	for _, cell := range cells {
		id, effects, _ := strings.Cut(cell, ":")
		n.end(id, effects, Outcome{Ended: true})
	}
}

func (n *notebook) want(reruns string, stale ...string) {
	n.Helper()
	var ids, lines []string
	for _, r := range n.Reruns() {
		ids = append(ids, r.ID)
	}
	for _, s := range n.Stale() {
		lines = append(lines, s.Name+" in "+s.Cell+": "+s.Why)
	}
	if strings.Join(ids, " ") != reruns || !slices.Equal(lines, stale) {
		n.Errorf("got %q and %q, want %q and %q", ids, lines, reruns, stale)
	}
}

func TestStalenessSpreadsUntilTheCellsRunAgain(t *testing.T) {
	n := notebook{T: t}
	n.play("A: rate", "B: a < rate", "C: b < a", "D: other")
	n.want("")
	n.play("A: rate")
	n.want("B C", "a in B: rate was declared again", "b in C: made from a, which is stale")
	n.play("B: a < rate")
	n.want("C", "b in C: a was declared again")
	n.play("C: b < a")
	n.want("")
}

func TestOnlyAChangedFunctionMakesStale(t *testing.T) {
	n := notebook{T: t}
	n.play("A: f=one", "B: a < f", "A: f=one")
	n.want("")
	n.play("A: f=two")
	n.want("B", "a in B: f was declared again")
}

func TestReloadingAndForgettingMakeStale(t *testing.T) {
	n := notebook{T: t}
	n.play(`A: cart < "shop"`, "B: x", "C: y < x")
	n.Reload(`"shop"`)
	n.Keep(func(name string) bool { return name != "x" })
	n.want("A C", "cart in A: shop was reloaded", "y in C: x was forgotten")
}

func TestCellsThatAssignRunAgainToo(t *testing.T) {
	n := notebook{T: t}
	n.play("A: rate", "B: total < rate", "C: +total < total", "D: < total", "A: rate")
	n.want("B C", "total in B: rate was declared again")
}

func TestACellRunsAfterThoseThatItReadsFrom(t *testing.T) {
	n := notebook{T: t}
	n.play("A: a", "B: b < a", "A: a")
	n.Lose("a", "lost")
	n.want("A B", "b in B: a was declared again", "a in A: lost")
}

func TestALostCellDoesNotBringBackAReplacedFunction(t *testing.T) {
	n := notebook{T: t}
	n.play("A: a f=one", "B: f=two")
	n.Lose("a", "lost")
	n.want("A B", "a in A: lost")
}

func TestNamesThatNoCellMakesAreListedAndNotRun(t *testing.T) {
	n := notebook{T: t}
	n.play("A: a", "B: b", "B: c")
	n.end("C", "d", Outcome{})
	n.Delete("A")
	for _, name := range []string{"a", "b", "d"} {
		n.Lose(name, "lost")
	}
	n.want("", "a in A: its cell was deleted", "b in B: its cell no longer declares it",
		"d in C: its cell was running when the worker ended; run that one yourself")
}

func TestAFailedCellKeepsTheVariablesThatItDidNotReach(t *testing.T) {
	n := notebook{T: t}
	n.play("A: a b")
	n.end("A", "a b", Outcome{Ended: true, Failed: true, Unreached: []string{"b"}})
	n.want("")
	if n.Lose("a", "lost"); len(n.Reruns()) != 1 || !n.Reruns()[0].Failed {
		t.Errorf("got %v", n.Reruns())
	}
}
