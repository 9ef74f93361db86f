package abi

import (
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A Slice is the three words of a slice.
type Slice struct {
	Data     unsafe.Pointer
	Len, Cap int
}

// New returns a zeroed variable of the type that has this descriptor.
//
//go:linkname New reflect.unsafe_New
func New(descriptor unsafe.Pointer) unsafe.Pointer

// NewArray returns n zeroed variables in a row.
//
//go:linkname NewArray reflect.unsafe_NewArray
func NewArray(descriptor unsafe.Pointer, n int) unsafe.Pointer

// Copy assigns a value, and tells the collector.
//
//go:linkname Copy reflect.typedmemmove
func Copy(descriptor, to, from unsafe.Pointer)

// Clear zeroes a value.
//
//go:linkname Clear reflect.typedmemclr
func Clear(descriptor, at unsafe.Pointer)

// Grow returns a slice with room for more elements after its length, as append would make it.
func Grow(elem unsafe.Pointer, s Slice, more int) Slice {
	grown := growslice(s.Data, s.Len+more, s.Cap, more, elem)
	grown.Len = s.Len
	return grown
}

//go:linkname growslice runtime.growslice
func growslice(data unsafe.Pointer, length, capacity, more int, elem unsafe.Pointer) Slice

// CopySlice is the built-in copy.
func CopySlice(elem unsafe.Pointer, to, from Slice) int {
	d, n := (*descriptor)(elem), min(to.Len, from.Len)
	if d.pointerBytes != 0 {
		return typedslicecopy(elem, to.Data, n, from.Data, n)
	}
	copy(unsafe.Slice((*byte)(to.Data), uintptr(n)*d.size), unsafe.Slice((*byte)(from.Data), uintptr(n)*d.size))
	return n
}

//go:linkname typedslicecopy runtime.typedslicecopy
func typedslicecopy(elem, to unsafe.Pointer, toLength int, from unsafe.Pointer, fromLength int) int

// A Block lays out variables one after another, each on a word, as a struct would without the cost of making its type.
type Block struct {
	Size uintptr
	mask []byte
}

// Add makes room for a variable and returns its offset.
func (b *Block) Add(t reflect.Type) uintptr {
	offset := b.Size
	b.Size += (t.Size() + word - 1) &^ (word - 1)
	b.mark(t, offset)
	return offset
}

func (b *Block) mark(t reflect.Type, offset uintptr) {
	if !HasPointers(t) {
		return
	}
	switch t.Kind() {
	case reflect.Struct:
		for _, f := range (*structPart)(describe(t).part()).fields {
			b.mark(TypeAt(unsafe.Pointer(f.typ)), offset+f.offset)
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			b.mark(t.Elem(), offset+i*t.Elem().Size())
		}
	case reflect.Interface:
		offset += word
		fallthrough
	default:
		// The collector reads a mask a word at a time.
		for uintptr(len(b.mask)) <= offset/word/8 {
			b.mask = append(b.mask, make([]byte, word)...)
		}
		b.mask[offset/word/8] |= 1 << (offset / word % 8)
	}
}

type blockKey struct {
	size uintptr
	mask string
}

var blocks sync.Map

// Descriptor returns what New needs to make the block. It ends in a spare word, so that a variable of no size lies inside it.
func (b *Block) Descriptor() unsafe.Pointer {
	d := &descriptor{size: b.Size + word, align: uint8(word), fieldAlign: uint8(word), kind: uint8(reflect.Struct), mask: unsafe.SliceData(b.mask)}
	for i := range uintptr(len(b.mask)) * 8 {
		if b.mask[i/8]>>(i%8)&1 != 0 {
			d.pointerBytes = (i + 1) * word
		}
	}
	known, _ := blocks.LoadOrStore(blockKey{b.Size, string(b.mask)}, d)
	return unsafe.Pointer(known.(*descriptor))
}

// IsLocked reports whether a mutex is held.
func IsLocked(m *sync.Mutex) bool { return atomic.LoadInt32((*int32)(unsafe.Pointer(m)))&1 != 0 }
