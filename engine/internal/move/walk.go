package move

import (
	"reflect"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A walk visits each edge that its planner wants. It may come to an edge again, as part of another value or row.
type walk struct {
	planner
	captures func(fn unsafe.Pointer) []Root
	// visit may change an edge, and reports whether to follow it.
	visit func(p *plan, at unsafe.Pointer) bool
	// seen holds how many values have been reached before each end, so that the slices of one array are walked once.
	seen map[address]uintptr
	// marks holds the maps and the functions that have been reached. Plans hold the single values of their types.
	marks
	pending []extent
	// keyed and synced hold the maps whose keys have edges.
	keyed  []keyedMap
	synced []*syncEntries
	// holder is the struct whose fields are being scanned.
	holder extent
	// recentTypes holds the plans of some first words of interfaces.
	recentTypes [61]typeWord
}

// An address tells apart the values of different types that begin or end in one place.
type address struct {
	*plan
	at uintptr
}

func newWalk(g Graph, wants func(*plan) bool, visit func(*plan, unsafe.Pointer) bool) *walk {
	return &walk{planner: planner{wants: wants, plans: map[reflect.Type]*plan{}}, captures: g.Captures, visit: visit, seen: map[address]uintptr{}}
}

// from walks all that the roots lead to.
//
// A library's goroutine may be halfway through writing a slice or an interface, which then leads to nonsense.
// So the collector is kept from seeing what the walk holds, and a fault ends only the extent that it arose in.
func (w *walk) from(roots ...Root) {
	if w.reachAll(roots); len(w.pending) == 0 {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for len(w.pending) > 0 {
		w.drain()
	}
	w.pending, w.holder = nil, extent{}
}

func (w *walk) drain() {
	defer func() {
		failure := recover()
		if _, isFault := failure.(interface{ Addr() uintptr }); failure != nil && !isFault {
			panic(failure)
		}
	}()
	for last := len(w.pending) - 1; last >= 0; last = len(w.pending) - 1 {
		next := w.pending[last]
		if w.pending = w.pending[:last]; next.count > 0 {
			// What a long row leads to is walked a batch at a time, which keeps the stack short.
			const batch = 256
			if next.count > batch {
				w.pending = append(w.pending, extent{next.plan, unsafe.Add(next.at, batch*next.size), next.count - batch})
			}
			w.scan(next.plan, next.at, min(next.count, batch))
			continue
		}
		for key, elem := range abi.Entries(next.Type, next.at) {
			if next.key.isWanted {
				w.scan(next.key, key, 1)
			}
			w.scan(next.elem, elem, 1)
		}
	}
}

func (w *walk) reachAll(roots []Root) {
	for _, root := range roots {
		w.reach(w.plan(root.Type), root.At, 1)
	}
}

// reach notes values to be scanned.
func (w *walk) reach(p *plan, at unsafe.Pointer, count uintptr) {
	if !p.isWanted || at == nil {
		return
	}
	if count == 1 {
		if p.seen.isFirst(at) {
			w.pending = append(w.pending, extent{p, at, 1})
		}
		return
	}
	key := address{p, uintptr(at) + count*p.size}
	if known := w.seen[key]; count > known {
		w.seen[key] = count
		w.pending = append(w.pending, extent{p, at, count - known})
	}
}

// forget makes all that the walk has seen new to it.
func (w *walk) forget() {
	clear(w.seen)
	w.marks = marks{}
	for _, p := range w.plans {
		p.seen = marks{}
	}
}

func (w *walk) scan(p *plan, at unsafe.Pointer, count uintptr) {
	for i := uintptr(0); i < count && p.isWanted; i++ {
		value := unsafe.Add(at, i*p.size)
		if p.kind != inline {
			w.follow(p, value)
			continue
		}
		for j := range p.wanted {
			r := &p.wanted[j]
			if r.kind == table {
				w.holder = extent{p, value, 1}
			}
			w.scan(r.plan, unsafe.Add(value, r.offset), r.count)
		}
	}
}

func (w *walk) follow(p *plan, at unsafe.Pointer) {
	if p.kind < syncMap && load(at) == nil || !w.visit(p, at) {
		return
	}
	switch first := load(at); p.kind {
	case pointer:
		w.reach(p.elem, first, 1)
	case slice:
		if capacity := (*abi.Slice)(at).Cap; first == load(at) {
			w.reach(p.elem, first, uintptr(capacity))
		}
	case channel:
		if first != nil {
			ring := abi.Buffer(first)
			w.reach(p.elem, ring.Data, uintptr(ring.Cap))
		}
	case table:
		if (p.key.isWanted || p.elem.isWanted) && w.isFirst(first) {
			if w.pending = append(w.pending, extent{p, first, 0}); p.key.isWanted {
				w.keyed = append(w.keyed, keyedMap{p, first, w.holder.lockBeside(at)})
			}
		}
	case function:
		if w.captures != nil && first != nil && w.isFirst(first) {
			w.reachAll(w.captures(first))
		}
	case iface:
		if held, value := w.held(p, at); held != nil && held.isWanted {
			w.enter(held, value, held.isDirect)
		}
	case reflected:
		if v := (*abi.Value)(at); first != nil {
			w.enter(w.plan(abi.TypeAt(first)), v.At(), v.At() != v.Data)
		}
	case syncMap:
		if p.elem.isWanted && w.isFirst(at) {
			entries := readSyncMap((*sync.Map)(at))
			w.synced = append(w.synced, entries)
			w.reach(p.elem, unsafe.Pointer(unsafe.SliceData(entries.now)), uintptr(len(entries.now)))
		}
	}
}

func (w *walk) enter(p *plan, at unsafe.Pointer, isDirect bool) {
	if isDirect {
		w.scan(p, at, 1)
	} else {
		w.reach(p, at, 1)
	}
}

// held returns the plan and the address of the value in an interface, or nil.
func (w *walk) held(p *plan, at unsafe.Pointer) (*plan, unsafe.Pointer) {
	data := unsafe.Pointer(&(*abi.Interface)(at).Data)
	word, box := load(at), load(data)
	if word == nil || word != load(at) {
		return nil, nil
	}
	recent := &w.recentTypes[uintptr(word)>>5%uintptr(len(w.recentTypes))]
	if word != recent.word {
		*recent = typeWord{w.plan(p.dynamic(word)), word}
	}
	if recent.isDirect {
		return recent.plan, data
	}
	return recent.plan, box
}

// dynamic returns the type that the first word of an interface stands for.
func (p *plan) dynamic(word unsafe.Pointer) reflect.Type {
	if p.hasMethods {
		word = abi.DynamicType(word)
	}
	return abi.TypeAt(word)
}

// wordFor is the inverse of dynamic. It returns nil if the type lacks a method of the interface.
func wordFor(static, dynamic reflect.Type) unsafe.Pointer {
	if static.NumMethod() == 0 {
		return abi.Descriptor(dynamic)
	}
	return abi.MethodTable(abi.Descriptor(static), abi.Descriptor(dynamic))
}

func load(at unsafe.Pointer) unsafe.Pointer { return atomic.LoadPointer((*unsafe.Pointer)(at)) }

// replace changes a word, unless a library has just done so.
func replace(at, earlier, newer unsafe.Pointer) {
	if earlier != newer {
		atomic.CompareAndSwapPointer((*unsafe.Pointer)(at), earlier, newer)
	}
}

// A typeWord is the first word of an interface, a reflect.Type or a reflect.Value, with a plan that goes with it.
type typeWord struct {
	*plan
	word unsafe.Pointer
}

func holdsTypes(p *plan) bool {
	return p.kind == iface || p.kind == function || p.kind == typePointer || p.kind == reflected
}
