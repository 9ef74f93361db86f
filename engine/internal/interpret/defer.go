// A defer statement runs the rest of its routine under Go's own defer, so that panics and runtime.Goexit pass it as they should:
//
//	defer f(x); rest    func() { defer f(x); rest }()

package interpret

import (
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

func (l *layout) deferCall(in *ir.Instr, literal *source) jump {
	if in.Name == "recover" {
		return func(f *Frame, next step) step {
			defer f.deferredRecover()
			f.rest(next)
			return nil
		}
	}
	c := l.callSite(in, literal)
	return func(f *Frame, next step) step {
		if fn, callee, _ := c.resolve(f); callee != nil {
			defer c.deferred(f, callee)
			f.rest(next)
		} else {
			c.native.After(func() { f.rest(next) }, fn, unsafe.Pointer(f))
		}
		return nil
	}
}

// rest runs what follows a defer statement. The calls that a recovered panic passed have not said that they ended.
func (f *Frame) rest(next step) {
	f.follow(next)
	f.thread.Top = &f.Call
}

// deferred catches the panic for a callee that may recover, and raises it again if that does not.
func (c *callSite) deferred(f *Frame, callee *closure) {
	var panicking any
	code := callee.source.load()
	if code.Recovers {
		panicking = recover()
	}
	c.interpreted(f, callee, code, &panicking)
	if panicking != nil {
		panic(panicking)
	}
}

// deferredRecover acts for the function that deferred it, unless that is panicking itself.
func (f *Frame) deferredRecover() {
	if value := recover(); value != nil {
		panic(value)
	}
	if f.recoverable != nil {
		*f.recoverable = nil
	}
}
