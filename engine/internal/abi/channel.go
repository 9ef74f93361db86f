package abi

import (
	"iter"
	"unsafe"
)

// channel mirrors a channel as far as the place of its oldest element.
type channel struct {
	count, capacity uint
	buffer          unsafe.Pointer
	elemSize        uint16
	closed          uint32
	timer, _        unsafe.Pointer
	_, oldest       uint
}

// Queued yields the address of each element in a channel's buffer, in the order in which they will be received.
func Queued(c unsafe.Pointer) iter.Seq[unsafe.Pointer] {
	return func(yield func(unsafe.Pointer) bool) {
		q := *(*channel)(c)
		for i := uint(0); i < q.count && yield(unsafe.Add(q.buffer, (q.oldest+i)%q.capacity*uint(q.elemSize))); i++ {
		}
	}
}

// IsClosed reports whether a channel is closed.
func IsClosed(c unsafe.Pointer) bool { return (*channel)(c).closed != 0 }

// Buffer returns a channel's ring of elements. Those that are not in use are zero.
func Buffer(c unsafe.Pointer) Slice {
	return Slice{(*channel)(c).buffer, int((*channel)(c).capacity), int((*channel)(c).capacity)}
}

// IsTimed reports whether a timer feeds a channel.
func IsTimed(c unsafe.Pointer) bool { return c != nil && (*channel)(c).timer != nil }
