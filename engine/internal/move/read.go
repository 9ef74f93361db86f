package move

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Read makes new variables of what a Pack wrote in some version of the format. For each it returns nil or why it is left out.
// Whatever the input, each pointer that it makes leads to a value of its own type.
func Read(in *io.SectionReader, version int, catalog Catalog) (roots []Root, obstacles []error, err error) {
	defer catch(&err)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // nearly all that is allocated stays alive
	r := &reader{input: input{room: make([]byte, bufferSize)}, walk: newWalk(Graph{}, func(p *plan) bool { return p.kind == iface }, nil)}
	r.layouts = layouts{&r.planner, catalog, map[*plan]*conversion{}}
	if version == 1 {
		r.isVersion1 = true
		roots, err = r.section(in)
		return roots, make([]error, len(roots)), err
	}
	index := readIndex(in)
	roots, obstacles = make([]Root, len(index)), make([]error, len(index))
	if len(index) > 0 {
		r.objects = make([]object, 0, min(index[len(index)-1].Objects, uint64(in.Size())/leastBlock))
	}
	var start section
	for _, s := range index {
		require(start.End < s.End && s.End <= uint64(in.Size()) && s.Objects-start.Objects <= s.End-start.End)
		require(s.Root < uint64(len(index)) && roots[s.Root].Type == nil && obstacles[s.Root] == nil)
		if read, err := r.section(io.NewSectionReader(in, int64(start.End), int64(s.End-start.End))); err == nil {
			roots[s.Root] = read[0]
			require(uint64(len(r.objects)) == s.Objects)
		} else {
			obstacles[s.Root] = err
			r.objects = append(r.objects[:start.Objects], make([]object, s.Objects-start.Objects)...)
		}
		start = s
	}
	return roots, obstacles, nil
}

func readIndex(in *io.SectionReader) []section {
	var count uint64
	end, size := in.Size()-int64(binary.Size(count)), int64(binary.Size(section{}))
	require(end >= 0)
	check(binary.Read(io.NewSectionReader(in, end, in.Size()), binary.LittleEndian, &count))
	require(count <= uint64(end/size))
	index := make([]section, count)
	check(binary.Read(io.NewSectionReader(in, end-int64(count)*size, end), binary.LittleEndian, index))
	return index
}

func (r *reader) section(in *io.SectionReader) (roots []Root, err error) {
	defer catch(&err)
	r.in, r.buffer, r.unread, r.credit, r.types, r.postponed = in, nil, in.Size(), uint64(in.Size()), nil, nil
	first, count := len(r.objects), uintptr(1)
	if r.isVersion1 {
		r.objects = make([]object, 0, min(r.number(), r.left()/leastBlock))
		count = r.claim(r.number(), 1)
	}
	for range count {
		p := r.typ(0)
		roots = append(roots, Root{p.Type, r.place(r.number(), p, 1)})
	}
	for i := first; i < len(r.objects); i++ {
		r.contents(r.objects[i])
	}
	require(r.left() == 0)
	for _, insert := range r.postponed {
		insert()
	}
	return roots, nil
}

// leastBlock is the fewest bytes that announce a block.
const leastBlock = 4

type reader struct {
	input
	*walk
	layouts
	isVersion1 bool
	// credit is how many bytes of the input are not yet claimed by what has been allocated.
	credit  uint64
	types   []*plan
	objects []object
	// postponed fills the maps whose keys can be hashed only when all is read.
	postponed []func()
	// lastBoxWord is the first word for the last interface and type.
	lastBox     [2]*plan
	lastBoxWord unsafe.Pointer
}

// An object is a block, a value in an interface, or a map or a channel and its size. It is zero if its section failed.
type object struct {
	extent
	isBlock, isShared bool
}

// claim notes that so many of something are to come, each of which takes at least some bytes of the input.
func (r *reader) claim(count uint64, least uintptr) uintptr {
	require(count <= largestRoom<<8 && (least == 0 || count <= r.credit/uint64(least)))
	r.credit -= count * uint64(least)
	return uintptr(count)
}

