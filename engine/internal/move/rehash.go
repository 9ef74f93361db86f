package move

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// rehash mends the maps that have a key with an edge whose hash may have changed, and writes back those of package sync.
func (w *walk) rehash(hasChanged func(*plan, unsafe.Pointer) bool) {
	for _, m := range w.keyed {
		if w.anyInKeys(m, hasChanged) {
			m.refill()
		}
	}
	anything := w.plan(reflect.TypeFor[any]())
	for _, entries := range w.synced {
		isStale := false
		for i := 0; i < len(entries.now) && !isStale; i += 2 {
			isStale = !sameWords(&entries.before[i], &entries.now[i]) || w.anyInKey(anything, unsafe.Pointer(&entries.now[i]), hasChanged)
		}
		if isStale {
			entries.of.Clear()
		}
		for i := 0; i < len(entries.now); i += 2 {
			if isStale || !sameWords(&entries.before[i+1], &entries.now[i+1]) {
				entries.of.Store(entries.now[i], entries.now[i+1])
			}
		}
	}
}

func sameWords(a, b *any) bool {
	return *(*abi.Interface)(unsafe.Pointer(a)) == *(*abi.Interface)(unsafe.Pointer(b))
}

func (w *walk) anyInKeys(m keyedMap, test func(*plan, unsafe.Pointer) bool) bool {
	for key := range abi.Entries(m.Type, m.at) {
		if w.anyInKey(m.key, key, test) {
			return true
		}
	}
	return false
}

// anyInKey reports whether one of the edges that go into a value's hash passes a test.
func (w *walk) anyInKey(p *plan, at unsafe.Pointer, test func(*plan, unsafe.Pointer) bool) bool {
	if p.kind != inline {
		if p.kind != iface || test(p, at) {
			return test(p, at)
		}
		held, value := w.held(p, at)
		return value != nil && w.anyInKey(held, value, test)
	}
	for _, r := range p.wanted {
		for i := range r.count {
			if w.anyInKey(r.plan, unsafe.Add(at, r.offset+i*r.size), test) {
				return true
			}
		}
	}
	return false
}
