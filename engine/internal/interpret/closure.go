package interpret

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A closure is an interpreted function value. Compiled code calls it through its slot, and interpreted code looks inside.
type closure struct {
	abi.Slot
	source   *source
	captures []unsafe.Pointer
	// upgraded is set once the slot leads to a compiled closure over the same variables.
	upgraded atomic.Bool
}

// A source is a routine that is lowered and loaded when it is first called.
type source struct {
	signature reflect.Type
	routine   func() *ir.Routine
	codeOf    func(*ir.Routine) *code
	code      atomic.Pointer[code]
}

func (s *source) load() *code {
	if c := s.code.Load(); c != nil && c.probes == probes.Load() {
		return c
	}
	c := s.codeOf(s.routine())
	s.code.Store(c)
	return c
}

func (s *source) close(captures []unsafe.Pointer) unsafe.Pointer {
	c := &closure{source: s, captures: captures}
	c.Share()
	c.Set(abi.MakeFunc(s.signature, func(in []reflect.Value) []reflect.Value {
		// Go lets this very function recover, if it was deferred. If the routine does not, the panic goes on.
		var panicking any
		if s.load().Recovers {
			panicking = recover()
		}
		out := c.enter(in, &panicking)
		if panicking != nil {
			panic(panicking)
		}
		return out
	}))
	return unsafe.Pointer(c)
}

// enter is a call from compiled code.
func (c *closure) enter(in []reflect.Value, panicking *any) []reflect.Value {
	code, thread := c.source.load(), live.CurrentThread()
	c.upgrade(code)
	f := code.newFrame()
	c.capture(f)
	for i, arg := range in {
		abi.Operand{Type: arg.Type(), Offset: code.inputs[len(c.captures)+i]}.In(unsafe.Pointer(f)).Set(arg)
	}
	if *panicking != nil {
		f.recoverable = new(*panicking)
	}
	f.run(thread, thread.Enter())
	if f.recoverable != nil {
		*panicking = *f.recoverable
	}
	out := make([]reflect.Value, len(code.results))
	for i, offset := range code.results {
		t := code.Results[i].Type.Shape()
		result := abi.New(abi.Descriptor(t))
		abi.Copy(abi.Descriptor(t), result, f.at(offset))
		out[i] = abi.Operand{Type: t}.In(result)
	}
	if f.reset() {
		code.frames.Put(f)
	}
	return out
}

// capture puts the closure's variables in a new frame.
func (c *closure) capture(f *Frame) {
	for i, captured := range c.captures {
		*register[unsafe.Pointer](f, f.code.inputs[i]) = captured
	}
}

// upgrade has the closure's next calls go to compiled code, and reports whether there is any.
func (c *closure) upgrade(code *code) bool {
	if compiled := code.Compiled.Load(); compiled != nil && compiled.Close != nil && !c.upgraded.Load() {
		c.Set(compiled.Close(c.captures))
		c.upgraded.Store(true)
	}
	return c.upgraded.Load()
}

// Captures returns the routine and the variables of a function value, if it is an interpreted closure that has any.
func Captures(fn unsafe.Pointer) (*ir.Routine, []unsafe.Pointer) {
	if c := (*closure)(fn); abi.IsShared(fn) && len(c.captures) > 0 {
		return c.source.routine(), c.captures
	}
	return nil, nil
}

// Downgrade takes a function value back from compiled code, if it is an interpreted closure of a routine that is wanted.
func Downgrade(fn unsafe.Pointer, wanted func(*ir.Routine) bool) {
	if c := (*closure)(fn); c.upgraded.Load() && wanted(c.source.routine()) {
		c.Set(c.source.close(c.captures))
		c.upgraded.Store(false)
	}
}

var probes atomic.Pointer[Probes]

// SetProbes has the calls that begin from now on run with p, which may be nil.
func SetProbes(p *Probes) { probes.Store(p) }
