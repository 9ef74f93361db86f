package move

import (
	"fmt"
	"hash/fnv"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// A kind is how an edge leads on.
type kind uint8

const (
	inline kind = iota // a struct or an array, which has edges of its own
	pointer
	slice
	text
	table
	channel
	function
	iface
	typePointer // what a reflect.Type holds
	reflected   // a reflect.Value
	syncMap
	opaque // what belongs to the runtime, or has no type to go by
)

// A plan tells how to walk the values of one type.
type plan struct {
	reflect.Type
	size uintptr
	kind kind
	// elem and key are what an edge of this type leads to.
	elem, key *plan
	// parts holds the fields of a struct that is inline, or the one row of an array, whose item is also in item.
	// wanted holds those that are worth a visit.
	parts, wanted []row
	item          *plan
	seen          marks
	// isWanted is set if a value can lead to something that the walk looks for.
	isWanted, hasPointers, hasMethods, isDirect bool

	// The jobs work these out when they first need them.
	needsCopy, isEditable *bool
	print                 uint64
	encoded               *encoding
	named                 *typeName
	resource              *string
	// number is that of the type in the section that is being written, or zero.
	number uint64
}

// A row is count values at an offset in another. That of a field has a name.
type row struct {
	*plan
	name          string
	offset, count uintptr
}

// An encoding tells how the values of a type are saved.
type encoding struct {
	// pieces holds the parts of a value in order. One with no plan is count bytes.
	pieces []row
	// least is the fewest bytes that a value takes.
	least uintptr
	// isRaw is set if a value is just its bytes. isLeaf is set if it is bytes and strings, and so refers to no object.
	isRaw, isLeaf, isTime bool
}

// A typeName is the catalog's name for a type, if it has one, or why another process cannot find the type.
type typeName struct {
	text string
	err  error
}

// A planner makes the plans of one walk.
type planner struct {
	// wants picks the edges to visit. Those that can lead to them are visited too.
	wants func(*plan) bool
	// skips, if set, picks the parts of a type that are not to be entered.
	skips func(whole, part *plan) bool
	plans map[reflect.Type]*plan
	fresh []*plan
}

func (p *planner) plan(t reflect.Type) *plan {
	if known := p.plans[t]; known != nil {
		return known
	}
	made := p.draft(t)
	leadsOn := func(whole, part *plan) bool {
		return part != nil && part.isWanted && part.hasPointers && (p.skips == nil || !p.skips(whole, part))
	}
	for _, whole := range p.fresh {
		whole.isWanted = whole.kind != inline && p.wants(whole)
	}
	// Types may lead to one another in a circle, so being wanted spreads until a round adds none.
	for isSpreading := true; isSpreading; {
		isSpreading = false
		for _, whole := range slices.Backward(p.fresh) {
			whole.wanted = slices.DeleteFunc(append(whole.wanted[:0], whole.parts...), func(r row) bool { return !leadsOn(whole, r.plan) })
			if !whole.isWanted && (len(whole.wanted) > 0 || leadsOn(whole, whole.key) || leadsOn(whole, whole.elem)) {
				whole.isWanted, isSpreading = true, true
			}
		}
	}
	p.fresh = nil
	return made
}

// draft returns the plan of a type. A new one knows its parts, which may be unfinished.
func (p *planner) draft(t reflect.Type) *plan {
	if known := p.plans[t]; known != nil {
		return known
	}
	made := &plan{
		Type: t, size: t.Size(), kind: kindOf(t),
		hasPointers: abi.HasPointers(t), hasMethods: t.Kind() == reflect.Interface && t.NumMethod() > 0, isDirect: abi.IsDirect(t),
	}
	p.plans[t], p.fresh = made, append(p.fresh, made)
	switch made.kind {
	case inline:
		if t.Kind() == reflect.Array {
			made.item = p.draft(t.Elem())
			made.parts = []row{{plan: made.item, count: uintptr(t.Len())}}
		} else if t.Kind() == reflect.Struct {
			for f := range t.Fields() {
				// What a pool holds may be dropped at any time.
				if t != reflect.TypeFor[sync.Pool]() || f.IsExported() {
					made.parts = append(made.parts, row{p.draft(f.Type), f.Name, f.Offset, 1})
				}
			}
		}
	case table:
		made.key = p.draft(t.Key())
		fallthrough
	case pointer, slice, channel:
		made.elem = p.draft(abi.Target(t))
	case syncMap:
		made.elem = p.draft(reflect.TypeFor[any]())
	}
	return made
}

var specialKinds = map[reflect.Type]kind{
	reflect.TypeOf(reflect.TypeFor[int]()): typePointer,
	reflect.TypeFor[reflect.Value]():       reflected,
	reflect.TypeFor[sync.Map]():            syncMap,
}

var plainKinds = map[reflect.Kind]kind{
	reflect.Pointer: pointer, reflect.Slice: slice, reflect.String: text, reflect.Map: table, reflect.Chan: channel,
	reflect.Func: function, reflect.Interface: iface, reflect.UnsafePointer: opaque,
}

func kindOf(t reflect.Type) kind {
	if special, ok := specialKinds[t]; ok {
		return special
	}
	switch path := t.PkgPath(); {
	case t.Kind() != reflect.Struct || !abi.HasPointers(t):
	case abi.WrapsPointer(t):
		return pointer
	case path == "runtime", strings.HasPrefix(path, "internal/"), strings.HasPrefix(t.Name(), "_Ctype_"):
		return opaque
	}
	return plainKinds[t.Kind()]
}

// depth counts the structs and arrays that lie one in another.
func (p *plan) depth() (depth int) {
	for _, part := range p.parts {
		depth = max(depth, 1+part.depth())
	}
	return depth
}

// innermost returns the type of the items of an array, however many dimensions it has. Any other type is its own.
func (p *plan) innermost() *plan {
	for p.item != nil {
		p = p.item
	}
	return p
}

func (p *plan) fieldAt(offset uintptr) *row {
	for i, f := range p.parts {
		if f.offset <= offset && offset < f.offset+f.size {
			return &p.parts[i]
		}
	}
	return nil
}

func (p *plan) fieldNamed(name string) *row {
	for i, f := range p.parts {
		if f.name == name && name != "_" {
			return &p.parts[i]
		}
	}
	return nil
}

// fingerprint sums up the kind and size of a type, and the names and places of its fields. It is never zero.
func (p *plan) fingerprint() uint64 {
	if p.print == 0 {
		sum := fnv.New64a()
		_, _ = fmt.Fprintln(sum, p.Kind(), p.size)
		for _, f := range p.parts {
			if p.item != nil {
				_, _ = fmt.Fprintln(sum, f.fingerprint())
			} else if !abi.IsTransient(p.Type) {
				_, _ = fmt.Fprintln(sum, f.name, f.offset, f.fingerprint())
			}
		}
		p.print = sum.Sum64() | 1
	}
	return p.print
}
