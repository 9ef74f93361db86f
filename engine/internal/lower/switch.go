// A switch or a select jumps to the label of one of its clauses:
//
//	switch x {           if x == 1 { goto L1 }; goto L2
//	case 1: f()          L1: f(); goto L3
//	default: g() }       L2: g(); L3:
//
// Each function here writes those jumps, and returns what a clause then begins with.

package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

func (r *routine) valueSwitch(s *ast.SwitchStmt) (enter func(clause ast.Stmt)) {
	r.header(s.Init)
	tag := r.constant(true)
	if s.Tag != nil {
		tag = r.copyOf(r.expr(s.Tag))
	}
	r.tryCases(s, s.Body, func(_ *ast.CaseClause, e ast.Expr, hit *ir.Instr) {
		r.scoped(func() {
			if s.Tag == nil && has(r.typeOf(e), types.IsBoolean) {
				r.jumpOn(e, true, hit)
			} else {
				r.jumpIf(r.binary(token.EQL, tag, r.expr(e)), true, hit)
			}
		})
	})
	return func(ast.Stmt) {}
}

// tryCases tries each in order, and then goes to the default or to the end.
func (r *routine) tryCases(s ast.Stmt, body *ast.BlockStmt, try func(clause *ast.CaseClause, e ast.Expr, hit *ir.Instr)) {
	otherwise := r.labelOf(token.BREAK, s)
	for _, stmt := range body.List {
		clause, hit := stmt.(*ast.CaseClause), r.labelOf(token.CASE, stmt)
		if clause.List == nil {
			otherwise = hit
		}
		for _, e := range clause.List {
			r.at(e)
			try(clause, e, hit)
		}
	}
	r.jump(otherwise)
}

func (r *routine) typeSwitch(s *ast.TypeSwitchStmt) (enter func(clause ast.Stmt)) {
	r.header(s.Init)
	var guesses []guess
	for _, clause := range s.Body.List {
		for _, e := range clause.(*ast.CaseClause).List {
			if !r.Types[e].IsNil() {
				guesses = append(guesses, guess{r.typeOf(e), r.labelOf(token.CASE, clause)})
			}
		}
	}
	x := r.examineAfter(r.frozen(r.expr(rightSide(s.Assign).(*ast.TypeAssertExpr).X)), guesses...)
	asserted := map[ast.Stmt]func() value{}
	r.tryCases(s, s.Body, func(clause *ast.CaseClause, e ast.Expr, hit *ir.Instr) {
		if r.Types[e].IsNil() {
			r.jumpIf(r.operate(token.EQL, x.descriptor, r.constant(uintptr(0))), true, hit)
		} else if value := r.test(x, r.typeOf(e), hit); len(clause.List) == 1 {
			asserted[clause] = value
		}
	})
	return func(clause ast.Stmt) {
		switch v, _ := r.Implicits[clause].(*types.Var); {
		case v == nil:
		case asserted[clause] != nil:
			r.define(v, asserted[clause]())
		default:
			r.define(v, x.value)
		}
	}
}

// rightSide returns the expression of a statement that may also assign it.
func rightSide(s ast.Stmt) ast.Expr {
	if assign, ok := s.(*ast.AssignStmt); ok {
		return ast.Unparen(assign.Rhs[0])
	}
	return ast.Unparen(s.(*ast.ExprStmt).X)
}

func (r *routine) selectCase(s *ast.SelectStmt) (enter func(clause ast.Stmt)) {
	var cases []ir.Case
	var hits []*ir.Instr
	var otherwise *ir.Instr
	received := map[ast.Stmt][]value{}
	for _, clause := range s.Body.List {
		var c ir.Case
		switch comm := clause.(*ast.CommClause).Comm.(type) {
		case nil:
			otherwise = r.labelOf(token.CASE, clause)
			continue
		case *ast.SendStmt:
			c = r.sending(comm)
		default:
			c, received[clause] = r.receiving(r.expr(rightSide(comm).(*ast.UnaryExpr).X))
		}
		cases, hits = append(cases, c), append(hits, r.labelOf(token.CASE, clause))
	}
	r.at(s)
	var chosen value
	if otherwise != nil {
		chosen = r.poll(cases...)
	} else {
		chosen, otherwise = r.await("in a select", cases...), r.labelOf(token.BREAK, s)
	}
	for i, hit := range hits {
		r.jumpIf(r.operate(token.EQL, chosen, r.constant(i)), true, hit)
	}
	r.jump(otherwise)
	return func(clause ast.Stmt) {
		if assign, ok := clause.(*ast.CommClause).Comm.(*ast.AssignStmt); ok {
			r.assign(assign.Lhs, func() []value { return received[clause] })
		}
	}
}
