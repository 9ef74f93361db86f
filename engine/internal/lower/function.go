// A function's variables are registers, unless something may point at them:
//
//	func f(n int) (r int) { g(&n) }    f(r1) (r) { n = new(int); *n = r1; g(n) }

package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// function writes the routine of a function or a literal.
func (r *routine) function(body *ast.BlockStmt) {
	sig := r.scope.signature
	declared := check.PlainSignature(sig).Params()
	results := r.substitution.Types(check.Results(sig.Results()))
	for i, param := range r.parameters(r.substitution.Types(check.Results(declared)), results) {
		if v := declared.At(i); r.boxed[v] {
			r.define(v, param)
		} else {
			r.bindLocal(v, param, false)
		}
	}
	for i, result := range r.Results {
		v, register := sig.Results().At(i), value{Reg: result, typ: results[i]}
		if !r.boxed[v] {
			r.bindLocal(v, register, false)
			continue
		}
		r.bindLocal(v, r.register(types.NewPointer(results[i])), true)
		r.move(r.locals[v], r.address(holding(register)))
	}
	r.beginDeferring()
	r.statement(body)
	if body.Rbrace.IsValid() && r.Kind != check.Cell {
		r.pos = body.Rbrace
	}
	r.add(r.exit)
	r.emit(ir.Instr{Op: ir.Return})
}

// rangeBody writes the closure that a range over a function passes to it.
func (r *routine) rangeBody(s *ast.RangeStmt) {
	var parts []func() value
	for _, param := range r.parameters(check.Results(r.yieldType(s).Underlying().(*types.Signature).Params()), []types.Type{boolType}) {
		parts = append(parts, func() value { return param })
	}
	state := r.pointee(r.state)
	r.onlyIf(r.operate(token.NEQ, r.load(state), r.constant(live.RangeReady)), true, func() { r.native(live.FailRange, nil, r.load(state)) })
	r.store(state, r.constant(live.RangeInBody))
	r.statements(s.Body.List, func() { r.assignIteration(s, parts...) })
	r.add(r.labelOf(token.CONTINUE, s))
	r.leaveBody(live.RangeReady)
	r.add(r.labelOf(token.BREAK, s))
	r.leaveBody(live.RangeBroken)
	r.add(r.exit)
	r.emit(ir.Instr{Op: ir.Return})
}
