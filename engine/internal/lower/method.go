// A method is a function that takes its receiver first, and a function value is that of a slot:
//
//	p.norm()       norm(*p)
//	f := p.norm    f = bind norm(*p)

package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/library"
)

// method returns the method that e selects from a receiver, with that as the first argument.
func (r *routine) method(e ast.Expr, receiver place) pending {
	sel := r.selection(e)
	fn := sel.Obj().(*types.Func)
	if _, isParameter := types.Unalias(sel.Recv()).(*types.TypeParam); isParameter && !types.IsInterface(receiver.typ) {
		return pending{fn: r.linker.Method(r.of(receiver.typ), r.instanceOf(fn)), args: []value{r.load(receiver)}}
	}
	r.at(selector(e).Sel)
	return r.selectMethod(receiver, fn, sel.Index(), r.typeArguments(e))
}

// selectMethod follows the indices of a selection, of which the last is that of the method.
func (r *routine) selectMethod(at place, fn *types.Func, indices []int, own []types.Type) pending {
	at = r.selectField(at, indices[:len(indices)-1])
	if types.IsInterface(at.typ) {
		if substitute := library.Substitute(fn); substitute != nil {
			return pending{fn: nativeFunc(substitute), args: []value{r.assignable(r.load(at), fn.Signature().Recv().Type())}}
		}
		return r.dispatch(r.load(at), fn)
	}
	var receiver value
	switch isPointer := is[*types.Pointer](at.typ); {
	case check.HasPointerReceiver(fn) && !isPointer:
		receiver = r.address(at)
	case !check.HasPointerReceiver(fn) && isPointer:
		receiver = r.load(r.pointee(r.load(at)))
	default:
		receiver = r.load(at)
	}
	args := slices.Collect(types.Unalias(check.Deref(at.typ)).(*types.Named).TypeArgs().Types())
	return pending{fn: r.linker.Function(fn.Origin(), append(args, own...)), args: []value{receiver}}
}

// methodValue returns the method that e selects, bound to a receiver.
func (r *routine) methodValue(e ast.Expr, fn *types.Func, receiver place) value {
	call, t := r.method(e, receiver), r.typeOf(e)
	call.results = check.Results(t.Underlying().(*types.Signature).Results())
	return r.bind(call, t, r.linker.MayRecover(fn.Name()))
}

// functionValue returns a function or a method expression.
func (r *routine) functionValue(e ast.Expr, fn *types.Func) value {
	switch sel, t := r.selection(e), r.typeOf(e); {
	case sel == nil:
		return r.valueOf(r.linker.Function(fn, r.typeArguments(e)), check.RuntimeName(fn), t)
	case fn.Signature().TypeParams().Len() == 0:
		return r.valueOf(r.linker.Method(r.of(r.sub(sel.Recv())), r.instanceOf(fn)), check.RuntimeName(fn), t)
	default:
		inner, params := synthetic(t.Underlying().(*types.Signature), r.linker)
		inner.complete(inner.selectMethod(holding(params[0]), fn, sel.Index(), r.typeArguments(e)), params[1:], fn)
		return r.closeOver(t, inner.Routine, nil)
	}
}

func (r *routine) valueOf(fn *ir.Func, name string, t types.Type) value {
	if fn.Slot == nil {
		return r.cast(r.constant(fn.Value), t)
	}
	return r.cast(r.constant(fn.Slot.Value(name)), t)
}

// complete ends a routine that passes its parameters on to a method.
func (r *routine) complete(call pending, params []value, method *types.Func) {
	call.args = append(call.args, params...)
	for _, result := range r.Results {
		call.results = append(call.results, result.Type.Go)
	}
	r.forward(call, r.linker.MayRecover(method.Name()))
}
