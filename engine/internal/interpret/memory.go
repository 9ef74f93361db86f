package interpret

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// An access copies the values of one layout.
type access interface {
	copy() func(to, from unsafe.Pointer)
	move(to, from uintptr) op
	load(to uintptr, from locator) op
	store(to locator, from uintptr) op
}

// A locator makes the checks of a place, and returns its address.
type locator func(*Frame) unsafe.Pointer

func accessFor(t reflect.Type) access {
	const word = unsafe.Sizeof(uintptr(0))
	switch size, pointers := t.Size(), abi.HasPointers(t); {
	case t.Kind() == reflect.String:
		return as[string]{}
	case t.Kind() == reflect.Slice:
		return as[abi.Slice]{}
	case t.Kind() == reflect.Interface:
		return as[any]{}
	case pointers && size == word:
		return as[unsafe.Pointer]{}
	case pointers:
	case size == 1:
		return as[uint8]{}
	case size == 4 && t.Align() == 4:
		return as[uint32]{}
	case uintptr(t.Align()) != word:
	case size == word:
		return as[uintptr]{}
	case size == 2*word:
		return as[[2]uintptr]{}
	case size == 3*word:
		return as[[3]uintptr]{}
	}
	return described{abi.Descriptor(t)}
}

// as copies values as if they were Ts.
type as[T any] struct{}

func (as[T]) copy() func(to, from unsafe.Pointer) {
	return func(to, from unsafe.Pointer) { *(*T)(to) = *(*T)(from) }
}

func (as[T]) move(to, from uintptr) op {
	return func(f *Frame) { *(*T)(f.at(to)) = *(*T)(f.at(from)) }
}

func (as[T]) load(to uintptr, from locator) op {
	return func(f *Frame) { *(*T)(f.at(to)) = *(*T)(from(f)) }
}

func (as[T]) store(to locator, from uintptr) op {
	return func(f *Frame) { *(*T)(to(f)) = *(*T)(f.at(from)) }
}

// described copies values by their descriptor.
type described struct{ descriptor unsafe.Pointer }

func (d described) copy() func(to, from unsafe.Pointer) {
	return func(to, from unsafe.Pointer) { abi.Copy(d.descriptor, to, from) }
}

func (d described) move(to, from uintptr) op {
	return func(f *Frame) { abi.Copy(d.descriptor, f.at(to), f.at(from)) }
}

func (d described) load(to uintptr, from locator) op {
	return func(f *Frame) { abi.Copy(d.descriptor, f.at(to), from(f)) }
}

func (d described) store(to locator, from uintptr) op {
	return func(f *Frame) { abi.Copy(d.descriptor, to(f), f.at(from)) }
}

var nowhere *int

// failNil raises Go's own error by committing the same fault.
func (f *Frame) failNil(site *live.Site) {
	f.Site = site
	*nowhere = 0
}

// A bound is an index or a limit of a slice expression.
type bound struct {
	offset uintptr
	signed bool
}

func (l *layout) bound(r *ir.Reg) bound {
	return bound{l.offset(r), r.Type.Shape().Kind() <= reflect.Int64}
}

// within returns the bound, after a check that it is below limit.
func (b bound) within(f *Frame, limit uint, check abi.Bound, shown int, site *live.Site) uintptr {
	i := *register[uint](f, b.offset)
	if i >= limit {
		b.fail(f, check, shown, site)
	}
	return uintptr(i)
}

func (b bound) fail(f *Frame, check abi.Bound, shown int, site *live.Site) {
	f.Site = site
	panic(abi.BoundsError(check, *register[int](f, b.offset), shown, b.signed))
}

// fields follows the steps of a path up to its first index, and returns their offset and what is left.
func fields(t reflect.Type, path []ir.Step) (uintptr, reflect.Type, []ir.Step) {
	offset := uintptr(0)
	for ; len(path) > 0 && path[0].Index == nil; path = path[1:] {
		field := t.Field(path[0].Field)
		offset, t = offset+field.Offset, field.Type
	}
	return offset, t, path
}

