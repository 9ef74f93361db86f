package link

import (
	"sync/atomic"
	"testing"
)

func TestEachCheckHeedsOnlyItsOwnCount(t *testing.T) {
	heeded := 0
	Heed = func() { heeded++ }
	for count, want := range map[*atomic.Int32][2]int{new(atomic.Int32): {0, 0}, &Alerts: {1, 0}, &Strays: {0, 1}} {
		count.Add(1)
		for i, check := range []func(){Check, Returned} {
			heeded = 0
			if check(); heeded != want[i] {
				t.Errorf("check %d was heeded %d times, want %d", i, heeded, want[i])
			}
		}
		count.Add(-1)
	}
}

var kept *int

func TestWhatABorrowedValuePointsAtMayBeKept(t *testing.T) {
	keep := func(n int) {
		key := struct{ p *int }{&n}
		kept = *(**int)(Borrow(&key))
	}
	if allocations := testing.AllocsPerRun(10, func() { keep(7) }); allocations != 1 || *kept != 7 {
		t.Errorf("%v variables left the stack, and the one that was kept is %d; want 1 and 7", allocations, *kept)
	}
}
