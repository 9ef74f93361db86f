package interpret

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// builtin returns a built-in function. to and from are the offsets of its result and of its first argument.
func (l *layout) builtin(in *ir.Instr, to, from uintptr) op {
	const word = unsafe.Sizeof(uintptr(0))
	elem, site := in.Type.Shape(), in.Site
	var kind reflect.Kind
	var last uintptr
	if n := len(in.Args); n > 0 {
		kind, last = in.Args[0].Type.Shape().Kind(), l.offset(in.Args[n-1])
	}
	switch name := in.Name; {
	case name == "len" && kind == reflect.Chan:
		return apply(to, from, func(c chan int) int { return len(c) })
	case name == "cap" && kind == reflect.Chan:
		return apply(to, from, func(c chan int) int { return cap(c) })
	case name == "len":
		return as[uintptr]{}.move(to, from+word)
	case name == "cap":
		return as[uintptr]{}.move(to, from+2*word)
	case name == "data":
		return as[unsafe.Pointer]{}.move(to, from)
	case name == "new":
		return func(f *Frame) { *register[unsafe.Pointer](f, to) = abi.New(abi.Descriptor(elem)) }
	case name == "make":
		return l.make(in, to, from, last)
	case name == "append":
		return l.append(in, to, from)
	case name == "append...":
		return func(f *Frame) {
			f.Site = site
			s, more := *register[abi.Slice](f, from), sequenceAt(f, last)
			s = extend(s, more.Len, elem)
			if more.Len > 0 {
				abi.CopySlice(abi.Descriptor(elem), abi.Slice{Data: unsafe.Add(s.Data, uintptr(s.Len-more.Len)*elem.Size()), Len: more.Len}, more)
			}
			*register[abi.Slice](f, to) = s
		}
	case name == "copy":
		return func(f *Frame) {
			*register[int](f, to) = abi.CopySlice(abi.Descriptor(elem), sequenceAt(f, from), sequenceAt(f, last))
		}
	case name == "clear":
		slice := abi.Operand{Type: reflect.SliceOf(elem), Offset: from}
		return func(f *Frame) { slice.In(unsafe.Pointer(f)).Clear() }
	case name == "close":
		return func(f *Frame) {
			f.Site = site
			close(*register[chan int](f, from))
		}
	case (name == "min" || name == "max") && kind == reflect.String:
		return extreme[string](to, from, last, name == "min")
	case name == "min" || name == "max":
		return numbers[kind].extreme(to, from, last, name == "min")
	case name == "real":
		return accessFor(elem).move(to, from)
	case name == "imag":
		return accessFor(elem).move(to, from+elem.Size())
	case name == "complex":
		part := in.Args[0].Type.Shape()
		re, im := accessFor(part).move(to, from), accessFor(part).move(to+part.Size(), last)
		return func(f *Frame) { re(f); im(f) }
	case name == "panic":
		return func(f *Frame) {
			f.Site = site
			panic(*register[any](f, from))
		}
	case name == "recover":
		return func(f *Frame) {
			if *register[any](f, to) = nil; f.recoverable != nil {
				*register[any](f, to), *f.recoverable = *f.recoverable, nil
			}
		}
	}
	panic(in.Name)
}

// sequenceAt returns the elements of a slice or a string.
func sequenceAt(f *Frame, offset uintptr) abi.Slice {
	s := *register[string](f, offset)
	return abi.Slice{Data: unsafe.Pointer(unsafe.StringData(s)), Len: len(s)}
}

func extend(s abi.Slice, more int, elem reflect.Type) abi.Slice {
	if uint(s.Len+more) > uint(s.Cap) {
		s = abi.Grow(abi.Descriptor(elem), s, more)
	}
	s.Len += more
	return s
}

func (l *layout) append(in *ir.Instr, to, from uintptr) op {
	elem, site := in.Type.Shape(), in.Site
	copy, size, elements := accessFor(elem).copy(), elem.Size(), make([]uintptr, len(in.Args)-1)
	for i, arg := range in.Args[1:] {
		elements[i] = l.offset(arg)
	}
	return func(f *Frame) {
		f.Site = site
		s := extend(*register[abi.Slice](f, from), len(elements), elem)
		for i, offset := range elements {
			copy(unsafe.Add(s.Data, uintptr(s.Len-len(elements)+i)*size), f.at(offset))
		}
		*register[abi.Slice](f, to) = s
	}
}

// make fails for a size that is out of range as Go's own does, by asking for a negative one.
func (l *layout) make(in *ir.Instr, to, length, capacity uintptr) op {
	const maxBytes = 1 << 48
	elem, site := in.Type.Shape(), in.Site
	size := func(f *Frame, offset uintptr) int {
		if n := *register[int](f, offset); elem.Size() == 0 || uint64(n) <= maxBytes/uint64(elem.Size()) {
			return n
		}
		return -1
	}
	if in.Dst[0].Type.Shape().Kind() == reflect.Chan {
		t := reflect.ChanOf(reflect.BothDir, elem)
		return func(f *Frame) {
			f.Site = site
			_ = make(chan struct{}, size(f, length))
			*register[unsafe.Pointer](f, to) = reflect.MakeChan(t, size(f, length)).UnsafePointer()
		}
	}
	return func(f *Frame) {
		f.Site = site
		n, room := size(f, length), size(f, capacity)
		_ = make([]struct{}, n, room)
		*register[abi.Slice](f, to) = abi.Slice{Data: abi.NewArray(abi.Descriptor(elem), room), Len: n, Cap: room}
	}
}
