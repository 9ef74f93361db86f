// A conversion is nothing unless the bits change:
//
//	c := celsius(f)      c = f
//	n := int(f)          n = convert f
//	a := [2]int(s)       if len(s) < 2 { fail }; a = *data(s)

package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"reflect"
	"runtime"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// constantOf returns a constant of the source.
func (r *routine) constantOf(c constant.Value, t types.Type) value {
	t = types.Default(t)
	v := reflect.New(r.of(t).Shape()).Elem()
	float := func(c constant.Value, bits int) float64 {
		if bits == 32 {
			f, _ := constant.Float32Val(constant.ToFloat(c))
			return float64(f) + 0
		}
		f, _ := constant.Float64Val(constant.ToFloat(c))
		return f + 0 // a constant is never minus zero
	}
	switch {
	case v.CanInt():
		n, _ := constant.Int64Val(constant.ToInt(c))
		v.SetInt(n)
	case v.CanUint():
		n, _ := constant.Uint64Val(constant.ToInt(c))
		v.SetUint(n)
	case v.CanFloat():
		v.SetFloat(float(c, v.Type().Bits()))
	case v.CanComplex():
		v.SetComplex(complex(float(constant.Real(c), v.Type().Bits()/2), float(constant.Imag(c), v.Type().Bits()/2)))
	case v.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c))
	default:
		v.SetString(constant.StringVal(c))
	}
	return value{Reg: &ir.Reg{Type: r.of(t), Constant: v}, typ: t}
}

// assignable returns v as a value of a type to which it can be assigned.
func (r *routine) assignable(v value, t types.Type) value {
	switch {
	case v.Reg == nil:
		return r.zero(t)
	case !types.IsInterface(t):
		return v.as(t)
	case types.IsInterface(v.typ):
		return r.changeInterface(v, t)
	}
	return r.box(v, t)
}

func (r *routine) convert(v value, t types.Type) value {
	if v.Reg == nil || types.IsInterface(t) {
		return r.assignable(v, t)
	}
	switch from, to := r.of(v.typ).Shape().Kind(), r.of(t).Shape().Kind(); {
	case from == to, from == reflect.Pointer, to == reflect.Pointer && from == reflect.UnsafePointer:
		return v.as(t)
	case from == reflect.UnsafePointer:
		// The variable must not be on a stack, which moves, nor be freed while the statement uses its number.
		v = r.frozen(v)
		r.leaving = append(r.leaving, func() { r.native(func(p unsafe.Pointer) { runtime.KeepAlive(p) }, nil, v) })
		return r.native1(func(p unsafe.Pointer) uintptr { return uintptr(p) }, t, v)
	case to == reflect.UnsafePointer:
		return r.cast(v, t)
	case from == reflect.Slice && to != reflect.String:
		return r.arrayOf(v, t)
	case from == reflect.Slice:
		return r.compute(t, ir.Instr{Op: ir.Convert, Type: r.of(elemOf(v.typ))}, v)
	case to == reflect.String:
		v = r.index(v)
	}
	return r.compute(t, ir.Instr{Op: ir.Convert, Type: r.of(elemOf(t))}, v)
}

// arrayOf converts a slice to an array, or to a pointer to one.
func (r *routine) arrayOf(slice value, t types.Type) value {
	length, found := int(check.Deref(t).Underlying().(*types.Array).Len()), r.builtin("len", intType, byteType, slice)
	r.onlyIf(r.operate(token.LSS, found, r.constant(length)), true, func() {
		r.native(func(want, n int) { panic(abi.BoundsError(abi.ArrayOfASlice, want, n, true)) }, nil, r.constant(length), found)
	})
	if is[*types.Pointer](t) {
		return r.builtin("data", t, byteType, slice)
	}
	if length == 0 {
		return r.zero(t)
	}
	return r.load(behind(r.builtin("data", pointerType, byteType, slice), t))
}
