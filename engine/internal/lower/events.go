// Events are the calls, receives and other operations that Go's compiler puts in order before it reads any variable:
//
//	y = x + f(g())    r1 = g()
//	                  r2 = f(r1)
//	                  y = x + r2

package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// events carries out the events within expressions, from left to right.
func (r *routine) events(exprs ...ast.Expr) {
	for _, root := range exprs {
		if root == nil {
			continue
		}
		ast.Inspect(root, func(n ast.Node) bool {
			e, ok := n.(ast.Expr)
			if !ok {
				return true
			}
			if _, isLiteral := e.(*ast.FuncLit); isLiteral || r.Types[e].Value != nil || r.Types[e].IsType() || r.ready[e] != nil {
				return false
			}
			results, isEvent := r.event(e)
			if isEvent {
				r.ready[e] = append([]value{}, results...)
			}
			return !isEvent
		})
	}
}

func (r *routine) event(e ast.Expr) (results []value, isEvent bool) {
	switch e := e.(type) {
	case *ast.CallExpr:
		if !r.Types[e.Fun].IsType() {
			r.callEvents(e)
			return r.call(e), true
		}
		if is[*types.Slice](r.typeOf(e)) && has(r.typeOf(e.Args[0]), types.IsString) {
			return []value{r.convert(r.expr(e.Args[0]), r.typeOf(e))}, true
		}
	case *ast.UnaryExpr:
		if e.Op == token.ARROW {
			channel := r.expr(e.X)
			r.at(e)
			return r.receive(channel), true
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			result := r.copyOf(r.expr(e.X)).as(types.Default(r.typeOf(e)))
			r.onlyIf(result, e.Op == token.LAND, func() { r.move(result, r.expr(e.Y)) })
			return []value{result}, true
		}
	case *ast.SliceExpr:
		return []value{r.slice(e)}, true
	case *ast.TypeAssertExpr:
		_, commaOK := r.TypeOf(e).(*types.Tuple)
		x := r.expr(e.X)
		r.pos = e.Lparen
		return r.assert(x, r.typeOf(e.Type), commaOK), true
	}
	return nil, false
}

// callEvents carries out those of a call's operands. A question about a layout evaluates none.
func (r *routine) callEvents(e *ast.CallExpr) {
	if builtin, ok := r.Callee(e).(*types.Builtin); !ok || !slices.Contains(layoutQuestions, builtin.Name()) {
		r.events(e.Fun)
		r.events(e.Args...)
	}
}

// expr returns the value of e.
func (r *routine) expr(e ast.Expr) value {
	r.events(e)
	return r.rest(e)
}

// jumpOn jumps if a condition has the value when.
func (r *routine) jumpOn(e ast.Expr, when bool, to *ir.Instr) {
	e = ast.Unparen(e)
	unary, _ := e.(*ast.UnaryExpr)
	switch binary, _ := e.(*ast.BinaryExpr); {
	case unary != nil && unary.Op == token.NOT:
		r.jumpOn(unary.X, !when, to)
	case binary == nil || binary.Op != token.LAND && binary.Op != token.LOR || r.Types[e].Value != nil:
		r.jumpIf(r.expr(e), when, to)
	case when == (binary.Op == token.LOR):
		r.jumpOn(binary.X, when, to)
		r.jumpOn(binary.Y, when, to)
	default:
		decided := newLabel()
		r.jumpOn(binary.X, !when, decided)
		r.jumpOn(binary.Y, when, to)
		r.add(decided)
	}
}

// values returns those of a list of expressions, or the several of one.
func (r *routine) values(exprs []ast.Expr) []value {
	r.events(exprs...)
	return r.operands(exprs)
}

func (r *routine) slice(e *ast.SliceExpr) value {
	r.events(e.X, e.Low, e.High, e.Max)
	t := r.typeOf(e.X)
	args, in := make([]value, 4), ir.Instr{Op: ir.Slice, Type: r.of(elemOf(t))}
	if is[*types.Array](t) {
		args[0] = r.address(r.place(e.X, false))
	} else {
		args[0] = r.rest(e.X)
	}
	if array, ok := check.Deref(t).Underlying().(*types.Array); ok {
		in.Length = int(array.Len())
	}
	for i, bound := range []ast.Expr{e.Low, e.High, e.Max} {
		if bound != nil {
			args[i+1] = r.index(r.rest(bound))
		}
	}
	r.pos = e.Lbrack
	return r.compute(types.Default(r.typeOf(e)), in, args...)
}
