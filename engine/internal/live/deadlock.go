package live

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// Go ends a program whose goroutines all wait for one another. Here a library or a later cell may yet wake one,
// so a cell that seems stuck only says what it waits for.

var knownWaits sync.Map

// WaitAt returns the one Wait with these fields.
func WaitAt(what string, site Site) *Wait {
	w, _ := knownWaits.LoadOrStore(Wait{what, site}, &Wait{what, site})
	return w.(*Wait)
}

// waitHere returns a Wait at the calling line, if that is known without a walk of the stack.
func waitHere(what string) *Wait {
	w := &Wait{What: what}
	if top := CurrentThread().Top; top != nil && top.Site != nil {
		w.Site = *top.Site
	}
	return w
}

// Await notes that the calling goroutine is about to wait, unless w is nil, and returns Done.
func Await(w *Wait) <-chan struct{} {
	g := current()
	g.thread.waiting.Store(w)
	return g.lifetime().Done()
}

// AwaitChannel follows Await for each channel that could end the wait. One that a timer feeds will do so.
func AwaitChannel(c unsafe.Pointer) {
	if abi.IsTimed(c) {
		CurrentThread().waiting.Store(nil)
	}
}

// Woke follows the wait.
func Woke() {
	thread := CurrentThread()
	thread.waiting.Store(nil)
	thread.wakings.Add(1)
	Check()
}

const stuckTime = 2 * time.Second

// watchForDeadlock tells r.late, once, if no goroutine of any cell has moved between two looks.
func (r *run) watchForDeadlock() (stop func()) {
	var over atomic.Bool
	var look func(before uint32, wasStill bool)
	look = func(before uint32, wasStill bool) {
		waits, wakings, still := r.waits()
		switch {
		case over.Load():
		case still && wasStill && wakings == before:
			for _, w := range waits {
				r.late(&Abort{Cause: Stuck, Value: w.What, Trace: []Site{w.Site}})
			}
		default:
			time.AfterFunc(stuckTime, func() { look(wakings, still) })
		}
	}
	first := time.AfterFunc(stuckTime, func() { look(0, false) })
	return func() {
		over.Store(true)
		first.Stop()
	}
}

// waits returns where the run's goroutines wait, and whether those of all cells do.
func (r *run) waits() (waits []Wait, wakings uint32, all bool) {
	for g := range eachStarted {
		w := g.thread.waiting.Load()
		if w == nil {
			return nil, 0, false
		}
		if wakings += g.thread.wakings.Load(); g.run == r && !slices.Contains(waits, *w) {
			waits = append(waits, *w)
		}
	}
	slices.SortFunc(waits, func(a, b Wait) int { return cmp.Compare(a.Site.Line, b.Site.Line) })
	return waits, wakings, true
}
