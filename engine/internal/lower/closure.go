// A function literal becomes a routine of its own, and the variables that it captures become pointers:
//
//	n := 0                          n = new(int)
//	f := func() int { return n }    f = close func1(n)    // func1(n *int) (r int) { r = *n }
//
// So a closure can change tier while it lives, and package move can find its variables.

package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// inner begins the routine of a closure, whose body is written later, and returns it with the pointers that it captures.
func (r *routine) inner(body *ast.BlockStmt, kind string) (inner *routine, captured []value) {
	if r.literals++; kind == ".func" && strings.Contains(r.Name, ".func") {
		kind = "."
	}
	inner = r.newRoutine(fmt.Sprint(r.Name, kind, r.literals))
	inner.scope, inner.pos, inner.Recovers = r.scopes[body], r.pos, r.scopes[body].recovers
	r.unwritten = append(r.unwritten, inner)
	for _, v := range inner.scope.shared {
		captured = append(captured, r.locals[v])
		inner.bindLocal(v, inner.capture(r.locals[v].typ), r.locals[v].Boxed)
	}
	return inner, captured
}

func (r *routine) capture(t types.Type) value {
	v := r.register(t)
	r.Captures = append(r.Captures, v.Reg)
	return v
}

// literal returns a call of a function literal that lacks only its arguments.
func (r *routine) literal(e *ast.FuncLit) pending {
	r.at(e)
	inner, captured := r.inner(e.Body, ".func")
	return pending{literal: inner.Routine, args: captured}
}

func (r *routine) closeOver(t types.Type, literal *ir.Routine, captured []value) value {
	return r.compute(t, ir.Instr{Op: ir.Close, Literal: literal}, captured...)
}

// bind returns a function of type t that completes a call with its own arguments. It drops results that t lacks.
func (r *routine) bind(call pending, t types.Type, recovers bool) value {
	sig := t.Underlying().(*types.Signature)
	inner := r.newRoutine("")
	inner.site = r.site
	params := inner.parameters(check.Results(sig.Params()), check.Results(sig.Results()))
	var captured, args []value
	for _, arg := range call.args {
		switch {
		case arg.IsConstant():
		case is[*types.Pointer](arg.typ) || is[*types.Signature](arg.typ) || arg.typ == pointerType:
			captured = append(captured, arg)
			arg = inner.capture(arg.typ)
		default:
			captured = append(captured, r.allocate(arg))
			arg = inner.load(behind(inner.capture(types.NewPointer(arg.typ)), arg.typ))
		}
		args = append(args, arg)
	}
	call.args = append(args, params...)
	if len(params)+len(inner.Results) > 0 {
		inner.site = nil
	}
	inner.forward(call, recovers)
	return r.closeOver(t, inner.Routine, captured)
}

// forward ends a routine that only makes a call.
func (r *routine) forward(call pending, recovers bool) {
	r.Forwards, r.Recovers = true, recovers
	for i, result := range r.invoke(call)[:len(r.Results)] {
		r.move(value{Reg: r.Results[i]}, result)
	}
	r.emit(ir.Instr{Op: ir.Return})
}
