package abi

import "unsafe"

// Where there are no registers, as in WebAssembly, a call's parameters lie on the stack, and its results after them.
// So a function that takes as many words, and returns at least as many, can stand for any other.

const stackWords = 12

type stackFrame [stackWords]uint64

// A stackCall holds pieces whose register is a byte's offset in a stackFrame.
type stackCall struct {
	in, out []piece
	caller  caller
}

// A caller makes calls with some number of words for parameters.
type caller interface {
	call(fn unsafe.Pointer, in stackFrame) stackFrame
	after(body func(), fn unsafe.Pointer, in stackFrame)
}

var callers = [stackWords + 1]caller{
	with[[0]uint64]{}, with[[1]uint64]{}, with[[2]uint64]{}, with[[3]uint64]{}, with[[4]uint64]{}, with[[5]uint64]{}, with[[6]uint64]{},
	with[[7]uint64]{}, with[[8]uint64]{}, with[[9]uint64]{}, with[[10]uint64]{}, with[[11]uint64]{}, with[[12]uint64]{},
}

type with[Params any] struct{}

func (with[Params]) call(fn unsafe.Pointer, in stackFrame) stackFrame {
	return (*(*func(Params) stackFrame)(unsafe.Pointer(&fn)))(*(*Params)(unsafe.Pointer(&in)))
}

func (with[Params]) after(body func(), fn unsafe.Pointer, in stackFrame) {
	defer (*(*func(Params) stackFrame)(unsafe.Pointer(&fn)))(*(*Params)(unsafe.Pointer(&in)))
	body()
}

// newStackCall returns nil if the operands are too large.
func newStackCall(params, results []Operand) *stackCall {
	in, words, paramsFit := onStack(params)
	out, _, resultsFit := onStack(results)
	if !paramsFit || !resultsFit {
		return nil
	}
	return &stackCall{in, out, callers[words]}
}

func onStack(operands []Operand) (pieces []piece, words uintptr, fits bool) {
	var end uintptr
	for _, o := range operands {
		var a assignment
		align := uintptr(o.Type.Align())
		start := (end + align - 1) &^ (align - 1)
		if end = start + o.Type.Size(); end > stackWords*word || !a.add(o.Type, o.Offset) {
			return nil, 0, false
		}
		for _, p := range a.pieces {
			p.register = uint8(start + p.offset - o.Offset)
			pieces = append(pieces, p)
		}
	}
	return pieces, (end + word - 1) / word, true
}

func (c *stackCall) load(block unsafe.Pointer) (frame stackFrame) {
	for _, p := range c.in {
		copy(unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&frame), p.register)), p.size), unsafe.Slice((*byte)(unsafe.Add(block, p.offset)), p.size))
	}
	return frame
}

func (c *stackCall) do(fn, block unsafe.Pointer) {
	frame := c.caller.call(fn, c.load(block))
	// As in Call.Do, the results pass for numbers until they are stored.
	for _, p := range c.out {
		if at, from := unsafe.Add(block, p.offset), unsafe.Add(unsafe.Pointer(&frame), p.register); p.isPointer {
			*(*unsafe.Pointer)(at) = *(*unsafe.Pointer)(from)
		} else {
			copy(unsafe.Slice((*byte)(at), p.size), unsafe.Slice((*byte)(from), p.size))
		}
	}
}
