// Every call becomes that of a plain function on arguments of its own types:
//
//	fmt.Println(n, p.norm())    r1 = norm(p)
//	                            r2 = []any{n, r1}
//	                            r3, r4 = Println(r2)

package lower

import (
	"go/ast"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/library"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// call makes one, after the events of its operands.
func (r *routine) call(e *ast.CallExpr) []value {
	if builtin, ok := r.Callee(e).(*types.Builtin); ok {
		if result, ok := r.builtinValue(builtin.Name(), e); ok {
			return []value{result}
		}
	}
	if r.Table.Is(r.Callee(e), check.Must) {
		args := r.operands(e.Args)
		r.at(e)
		r.native(live.Require, nil, r.assignable(args[1], check.ErrorType))
		return []value{r.frozen(r.assignable(args[0], r.typeOf(e)))}
	}
	call := r.prepare(e)
	results := r.invoke(call)
	if callee, _ := r.Callee(e).(*types.Func); call.literal == nil && call.builtin == nil && (call.fn == nil || call.fn.Slot == nil) && (callee == nil || library.MayBlock(callee)) {
		r.emit(ir.Instr{Op: ir.Returned})
	}
	return results
}

// prepare evaluates a call up to the call itself, after its events.
func (r *routine) prepare(e *ast.CallExpr) (call pending) {
	if builtin, ok := r.Callee(e).(*types.Builtin); ok {
		return r.builtinStatement(builtin.Name(), e)
	}
	fun := ast.Unparen(e.Fun)
	callee, _ := r.Callee(e).(*types.Func)
	literal, isLiteral := fun.(*ast.FuncLit)
	switch sel := r.selection(fun); {
	case sel != nil && sel.Kind() == types.MethodVal:
		call = r.method(fun, r.place(selector(fun).X, false))
	case isLiteral:
		call = r.literal(literal)
	case callee != nil && sel == nil:
		call.fn = r.linker.Function(callee, r.typeArguments(fun))
	default:
		call.args = []value{r.rest(fun)}
	}
	sig := r.typeOf(fun).Underlying().(*types.Signature)
	call.args, call.results = append(call.args, r.arguments(e, sig, callee)...), check.Results(sig.Results())
	if e.Lparen.IsValid() {
		r.pos = e.Lparen
	}
	return call
}

func (r *routine) arguments(e *ast.CallExpr, sig *types.Signature, callee *types.Func) []value {
	args, last := r.operands(e.Args), sig.Params().Len()-1
	packs := sig.Variadic() && !e.Ellipsis.IsValid()
	for i, arg := range args {
		t := sig.Params().At(min(i, last)).Type()
		if packs && i >= last {
			t = elemOf(t)
		}
		args[i] = r.assignable(arg, t)
		if stream := library.Stream(callee, t); stream != nil {
			args[i] = r.native1(stream, t, args[i])
		}
	}
	if packs {
		return append(args[:last:last], r.sliceOf(sig.Params().At(last).Type(), args[last:]))
	}
	return args
}
