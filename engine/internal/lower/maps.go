// A map is handled by the runtime's own routines, with its true descriptor:
//
//	m[k]++    r1 = assign(*descriptor(m), m, k); *r1 = *r1 + 1
//
// So it hashes alike in both tiers and in libraries.

package lower

import (
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

func keyOf(m value) types.Type { return m.typ.Underlying().(*types.Map).Key() }

// mapOperands returns the routines for a map, and their arguments for a key.
func (r *routine) mapOperands(m, key value) (abi.MapRoutines, []value) {
	routines := abi.RoutinesFor(r.of(keyOf(m)).Shape(), r.of(elemOf(m.typ)).Shape())
	key = r.assignable(key, keyOf(m))
	descriptor := r.descriptor(m.typ)
	if !routines.ByValue {
		key = r.borrow(key)
	}
	return routines, []value{descriptor, m, key}
}

// lookUp returns an element, and whether the map has it.
func (r *routine) lookUp(m, key value) []value {
	routines, args := r.mapOperands(m, key)
	found := r.native(routines.Access, []types.Type{pointerType, boolType}, args...)
	elem := behind(found[0], elemOf(m.typ))
	if r.of(elem.typ).Shape().Size() <= abi.MaxZero {
		return []value{r.load(elem), found[1]}
	}
	result := r.zero(elem.typ)
	r.onlyIf(found[1], true, func() { r.move(result, r.load(elem)) })
	return []value{result, found[1]}
}

// entry adds a key if the map lacks it, and returns the place of its element, which must be used at once.
func (r *routine) entry(m, key value) place {
	routines, args := r.mapOperands(m, key)
	return behind(r.native1(routines.Assign, pointerType, args...), elemOf(m.typ))
}

func (r *routine) makeMap(t types.Type, hint value) value {
	return r.native1(abi.MakeMap, t, r.descriptor(t), hint)
}

func (r *routine) setEntry(m, key, v value) {
	v = r.assignable(v, elemOf(m.typ))
	r.store(r.entry(m, key), v)
}
