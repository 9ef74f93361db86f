// A call that is started or deferred has its operands evaluated and kept:
//
//	go f(x)                     live.Go(bind f(x))
//	defer f(x)                  k = x; defer f(k)
//	for ... { defer f(x) }      defer live.RunDefers(list); for ... { list.Add(bind f(x)) }
//
// A loop may go on in compiled code, or be a closure, where Go's own defer would run too soon.

package lower

import (
	"go/ast"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

func (r *routine) postpone(call *ast.CallExpr) pending {
	r.callEvents(call)
	return r.prepare(call)
}

func (r *routine) goStatement(s *ast.GoStmt) {
	r.native(live.Go, nil, r.bind(r.postpone(s.Call), thunkType, false))
}

func (r *routine) beginDeferring() {
	if r.scope.defers && r.scope.defersInALoop {
		list := r.register(pointerType)
		r.move(list, r.native1(func() *live.Defers { return new(live.Defers) }, pointerType))
		r.locals[r.scope.list] = list
		r.deferCall(pending{fn: nativeFunc(live.RunDefers), args: []value{list}})
	}
}

func (r *routine) deferStatement(s *ast.DeferStmt) {
	if r.Callee(s.Call) == types.Universe.Lookup("recover") {
		if r.scope.function.defersInALoop {
			r.fail(`"defer recover()" cannot stand in a function that defers in a loop; write "defer func() { recover() }()"`)
		} else {
			r.emit(ir.Instr{Op: ir.Defer, Name: "recover"})
		}
		return
	}
	switch call := r.postpone(s.Call); {
	case r.scope.function.defersInALoop:
		recovers := call.builtin == nil && (call.literal == nil || call.literal.Recovers)
		r.native((*live.Defers).Add, nil, r.locals[r.scope.function.list], r.bind(call, thunkType, recovers))
	case call.builtin != nil:
		r.deferCall(pending{args: []value{r.bind(call, thunkType, false)}})
	default:
		r.deferCall(call)
	}
}

func (r *routine) deferCall(call pending) {
	in := ir.Instr{Op: ir.Defer, Func: call.fn, Literal: call.literal}
	for _, arg := range call.args {
		kept := r.register(arg.typ)
		r.move(kept, arg)
		in.Args = append(in.Args, kept.Reg)
	}
	for _, t := range call.results {
		in.Dst = append(in.Dst, r.register(t).Reg)
	}
	r.emit(in)
}
