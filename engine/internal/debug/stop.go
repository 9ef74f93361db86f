package debug

import (
	"context"
	"slices"
	"time"

	"github.com/basinbook/basinbook/engine/internal/live"
)

// begin makes a stop, unless there is one, or no debugger to end it.
func (d *Debugger) begin() (st *stop, attached bool) {
	d.mu.Lock()
	if attached = d.settings.Attached; !attached || d.stop.Load() != nil {
		d.mu.Unlock()
		return nil, attached
	}
	st = &stop{parked: map[*live.Thread][]live.Activation{}, over: make(chan struct{}), forget: func() bool { return false }}
	d.stop.Store(st)
	d.wary.Store(true)
	live.Alert(1)
	ended := d.step.Swap(nil)
	d.mu.Unlock()
	if ended != nil {
		ended.finish()
	}
	return st, true
}

// announce tells the user of a stop, which an interrupt of the goroutine's cell ends.
func (d *Debugger) announce(st *stop, g live.Goroutine, halt Halt) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stop.Load() == st {
		st.thread, st.forget = g.Thread, context.AfterFunc(g.Cell, func() { d.release(st, nil) })
		d.numberThreads(st)
		halt.Thread = d.threads[g.Thread]
		d.tell(halt)
	}
}

// halt stops all goroutines for the calling one, and returns when they go on. It reports false if another came first.
func (d *Debugger) halt(g live.Goroutine, halt Halt) bool {
	st, attached := d.begin()
	if st != nil {
		d.note(g, st)
		d.announce(st, g, halt)
		st.wait(g)
		d.release(st, nil) // so that an interrupted cell ends only after its stop
	}
	return st != nil || !attached
}

// haltInTurn is halt for a reason that cannot go away.
func (d *Debugger) haltInTurn(g live.Goroutine, halt Halt) {
	for !d.halt(g, halt) && g.Cell.Err() == nil {
		if other := d.stop.Load(); other != nil {
			d.park(g, other)
		}
	}
}

// haltAnywhere holds the goroutines where they are.
func (d *Debugger) haltAnywhere() {
	st, _ := d.begin()
	if st == nil {
		return
	}
	d.quietly(time.Second, func() {})
	all := live.Goroutines()
	if len(all) == 0 {
		d.release(st, nil)
		return
	}
	d.mu.Lock()
	busy := slices.IndexFunc(all, func(g live.Goroutine) bool { return st.parked[g.Thread] != nil })
	d.mu.Unlock()
	d.announce(st, all[max(busy, 0)], Halt{Reason: "pause"})
}

func (d *Debugger) park(g live.Goroutine, st *stop) {
	d.note(g, st)
	st.wait(g)
}

func (d *Debugger) note(g live.Goroutine, st *stop) {
	stack := live.Stack()
	d.mu.Lock()
	defer d.mu.Unlock()
	st.parked[g.Thread] = stack
}

func (st *stop) wait(g live.Goroutine) {
	select {
	case <-st.over:
	case <-g.Cell.Done():
	}
}

// release ends a stop, which is nil for none, and begins a step, which may be nil. It does neither if that is not the stop now.
func (d *Debugger) release(st *stop, next *step) {
	d.mu.Lock()
	ended := next
	if d.stop.Load() == st {
		ended = d.step.Swap(next)
		d.stop.Store(nil)
		d.wary.Store(next != nil)
		if st != nil {
			st.forget()
			live.Alert(-1)
			clear(d.nodes)
			d.tell(Halt{Thread: d.threads[st.thread]})
			close(st.over)
		}
	}
	d.mu.Unlock()
	if ended != nil {
		ended.finish()
	}
}
