package interpret

import (
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A callSite is a call in a routine. Its callee may be interpreted one time and compiled the next.
type callSite struct {
	site *live.Site
	// callee returns the function value, unless the call is that of a literal.
	callee        func(*Frame) unsafe.Pointer
	literal       *closure
	args, results []transfer
	native        *abi.Call
}

// callSite returns that of a call, which may be that of a literal.
func (l *layout) callSite(in *ir.Instr, literal *source) *callSite {
	c, args := &callSite{site: in.Site}, in.Args
	switch fn := in.Func; {
	case literal != nil:
		c.literal = &closure{source: literal}
	case fn == nil:
		at := l.offset(args[0])
		c.callee, args = func(f *Frame) unsafe.Pointer { return *register[unsafe.Pointer](f, at) }, args[1:]
	case fn.Slot != nil:
		c.callee = func(*Frame) unsafe.Pointer { return fn.Slot.Target() }
	default:
		c.callee = func(*Frame) unsafe.Pointer { return fn.Value }
	}
	describe := func(regs []*ir.Reg) (transfers []transfer, operands []abi.Operand) {
		for _, r := range regs {
			transfers, operands = append(transfers, transfer{l.offset(r), accessFor(r.Type.Shape()).copy()}), append(operands, l.operand(r))
		}
		return transfers, operands
	}
	var params, results []abi.Operand
	c.args, params = describe(args)
	c.results, results = describe(in.Dst)
	if c.literal == nil {
		c.native = abi.NewCall(params, results)
	}
	return c
}

func (l *layout) call(in *ir.Instr, literal *source) op {
	c := l.callSite(in, literal)
	switch {
	case l.Forwards:
		return func(f *Frame) { c.during(f, f.recoverable) }
	case in.Func != nil && in.Func.Slot == nil:
		fn := in.Func.Value
		return func(f *Frame) { c.compiled(f, fn) }
	}
	return func(f *Frame) {
		if fn, callee, code := c.resolve(f); callee != nil {
			c.interpreted(f, callee, code, nil)
		} else {
			c.compiled(f, fn)
		}
	}
}

// resolve returns the function value to call, and the closure with its code if that is interpreted.
func (c *callSite) resolve(f *Frame) (unsafe.Pointer, *closure, *code) {
	f.Site = c.site
	if c.literal != nil {
		return nil, c.literal, c.literal.source.load()
	}
	fn := abi.Follow(c.callee(f))
	if fn != nil && abi.IsShared(fn) {
		callee := (*closure)(fn)
		if code := callee.source.load(); !callee.upgrade(code) {
			return fn, callee, code
		}
	}
	return fn, nil, nil
}

func (c *callSite) interpreted(f *Frame, callee *closure, code *code, recoverable *any) {
	inner := f.calleeFrame(code)
	callee.capture(inner)
	inputs := code.inputs[len(callee.captures):]
	for i, arg := range c.args {
		arg.copy(inner.at(inputs[i]), f.at(arg.offset))
	}
	if recoverable != nil {
		inner.recoverable = recoverable
	}
	inner.run(f.thread, f.Depth)
	for i, result := range c.results {
		result.copy(f.at(result.offset), inner.at(code.results[i]))
	}
	if inner.reset() {
		f.spare = inner
	}
}

func (c *callSite) compiled(f *Frame, fn unsafe.Pointer) {
	f.Site = c.site
	top := f.thread.Top
	c.native.Do(fn, unsafe.Pointer(f))
	// The callee may have recovered a panic that passed through interpreted calls.
	if f.thread.Top != top {
		f.thread.Top = top
	}
}

// during makes the call so that the callee can recover a panic that has been caught for it, and then clears that.
func (c *callSite) during(f *Frame, panicking *any) {
	switch fn, callee, code := c.resolve(f); {
	case callee != nil:
		c.interpreted(f, callee, code, panicking)
	case panicking == nil || *panicking == nil:
		c.compiled(f, fn)
	default:
		value := *panicking
		*panicking = nil
		c.native.After(func() { panic(value) }, fn, unsafe.Pointer(f))
	}
}

func (l *layout) close(in *ir.Instr, s *source) op {
	to := l.offset(in.Dst[0])
	from := make([]uintptr, len(in.Args))
	for i, arg := range in.Args {
		from[i] = l.offset(arg)
	}
	return func(f *Frame) {
		captures := make([]unsafe.Pointer, len(from))
		for i, offset := range from {
			captures[i] = *register[unsafe.Pointer](f, offset)
		}
		*register[unsafe.Pointer](f, to) = s.close(captures)
	}
}
