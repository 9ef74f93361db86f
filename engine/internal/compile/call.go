// A call goes straight to its function, where it can be inlined, unless the caller may outlive that definition:
//
//	f(x)             f3(x)
//	f(x), in a closure    if stale.Load() { slot(x) } else { f3(x) }
//	math.Sqrt(x)     p0.Sqrt(x)
//	fmt.Sprint(x)    link.Cast[func([]link.Interface) string](a2)(x)

package compile

import (
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

func (w *writer) call(in *ir.Instr) {
	if in.Name == "recover" {
		w.statement(in.Site, "defer recover()")
		return
	}
	byName := callsByName(in) && !needsInterpreter(in.Func.Routine())
	guarded := byName && w.guarded && callsRedefinable(in)
	if guarded {
		w.flush() // the arguments are written twice
	}
	text, _ := w.take(in)
	regs, args := in.Args, texts(in.Args, text)
	through := func(fn, from string) string {
		to := signature(texts(regs, w.typeOf), texts(in.Dst, w.typeOf))
		return w.cast(fn, from, to) + "(" + strings.Join(args, ", ") + ")"
	}
	throughSlot := func() string {
		return through("*(*unsafe.Pointer)("+w.address(in.Func.Slot.TargetAddress())+")", pointer)
	}
	var call string
	switch {
	case in.Literal != nil:
		call = w.function(plain, in.Literal, nil) + "(" + strings.Join(args, ", ") + ")"
	case in.Func == nil && regs[0].Type.Shape().Kind() == reflect.Func:
		call = args[0] + "(" + strings.Join(args[1:], ", ") + ")"
	case in.Func == nil:
		fn := args[0]
		regs, args = regs[1:], args[1:]
		call = through(fn, pointer)
	case byName:
		if r := in.Func.Routine(); in.Op == ir.Defer || w.inMaker || w.size(r) > maxInlined {
			call = w.function(plain, r, nil) + "(" + strings.Join(args, ", ") + ")"
		} else {
			call = w.function(inlined, r, nil) + "()(" + strings.Join(args, ", ") + ")"
		}
		if guarded {
			w.statement(in.Site, "if stale.Load() { "+w.completed(in, throughSlot())+" } else { "+w.completed(in, call)+" }")
			return
		}
	case in.Func.Slot != nil:
		call = throughSlot()
	default:
		if call = w.byLibraryName(in, args); call == "" {
			call = through(w.address(in.Func.Value), pointer)
		}
	}
	if in.Op == ir.Call && len(in.Dst) == 1 && w.isRead(in.Dst[0]) {
		w.assign(expression{text: call, effect: calling, result: in.Dst[0], site: in.Site})
	} else {
		w.statement(in.Site, w.completed(in, call))
	}
}

func (w *writer) isRead(r *ir.Reg) bool { return w.reads[r] > 0 || w.outer[r] }

// completed returns the statement that makes a call.
func (w *writer) completed(in *ir.Instr, call string) string {
	if in.Op == ir.Defer {
		return "defer " + call
	}
	if !slices.ContainsFunc(in.Dst, w.isRead) {
		return call
	}
	return strings.Join(texts(in.Dst, func(r *ir.Reg) string {
		if w.isRead(r) {
			return w.name(r)
		}
		return "_"
	}), ", ") + " = " + call
}

// byLibraryName returns a call of a library's function by its name, or nothing if its operands are more than a conversion away.
func (w *writer) byLibraryName(in *ir.Instr, args []string) string {
	fn := in.Func.Symbol
	if fn == nil || in.Op == ir.Defer || fn.Signature().Variadic() {
		return ""
	}
	params := check.Results(check.PlainSignature(fn.Signature()).Params())
	if slices.ContainsFunc(params, func(t types.Type) bool { return !isConvertible(t) }) {
		return ""
	}
	for i, t := range check.Results(fn.Signature().Results()) {
		if _, isPlain := t.(*types.Basic); w.isRead(in.Dst[i]) && !isPlain && (len(in.Dst) > 1 || !isConvertible(t)) {
			return ""
		}
	}
	spell := func(t types.Type) string {
		return "(" + types.TypeString(t, func(pkg *types.Package) string { return w.importName(pkg.Path()) }) + ")"
	}
	converted := make([]string, len(args))
	for i, t := range params {
		converted[i] = spell(t) + "(" + args[i] + ")"
	}
	call := "." + fn.Name() + "(" + strings.Join(converted, ", ") + ")"
	if fn.Signature().Recv() != nil {
		call = spell(params[0]) + call
	} else {
		call = w.importName(fn.Pkg().Path()) + call
	}
	if len(in.Dst) == 1 && w.isRead(in.Dst[0]) {
		return w.typeOf(in.Dst[0]) + "(" + call + ")"
	}
	return call
}

// isConvertible reports whether a type can be written in a unit, and converted to and from its erasure.
func isConvertible(t types.Type) bool {
	isPublic := func(t types.Type) bool {
		named, isNamed := t.(*types.Named)
		basic, isBasic := t.(*types.Basic)
		return isBasic && basic.Kind() != types.UnsafePointer || isNamed && named.Obj().Exported() && named.TypeArgs().Len() == 0
	}
	switch t := t.(type) {
	case *types.Pointer:
		return isPublic(t.Elem())
	case *types.Slice:
		_, isBasic := t.Elem().(*types.Basic)
		return isBasic && isPublic(t.Elem())
	}
	_, isBasic := t.Underlying().(*types.Basic)
	return isBasic && isPublic(t)
}