func (l *layout) locate(p *ir.Place, site *live.Site) (at locator) {
	base, size := l.offset(p.Base), p.Root.Shape().Size()
	offset, t, path := fields(p.Root.Shape(), p.Path)
	switch {
	case p.Deref:
		at = func(f *Frame) unsafe.Pointer {
			pointer := *register[unsafe.Pointer](f, base)
			if pointer == nil {
				f.failNil(site)
			}
			return unsafe.Add(pointer, offset)
		}
	case p.Index != nil:
		index := l.bound(p.Index)
		at = func(f *Frame) unsafe.Pointer {
			s := register[abi.Slice](f, base) // of which a string has the first two words
			return unsafe.Add(s.Data, index.within(f, uint(s.Len), abi.Index, s.Len, site)*size+offset)
		}
	default:
		at = func(f *Frame) unsafe.Pointer { return f.at(base + offset) }
	}
	for len(path) > 0 {
		array, index, length, size := at, l.bound(path[0].Index), t.Len(), t.Elem().Size()
		var offset uintptr
		offset, t, path = fields(t.Elem(), path[1:])
		at = func(f *Frame) unsafe.Pointer {
			start := array(f)
			return unsafe.Add(start, index.within(f, uint(length), abi.Index, length, site)*size+offset)
		}
	}
	return at
}

// fixed returns the offset of a place that is a register or a field of one.
func (l *layout) fixed(p *ir.Place) (offset uintptr, ok bool) {
	offset, _, path := fields(p.Root.Shape(), p.Path)
	return l.offset(p.Base) + offset, p.InRegister() && len(path) == 0
}

func (l *layout) compose(in *ir.Instr) op {
	to, shape := l.offset(in.Dst[0]), in.Dst[0].Type.Shape()
	type element struct {
		transfer
		at uintptr
	}
	elements, part := make([]element, len(in.Args)), in.Type.Shape()
	isSequence := shape.Kind() == reflect.Slice || shape.Kind() == reflect.Array
	for i, arg := range in.Args {
		elements[i] = element{transfer{l.offset(arg), accessFor(arg.Type.Shape()).copy()}, uintptr(in.Indices[i]) * part.Size()}
		if !isSequence {
			elements[i].at = part.Field(in.Indices[i]).Offset
		}
	}
	isSlice, length := shape.Kind() == reflect.Slice, in.Length
	whole := shape.Kind() == reflect.Array && len(elements) == shape.Len() || !isSequence && len(elements) == part.NumField()
	return func(f *Frame) {
		start := f.at(to)
		switch {
		case isSlice:
			start = abi.NewArray(abi.Descriptor(part), length)
			*register[abi.Slice](f, to) = abi.Slice{Data: start, Len: length, Cap: length}
		case !whole:
			abi.Clear(abi.Descriptor(shape), start)
		}
		for _, e := range elements {
			e.copy(unsafe.Add(start, e.at), f.at(e.offset))
		}
	}
}

func (l *layout) slice(in *ir.Instr) op {
	to, from, site := l.offset(in.Dst[0]), l.offset(in.Args[0]), in.Site
	kind, size, length := in.Args[0].Type.Shape().Kind(), in.Type.Shape().Size(), in.Length
	var bounds [3]*bound
	for i, arg := range in.Args[1:] {
		if arg != nil {
			bounds[i] = new(l.bound(arg))
		}
	}
	// Each bound is checked against the one after it.
	checks := [3]abi.Bound{abi.Low, abi.HighLength, abi.LimitLength}
	if kind == reflect.Slice {
		checks[1], checks[2] = abi.HighCapacity, abi.LimitCapacity
	}
	if bounds[2] != nil {
		checks[0], checks[1] = abi.LowHigh, abi.HighLimit
	}
	return func(f *Frame) {
		s := abi.Slice{Data: *register[unsafe.Pointer](f, from), Len: length, Cap: length}
		switch kind {
		case reflect.Slice:
			s = *register[abi.Slice](f, from)
		case reflect.String:
			s.Len = len(*register[string](f, from))
			s.Cap = s.Len
		default:
			if s.Data == nil {
				f.failNil(site)
			}
		}
		limits := [4]int{0, s.Len, s.Cap, s.Cap}
		for i := 2; i >= 0; i-- {
			if bounds[i] != nil {
				limits[i] = int(bounds[i].within(f, uint(limits[i+1])+1, checks[i], limits[i+1], site))
			}
		}
		// An empty slice must not point past its array.
		if s.Len, s.Cap = limits[1]-limits[0], limits[2]-limits[0]; s.Cap > 0 {
			s.Data = unsafe.Add(s.Data, uintptr(limits[0])*size)
		}
		if kind == reflect.String {
			*register[string](f, to) = unsafe.String((*byte)(s.Data), s.Len)
		} else {
			*register[abi.Slice](f, to) = s
		}
	}
}

// A transfer is a register whose value passes between frames.
type transfer struct {
	offset uintptr
	copy   func(to, from unsafe.Pointer)
}
