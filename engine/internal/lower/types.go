package lower

import (
	"go/types"
	"math"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
)

var (
	boolType, intType, byteType types.Type = types.Typ[types.Bool], types.Typ[types.Int], types.Typ[types.Byte]
	wordType, pointerType       types.Type = types.Typ[types.Uintptr], types.Typ[types.UnsafePointer]

	anyType   = types.Universe.Lookup("any").Type()
	thunkType = types.NewSignatureType(nil, nil, nil, nil, nil, false)
)

// is reports whether the underlying type of t is a T.
func is[T types.Type](t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := t.Underlying().(T)
	return ok
}

// has reports whether t is a basic type with one of the properties.
func has(t types.Type, properties types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&properties != 0
}

// elemOf returns the type of the elements of a slice, an array, a pointer to one, a map, a channel or a string.
func elemOf(t types.Type) types.Type {
	if container, ok := check.Deref(t).Underlying().(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return byteType
}

// methodCount returns that of an interface. Any other type has more.
func methodCount(t types.Type) int {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		return iface.NumMethods()
	}
	return math.MaxInt
}

func holdsInterface(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Array:
		return holdsInterface(u.Elem())
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return holdsInterface(f.Type()) })
	}
	return types.IsInterface(t)
}
