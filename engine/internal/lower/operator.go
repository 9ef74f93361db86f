// An operator that is no single instruction is written out:
//
//	x == y, of interfaces    x.word == y.word && equal(x, y)
//	x * y, complex           complex(a*c - b*d, a*d + b*c)

package lower

import (
	"go/token"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

func (r *routine) binary(op token.Token, x, y value) value {
	if op == token.MUL && has(x.typ, types.IsComplex) {
		return r.complexProduct(x, y)
	}
	if op != token.EQL && op != token.NEQ {
		return r.operate(op, x, y)
	}
	if x.Reg == nil || types.IsInterface(y.typ) && methodCount(y.typ) < methodCount(x.typ) {
		x, y = y, x
	}
	var equal value
	switch {
	case y.Reg == nil && types.IsInterface(x.typ):
		return r.operate(op, r.word(x), r.constant(uintptr(0)))
	case y.Reg == nil:
		equal = r.compute(boolType, ir.Instr{Op: ir.IsNil}, x)
	case types.IsInterface(x.typ):
		equal = r.equalInterfaces(x, r.assignable(y, x.typ))
	case holdsInterface(x.typ):
		equal = r.native1(abi.Equal(r.of(x.typ).Shape()), boolType, r.borrow(x), r.borrow(y))
	default:
		return r.operate(op, x, y)
	}
	if op == token.NEQ {
		return r.compute(boolType, ir.Instr{Op: ir.Unary, Token: token.NOT}, equal)
	}
	return equal
}

// complexProduct works in float64, as the compiler does. Left to that, one of each two products would be fused
// with the sum on arm64, and not the same one in both tiers.
func (r *routine) complexProduct(x, y value) value {
	wide := types.Typ[types.Float64]
	part := wide
	if x.typ.Underlying().(*types.Basic).Kind() == types.Complex64 {
		part = types.Typ[types.Float32]
	}
	parts := func(z value) (re, im value) {
		return r.convert(r.builtin("real", part, part, z), wide), r.convert(r.builtin("imag", part, part, z), wide)
	}
	a, b := parts(x)
	c, d := parts(y)
	re := r.operate(token.SUB, r.operate(token.MUL, a, c), r.operate(token.MUL, b, d))
	im := r.operate(token.ADD, r.operate(token.MUL, a, d), r.operate(token.MUL, b, c))
	return r.builtin("complex", x.typ, x.typ, r.convert(re, part), r.convert(im, part))
}
