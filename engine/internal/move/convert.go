package move

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A conversion copies values to the layout of their next type. What their edges lead to stays where it is.
type conversion struct {
	from, to *plan
	steps    []step
}

// A step copies one part of each value.
type step struct {
	from, to, size uintptr
	isPointer      bool
	// items converts an array's elements, of which there are size. typed is the type of a part that is copied whole.
	items *conversion
	typed unsafe.Pointer
}

func newConversion(from, to *plan) *conversion {
	c := &conversion{from: from, to: to}
	c.addSteps(from, to, 0, 0)
	return c
}

func (c *conversion) addSteps(from, to *plan, at, into uintptr) {
	switch {
	case !from.hasPointers && from.fingerprint() == to.fingerprint():
		c.addBytes(at, into, from.size)
	case from.item != nil:
		c.steps = append(c.steps, step{from: at, to: into, size: uintptr(from.Len()), items: newConversion(from.item, to.item)})
	case from.kind == inline:
		for _, f := range from.parts {
			if now := to.fieldNamed(f.name); now != nil {
				c.addSteps(f.plan, now.plan, at+f.offset, into+now.offset)
			}
		}
	case from.Kind() == reflect.Struct || from.kind == iface:
		c.steps = append(c.steps, step{from: at, to: into, typed: abi.Descriptor(from.Type)})
	default:
		c.steps = append(c.steps, step{from: at, to: into, isPointer: true})
		c.addBytes(at+word, into+word, from.size-word)
	}
}

func (c *conversion) addBytes(from, to, size uintptr) {
	if size == 0 {
		return
	}
	if n := len(c.steps); n > 0 {
		if last := &c.steps[n-1]; last.items == nil && last.size > 0 && last.from+last.size == from && last.to+last.size == to {
			last.size += size
			return
		}
	}
	c.steps = append(c.steps, step{from: from, to: to, size: size})
}

// offsetOf returns where a part of some type lies in a row of new values, given its offset in the earlier ones.
// The type tells a struct from its first field, which may have moved.
func (c *conversion) offsetOf(part reflect.Type, offset uintptr) (moved uintptr) {
	for from, to := c.from, c.to; ; {
		moved, offset = moved+offset/from.size*to.size, offset%from.size
		f := from.fieldAt(offset)
		if f == nil || to.fieldNamed(f.name) == nil || offset == 0 && isAlike(to.Type, part) {
			return moved + offset
		}
		now := to.fieldNamed(f.name)
		from, to, moved, offset = f.innermost(), now.innermost(), moved+now.offset, offset-f.offset
	}
}

// copyOf returns new values made of count earlier ones.
func (c *conversion) copyOf(from unsafe.Pointer, count uintptr) unsafe.Pointer {
	to := abi.NewArray(abi.Descriptor(c.to.Type), int(count))
	c.run(to, from, count)
	return to
}

// run takes each step for a batch of values at a time, which makes for tight loops over memory that is in the cache.
func (c *conversion) run(to, from unsafe.Pointer, count uintptr) {
	const batch = 128
	for done := uintptr(0); done < count; done += batch {
		for i := range c.steps {
			s := &c.steps[i]
			s.run(unsafe.Add(to, done*c.to.size+s.to), unsafe.Add(from, done*c.from.size+s.from), c.to.size, c.from.size, min(batch, count-done))
		}
	}
}

func (s *step) run(to, from unsafe.Pointer, toStride, fromStride, count uintptr) {
	switch {
	case s.isPointer:
		column[unsafe.Pointer](to, from, toStride, fromStride, count)
	case s.items != nil:
		for i := range count {
			s.items.run(unsafe.Add(to, i*toStride), unsafe.Add(from, i*fromStride), s.size)
		}
	case s.typed != nil:
		for i := range count {
			abi.Copy(s.typed, unsafe.Add(to, i*toStride), unsafe.Add(from, i*fromStride))
		}
	case s.size == 8:
		column[[8]byte](to, from, toStride, fromStride, count)
	case s.size == 16:
		column[[16]byte](to, from, toStride, fromStride, count)
	default:
		for i := range count {
			copy(bytesAt(unsafe.Add(to, i*toStride), s.size), bytesAt(unsafe.Add(from, i*fromStride), s.size))
		}
	}
}

func column[T any](to, from unsafe.Pointer, toStride, fromStride, count uintptr) {
	for i := range count {
		*(*T)(unsafe.Add(to, i*toStride)) = *(*T)(unsafe.Add(from, i*fromStride))
	}
}

// newChannel makes one that can be filled and closed, whatever its direction.
func newChannel(elem reflect.Type, capacity int) reflect.Value {
	return reflect.MakeChan(reflect.ChanOf(reflect.BothDir, elem), capacity)
}
