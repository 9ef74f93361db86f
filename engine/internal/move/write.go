package move

import (
	"encoding/binary"
	"errors"
	"io"
	"reflect"
	"sync"
	"time"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Write writes the roots that have no obstacle.
func (k *Pack) Write(out io.Writer) (err error) {
	defer catch(&err)
	w := &writer{
		Pack: k, output: output{out: out, buffer: make([]byte, 0, 2*bufferSize)},
		blockRefs: make([]uint32, len(k.list)), refs: map[address]uint64{}, lengths: map[unsafe.Pointer]int{},
	}
	var index []section
	// An object lies in the first section that leads to it, so those come last that may turn out unreadable.
	for _, isEditable := range []bool{false, true} {
		for i, root := range k.roots {
			if k.editable[root] == isEditable {
				w.section(root)
				index = append(index, section{uint64(i), w.position(), w.objects})
			}
		}
	}
	w.flush()
	check(binary.Write(out, binary.LittleEndian, index))
	return binary.Write(out, binary.LittleEndian, uint64(len(index)))
}

var errChanged = errors.New("a goroutine changed the values while they were being saved")

type writer struct {
	*Pack
	output
	// blockRefs and refs hold the references to the objects that have been announced, and queue those yet to be written.
	// A map or a channel has a count of zero there.
	blockRefs    []uint32
	refs         map[address]uint64
	lengths      map[unsafe.Pointer]int
	objects      uint64
	queue, spare []extent
	// types holds those that the section has spelled out.
	types []*plan
	time  time.Time
}

func (w *writer) section(root Root) {
	p := w.plan(root.Type)
	w.typ(p)
	w.place(extent{p, root.At, 1}.flat())
	for len(w.queue) > 0 {
		round := w.queue
		w.queue, w.spare = w.spare[:0], round
		for _, object := range round {
			w.contents(object)
		}
	}
	for _, p := range w.types {
		p.number = 0
	}
	w.types, w.firstString = nil, w.stringCount
}

// typ writes a type's number, or zero and its spelling.
func (w *writer) typ(p *plan) {
	if w.number(p.number); p.number != 0 {
		return
	}
	switch name := w.name(p); {
	case name.err != nil:
		check(errChanged)
	case name.text != "":
		w.number(typeOfCells)
		w.text(name.text)
		w.layout(p)
	case !isComposed(p.Type):
		w.number(typeOfProgram)
		w.text(p.PkgPath())
		w.text(p.String())
		w.layout(p)
	default:
		w.number(uint64(p.Kind()))
		for _, part := range abi.Parts(p.Type) {
			w.typ(w.plan(part))
		}
		if p.Kind() == reflect.Array {
			w.number(uint64(p.Len()))
		} else if p.Kind() == reflect.Chan {
			w.number(uint64(p.ChanDir()))
		}
	}
	w.types = append(w.types, p)
	p.number = uint64(len(w.types))
}

func (w *writer) announce() (ref uint64) {
	w.number(refNew)
	w.objects++
	return refEarlier + w.objects - 1
}

// place writes a reference to a block, and twice an offset in it, plus one for a view.
func (w *writer) place(e extent) {
	if e.isEmpty() {
		w.number(refEmpty)
		return
	}
	i := w.find(e.at)
	if i < 0 || e.end() > w.list[i].end() {
		check(errChanged)
	}
	block := w.list[i]
	if w.blockRefs[i] != 0 {
		w.number(uint64(w.blockRefs[i]))
	} else {
		w.blockRefs[i] = uint32(w.announce())
		w.typ(block.plan)
		if w.number(uint64(block.count)); block.encoding().isLeaf {
			w.contents(block)
		} else {
			w.queue = append(w.queue, block)
		}
	}
	if offset := e.start() - block.start(); e.plan == block.plan || block.holds(offset, e.plan, e.count, false) {
		w.number(uint64(2 * offset))
	} else {
		w.number(uint64(2*offset + 1))
	}
}

// refer writes a reference to an object that is no block, and reports whether that announces it.
func (w *writer) refer(key address, object extent) bool {
	if ref := w.refs[key]; ref != 0 {
		w.number(ref)
		return false
	}
	w.refs[key], w.queue = w.announce(), append(w.queue, object)
	return true
}

func (w *writer) contents(object extent) {
	switch {
	case object.count > 0:
		w.values(object.plan, object.at, object.count)
	case object.kind == table:
		left := w.lengths[object.at]
		for key, elem := range abi.Entries(object.Type, object.at) {
			w.values(object.key, key, 1)
			w.values(object.elem, elem, 1)
			left--
		}
		if left != 0 {
			check(errChanged)
		}
	default:
		for elem := range abi.Queued(object.at) {
			w.number(moreQueued)
			w.values(object.elem, elem, 1)
		}
		if abi.IsClosed(object.at) {
			w.number(leftClosed)
		} else {
			w.number(leftOpen)
		}
	}
}

func (w *writer) values(p *plan, at unsafe.Pointer, count uintptr) {
	e := p.encoding()
	if e.isRaw {
		w.flushIfFull()
		w.bytes(bytesAt(at, count*p.size))
		return
	}
	for i := range count {
		w.flushIfFull()
		value := unsafe.Add(at, i*p.size)
		if e.isTime {
			w.time = (*time.Time)(value).Round(0) // without the clock of this process
			value = unsafe.Pointer(&w.time)
		}
		for j := range e.pieces {
			piece := &e.pieces[j]
			switch at := unsafe.Add(value, piece.offset); {
			case piece.plan == nil:
				w.bytes(bytesAt(at, piece.count))
			case piece.kind == inline || piece.count > 1:
				w.values(piece.plan, at, piece.count)
			case piece.kind == text:
				w.text(*(*string)(at))
			default:
				w.edge(piece.plan, at)
			}
		}
	}
}

func (w *writer) edge(p *plan, at unsafe.Pointer) {
	if p.kind == syncMap {
		entries := readSyncMap((*sync.Map)(at)).now
		w.number(uint64(len(entries) / 2))
		w.values(p.elem, unsafe.Pointer(unsafe.SliceData(entries)), uintptr(len(entries)))
		return
	}
	if p.kind == opaque || p.kind == reflected || load(at) == nil {
		w.number(refNil)
		return
	}
	switch first := load(at); p.kind {
	case pointer, function:
		if name := w.landmarkName(p, first); name != "" {
			w.number(refLandmark)
			w.text(name)
		} else if p.kind == function {
			check(errChanged)
		} else {
			w.place(pointee(p, at))
		}
	case slice:
		s := *(*abi.Slice)(at)
		w.number(uint64(s.Cap) + 1)
		w.number(uint64(s.Cap - s.Len))
		w.place(extent{p.elem, s.Data, uintptr(s.Cap)}.flat())
	case table:
		if w.refer(address{at: uintptr(first)}, extent{p, first, 0}) {
			w.typ(p.key)
			w.typ(p.elem)
			w.lengths[first] = abi.MapLen(first)
			w.number(uint64(w.lengths[first]))
		}
	case channel:
		if w.refer(address{at: uintptr(first)}, extent{p, first, 0}) {
			w.typ(p.elem)
			w.number(uint64(abi.Buffer(first).Cap))
		}
	case typePointer:
		w.number(refNew)
		w.typ(w.plan(abi.TypeAt(first)))
	case iface:
		held, value := w.held(p, at)
		if value == nil {
			check(errChanged)
		}
		w.number(refNew)
		if w.typ(held); held.isDirect || held.encoding().isLeaf {
			w.values(held, value, 1)
		} else {
			w.refer(address{held, uintptr(value)}, extent{held, value, 1})
		}
	}
}
