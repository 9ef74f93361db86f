// A statement that holds others becomes labels and jumps around them:
//
//	if c { f() } else { g() }    if !c { goto L1 }; { f() }; goto L2; L1: { g() }; L2:
//
// This file writes the bodies. Those of loops and switches tell what goes before and between.

package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

// statements writes a block, after what enter writes in it.
func (r *routine) statements(list []ast.Stmt, enter ...func()) {
	end := newLabel()
	r.block(func() {
		for _, write := range enter {
			write()
		}
		for _, s := range list {
			r.statement(s)
		}
		// A loop made of goto reaches to the end of its block, and must leave by a label.
		if len(r.repeated) > 0 {
			r.jump(end)
		}
	})
	if len(r.repeated) > 0 {
		r.add(end)
	}
}

func (r *routine) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		r.statements(s.List)
	case *ast.LabeledStmt:
		r.at(s)
		r.add(r.labelOf(token.GOTO, s))
		r.statement(s.Stmt)
	default:
		r.marked(s, func() { r.plainStatement(s) })
	}
}

func (r *routine) plainStatement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.IfStmt:
		r.ifStatement(s)
	case *ast.SwitchStmt:
		r.clauses(s, s.Body, r.valueSwitch(s))
	case *ast.TypeSwitchStmt:
		r.clauses(s, s.Body, r.typeSwitch(s))
	case *ast.SelectStmt:
		r.clauses(s, s.Body, r.selectCase(s))
	case *ast.ForStmt:
		r.loop(s, s.Body, r.forLoop(s))
	case *ast.RangeStmt:
		if r.shareVariables(s); is[*types.Signature](r.typeOf(s.X)) {
			r.functionRange(s)
		} else {
			r.loop(s, s.Body, r.rangeLoop(s))
		}
	default:
		r.simpleStatement(s)
	}
}

func (r *routine) ifStatement(s *ast.IfStmt) {
	r.header(s.Init)
	otherwise, end := newLabel(), newLabel()
	r.scoped(func() { r.jumpOn(s.Cond, false, otherwise) })
	r.statement(s.Body)
	if s.Else == nil {
		r.add(otherwise)
		return
	}
	r.jump(end)
	r.add(otherwise)
	r.statement(s.Else)
	r.add(end)
}

// clauses writes those of a switch or a select, once the jumps to them are written. Each begins with enter.
func (r *routine) clauses(s ast.Stmt, body *ast.BlockStmt, enter func(clause ast.Stmt)) {
	end := r.labelOf(token.BREAK, s)
	for _, clause := range body.List {
		var list []ast.Stmt
		switch clause := clause.(type) {
		case *ast.CaseClause:
			list = clause.Body
		case *ast.CommClause:
			list = clause.Body
		}
		r.add(r.labelOf(token.CASE, clause))
		r.statements(list, func() { enter(clause) })
		if !slices.ContainsFunc(list, isFallthrough) {
			r.jump(end)
		}
	}
	r.add(end)
}

func isFallthrough(s ast.Stmt) bool {
	if labeled, ok := s.(*ast.LabeledStmt); ok {
		return isFallthrough(labeled.Stmt)
	}
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

func (r *routine) loop(s ast.Stmt, body *ast.BlockStmt, each iteration) {
	end := r.labelOf(token.BREAK, s)
	r.block(func() {
		r.at(s)
		head := r.emit(ir.Instr{Op: ir.Loop, Polls: !each.bounded})
		r.statements(body.List, func() { r.scoped(func() { each.enter(end) }) })
		r.add(r.labelOf(token.CONTINUE, s))
		r.at(s)
		r.block(each.advance)
		r.jump(head)
	})
	r.add(end)
}
