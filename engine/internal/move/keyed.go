package move

import (
	"reflect"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// A keyedMap is one whose keys a walk may change.
type keyedMap struct {
	*plan
	at   unsafe.Pointer
	lock lock
}

type lock interface {
	TryLock() bool
	Unlock()
}

// lockBeside returns the mutex of a struct, if it has one and the field at this address is its own.
func (e extent) lockBeside(field unsafe.Pointer) lock {
	if e.plan == nil || e.Kind() != reflect.Struct || uintptr(field)-uintptr(e.at) >= e.size {
		return nil
	}
	for f := range e.Fields() {
		if f.Type == reflect.TypeFor[sync.Mutex]() || f.Type == reflect.TypeFor[sync.RWMutex]() {
			return reflect.NewAt(f.Type, unsafe.Add(e.at, f.Offset)).Interface().(lock)
		}
	}
	return nil
}

// refill puts the entries of a map where their hashes now say.
func (m keyedMap) refill() {
	// A lock that stays taken is held by a goroutine that is paused, and keeps the others out just as well.
	const patience = 100 * time.Millisecond
	for start := time.Now(); m.lock != nil && time.Since(start) < patience; time.Sleep(patience / 1000) {
		if m.lock.TryLock() {
			defer m.lock.Unlock()
			break
		}
	}
	entries := m.valueAt(unsafe.Pointer(&m.at))
	var keys, elems []reflect.Value
	for key, elem := range entries.Seq2() {
		keys, elems = append(keys, key), append(elems, elem)
	}
	entries.Clear()
	for i, key := range keys {
		entries.SetMapIndex(key, elems[i])
	}
}

// syncEntries holds the keys and values of a sync.Map by turns. The walk changes a copy of them.
type syncEntries struct {
	of          *sync.Map
	before, now []any
}

func readSyncMap(m *sync.Map) *syncEntries {
	entries := &syncEntries{of: m}
	for key, value := range m.Range {
		entries.before = append(entries.before, key, value)
	}
	entries.now = slices.Clone(entries.before)
	return entries
}
