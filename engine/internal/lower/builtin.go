// A built-in function is an instruction where speed matters, and otherwise a call:
//
//	m = min(a, b, c)    r1 = min(a, b); m = min(r1, c)
//	delete(m, k)        abi.MapDelete(*descriptor(m), m, &k)

package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"math"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// builtinValue evaluates a built-in function, unless it is one that may be deferred.
func (r *routine) builtinValue(name string, e *ast.CallExpr) (result value, ok bool) {
	t := r.typeOf(e)
	operands := func(exprs []ast.Expr) []value {
		defer r.at(e)
		return r.operands(exprs)
	}
	switch name {
	case "len":
		return r.length(operands(e.Args)[0]), true
	case "cap":
		return r.measure(name, operands(e.Args)[0]), true
	case "new":
		if r.Types[e.Args[0]].IsType() {
			return r.new(check.Deref(t)), true
		}
		return r.allocate(r.assignable(operands(e.Args)[0], check.Deref(t))), true
	case "make":
		return r.make(t, operands(e.Args[1:])), true
	case "append":
		return r.append(t, operands(e.Args), e.Ellipsis.IsValid()), true
	case "min", "max":
		args := operands(e.Args)
		result = r.copyOf(args[0])
		for _, arg := range args[1:] {
			result = r.builtin(name, t, t, result, arg)
		}
		return result.as(t), true
	case "real", "imag", "complex", "recover":
		return r.builtin(name, t, t, operands(e.Args)...), true
	case "Sizeof", "Alignof", "Offsetof":
		return r.copyOf(r.constantOf(constant.MakeUint64(uint64(r.layout(name, e.Args[0]))), t)), true
	case "SliceData", "StringData":
		return r.builtin("data", t, byteType, operands(e.Args)...), true
	case "Add", "Slice", "String":
		args := operands(e.Args)
		size := r.constant(int(r.of(elemOf(t)).Shape().Size()))
		return r.native1(map[string]any{
			"Add":    func(p unsafe.Pointer, n, _ int) unsafe.Pointer { return unsafe.Add(p, n) },
			"String": func(p *byte, n, _ int) string { return unsafe.String(p, n) },
			"Slice":  unsafeSlice,
		}[name], t, r.assignable(args[0], pointerType), r.index(args[1]), size), true
	}
	return value{}, false
}

func unsafeSlice(p *byte, n, size int) abi.Slice {
	bytes := n * max(size, 1)
	if n < 0 || n > math.MaxInt/max(size, 1) {
		bytes = -1
	}
	return abi.Slice{Data: unsafe.Pointer(unsafe.SliceData(unsafe.Slice(p, bytes))), Len: n, Cap: n}
}

var layoutQuestions = []string{"Sizeof", "Alignof", "Offsetof"}

// layout answers a question of package unsafe that depends on a type parameter.
func (r *routine) layout(question string, operand ast.Expr) uintptr {
	switch question {
	case "Sizeof":
		return r.of(r.typeOf(operand)).Shape().Size()
	case "Alignof":
		return uintptr(r.of(r.typeOf(operand)).Shape().Align())
	}
	sel := r.selection(operand)
	offset, shape := uintptr(0), r.of(check.Deref(r.sub(sel.Recv()))).Shape()
	for _, i := range sel.Index() {
		offset, shape = offset+shape.Field(i).Offset, shape.Field(i).Type
	}
	return offset
}

// builtinStatement prepares a built-in function that may stand as a statement.
func (r *routine) builtinStatement(name string, e *ast.CallExpr) pending {
	args := r.operands(e.Args)
	r.at(e)
	perform := func(r *routine, args []value) []value {
		r.emit(ir.Instr{Op: ir.Builtin, Name: name, Type: r.of(elemOf(args[0].typ)), Args: regs(args)})
		return nil
	}
	switch {
	case name == "recover":
		perform = func(*routine, []value) []value { return nil }
	case name == "copy":
		perform = func(r *routine, args []value) []value {
			return []value{r.builtin(name, intType, elemOf(args[0].typ), args...)}
		}
	case name == "panic":
		args[0] = r.assignable(args[0], anyType)
	case name == "print", name == "println":
		return r.printCall(map[string]any{"print": live.Print, "println": live.Println}[name], args)
	case name == "delete":
		args[1] = r.assignable(args[1], keyOf(args[0]))
		perform = func(r *routine, args []value) []value {
			return r.native(abi.MapDelete, nil, r.descriptor(args[0].typ), args[0], r.borrow(args[1]))
		}
	case is[*types.Map](args[0].typ):
		perform = func(r *routine, args []value) []value {
			return r.native(abi.MapClear, nil, r.descriptor(args[0].typ), args[0])
		}
	}
	return pending{builtin: perform, args: args}
}

func (r *routine) length(of value) value {
	if is[*types.Map](of.typ) {
		return r.native1(abi.MapLen, intType, of)
	}
	return r.measure("len", of)
}

func (r *routine) measure(name string, of value) value {
	if array, ok := check.Deref(of.typ).Underlying().(*types.Array); ok {
		return r.copyOf(r.constant(int(array.Len())))
	}
	return r.builtin(name, intType, byteType, of)
}

func (r *routine) make(t types.Type, sizes []value) value {
	for i, size := range sizes {
		sizes[i] = r.index(size)
	}
	if len(sizes) == 0 {
		sizes = append(sizes, r.constant(0))
	}
	if is[*types.Map](t) {
		return r.makeMap(t, sizes[0])
	}
	return r.builtin("make", t, elemOf(t), sizes...)
}

func (r *routine) append(t types.Type, args []value, spread bool) value {
	args[0] = r.assignable(args[0], t)
	if spread {
		if args[1].Reg == nil {
			args[1] = r.zero(t)
		}
		return r.builtin("append...", t, elemOf(t), args...)
	}
	for i := 1; i < len(args); i++ {
		args[i] = r.assignable(args[i], elemOf(t))
	}
	return r.builtin("append", t, elemOf(t), args...)
}

func (r *routine) printCall(fn any, args []value) pending {
	for i, arg := range args {
		if types.IsInterface(arg.typ) {
			arg = r.compute(types.NewArray(wordType, 2), ir.Instr{Op: ir.Compose, Type: r.of(wordType), Indices: []int{0, 1}, Length: 2},
				r.word(arg), r.cast(r.data(arg), wordType))
		}
		args[i] = r.box(arg, anyType)
	}
	return pending{fn: nativeFunc(fn), args: []value{r.sliceOf(types.NewSlice(anyType), args)}}
}
