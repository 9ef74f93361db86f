package interpret

import (
	"iter"
	"reflect"
	"sync"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/rtype"
)

// A Frame is one call of a routine. The registers follow it in memory, and yaegi's values point at them.
type Frame struct {
	yaegiFrame
	live.Call
	thread *live.Thread
	code   *code
	// recoverable points at the panic that recover returns, in a call that was deferred.
	recoverable *any
	// spare is the frame of the last call that this one made, for the next if that has the same callee.
	spare *Frame
	// countdown is the number of iterations until the next heat.
	countdown int
}

func (f *Frame) at(offset uintptr) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(f), offset) }

func register[T any](f *Frame, offset uintptr) *T { return (*T)(f.at(offset)) }

// newFrame returns a frame whose results are zero.
func (c *code) newFrame() *Frame {
	if f, ok := c.frames.Get().(*Frame); ok {
		return f
	}
	f := (*Frame)(abi.New(c.descriptor))
	abi.Copy(c.descriptor, unsafe.Pointer(f), c.template)
	f.code, f.data = c, make([]reflect.Value, len(c.slots))
	for i, slot := range c.slots {
		f.data[i] = slot.In(unsafe.Pointer(f))
	}
	return f
}

// calleeFrame is newFrame for a call that f makes.
func (f *Frame) calleeFrame(c *code) *Frame {
	spare := f.spare
	if f.spare = nil; spare != nil && spare.code == c {
		return spare
	}
	for spare != nil {
		unused := spare
		spare, unused.spare = unused.spare, nil
		unused.code.frames.Put(unused)
	}
	return c.newFrame()
}

// reset readies the frame of a call that has returned for another, and reports whether it can be used again.
func (f *Frame) reset() bool {
	c := f.code
	if c.pinned {
		f.spare = nil
		return false
	}
	if c.pointerWords > 0 {
		clear(unsafe.Slice(register[unsafe.Pointer](f, c.pointersFrom), c.pointerWords))
	}
	for i := range c.resultWords {
		*register[uintptr](f, c.pointersFrom+(c.pointerWords+i)*unsafe.Sizeof(i)) = 0
	}
	f.Call, f.recoverable, f.countdown = live.Call{}, nil, 0
	return true
}

// run runs the routine on a thread. Package live knows an interpreted call by this function's frame on Go's stack.
func (f *Frame) run(thread *live.Thread, depth uintptr) {
	c := f.code
	f.thread, f.Caller, f.Depth, thread.Top = thread, thread.Top, depth, &f.Call
	live.Check()
	if c.Heat != nil && c.Compiled.Load() == nil {
		c.Heat()
	}
	f.follow(c.entry)
	thread.Top = f.Caller
}

// follow takes steps to the end of the routine.
func (f *Frame) follow(next step) {
	for next != nil {
		next = next(f)
	}
}

// Registers yields the type and the address of each register of the interpreted calls on a thread.
func Registers(thread *live.Thread) iter.Seq2[*rtype.Type, unsafe.Pointer] {
	return func(yield func(*rtype.Type, unsafe.Pointer) bool) {
		for call := thread.Top; call != nil; call = call.Caller {
			f := FrameOf(call)
			for i, t := range f.code.Storage {
				if !yield(t, f.at(f.code.storage[i])) {
					return
				}
			}
		}
	}
}

// A step is the closure of a node of yaegi's graph. It carries that out, and returns the next.
type step func(*Frame) step

// yaegiFrame is as much of yaegi's frame as arithmetic and branches use.
type yaegiFrame struct {
	_    [4]uintptr
	data []reflect.Value
}

// An op is an instruction that this package carries out.
type op func(*Frame)

// code is a routine that is ready to run.
type code struct {
	*ir.Routine
	entry step
	// The steps that are not yaegi's find these by their numbers.
	ops   []op
	jumps []jump
	// graph keeps the one that entry belongs to available to other routines.
	graph any
	// labels holds the steps at which a compiled loop may hand back.
	labels map[*ir.Instr]step

	// storage holds the offset in a frame of each of the routine's, and inputs those of the captures and parameters.
	storage, inputs, results []uintptr
	// The words from pointersFrom are cleared after a call, first those that hold pointers and then the other results.
	pointersFrom, pointerWords, resultWords uintptr
	// template is a frame with the constants in it. slots tells where yaegi's values lie in it.
	descriptor, template unsafe.Pointer
	slots                []abi.Operand
	frames               sync.Pool
	// pinned is set if pointers into a frame may outlive the call.
	pinned bool
	probes *Probes
}

// A jump is an instruction of this package's that may not go on to the next step.
type jump func(f *Frame, next step) step

func (f *Frame) check(site *live.Site) {
	f.Site = site
	live.Check()
}

// FrameOf returns the frame of an interpreted call.
func FrameOf(call *live.Call) *Frame {
	return (*Frame)(unsafe.Add(unsafe.Pointer(call), -int(unsafe.Offsetof(Frame{}.Call))))
}

// Routine returns what the frame is a call of.
func (f *Frame) Routine() *ir.Routine { return f.code.Routine }

// Thread returns the one that makes the call.
func (f *Frame) Thread() *live.Thread { return f.thread }

// Address returns that of a register that is no constant.
func (f *Frame) Address(r *ir.Reg) unsafe.Pointer { return f.at(f.code.storage[r.Storage]) }

// Probes is what a debugger puts into routines. Code that was loaded without them pays nothing for them.
type Probes struct {
	// Before returns what to call before some of a routine's instructions.
	Before func(*ir.Routine) map[*ir.Instr]func(*Frame)
	// Stays returns the test of whether a call must go on interpreting a loop for which there is compiled code.
	Stays func(r *ir.Routine, loop *ir.Instr) func(*Frame) bool
}

func (p *Probes) before(r *ir.Routine) map[*ir.Instr]func(*Frame) {
	if p == nil {
		return nil
	}
	return p.Before(r)
}

func (p *Probes) stays(r *ir.Routine, loop *ir.Instr) func(*Frame) bool {
	if p == nil {
		return nil
	}
	return p.Stays(r, loop)
}
