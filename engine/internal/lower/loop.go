// Every loop has one head, at which all its state is in registers, so that it can go on in the other tier:
//
//	for _, x := range xs { f(x) }    i = 0; s = xs
//	                                 { loop: { if !(i < len(s)) { goto end }; x = s[i]; f(x) }; i = i + 1; goto loop }
//	                                 end:

package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"unicode/utf8"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// An iteration tells how each pass of a loop begins, with a jump to end after the last, and how it ends.
type iteration struct {
	// bounded is set for a loop that need heed no alerts.
	bounded bool
	enter   func(end *ir.Instr)
	advance func()
}

func (r *routine) forLoop(s *ast.ForStmt) iteration {
	r.header(s.Init)
	return iteration{r.isBriefFor(s), func(end *ir.Instr) {
		if s.Cond != nil {
			r.jumpOn(s.Cond, false, end)
		}
	}, func() {
		// Each iteration has variables of its own.
		for _, id := range split.Declared(s.Init) {
			if v := r.declared(id); r.boxed[v] && !r.SharesLoopVariables {
				r.define(v, r.load(r.variable(v)))
			}
		}
		r.header(s.Post)
	}}
}

// shareVariables declares those of a range once for all iterations, if the code is of a Go that does so.
func (r *routine) shareVariables(s *ast.RangeStmt) {
	if r.SharesLoopVariables && s.Tok == token.DEFINE {
		for _, e := range []ast.Expr{s.Key, s.Value} {
			if v := r.declared(e); v != nil {
				r.define(v, value{})
				r.sharedByIterations[v] = true
			}
		}
	}
}

func (r *routine) rangeLoop(s *ast.RangeStmt) iteration {
	switch t := r.typeOf(s.X); {
	case is[*types.Map](t):
		return r.mapRange(s)
	case is[*types.Chan](t):
		channel := r.copyOf(r.expr(s.X))
		return iteration{false, func(end *ir.Instr) {
			received := r.receive(channel)
			r.jumpIf(received[1], false, end)
			r.assignIteration(s, func() value { return received[0] })
		}, func() {}}
	case has(t, types.IsString):
		return r.stringRange(s)
	default:
		return r.countedRange(s)
	}
}

// assignIteration gives the loop's key and value, as far as it has them, what the functions return.
func (r *routine) assignIteration(s *ast.RangeStmt, parts ...func() value) {
	var left []ast.Expr
	var right []value
	for i, e := range []ast.Expr{s.Key, s.Value} {
		if !isBlank(e) {
			left, right = append(left, e), append(right, parts[i]())
		}
	}
	r.assign(left, func() []value { return right })
}

func (r *routine) countedRange(s *ast.RangeStmt) iteration {
	t := types.Default(r.typeOf(s.X))
	var limit value
	var element func(index value) place
	switch array, isArray := check.Deref(t).Underlying().(*types.Array); {
	case isArray:
		limit = r.constant(int(array.Len()))
		before := len(r.ready)
		if r.events(s.X); !isBlank(s.Value) {
			elements := holding(r.copyOf(r.rest(s.X)))
			if is[*types.Pointer](t) {
				elements = r.pointee(elements.base)
			}
			element = func(index value) place { return r.element(elements, index) }
		} else if len(r.ready) > before {
			r.rest(s.X) // with a call in it, the length is no constant and the operand is evaluated
		}
	case is[*types.Slice](t):
		elements := r.copyOf(r.expr(s.X))
		limit, element = r.length(elements), func(index value) place { return r.indexed(elements, index) }
	default:
		limit = r.frozen(r.expr(s.X))
	}
	index := r.zero(limit.typ)
	return iteration{r.isBriefRange(s), func(end *ir.Instr) {
		r.jumpIf(r.operate(token.LSS, index, limit), false, end)
		r.assignIteration(s, func() value { return index }, func() value { return r.load(element(index)) })
	}, func() {
		r.move(index, r.operate(token.ADD, index, r.constantOf(constant.MakeInt64(1), index.typ)))
	}}
}

func (r *routine) stringRange(s *ast.RangeStmt) iteration {
	text, index, size := r.copyOf(r.expr(s.X)), r.zero(intType), r.zero(intType)
	runeType := types.Typ[types.Rune]
	return iteration{r.isBriefRange(s), func(end *ir.Instr) {
		r.jumpIf(r.operate(token.LSS, index, r.length(text)), false, end)
		first := r.load(r.indexed(text, index))
		c := r.convert(first, runeType)
		r.move(size, r.constant(1))
		r.onlyIf(r.operate(token.GEQ, first, r.constant(uint8(utf8.RuneSelf))), true, func() {
			decoded := r.native(func(text string, i int) (rune, int) { return utf8.DecodeRuneInString(text[i:]) }, []types.Type{runeType, intType}, text, index)
			r.move(c, decoded[0])
			r.move(size, decoded[1])
		})
		r.assignIteration(s, func() value { return index }, func() value { return c })
	}, func() {
		r.move(index, r.operate(token.ADD, index, size))
	}}
}

func (r *routine) mapRange(s *ast.RangeStmt) iteration {
	m := r.expr(s.X)
	iterator := r.native1(abi.IterateMap, pointerType, r.descriptor(m.typ), m)
	part := func(i int) value {
		return r.load(r.element(behind(iterator, types.NewArray(pointerType, 2)), r.constant(i)))
	}
	return iteration{false, func(end *ir.Instr) {
		r.jumpIf(r.compute(boolType, ir.Instr{Op: ir.IsNil}, part(0)), true, end)
		r.assignIteration(s, func() value { return r.load(behind(part(0), keyOf(m))) }, func() value { return r.load(behind(part(1), elemOf(m.typ))) })
	}, func() {
		r.native(abi.NextEntry, nil, iterator)
	}}
}
