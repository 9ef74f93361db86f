package move

import (
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Retype gives values the newest descriptors of their types, which have the same layouts. It changes, in place,
// each interface, reflect.Type and reflect.Value. An interface keeps its type if the new one lacks its methods.
func Retype(g Graph, renewed func(reflect.Type) reflect.Type) {
	r := newRetyping(renewed)
	w := newWalk(g, holdsTypes, r.visit)
	w.from(g.Roots...)
	w.rehash(r.hasChanged)
}

type retyping struct {
	renewed func(reflect.Type) reflect.Type
	// words holds what replaces the first word of each sort of edge. Recent ones are quicker to find.
	words  map[typeWord]unsafe.Pointer
	recent [61]struct {
		key  typeWord
		word unsafe.Pointer
	}
	// written holds the descriptors that were put in a reflect.Type or a reflect.Value.
	written map[unsafe.Pointer]bool
}

func newRetyping(renewed func(reflect.Type) reflect.Type) *retyping {
	return &retyping{renewed: renewed, words: map[typeWord]unsafe.Pointer{}, written: map[unsafe.Pointer]bool{}}
}

func (r *retyping) visit(p *plan, at unsafe.Pointer) bool {
	if p.kind == iface || p.kind == typePointer || p.kind == reflected && !(*abi.Value)(at).IsMethod() {
		if word := load(at); word != nil {
			if newer := r.newWord(typeWord{p, word}); newer != nil {
				replace(at, word, newer)
			}
		}
	}
	return true
}

// newWord returns nil if the new type does not fit the interface.
func (r *retyping) newWord(key typeWord) unsafe.Pointer {
	recent := &r.recent[uintptr(key.word)>>5%uintptr(len(r.recent))]
	if key == recent.key {
		return recent.word
	}
	word, ok := r.words[key]
	if !ok {
		if dynamic := r.renewed(key.dynamic(key.word)); key.kind == iface {
			word = wordFor(r.renewed(key.Type), dynamic)
		} else if word = abi.Descriptor(dynamic); word != key.word {
			r.written[word] = true
		}
		r.words[key] = word
	}
	recent.key, recent.word = key, word
	return word
}

// hasChanged reports whether an edge may hash in another way now. The hash of an interface ignores its type.
func (r *retyping) hasChanged(p *plan, at unsafe.Pointer) bool {
	return (p.kind == typePointer || p.kind == reflected) && r.written[load(at)]
}
