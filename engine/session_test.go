package engine

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/link"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestADeadlockedCellSaysWhatItWaitsFor(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	notice := make(chan string, 10)
	s := New(Config{Stderr: writerFunc(func(p []byte) (int, error) {
		if notice <- string(p); strings.Contains(string(p), "<-c") {
			interrupt()
		}
		return len(p), nil
	})})
	if _, err := s.Run(ctx, Cell{Name: "In[1]", Source: "c := make(chan int)\n<-c"}); err == nil {
		t.Fatal("no error")
	}
	if got := <-notice + <-notice; !strings.Contains(got, "to receive from a channel") || !strings.Contains(got, "In[1]:2") {
		t.Errorf("got %q", got)
	}
}

const genericModule = `package kit

import ("errors"; "time")

var errEmpty, calls = errors.New("empty"), 0

type Stack[T any] struct{ top *link[T] }
type link[T any] struct { value T; below *link[T] }
type tally struct{ n int }

func (t *tally) add() int { t.n++; calls++; return t.n }
func (s *Stack[T]) Push(v T) { s.top = &link[T]{v, s.top}; new(tally).add() }
func (s *Stack[T]) Pop() (v T, err error) {
	if s.top == nil { return v, errEmpty }
	v, s.top = s.top.value, s.top.below
	return v, nil
}
func IsEmpty(err error) bool { return err == errEmpty }
func Second() interface{ Hours() float64 } { return time.Second }
func Calls() int { return calls }
func Numbers() any { s := new(Stack[int]); s.Push(7); return s }

// Last relies on the one loop variable that this version of Go gives.
func Last[T any](xs []T) T {
	var first *T
	for _, x := range xs { if first == nil { first = &x } }
	return *first
}
`

func TestAModulesGenericCodeSharesItsTypesAndVariables(t *testing.T) {
	needCompiler(t)
	n := newNotebook(t)
	dir := filepath.Dir(n.output.Name())
	for name, text := range map[string]string{"go.mod": "module example.com/kit\ngo 1.21\n", "kit.go": genericModule} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	n.must(`var early interface{ Hours() float64 } = time.Second`)
	n.must(`import "example.com/kit"
type name string
var names kit.Stack[name]
names.Push("a")
fmt.Println(names.Pop())
_, err := names.Pop()
fmt.Printf("%T %t %v\n", names, kit.IsEmpty(err), kit.Last([]name{"b", "c"}))
fmt.Println(must(kit.Numbers().(*kit.Stack[int]).Pop()), kit.Calls(), early == kit.Second())`)
	if got, want := n.printed(), "a <nil>\nkit.Stack[main.name] true c\n7 2 true\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestACompiledLoopGoesOnWhileAnAlertConcernsAnotherGoroutine(t *testing.T) {
	needCompiler(t)
	n := newNotebook(t)
	link.Alerts.Add(1)
	defer link.Alerts.Add(-1)
	if n.must("%%compile\nsum := 0\nfor i := range 100 { sum += i }\nsum"); n.printed() != "=> 4950\n" {
		t.Error(n.printed())
	}
}

func TestTheScopeHasTheCommentsOfMembers(t *testing.T) {
	n := newNotebook(t)
	n.must("type box struct {\n// In metres.\nw, h int\nlabel string // Optional.\n}\ntype shape interface {\n// Never negative.\narea() int\n}")
	for key, want := range map[string]string{"box.h": "In metres.\n", "box.label": "Optional.\n", "shape.area": "Never negative.\n"} {
		if got := n.Scope().Docs[key]; got != want {
			t.Errorf("%s has the comment %q, want %q", key, got, want)
		}
	}
}
