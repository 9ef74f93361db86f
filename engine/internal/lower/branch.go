// A branch is a jump, unless it leaves the body of a range over a function:
//
//	break outer    goto L1, or: *state = 2; return false

package lower

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

func (r *routine) labelOf(branch token.Token, target ast.Stmt) *ir.Instr {
	key := label{branch, target}
	if r.labels[key] == nil {
		r.labels[key] = newLabel()
		if branch == token.GOTO && r.repeated[target] {
			r.labels[key].Op, r.labels[key].Polls = ir.Loop, true
		}
	}
	return r.labels[key]
}

// branch carries out a break, continue, goto or fallthrough, or a return whose results are in place.
func (r *routine) branch(s ast.Stmt) {
	switch branch, _ := s.(*ast.BranchStmt); {
	case slices.Contains(r.scope.exits, s):
		r.leaveBody(slices.Index(r.scope.exits, s) + 1)
	case branch == nil:
		r.jump(r.exit)
	case branch.Tok != token.FALLTHROUGH: // for which the next clause follows
		r.jump(r.labelOf(branch.Tok, r.targets[branch]))
	}
}

func (r *routine) leaveBody(state int) {
	r.store(r.pointee(r.state), r.constant(state))
	r.move(value{Reg: r.Results[0]}, r.constant(state == live.RangeReady))
	r.jump(r.exit)
}

func (r *routine) returnStatement(s *ast.ReturnStmt) {
	results, values := r.scope.function.signature.Results(), r.values(s.Results)
	for i, v := range values {
		if values[i] = r.assignable(v, r.sub(results.At(i).Type())); len(values) > 1 && results.At(i).Name() != "" {
			values[i] = r.frozen(values[i])
		}
	}
	for i, v := range values {
		r.store(r.variable(results.At(i)), v)
	}
	r.branch(s)
}