// allocate returns room for values that the input must hold.
func (r *reader) allocate(p *plan, count uint64) unsafe.Pointer {
	least := r.asSaved(p).encoding().least
	require(least > 0 || p.size == 0 || count <= largestRoom/uint64(p.size))
	return abi.NewArray(abi.Descriptor(p.Type), int(r.claim(count, least)))
}

func (r *reader) typ(depth int) *plan {
	if ref := r.number(); ref > 0 {
		require(ref <= uint64(len(r.types)))
		return r.types[ref-1]
	}
	require(depth < deepest)
	var t reflect.Type
	switch way := r.number(); reflect.Kind(way) {
	case typeOfCells:
		name := r.text()
		var err error
		t, err = r.catalog.Type(name)
		check(err)
		r.match(r.plan(t), r.layout("", 0))
	case typeOfProgram:
		path, err := r.catalog.Import(r.text())
		check(err)
		text, saved := r.text(), r.layout("", 0)
		if t = cmp.Or(r.findType(path, text, saved.print), r.findType(path, text, 0)); t == nil {
			check(fmt.Errorf("there is no type %s here", text))
		}
		r.match(r.plan(t), saved)
	case reflect.Pointer:
		t = reflect.PointerTo(r.typ(depth + 1).Type)
	case reflect.Slice:
		t = reflect.SliceOf(r.typ(depth + 1).Type)
	case reflect.Array:
		item, length := r.typ(depth+1), r.number()
		require(length <= largestRoom/uint64(max(item.size, 1)))
		if t = reflect.ArrayOf(int(length), item.Type); r.asSaved(item) != item {
			r.conversions[r.plan(t)] = newConversion(r.plan(reflect.ArrayOf(int(length), r.asSaved(item).Type)), r.plan(t))
		}
	case reflect.Map:
		key, elem := r.typ(depth+1), r.typ(depth+1)
		require(key.Comparable())
		t = reflect.MapOf(key.Type, elem.Type)
	case reflect.Chan:
		elem, direction := r.typ(depth+1), r.number()
		require(elem.size < 1<<16 && direction >= uint64(reflect.RecvDir) && direction <= uint64(reflect.BothDir))
		t = reflect.ChanOf(reflect.ChanDir(direction), elem.Type)
	default:
		require(false)
	}
	r.types = append(r.types, r.plan(t))
	return r.plan(t)
}

// object returns the one that a reference stands for, which is the last if the reference has announced it.
func (r *reader) object(ref uint64) object {
	if ref == refNew {
		return r.objects[len(r.objects)-1]
	}
	require(ref >= refEarlier && ref-refEarlier < uint64(len(r.objects)))
	if r.objects[ref-refEarlier].plan == nil {
		check(errors.New("it shares memory with a variable that could not be restored"))
	}
	return r.objects[ref-refEarlier]
}

// place returns where count values lie in a block.
func (r *reader) place(ref uint64, p *plan, count uintptr) unsafe.Pointer {
	if ref == refEmpty {
		if p.size > 0 && count > 0 { // it has gained its first field
			require(r.catalog.MayGrow(p.innermost().Type) && count <= largestRoom/p.size)
			return abi.NewArray(abi.Descriptor(p.Type), int(count))
		}
		return unsafe.Pointer(new(struct{}))
	}
	if ref == refNew {
		elem, count := r.typ(0), r.number()
		require(elem.item == nil && r.asSaved(elem).size > 0)
		r.objects = append(r.objects, object{extent: extent{elem, r.allocate(elem, count), uintptr(count)}, isBlock: true})
		if r.asSaved(elem).encoding().isLeaf {
			r.fill(elem, r.object(ref).at, uintptr(count))
		}
	}
	block, offset := r.object(ref), uintptr(r.number())
	isView := r.isVersion1
	if !r.isVersion1 {
		offset, isView = offset/2, offset%2 == 1
	}
	if block.isBlock && block.plan == p && offset == 0 && count <= block.count {
		return block.at
	}
	require(block.isBlock)
	requireFit(p, p.size > 0 && count <= block.count*block.size/p.size)
	part := extent{plan: p, count: count}.flat()
	if r.asSaved(block.plan) != block.plan {
		offset = r.conversions[block.plan].offsetOf(part.Type, offset)
	}
	requireFit(p, block.holds(offset, part.plan, part.count, isView))
	return unsafe.Add(block.at, offset)
}

