package move

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"
)

// blocks is the memory that pointers and slices lead to, in order of address. Extents that overlap are one block,
// so that what is copied block by block keeps its aliases.
type blocks struct {
	list []extent
	// recent is the block found last. What is made together is mostly visited together.
	recent int
}

func (b *blocks) add(e extent) {
	if e = e.flat(); !e.isEmpty() {
		b.list = append(b.list, e)
	}
}

// expect makes room for so many more, which append would reach only by many copies.
func (b *blocks) expect(more uintptr) { b.list = slices.Grow(b.list, int(more)) }

// merge reports false if two extents overlap in a way that only package unsafe allows.
func (b *blocks) merge() bool {
	slices.SortFunc(b.list, func(x, y extent) int {
		if x.at != y.at {
			return cmp.Compare(x.start(), y.start())
		}
		if x.end() != y.end() || x.plan == y.plan {
			return cmp.Compare(y.end(), x.end())
		}
		return cmp.Compare(y.depth(), x.depth())
	})
	merged, ok := b.list[:0], true
	for _, e := range b.list {
		if len(merged) == 0 || e.start() >= merged[len(merged)-1].end() {
			merged = append(merged, e)
			continue
		}
		last := &merged[len(merged)-1]
		if e.end() > last.end() && isAlike(e.Type, last.Type) {
			last.count = (e.end() - last.start()) / last.size
		}
		ok = ok && last.holds(e.start()-last.start(), e.plan, e.count, true)
	}
	b.list = merged
	return ok
}

// find returns the number of the block that an address lies in, or -1.
func (b *blocks) find(p unsafe.Pointer) int {
	at := uintptr(p)
	for i := b.recent; i < min(b.recent+2, len(b.list)); i++ {
		if b.list[i].start() <= at && at < b.list[i].end() {
			b.recent = i
			return i
		}
	}
	i := sort.Search(len(b.list), func(i int) bool { return at < b.list[i].end() })
	if i == len(b.list) || at < b.list[i].start() {
		return -1
	}
	b.recent = i
	return i
}
