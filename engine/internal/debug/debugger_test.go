package debug_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/debug"
)

type session struct {
	*testing.T
	*debug.Debugger
	cells *engine.Session
	halts chan debug.Halt
	ended chan string
}

func open(t *testing.T, cells ...string) *session {
	s := &session{T: t, cells: engine.New(engine.Config{Dir: t.TempDir()}), halts: make(chan debug.Halt, 100), ended: make(chan string, 1)}
	s.Debugger = s.cells.Debugger()
	t.Cleanup(func() { s.Configure(debug.Settings{}, func(debug.Halt) {}) })
	for _, source := range cells {
		s.start(t.Context(), source)
		s.wantEnd("[] <nil>")
	}
	return s
}

func (s *session) attach(source string, breakpoints ...debug.Breakpoint) {
	settings := debug.Settings{Attached: true, StopsOnPanic: true, Breakpoints: map[string][]debug.Breakpoint{source: breakpoints}}
	s.Configure(settings, func(h debug.Halt) {
		if h.Reason != "" {
			s.halts <- h
		}
	})
}

func (s *session) start(ctx context.Context, source string) {
	go func() { s.ended <- fmt.Sprint(s.cells.Run(ctx, engine.Cell{Name: "cell", Source: source})) }()
}

func (s *session) want(got, want string) {
	s.Helper()
	if got != want {
		s.Fatalf("\n got %s\nwant %s", got, want)
	}
}

func (s *session) wantEnd(want string) {
	s.Helper()
	select {
	case got := <-s.ended:
		s.want(got, want)
	case halt := <-s.halts:
		s.Fatalf("stopped for %+v", halt)
	}
}

// wantStop takes the reason, the innermost call and its variables, and returns that frame.
func (s *session) wantStop(want string) int {
	s.Helper()
	select {
	case got := <-s.ended:
		s.Fatalf("ended with %s, want %s", got, want)
		return 0
	case halt := <-s.halts:
		frame := s.Stack(halt.Thread).Frames[0]
		s.want(fmt.Sprintf("%s in %s:%d %s", strings.TrimSpace(halt.Reason+" "+halt.Text), frame.Function, frame.Line, s.show(frame.ID)), want)
		return frame.ID
	}
}

func (s *session) list(reference int) []debug.Variable {
	s.Helper()
	list, err := s.Variables(reference)
	if err != nil {
		s.Fatal(err)
	}
	return list
}

func (s *session) show(reference int) string {
	var texts []string
	for _, v := range s.list(reference) {
		texts = append(texts, v.Name+"="+v.Value)
	}
	return fmt.Sprint(texts)
}

const squares = `func square(n int) int {
	return n * n
}
func sum(to int) (total int) {
	for i := 1; i <= to; i++ {
		total += square(i)
	}
	return total
}`

func TestStepsGoIntoOutOfAndOverCalls(t *testing.T) {
	s := open(t, squares)
	s.attach(squares, debug.Breakpoint{Line: 6, Condition: "i == 2"})
	s.start(t.Context(), "sum(3)")
	s.wantStop("breakpoint in sum:6 [to=3 total=1 i=2]")
	s.Move(debug.StepIn, 0)
	s.wantStop("step in square:2 [n=2]")
	s.Move(debug.StepOut, 0)
	s.wantStop("step in sum:6 [to=3 total=1 i=2]")
	s.Move(debug.StepOver, 0)
	s.wantStop("step in sum:5 [to=3 total=5 i=2]")
	s.Move(debug.Continue, 0)
	s.wantEnd("[14] <nil>")
}

func TestAFrameCanBeReadAndChanged(t *testing.T) {
	s := open(t, squares)
	s.attach(squares, debug.Breakpoint{Line: 8})
	s.start(t.Context(), "sum(2)")
	frame := s.wantStop("breakpoint in sum:8 [to=2 total=5]")
	result, err := s.Evaluate(t.Context(), frame, "total + sum(to)")
	s.want(fmt.Sprintln(result.Value, result.Type, err), "10 int <nil>\n")
	_, err = s.Evaluate(t.Context(), frame, "i")
	s.want(fmt.Sprint(err), "undefined: i")
	v, err := s.Set(t.Context(), frame, "total", "square(7)")
	s.want(fmt.Sprintln(v.Value, err), "49 <nil>\n")
	s.Move(debug.Continue, 0)
	s.wantEnd("[49] <nil>")
	if _, err := s.Variables(frame); err == nil {
		t.Error("a frame outlived its stop")
	}
}

func TestABadConditionStopsAndDetachingGoesOn(t *testing.T) {
	s := open(t, squares)
	s.attach(squares, debug.Breakpoint{Line: 2, Condition: "n"})
	s.start(t.Context(), "sum(2)")
	s.wantStop("breakpoint the breakpoint's condition failed: n is not a boolean in square:2 [n=1]")
	s.Configure(debug.Settings{}, func(debug.Halt) {})
	s.wantEnd("[5] <nil>")
}

func TestAnInterruptEndsAStop(t *testing.T) {
	s := open(t, "func wait(n int) { runtime.Breakpoint() }")
	ctx, interrupt := context.WithCancel(t.Context())
	s.attach("")
	s.start(ctx, "wait(1)")
	s.wantStop("breakpoint in wait:1 [n=1]")
	interrupt()
	s.wantEnd("[] interrupted")
}

func TestAPanicStopsAndKeepsItsVariables(t *testing.T) {
	const message = "panic: runtime error: integer divide by zero"
	s := open(t, "func half(n, by int) int { return n / by }")
	s.attach("")
	s.start(t.Context(), "half(42, 0)")
	s.wantStop("exception " + message + " in half:1 [n=42 by=0]")
	s.Move(debug.Continue, 0)
	s.wantEnd("[] " + message)
	text, stack := s.PostMortem()
	s.want(text+" "+s.show(stack.Frames[0].ID), message+" [n=42 by=0]")
}

func TestLargeValuesOpenInRanges(t *testing.T) {
	s := open(t, "squares := map[int]int{}\nfor i := range 10_000 { squares[i] = i * i }\nzeros := make([]byte, 25_000)")
	globals := s.list(debug.Globals)
	entry := s.list(s.list(globals[0].Reference)[2].Reference)[5]
	s.want(entry.Name+" "+entry.Value+" "+entry.Path, "[205] 42025 squares[205]")
	s.want(s.show(globals[1].Reference), "[[0:10000]= [10000:20000]= [20000:25000]=]")
}
