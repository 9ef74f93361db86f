package rtype

import (
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// updateMethods brings the method set up to date, and reports whether it has changed.
func (t *Type) updateMethods() (changed bool) {
	if types.IsInterface(t.Go) {
		return false
	}
	set, newest := &t.methods, t.realm.Newest(t.Go)
	before := len(set.members)
	add := func(fn *types.Func, ofValue bool) {
		if fn.Name() != "_" && fn.Signature().TypeParams().Len() == 0 {
			i, _ := slices.BinarySearchFunc(set.members, fn, func(m *member, fn *types.Func) int { return inTableOrder(m.fn, fn) })
			set.members = slices.Insert(set.members, i, &member{fn: fn, signature: t.realm.Of(fn.Type()), ofValue: ofValue})
		}
	}
	// Package check adds a method to a definition only if it hides nothing.
	named, _ := newest.(*types.Named)
	if named != nil && named == set.source {
		for ; set.read < named.NumMethods(); set.read++ {
			add(named.Method(set.read), !check.HasPointerReceiver(named.Method(set.read)))
		}
		return len(set.members) > before
	}
	earlier, ofValue := set.members, types.NewMethodSet(newest)
	if *set = (methodSet{}); named != nil && named.TypeArgs().Len() == 0 {
		set.source, set.read = named, named.NumMethods()
	}
	for selection := range types.NewMethodSet(types.NewPointer(newest)).Methods() {
		fn := selection.Obj().(*types.Func)
		add(fn, ofValue.Lookup(fn.Pkg(), fn.Name()) != nil)
	}
	return !slices.EqualFunc(earlier, set.members, func(a, b *member) bool {
		return a.fn.Id() == b.fn.Id() && a.signature == b.signature && a.ofValue == b.ofValue
	})
}

func (s *methodSet) countOfValue() (n int) {
	for _, m := range s.members {
		if m.ofValue {
			n++
		}
	}
	return n
}
