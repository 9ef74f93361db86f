// Package lower turns a checked function into routines of package ir. It covers all of Go, and is the one place
// that knows what a construct means. Each file holds one family of rewrites, and opens with an example.
//
// The files build on one another in four layers:
//
//	what is known     types, instance, survey
//	values            routine, emit, native, place, interface, convert, maps, operator, channel, closure, method, composite
//	expressions       operand, builtin, call, events
//	statements        assign, defer, branch, simple, brief, loop, rangefunc, switch, stmt, function
//
// Only operand, events and stmt walk the syntax tree.
package lower

import (
	"fmt"
	"go/ast"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/rtype"
)

// Function lowers a function, or the instance of a generic one.
func Function(d *check.Decl, args []types.Type, linker Linker) (_ *ir.Routine, err error) {
	sig := d.Signature()
	of := instance{d, linker.Realm().Substitution(check.TypeParams(sig), args)}
	defer catch(&err)
	if d.Broken != "" {
		return Failing(of.sub(check.PlainSignature(sig)).(*types.Signature), d.Name+" "+d.Broken, linker), nil
	}
	l, body := &lowering{analysis: survey(of), linker: linker, realm: linker.Realm()}, d.FuncDecl().Body
	r := l.newRoutine(d.RuntimeName())
	r.scope, r.pos, r.Recovers = l.scopes[body], body.Pos(), l.scopes[body].recovers
	for r.function(body); len(l.unwritten) > 0; l.unwritten = l.unwritten[1:] {
		closure := l.unwritten[0]
		switch node := closure.scope.node.(type) {
		case *ast.FuncLit:
			closure.function(node.Body)
		case *ast.RangeStmt:
			closure.rangeBody(node)
		}
	}
	for _, routine := range r.WithLiterals() {
		routine.DropMoves()
	}
	return r.Routine, nil
}

// Failing returns a routine that fails the cell with a message.
func Failing(sig *types.Signature, message string, linker Linker) *ir.Routine {
	r, _ := synthetic(sig, linker)
	r.fail(message)
	r.emit(ir.Instr{Op: ir.Return})
	return r.Routine
}

// catch turns the panic of a Linker, or a fault of this package, into an error.
func catch(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("%v", failure)
	}
}

// Wrapper returns the routine that calls the newest method with the name and the type of this one. Its signature is sig.
// With ofValue, the method must not be able to change what the receiver points at.
func Wrapper(receiver *rtype.Type, method *types.Func, ofValue bool, sig *types.Signature, linker Linker) (_ *ir.Routine, err error) {
	defer catch(&err)
	t := linker.Realm().Newest(receiver.Go)
	owner := t
	if pointer, ok := t.(*types.Pointer); ok && ofValue {
		owner = pointer.Elem()
	}
	found, indices, _ := types.LookupFieldOrMethod(owner, false, method.Pkg(), method.Name())
	fn, ok := found.(*types.Func)
	if !ok || linker.Realm().Of(fn.Type()) != linker.Realm().Of(method.Type()) {
		name := check.Describe(check.Deref(t)) + "." + method.Name()
		return nil, fmt.Errorf("%s has been declared again with another type, or dropped, since this value was made", name)
	}
	r, params := synthetic(sig, linker)
	if pointer, ok := t.(*types.Pointer); ok && len(indices) == 1 && !check.HasPointerReceiver(fn) {
		name := types.Unalias(pointer.Elem()).(*types.Named).Obj()
		message := fmt.Sprintf("value method %s called using nil *%s pointer", check.RuntimeName(fn), name.Name())
		r.onlyIf(r.compute(boolType, ir.Instr{Op: ir.IsNil}, params[0]), true, func() {
			r.native(func(message string) { panic(abi.RuntimeError(message)) }, nil, r.constant(message))
		})
	}
	r.complete(r.selectMethod(holding(params[0].as(t)), fn, indices, nil), params[1:], fn)
	r.DropMoves()
	return r.Routine, nil
}
