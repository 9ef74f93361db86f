package move

import (
	"net/netip"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Version is that of the format, in which values are their own bytes, with each edge replaced by a reference of uvarints.
//
//	section... | index | number of sections
//
// Each variable has a section, so that one that cannot be read spares the rest. A section has the variable's type and place,
// and then the contents of the objects that it has announced, in that order.
//
// An object is what an edge can share with another: a block, a map, a channel, or a value in an interface. The first
// reference to one announces it, and later ones give its number, in any section. A block that refers to no object has its
// contents at once. Types and strings are spelled out once in each section, and then given by number.
//
// Version 1 is a single section for all variables, after the numbers of blocks and of variables. It does not mark views.
const Version = 2

// A section is an entry of the index, in little-endian numbers.
type section struct {
	// Root is the number of its variable. End and Objects count the bytes and the objects up to its end.
	Root, End, Objects uint64
}

// The references.
const (
	refNil      = iota
	refEmpty    // a pointer or a slice that leads to no bytes
	refLandmark // followed by a name
	refNew      // followed by the object's types and size
	refEarlier  // plus the object's number
)

// A Catalog names what has an identity outside the values, so that another process can find its own.
type Catalog interface {
	// TypeName names a type that the cells have a part in. It returns "" for one that the program itself has.
	TypeName(reflect.Type) (string, error)
	// Type is the inverse of TypeName.
	Type(name string) (reflect.Type, error)
	// Import loads the package of a type that the program should have, and returns the path that it has here.
	Import(path string) (string, error)
	// MayGrow reports whether the values of a struct that has gained fields since they were saved are right with zeros in those.
	MayGrow(reflect.Type) bool
	// LandmarkName names a function, or a pointer that matters by its identity as that in io.EOF does. It returns "" for others.
	LandmarkName(unsafe.Pointer) string
	// Landmark is the inverse of LandmarkName. It returns the zero Value for a name that it does not know.
	Landmark(name string) reflect.Value
}

type ownLandmark struct {
	name  string
	value reflect.Value
	at    unsafe.Pointer
}

func own(name string, v reflect.Value) ownLandmark { return ownLandmark{name, v, v.UnsafePointer()} }

// ownLandmarks holds those that values of the standard library compare their fields with.
var ownLandmarks = []ownLandmark{
	own("local time", reflect.ValueOf(time.Local)),
	own("UTC time", reflect.ValueOf(time.UTC)),
	own("IPv4 address", abi.Family(netip.IPv4Unspecified())),
	own("IPv6 address", abi.Family(netip.IPv6Unspecified())),
}

// landmark returns the word that a name stands for in an edge, or nil if it does not fit.
func landmark(c Catalog, name string, p *plan) unsafe.Pointer {
	var v reflect.Value
	if i := slices.IndexFunc(ownLandmarks, func(l ownLandmark) bool { return l.name == name }); i >= 0 {
		v = ownLandmarks[i].value
	} else {
		v = c.Landmark(name)
	}
	if v.Kind() == reflect.Pointer && p.kind == pointer && v.Type().Elem() == p.elem.Type {
		return v.UnsafePointer()
	}
	if v.Kind() == reflect.Func && p.kind == function && isAlike(v.Type(), p.Type) {
		return abi.FuncValue(v.Interface())
	}
	return nil
}

func (p *plan) encoding() *encoding {
	if p.encoded == nil {
		p.encode()
	}
	return p.encoded
}

func (p *plan) encode() {
	timeType := reflect.TypeFor[time.Time]()
	e := &encoding{isLeaf: true, isTime: p.Type == timeType}
	isOpen := false // the last piece is bytes that can be extended, over any padding
	addBytes := func(offset, size uintptr) {
		if !isOpen {
			e.pieces, isOpen = append(e.pieces, row{offset: offset}), true
		}
		last := &e.pieces[len(e.pieces)-1]
		e.least += offset + size - last.offset - last.count
		last.count = offset + size - last.offset
	}
	addRow := func(r row, least uintptr, isLeaf bool) {
		e.pieces, e.least, e.isLeaf, isOpen = append(e.pieces, r), e.least+r.count*least, e.isLeaf && isLeaf, false
	}
	var add func(part *plan, offset uintptr)
	add = func(part *plan, offset uintptr) {
		switch {
		case part.size == 0:
		case abi.IsTransient(part.Type):
			isOpen = false
		case part.kind != inline:
			addRow(row{plan: part, offset: offset, count: 1}, 1, part.kind == text)
		case part.Type == timeType && part != p:
			addRow(row{plan: part, offset: offset, count: 1}, part.encoding().least, false)
		case part.item != nil && !part.item.encoding().isRaw:
			addRow(row{plan: part.item, offset: offset, count: uintptr(part.Len())}, part.item.encoding().least, part.item.encoding().isLeaf)
		case part.Kind() != reflect.Struct:
			addBytes(offset, part.size)
		default:
			for _, f := range part.parts {
				add(f.plan, offset+f.offset)
			}
			if isOpen {
				addBytes(offset+part.size, 0)
			}
		}
	}
	add(p, 0)
	e.isRaw = p.size == 0 || len(e.pieces) == 1 && e.pieces[0] == row{count: p.size}
	p.encoded = e
}

// The ways in which a type is spelled out, besides the kinds of those that are made of others.
const (
	typeOfCells = 32 + iota
	typeOfProgram
)

func isComposed(t reflect.Type) bool {
	return t.Name() == "" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map, reflect.Chan}, t.Kind())
}

// findType returns a type of the program. Types inside functions can share a name, and are told apart by a fingerprint.
func (p *planner) findType(path, text string, print uint64) reflect.Type {
	return abi.Find(text, func(t reflect.Type) bool {
		return t.PkgPath() == path && t.String() == text && (print == 0 || p.plan(t).fingerprint() == print)
	})
}

const (
	// recentStrings is how many of the last strings can be referred to, so that copies of one stay one.
	recentStrings = 1 << 12
	bufferSize    = 1 << 18
	// largestRoom bounds the bytes of an array type and of a channel's buffer, which a few bytes of a file can ask for.
	largestRoom = 1 << 32
)

// The marks in the contents of a channel.
const (
	leftOpen = iota
	leftClosed
	moreQueued
)

// deepest bounds how far types lie one in another.
const deepest = 100
