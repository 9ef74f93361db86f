package check

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// IsFunction reports whether d has a body.
func (d *Decl) IsFunction() bool { return d.Kind != Const && d.Kind != Type && d.Kind != Var }

// FuncDecl returns the node of a function.
func (d *Decl) FuncDecl() *ast.FuncDecl { return d.Node.(*ast.FuncDecl) }

// Signature returns the type of a function.
func (d *Decl) Signature() *types.Signature { return d.Object.Type().(*types.Signature) }

// TypeParams returns those of a function's receiver, and then its own.
func TypeParams(sig *types.Signature) []*types.TypeParam {
	return slices.AppendSeq(slices.Collect(sig.RecvTypeParams().TypeParams()), sig.TypeParams().TypeParams())
}

// ReceiverName returns the name of the type of which d is a method, or nothing.
func (d *Decl) ReceiverName() string {
	if d.Kind != Method {
		return ""
	}
	name, _, _ := strings.Cut(d.Name, ".")
	return name
}

// Receiver returns the defined type of which fn is a method, or nil.
func Receiver(fn *types.Func) *types.Named {
	recv := fn.Signature().Recv()
	if recv == nil {
		return nil
	}
	named, _ := types.Unalias(Deref(recv.Type())).(*types.Named)
	return named
}

// Deref returns the type that t points at, or t if it is no pointer.
func Deref(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// PlainSignature returns the type of a function, with its receiver as the first parameter.
func PlainSignature(sig *types.Signature) *types.Signature {
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
}

// RuntimeName returns the name that a function has in a compiled program's traces.
func RuntimeName(fn *types.Func) string {
	generic := func(name string, params *types.TypeParamList) string {
		if params.Len() > 0 {
			return name + "[...]"
		}
		return name
	}
	name := generic(fn.Name(), fn.Origin().Signature().TypeParams())
	if named := Receiver(fn); named != nil {
		receiver := generic(named.Obj().Name(), named.Origin().TypeParams())
		if HasPointerReceiver(fn) {
			receiver = "(*" + receiver + ")"
		}
		name = receiver + "." + name
	}
	if fn.Pkg() == nil {
		return name
	}
	return fn.Pkg().Path() + "." + name
}

// RuntimeName is that of the function that d declares. A cell's code is main.
func (d *Decl) RuntimeName() string {
	if d.Kind == Cell || d.Kind == Init {
		return Path + "." + d.Name
	}
	return RuntimeName(d.Object.(*types.Func))
}

// Reaches reports whether match holds for something that a function names, or that the user's functions that it names do.
func (d *Decl) Reaches(match func(types.Object, *Facts) bool) (found bool) {
	seen := map[*Decl]bool{d: true}
	for queue := []*Decl{d}; len(queue) > 0 && !found; queue = queue[1:] {
		next := queue[0]
		for n := range ast.Preorder(next.FuncDecl().Body) {
			id, _ := n.(*ast.Ident)
			obj := next.Uses[id]
			found = found || obj != nil && match(obj, next.Facts)
			if callee := d.Table.DeclOf(obj); callee != nil && callee.IsFunction() && !seen[callee] {
				seen[callee], queue = true, append(queue, callee)
			}
		}
	}
	return found
}

func isPointer(t types.Type) bool { return Deref(t) != t }

// HasPointerReceiver reports whether a function is a method with one.
func HasPointerReceiver(fn *types.Func) bool {
	return fn.Signature().Recv() != nil && isPointer(fn.Signature().Recv().Type())
}
