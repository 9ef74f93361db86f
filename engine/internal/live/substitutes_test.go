package live

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestDefersRunInReverseAndCanRecover(t *testing.T) {
	var order []any
	func() {
		var d Defers
		defer RunDefers(&d)
		d.Add(func() { order = append(order, recover()) })
		d.Add(func() { order = append(order, "last") })
		panic("boom")
	}()
	if !slices.Equal(order, []any{"last", "boom"}) {
		t.Errorf("got %v", order)
	}
}

func TestAFaultyIteratorGetsGosOwnPanic(t *testing.T) {
	for want, fail := range map[string]func(){
		"after function for loop body returned false": func() { FailRange(RangeBroken) },
		"after whole loop exit":                       func() { FailRange(RangeOver) },
		"after loop body panic":                       func() { FailRange(RangeInBody) },
		"did not resume panicking":                    FailRecoveredRange,
	} {
		if got := Unobserved(fail); !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTheGeneratorGoesOnFromASavedState(t *testing.T) {
	defer func() { Rand = NewRand() }()
	for _, Rand = range []*rand.Rand{NewRand(), rand.New(rand.NewChaCha8([32]byte{1}))} {
		Rand.Int()
		state, err := SaveRand()
		want := Rand.Int()
		if RestoreRand(state); err != nil || Rand.Int() != want {
			t.Error("another number was drawn", err)
		}
	}
}

func TestACellsLineGetsAProgramCounter(t *testing.T) {
	site := Site{CellPrefix + "a", 3, "main.f"}
	pc := Activation{Site: site}.programCounter()
	frame, more := NextFrame(CallersFrames([]uintptr{pc + 1}))
	if got := (Site{frame.File, frame.Line, frame.Function}); got != site || more || FuncForPC(pc).Name() != site.Function {
		t.Errorf("got %v, in %s", got, FuncForPC(pc).Name())
	}
}

func TestCallerLeavesOutTheEngine(t *testing.T) {
	_, wantFile, wantLine, _ := runtime.Caller(1) // this test counts as the engine
	if pc, file, line, _ := Caller(0); file != wantFile || line != wantLine || FuncForPC(pc).Name() != "testing.tRunner" {
		t.Errorf("got %s:%d, in %s", file, line, FuncForPC(pc).Name())
	}
}

func TestPrintlnWritesAsTheBuiltIn(t *testing.T) {
	var out strings.Builder
	streams.stderr = &out
	if Println(-1, uint8(2), float32(0.1), 1i, true, "a", []int(nil), (*int)(nil)); out.String() != "-1 2 0.1 (0+1i) true a [0/0]0x0 0x0\n" {
		t.Errorf("got %s", &out)
	}
}
