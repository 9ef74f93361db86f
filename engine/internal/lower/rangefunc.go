// The body of a range over a function becomes a closure that notes how it was left:
//
//	for v := range seq { return v }    seq(func(v int) bool { *result = v; *state = 1; return false })
//	                                   if *state == 1 { return }

package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/live"
)

func (r *routine) functionRange(s *ast.RangeStmt) {
	seq, state := r.expr(s.X), r.new(intType)
	r.at(s)
	body, captured := r.inner(s.Body, "-range")
	body.state = body.capture(state.typ)
	r.invoke(pending{args: []value{seq, r.closeOver(r.yieldType(s), body.Routine, append(captured, state))}})
	taken := r.load(r.pointee(state))
	r.onlyIf(r.operate(token.EQL, taken, r.constant(live.RangeInBody)), true, func() { r.native(live.FailRecoveredRange, nil) })
	r.store(r.pointee(state), r.constant(live.RangeOver))
	for i, exit := range body.scope.exits {
		r.onlyIf(r.operate(token.EQL, taken, r.constant(i+1)), true, func() { r.branch(exit) })
	}
}

func (r *routine) yieldType(s *ast.RangeStmt) types.Type {
	return r.typeOf(s.X).Underlying().(*types.Signature).Params().At(0).Type()
}
