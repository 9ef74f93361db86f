package move

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Reshape moves values to the types that succeed theirs, field by field, and keeps their aliases and cycles.
// It returns each root as it is now or, for one that stays as it was, the obstacle.
//
// Values whose layout stays are changed in place, as by Retype. The others are copied, with all that leads to them by
// its type. The originals are not written to, so code that knows only the earlier types can go on using them.
//
// The variables whose addresses are keys of homes move to those values, which are variables of their next types.
func Reshape(g Graph, types *Succession, homes map[unsafe.Pointer]unsafe.Pointer) (roots []Root, obstacles []error) {
	inventory, obstacles := takeInventory(g, types, homes)
	r := &reshaping{inventory: inventory, conversions: map[*plan]*conversion{}, copies: map[address]unsafe.Pointer{}, made: map[unsafe.Pointer]bool{}}
	r.targets = make([]unsafe.Pointer, len(r.list))
	for i, block := range r.list {
		if c := r.conversion(block.plan); homes[block.at] == nil {
			r.targets[i] = c.copyOf(block.at, block.count)
		} else {
			r.targets[i] = homes[block.at]
			c.run(r.targets[i], block.at, block.count)
		}
	}
	roots = slices.Clone(g.Roots)
	var moving []Root
	for i, root := range roots {
		if obstacles[i] == nil {
			next, loss := types.Of(root.Type)
			roots[i], obstacles[i] = Root{next, r.relocated(extent{r.plan(next), root.At, 1}.flat())}, loss
			if len(r.list) > 0 || r.isAffected[root] {
				moving = append(moving, roots[i])
			}
		}
	}

	w := newWalk(g, r.mayNeedMending(), r.mend)
	w.skips = r.isLeftBehind
	w.from(moving...)
	w.rehash(r.hasMoved)
	return roots, obstacles
}

type reshaping struct {
	*inventory
	conversions map[*plan]*conversion
	// targets holds the copy of each block, and sortedTargets the same as blocks, once that is needed.
	targets       []unsafe.Pointer
	sortedTargets *blocks
	// copies holds those of maps, channels and the values in interfaces.
	copies map[address]unsafe.Pointer
	// made holds the new channels, and the first words of the interfaces whose values were copied.
	made map[unsafe.Pointer]bool
}

// mayNeedMending picks the edges of the second walk. A pointer to any type that lies in a block may point into one.
func (r *reshaping) mayNeedMending() func(*plan) bool {
	inBlocks := map[*plan]bool{}
	var note func(*plan)
	note = func(p *plan) {
		if p = p.innermost(); !inBlocks[p] {
			inBlocks[p] = true
			for _, f := range p.parts {
				note(f.plan)
			}
		}
	}
	for _, c := range r.conversions {
		note(c.to)
	}
	return func(p *plan) bool {
		if holdsTypes(p) || r.nextTypes[p.Type] {
			return true
		}
		for part := range inBlocks {
			if (p.kind == pointer || p.kind == slice) && isAlike(part.Type, r.moved(p.elem.innermost().Type)) {
				return true
			}
		}
		return false
	}
}

// mend is the visitor of the second walk, which comes to the copies by their new types and points their edges at copies.
func (r *reshaping) mend(p *plan, at unsafe.Pointer) bool {
	first := load(at)
	switch {
	case first == nil:
	case p.kind == pointer || p.kind == slice:
		replace(at, first, r.relocated(pointee(p, at)))
	case p.kind == table || p.kind == channel:
		if earlier := r.shared[first]; earlier != nil && r.nextTypes[p.Type] {
			replace(at, first, r.copyShared(earlier, first))
		}
	case (p.kind == iface || p.kind == reflected) && r.needsCopy(p.dynamic(first)):
		return p.kind == iface && r.mendInterface(p, (*abi.Interface)(at))
	default:
		r.retyping.visit(p, at)
	}
	return true
}

// relocated returns where values of a new type are now, given where their earlier selves are.
func (r *reshaping) relocated(e extent) unsafe.Pointer {
	if e.isEmpty() {
		return e.at
	}
	if len(r.empties) > 0 && r.empties[Root{e.Type, e.at}] {
		return abi.NewArray(abi.Descriptor(e.Type), int(e.count))
	}
	i := r.find(e.at)
	if i < 0 {
		return e.at
	}
	return unsafe.Add(r.targets[i], r.conversion(r.list[i].plan).offsetOf(e.Type, e.start()-r.list[i].start()))
}

func (r *reshaping) conversion(from *plan) *conversion {
	if r.conversions[from] == nil {
		r.conversions[from] = newConversion(from, r.plan(r.moved(from.Type)))
	}
	return r.conversions[from]
}

func (r *reshaping) mendInterface(p *plan, v *abi.Interface) bool {
	newWord := r.retyping.newWord(typeWord{p, v.Word})
	if newWord == nil {
		return false
	}
	held, at := r.held(p, unsafe.Pointer(v))
	if at == nil {
		return false
	}
	c, data := r.conversion(held), v.Data
	switch key := (address{held, uintptr(data)}); {
	case held.Kind() == reflect.Pointer:
	case c.to.isDirect:
		data = load(c.copyOf(at, 1))
	case !held.hasPointers:
		data = c.copyOf(at, 1)
	case r.copies[key] == nil:
		r.copies[key] = c.copyOf(at, 1)
		fallthrough
	default:
		data = r.copies[key]
	}
	*v, r.made[newWord] = abi.Interface{Word: newWord, Data: data}, true
	return true
}

func (r *reshaping) copyShared(p *plan, at unsafe.Pointer) unsafe.Pointer {
	key := address{at: uintptr(at)}
	if r.copies[key] != nil {
		return r.copies[key]
	}
	var made reflect.Value
	elem := r.converter(p.elem)
	if p.kind == table {
		made = reflect.MakeMapWithSize(r.moved(p.Type), abi.MapLen(at))
		key := r.converter(p.key)
		for k, e := range abi.Entries(p.Type, at) {
			made.SetMapIndex(key(k), elem(e))
		}
	} else {
		made = newChannel(r.moved(p.elem.Type), abi.Buffer(at).Cap)
		for e := range abi.Queued(at) {
			made.Send(elem(e))
		}
		if r.made[made.UnsafePointer()] = true; abi.IsClosed(at) {
			made.Close()
		}
	}
	r.copies[key] = made.UnsafePointer()
	return r.copies[key]
}

// converter returns a function whose result is good until it is called again.
func (r *reshaping) converter(p *plan) func(unsafe.Pointer) reflect.Value {
	c := r.conversion(p)
	to := reflect.New(c.to.Type)
	return func(from unsafe.Pointer) reflect.Value {
		c.run(to.UnsafePointer(), from, 1)
		return to.Elem()
	}
}

// hasMoved reports whether an edge of a key hashes in another way now.
func (r *reshaping) hasMoved(p *plan, at unsafe.Pointer) bool {
	if r.sortedTargets == nil {
		r.sortedTargets = &blocks{}
		for i, block := range r.list {
			r.sortedTargets.add(extent{r.conversion(block.plan).to, r.targets[i], block.count})
		}
		r.sortedTargets.merge()
	}
	first := load(at)
	return r.made[first] || p.kind == pointer && (r.nextTypes[p.Type] || r.sortedTargets.find(first) >= 0) || r.retyping.hasChanged(p, at)
}
