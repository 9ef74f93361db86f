package abi

import (
	"iter"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// mapHead mirrors a map. With no tables, its directory is a single group of entries.
type mapHead struct {
	_         uint64
	_         uintptr
	directory unsafe.Pointer
	tables    uintptr
	state     uint32
}

// beingWritten is the byte of a map's state that is set during a write.
const beingWritten = 0xff << 16

type mapTable struct {
	_      [4]uint16
	_      int
	groups unsafe.Pointer
	last   uint64
}

const (
	vacant       = 0x80
	indirectKey  = 1 << 2
	indirectElem = 1 << 3
)

// Entries yields the address of each key and element of a map. Unlike a range, it does not end the process if another
// goroutine writes to the map meanwhile, though it may then miss an entry or repeat one.
func Entries(t reflect.Type, m unsafe.Pointer) iter.Seq2[unsafe.Pointer, unsafe.Pointer] {
	return func(yield func(key, elem unsafe.Pointer) bool) {
		layout := groupsOf(describe(t))
		directory, tables := (*mapHead)(m).settled()
		if directory == nil || tables == 0 && !layout.each(directory, yield) {
			return
		}
		var previous *mapTable
		for _, table := range unsafe.Slice((**mapTable)(directory), tables) {
			for i := uint64(0); table != previous && i <= table.last; i++ {
				if !layout.each(unsafe.Add(table.groups, uintptr(i)*layout.size), yield) {
					return
				}
			}
			previous = table
		}
	}
}

// settled returns a map's directory as it is between two writes.
func (m *mapHead) settled() (directory unsafe.Pointer, tables uintptr) {
	const patience = 1 << 16
	for try := 0; m != nil && try < patience; try++ {
		directory, tables = atomic.LoadPointer(&m.directory), atomic.LoadUintptr(&m.tables)
		if atomic.LoadUint32(&m.state)&beingWritten == 0 && directory == atomic.LoadPointer(&m.directory) && tables == atomic.LoadUintptr(&m.tables) {
			return directory, tables
		}
		runtime.Gosched()
	}
	return nil, 0
}

func (l *groupLayout) each(group unsafe.Pointer, yield func(key, elem unsafe.Pointer) bool) bool {
	for i, control := range *(*[8]byte)(group) {
		if control&vacant != 0 {
			continue
		}
		key, elem := unsafe.Add(group, l.keys+uintptr(i)*l.keyStride), unsafe.Add(group, l.elems+uintptr(i)*l.elemStride)
		if l.flags&indirectKey != 0 {
			key = *(*unsafe.Pointer)(key)
		}
		if l.flags&indirectElem != 0 {
			elem = *(*unsafe.Pointer)(elem)
		}
		if key != nil && elem != nil && !yield(key, elem) {
			return false
		}
	}
	return true
}
