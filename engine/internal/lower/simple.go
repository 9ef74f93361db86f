// A statement that holds no other is marked for the debugger, and keeps no register:
//
//	n++    statement; n = n + 1

package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// marked has write write one statement of the source.
func (r *routine) marked(s ast.Stmt, write func()) {
	r.at(s)
	r.site = nil // a debugger tells the statements of one line apart by their sites
	r.emit(ir.Instr{Op: ir.Statement})
	r.scoped(write)
	r.site = nil
}

// header writes the statement, if there is one, in the header of an if, a switch or a for.
func (r *routine) header(s ast.Stmt) {
	if s != nil {
		r.marked(s, func() { r.simpleStatement(s) })
	}
}

func (r *routine) simpleStatement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.ExprStmt:
		if r.Kind == check.Cell && s.X == r.Source.Final {
			r.final(s.X)
		} else {
			r.events(s.X)
		}
	case *ast.AssignStmt:
		r.assignment(s)
	case *ast.IncDecStmt:
		r.events(s.X)
		op := map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok]
		r.update(s.X, op, func() value { return r.constantOf(constant.MakeInt64(1), r.typeOf(s.X)) })
	case *ast.DeclStmt:
		r.declarationStatement(s)
	case *ast.SendStmt:
		r.await("to send on a channel", r.sending(s))
	case *ast.GoStmt:
		r.goStatement(s)
	case *ast.DeferStmt:
		r.deferStatement(s)
	case *ast.ReturnStmt:
		r.returnStatement(s)
	case *ast.BranchStmt:
		r.branch(s)
	}
}

// final hands over the values that end a cell.
func (r *routine) final(e ast.Expr) {
	shown, endsInError := r.FinalValues()
	values := r.values([]ast.Expr{e})
	if endsInError {
		r.native(live.Require, nil, r.assignable(values[len(values)-1], check.ErrorType))
	}
	for i, v := range values[:shown] {
		values[i] = r.assignable(v, anyType)
	}
	if shown > 0 {
		list := r.sliceOf(types.NewSlice(anyType), values[:shown])
		r.store(behind(r.constant(unsafe.Pointer(r.linker.Shown())), list.typ), list)
	}
}

func (r *routine) sending(s *ast.SendStmt) ir.Case {
	values := r.values([]ast.Expr{s.Chan, s.Value})
	elem := elemOf(values[0].typ)
	return ir.Case{Channel: r.frozen(values[0]).Reg, Send: r.frozen(r.assignable(values[1], elem)).Reg, Elem: r.of(elem)}
}
