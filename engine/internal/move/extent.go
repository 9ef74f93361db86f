package move

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// An extent is count values in a row. With a count of zero it is the entries of a map.
type extent struct {
	*plan
	at    unsafe.Pointer
	count uintptr
}

func (e extent) start() uintptr { return uintptr(e.at) }

func (e extent) end() uintptr { return uintptr(e.at) + e.count*e.size }

func (e extent) isEmpty() bool { return e.count*e.size == 0 }

// pointee returns what a pointer or a slice leads to, as far as its capacity.
func pointee(p *plan, at unsafe.Pointer) extent {
	e := extent{p.elem, *(*unsafe.Pointer)(at), 1}
	if p.kind == slice {
		e.count = uintptr((*abi.Slice)(at).Cap)
	}
	return e.flat()
}

// flat takes arrays apart, since a slice may overlap them in any way.
func (e extent) flat() extent {
	for e.item != nil {
		e.plan, e.count = e.item, e.count*uintptr(e.Len())
	}
	return e
}

// holds reports whether count values of a type, which is no array, lie at an offset in the extent.
// A view is what package unsafe makes of memory without pointers, and may have any type that has none.
func (e extent) holds(offset uintptr, part *plan, count uintptr, mayBeView bool) bool {
	size := e.count * e.size
	switch {
	case offset >= size || count > (size-offset)/part.size:
		return false
	case mayBeView && !e.hasPointers && !part.hasPointers:
		return offset%uintptr(part.Align()) == 0
	case offset%e.size == 0 && (e.plan == part || isAlike(e.Type, part.Type)):
		return true
	}
	f := e.fieldAt(offset % e.size)
	return f != nil && extent{plan: f.plan, count: 1}.flat().holds(offset%e.size-f.offset, part, count, mayBeView)
}

// isAlike reports whether a pointer to one type converts to a pointer to the other.
func isAlike(a, b reflect.Type) bool {
	return a == b || a.Kind() == b.Kind() && a.ConvertibleTo(b) && b.ConvertibleTo(a)
}

func bytesAt(at unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(at), size) }

func (p *plan) valueAt(at unsafe.Pointer) reflect.Value { return reflect.NewAt(p.Type, at).Elem() }
