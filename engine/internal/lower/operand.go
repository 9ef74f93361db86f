// What the events of an expression leave is read in any order, one operation to an instruction:
//
//	y = x + f()*2    r2 = r1 * 2    // r1 is the result of the event f()
//	                 y = x + r2

package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// rest evaluates what the events of e have left.
func (r *routine) rest(e ast.Expr) value {
	if results := r.ready[e]; results != nil {
		return results[0]
	}
	switch tv := r.Types[e]; {
	case tv.Value != nil:
		return r.constantOf(tv.Value, r.sub(tv.Type))
	case tv.IsNil():
		return value{typ: tv.Type}
	}
	if fn, ok := r.Uses[r.NameOf(e)].(*types.Func); ok {
		if sel := r.selection(e); sel != nil && sel.Kind() == types.MethodVal {
			return r.methodValue(e, fn, r.place(selector(e).X, false))
		}
		return r.functionValue(e, fn)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.rest(e.X)
	case *ast.FuncLit:
		literal := r.literal(e)
		return r.closeOver(r.typeOf(e), literal.literal, literal.args)
	case *ast.CompositeLit:
		return r.composite(e, r.rest)
	case *ast.CallExpr:
		return r.conversion(e)
	case *ast.UnaryExpr:
		return r.unary(e)
	case *ast.BinaryExpr:
		x, y := r.rest(e.X), r.operand(e.Op, e.Y)
		r.pos = e.OpPos
		return r.binary(e.Op, x, y).as(types.Default(r.typeOf(e)))
	case *ast.Ident:
		if r.Table.Is(r.Uses[e], check.Context) {
			return r.native1(live.Context, r.typeOf(e))
		}
	}
	return r.load(r.place(e, false))
}

// operands is rest for a list of expressions, or for the several values of one.
func (r *routine) operands(exprs []ast.Expr) []value {
	if len(exprs) == 1 {
		if _, several := r.TypeOf(exprs[0]).(*types.Tuple); several {
			if index, ok := ast.Unparen(exprs[0]).(*ast.IndexExpr); ok {
				return r.lookUp(r.rest(index.X), r.rest(index.Index))
			}
			return slices.Clone(r.ready[ast.Unparen(exprs[0])])
		}
	}
	values := make([]value, len(exprs))
	for i, e := range exprs {
		values[i] = r.rest(e)
	}
	return values
}

// operand is rest for the right side of an operator. The count of a shift may be a constant of no type.
func (r *routine) operand(op token.Token, e ast.Expr) value {
	if c := r.Types[e].Value; c != nil && (op == token.SHL || op == token.SHR) {
		return r.constantOf(c, types.Typ[types.Uint64])
	}
	return r.rest(e)
}

func (r *routine) unary(e *ast.UnaryExpr) value {
	if e.Op == token.AND {
		if literal, ok := ast.Unparen(e.X).(*ast.CompositeLit); ok {
			return r.allocate(r.composite(literal, r.rest))
		}
		return r.address(r.place(e.X, false))
	}
	x := r.rest(e.X)
	if e.Op == token.ADD {
		return x
	}
	return r.compute(types.Default(r.typeOf(e)), ir.Instr{Op: ir.Unary, Token: e.Op}, x)
}

func (r *routine) conversion(e *ast.CallExpr) value {
	t := r.typeOf(e)
	var v value
	if c := r.Types[e.Args[0]].Value; c != nil && has(t, types.IsNumeric) {
		v = r.constantOf(c, t) // to a type parameter
	} else {
		v = r.rest(e.Args[0])
		r.at(e)
		v = r.convert(v, t)
	}
	// To Go this is no constant, so dividing by it must panic rather than fail to compile.
	if v.IsConstant() {
		return r.copyOf(v)
	}
	return v
}

// place evaluates the operands of e, after its events. With freeze, later assignments do not change which place it is.
func (r *routine) place(e ast.Expr, freeze bool) (p place) {
	defer func() {
		if _, isName := e.(*ast.Ident); !isName {
			p.pos = e.End() - 1
		}
	}()
	operand := func(e ast.Expr) value { return r.fixed(e, freeze) }
	// container returns the struct or array that e is or points at.
	container := func(e ast.Expr) place {
		if is[*types.Pointer](r.typeOf(e)) {
			return r.pointee(operand(e))
		}
		return r.place(e, freeze)
	}
	if r.Types[e].Value != nil {
		return holding(r.rest(e))
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return r.place(e.X, freeze)
	case *ast.Ident:
		if v, ok := r.ObjectOf(e).(*types.Var); ok && !r.Table.Is(v, check.Context) {
			return r.variable(v)
		}
	case *ast.StarExpr:
		return r.pointee(operand(e.X))
	case *ast.SelectorExpr:
		sel := r.Selections[e]
		if v, ok := r.Uses[e.Sel].(*types.Var); ok && sel == nil {
			return r.variable(v)
		}
		if sel != nil && sel.Kind() == types.FieldVal {
			return r.selectField(container(e.X), sel.Index())
		}
	case *ast.IndexExpr:
		switch t := r.typeOf(e.X); {
		case is[*types.Map](t):
			return holding(r.lookUp(r.rest(e.X), r.rest(e.Index))[0])
		case is[*types.Array](check.Deref(t)):
			return r.element(container(e.X), operand(e.Index))
		case is[*types.Slice](t), has(t, types.IsString):
			return r.indexed(operand(e.X), operand(e.Index))
		}
	}
	return holding(r.rest(e))
}

// fixed is rest, frozen if asked.
func (r *routine) fixed(e ast.Expr, freeze bool) value {
	if freeze {
		return r.frozen(r.rest(e))
	}
	return r.rest(e)
}
