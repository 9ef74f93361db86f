package move

import (
	"reflect"
	"unsafe"
)

// HoldsFunction reports whether a variable leads to a function value that passes a test.
func HoldsFunction(root Root, test func(fn unsafe.Pointer) bool) bool {
	return holds(root, func(p *plan, first unsafe.Pointer) bool { return p.kind == function && test(first) })
}

// HoldsType reports whether a variable leads to an interface whose value has a type that passes a test.
func HoldsType(root Root, test func(reflect.Type) bool) bool {
	return holds(root, func(p *plan, first unsafe.Pointer) bool { return p.kind == iface && test(p.dynamic(first)) })
}

func holds(root Root, test func(p *plan, first unsafe.Pointer) bool) (found bool) {
	newWalk(Graph{}, holdsTypes, func(p *plan, at unsafe.Pointer) bool {
		first := load(at)
		found = found || first != nil && test(p, first)
		return !found
	}).from(root)
	return found
}

// ReplaceFunctions puts what with returns in the place of each function value.
func ReplaceFunctions(g Graph, with func(fn unsafe.Pointer) unsafe.Pointer) {
	newWalk(g, func(p *plan) bool { return p.kind == function || p.kind == iface }, func(p *plan, at unsafe.Pointer) bool {
		if fn := load(at); p.kind == function && fn != nil {
			replace(at, fn, with(fn))
		}
		return true
	}).from(g.Roots...)
}
