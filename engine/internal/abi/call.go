package abi

import (
	"reflect"
	"unsafe"
)

// A Call calls compiled functions on operands in a block. Most calls fit in registers, and take a tenth of
// the time that reflect does.
type Call struct {
	params, results []Operand
	in, out         assignment
	// signature is set if the call goes through reflect.
	signature reflect.Type
	stack     *stackCall
}

// A function of this type takes and returns the first registers of both kinds, and so can stand for any that uses no others.
type registerFunc = func(i0, i1, i2, i3, i4, i5, i6, i7, i8 uint64, f0, f1, f2, f3, f4, f5, f6, f7 float64) (
	r0, r1, r2, r3, r4, r5, r6, r7, r8 uint64, s0, s1, s2, s3, s4, s5, s6, s7 float64)

// NewCall plans a call.
func NewCall(params, results []Operand) *Call {
	c := &Call{params: params, results: results}
	fits := hasRegisters
	for _, p := range params {
		fits = fits && c.in.add(p.Type, p.Offset)
	}
	for _, r := range results {
		fits = fits && c.out.add(r.Type, r.Offset)
	}
	if !fits {
		c.signature = Signature(params, results)
	}
	if !hasRegisters {
		c.stack = newStackCall(params, results)
	}
	return c
}

// PassAlike reports whether values of two types take the same room, and the same registers in a call.
func PassAlike(a, b reflect.Type) bool {
	var first, second assignment
	return a.Size() == b.Size() && first.add(a, 0) == second.add(b, 0) && first.integers == second.integers && first.floats == second.floats
}

// IsDirect reports whether the call needs no reflection.
func (c *Call) IsDirect() bool { return c.signature == nil }

// Signature returns the type of a function with these operands.
func Signature(params, results []Operand) reflect.Type {
	types := make([]reflect.Type, 0, len(params)+len(results))
	for _, list := range [][]Operand{params, results} {
		for _, o := range list {
			types = append(types, o.Type)
		}
	}
	return reflect.FuncOf(types[:len(params)], types[len(params):], false)
}

// Do calls a function value.
func (c *Call) Do(fn, block unsafe.Pointer) {
	if !hasRegisters && c.stack != nil {
		c.stack.do(fn, block)
		return
	}
	if c.signature != nil {
		c.reflect(fn, block)
		return
	}
	var r registers
	var s [floatRegisters]float64
	r.load(c.in.pieces, block)
	r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = (*(*registerFunc)(unsafe.Pointer(&fn)))(
		r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8],
		r.float(0), r.float(1), r.float(2), r.float(3), r.float(4), r.float(5), r.float(6), r.float(7))
	// The results pass for numbers until they are stored, so nothing here may call a function: the collector could miss them.
	for _, p := range c.out.pieces {
		at, from := unsafe.Add(block, p.offset), unsafe.Pointer(&r[p.register%32])
		if p.register >= integerRegisters {
			from = unsafe.Pointer(&s[(p.register-integerRegisters)%floatRegisters])
		}
		switch {
		case p.isPointer:
			*(*unsafe.Pointer)(at) = *(*unsafe.Pointer)(from)
		case p.size == 8:
			*(*uint64)(at) = *(*uint64)(from)
		case p.size == 4:
			*(*uint32)(at) = *(*uint32)(from)
		case p.size == 2:
			*(*uint16)(at) = *(*uint16)(from)
		default:
			*(*uint8)(at) = *(*uint8)(from)
		}
	}
}

// After defers a call of fn, which may then recover, and runs body. It drops the results.
func (c *Call) After(body func(), fn, block unsafe.Pointer) {
	if !hasRegisters && c.stack != nil {
		c.stack.caller.after(body, fn, c.stack.load(block))
		return
	}
	if c.signature != nil {
		defer c.reflect(fn, block)
		body()
		return
	}
	var r registers
	r.load(c.in.pieces, block)
	defer (*(*registerFunc)(unsafe.Pointer(&fn)))(r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8],
		r.float(0), r.float(1), r.float(2), r.float(3), r.float(4), r.float(5), r.float(6), r.float(7))
	body()
}

func (c *Call) reflect(fn, block unsafe.Pointer) {
	args := make([]reflect.Value, len(c.params))
	for i, p := range c.params {
		args[i] = p.In(block)
	}
	for i, result := range reflect.NewAt(c.signature, unsafe.Pointer(&fn)).Elem().Call(args) {
		c.results[i].In(block).Set(result)
	}
}
