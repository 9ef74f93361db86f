package move

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// An inventory is the survey that begins a Reshape. Its blocks are those to be copied.
type inventory struct {
	*Succession
	*survey
	retyping *retyping
	homes    map[unsafe.Pointer]unsafe.Pointer
	// shared holds the maps and channels to be copied.
	shared map[unsafe.Pointer]*plan
	// nextTypes holds those of the edges that need a copy.
	nextTypes map[reflect.Type]bool
	// empties holds where values of no size are, by their next types. They have no aliases to keep.
	empties map[Root]bool
	// isAffected marks the roots from which the survey came to something that must change.
	isAffected map[Root]bool
	sawChange  bool
}

func takeInventory(g Graph, types *Succession, homes map[unsafe.Pointer]unsafe.Pointer) (n *inventory, obstacles []error) {
	n = &inventory{
		Succession: types, homes: homes, retyping: newRetyping(types.moved), shared: map[unsafe.Pointer]*plan{},
		nextTypes: map[reflect.Type]bool{}, empties: map[Root]bool{}, isAffected: map[Root]bool{},
	}
	n.survey = newSurvey(g, n.mayChange, n.look)
	n.skips = n.isLeftBehind
	return n, n.of(g.Roots, n.inspect)
}

func (n *inventory) mayChange(p *plan) bool {
	if n.needsCopy(p.Type) {
		n.nextTypes[n.moved(p.Type)] = true
	}
	return holdsTypes(p) || n.needsCopy(p.Type)
}

// isLeftBehind reports whether a part of a type that stays as it is would have moved by itself.
func (n *inventory) isLeftBehind(whole, part *plan) bool {
	return n.needsCopy(part.Type) && !n.needsCopy(whole.Type)
}

// look is the visitor of the survey.
func (n *inventory) look(p *plan, at unsafe.Pointer) bool {
	first := load(at)
	needsCopy := n.planNeedsCopy(p)
	if first != nil && holdsTypes(p) && p.kind != function {
		if n.retyping.newWord(typeWord{p, first}) == first && p.kind == iface && !needsCopy {
			return true
		}
		n.sawChange = true
	}
	switch n.sawChange = n.sawChange || needsCopy; {
	case first == nil:
	case p.kind == reflected:
		return !n.needsCopy(abi.TypeAt(first))
	case p.kind == iface:
		if n.retyping.newWord(typeWord{p, first}) != nil {
			return true
		} else if needsCopy {
			return n.refuse(fmt.Errorf("it holds a %v, which is no longer a %v", p.dynamic(first), p.Type))
		}
		return !n.needsCopy(p.dynamic(first))
	case p.kind == function:
		if needsCopy || n.captures != nil && slices.ContainsFunc(n.captures(first), func(v Root) bool { return n.needsCopy(v.Type) }) {
			return n.refuse(errors.New("it holds a function that was made for the earlier type"))
		}
	case !needsCopy:
	case p.kind == pointer || p.kind == slice:
		n.addBlock(pointee(p, at))
	default:
		n.shared[first] = p
	}
	return true
}

func (n *inventory) addBlock(e extent) {
	if n.add(e); e.size == 0 {
		n.empties[Root{n.moved(e.Type), e.at}] = true
	}
}

func (n *inventory) planNeedsCopy(p *plan) bool {
	if p.needsCopy == nil {
		p.needsCopy = new(n.needsCopy(p.Type))
	}
	return *p.needsCopy
}

func (n *inventory) inspect(root Root) {
	n.isAffected[root], n.sawChange = n.isAffected[root] || n.sawChange, false
	if n.needsCopy(root.Type) || n.homes[root.At] != nil {
		n.addBlock(extent{n.plan(root.Type), root.At, 1}.flat())
	}
	for _, m := range n.keyed {
		n.anyInKeys(m, func(p *plan, at unsafe.Pointer) bool {
			if first := load(at); p.kind == iface && first != nil && !n.moved(p.dynamic(first)).Comparable() {
				n.refuse(fmt.Errorf("it holds a map with a key of type %v, which can no longer be compared", p.dynamic(first)))
			}
			return n.obstacle != nil
		})
	}
}