// requireFit refuses what a field leads to, if that has been given another type of the same layout.
func requireFit(p *plan, fits bool) {
	if !fits {
		check(fmt.Errorf("a value that is of type %v here was saved with another type", p.Type))
	}
}

func (r *reader) contents(o object) {
	switch {
	case o.isBlock && r.asSaved(o.plan).encoding().isLeaf:
	case !o.isShared:
		r.fill(o.plan, o.at, o.count)
	case o.kind == table:
		r.entries(o.extent)
	default:
		queue, elem := reflect.NewAt(reflect.ChanOf(reflect.BothDir, o.elem.Type), unsafe.Pointer(new(o.at))).Elem(), reflect.New(o.elem.Type)
		mark := r.number()
		for ; mark == moreQueued; mark = r.number() {
			elem.Elem().SetZero()
			r.fill(o.elem, elem.UnsafePointer(), 1)
			require(queue.TrySend(elem.Elem()))
		}
		if mark == leftClosed {
			queue.Close()
		}
	}
}

func (r *reader) entries(m extent) {
	// An interface in a key, or a sync.Map in an element, is not whole yet.
	room, isPostponed := min(m.count, 1), m.key.isWanted && !m.key.isDirect || m.elem.isWanted && m.elem.kind == inline
	if isPostponed {
		room = m.count
	}
	keys, elems := abi.NewArray(abi.Descriptor(m.key.Type), int(room)), abi.NewArray(abi.Descriptor(m.elem.Type), int(room))
	into := m.valueAt(unsafe.Pointer(new(m.at)))
	keyList := reflect.SliceAt(m.key.Type, keys, int(room))
	elemList := reflect.SliceAt(m.elem.Type, elems, int(room))
	for i := range m.count {
		if !isPostponed {
			i = 0
			elemList.Clear()
			keyList.Clear()
		}
		r.fill(m.key, unsafe.Add(keys, i*m.key.size), 1)
		if r.fill(m.elem, unsafe.Add(elems, i*m.elem.size), 1); !isPostponed {
			into.SetMapIndex(keyList.Index(0), elemList.Index(0))
		}
	}
	if isPostponed {
		r.postponed = append(r.postponed, func() {
			for i := range m.count {
				r.requireHashable(m.key, unsafe.Add(keys, i*m.key.size))
				into.SetMapIndex(keyList.Index(int(i)), elemList.Index(int(i)))
			}
		})
	}
}

// requireHashable refuses a key that holds a slice, or itself.
func (r *reader) requireHashable(p *plan, at unsafe.Pointer) {
	const most = 1 << 16
	steps := 0
	require(!r.anyInKey(p, at, func(p *plan, at unsafe.Pointer) bool {
		steps++
		return steps > most || p.kind == iface && load(at) != nil && !p.dynamic(load(at)).Comparable()
	}))
}

// values reads into zeroed memory.
func (r *reader) values(p *plan, at unsafe.Pointer, count uintptr) {
	e := p.encoding()
	if e.isRaw {
		r.bytes(bytesAt(at, count*p.size))
		return
	}
	for i := uintptr(0); i < count && e.least > 0; i++ {
		for j := range e.pieces {
			piece := &e.pieces[j]
			switch at := unsafe.Add(at, i*p.size+piece.offset); {
			case piece.plan == nil:
				r.bytes(bytesAt(at, piece.count))
			case piece.kind == inline || piece.count > 1:
				r.values(piece.plan, at, piece.count)
			case piece.kind == text:
				*(*string)(at) = r.text()
			default:
				r.edge(piece.plan, at)
			}
		}
	}
}

func (r *reader) edge(p *plan, at unsafe.Pointer) {
	ref, first := r.number(), (*unsafe.Pointer)(at)
	switch {
	case ref == refNil:
	case p.kind == slice:
		capacity, spare := ref-1, r.number()
		require(spare <= capacity && int(capacity) >= 0)
		*(*abi.Slice)(at) = abi.Slice{Data: r.place(r.number(), p.elem, uintptr(capacity)), Len: int(capacity - spare), Cap: int(capacity)}
	case p.kind == syncMap:
		r.syncMap(p, (*sync.Map)(at), ref)
	case ref == refLandmark:
		name := r.text()
		if *first = landmark(r.catalog, name, p); *first == nil {
			check(fmt.Errorf("%s is missing here, or has another type than where it was saved", name))
		}
	case p.kind == pointer:
		*first = r.place(ref, p.elem, 1)
	case p.kind == table || p.kind == channel:
		*first = r.shared(p, ref)
	case p.kind == typePointer:
		*first = abi.Descriptor(r.typ(0).Type)
	default:
		require(p.kind == iface)
		r.boxed(p, (*abi.Interface)(at))
	}
}

func (r *reader) shared(p *plan, ref uint64) unsafe.Pointer {
	if ref == refNew {
		requireFit(p, (p.key == nil || r.typ(0) == p.key) && r.typ(0) == p.elem)
		var made reflect.Value
		size := r.number()
		if p.kind == table {
			least := r.asSaved(p.key).encoding().least + r.asSaved(p.elem).encoding().least
			require(least > 0 || size <= 1)
			made = reflect.MakeMapWithSize(p.Type, int(r.claim(size, least)))
		} else {
			require(size <= largestRoom/uint64(max(p.elem.size, 1)) || p.elem.size == 0 && int(size) > 0)
			made = newChannel(p.elem.Type, int(size))
		}
		r.objects = append(r.objects, object{extent: extent{p, made.UnsafePointer(), uintptr(size)}, isShared: true})
	}
	o := r.object(ref)
	requireFit(p, o.isShared && o.key == p.key && o.elem == p.elem)
	return o.at
}

func (r *reader) boxed(p *plan, v *abi.Interface) {
	held := r.typ(0)
	if key := [2]*plan{p, held}; key != r.lastBox {
		require(held.kind != iface)
		r.lastBox, r.lastBoxWord = key, wordFor(p.Type, held.Type)
	}
	if v.Word = r.lastBoxWord; v.Word == nil {
		check(fmt.Errorf("%v lacks a method of %v here", held.Type, p.Type))
	}
	switch saved := r.asSaved(held); {
	case held.isDirect:
		r.fill(held, unsafe.Pointer(&v.Data), 1)
	case saved.isDirect || saved.encoding().isLeaf:
		require(uint64(saved.encoding().least) <= r.left())
		v.Data = abi.New(abi.Descriptor(held.Type))
		r.fill(held, v.Data, 1)
	default:
		ref := r.number()
		if ref == refNew {
			r.objects = append(r.objects, object{extent: extent{held, r.allocate(held, 1), 1}})
		}
		o := r.object(ref)
		require(!o.isShared && !o.isBlock && o.plan == held)
		v.Data = o.at
	}
}

func (r *reader) syncMap(p *plan, m *sync.Map, count uint64) {
	require(count <= r.left())
	var entries []any
	for range 2 * count {
		entries = append(entries, nil)
		r.edge(p.elem, unsafe.Pointer(&entries[len(entries)-1]))
	}
	r.postponed = append(r.postponed, func() {
		for i := 0; i < len(entries); i += 2 {
			r.requireHashable(p.elem, unsafe.Pointer(&entries[i]))
			m.Store(entries[i], entries[i+1])
		}
	})
}

// fill reads values of a type that the file has spelled out into zeroed memory.
func (r *reader) fill(p *plan, at unsafe.Pointer, count uintptr) {
	saved := r.asSaved(p)
	if saved == p {
		r.values(p, at, count)
		return
	}
	earlier, postponed := abi.NewArray(abi.Descriptor(saved.Type), int(count)), len(r.postponed)
	r.values(saved, earlier, count)
	if r.conversions[p].run(at, earlier, count); len(r.postponed) > postponed {
		r.postponed = append(r.postponed, func() { r.conversions[p].run(at, earlier, count) })
	}
}
