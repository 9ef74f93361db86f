package debug

import (
	"sync/atomic"

	"github.com/basinbook/basinbook/engine/internal/live"
)

// New returns the debugger of the process's newest session. It is not attached.
func New(host Host) *Debugger {
	d := &Debugger{
		host: host, tell: func(Halt) {}, wholes: map[string]Cell{}, lines: map[line]*atomic.Pointer[breakpoint]{},
		nodes: map[int]*node{}, lastNode: Globals,
	}
	d.install(armed{})
	live.Watch(watcher{d})
	return d
}

// Configure replaces the settings, and has tell hear of each stop and its end. Detaching lets the goroutines go on.
func (d *Debugger) Configure(settings Settings, tell func(Halt)) {
	d.mu.Lock()
	d.settings, d.tell = settings, tell
	d.mu.Unlock()
	d.arm()
	if !settings.Attached {
		d.Move(Continue, 0)
	}
}

// TakeOver gives d what was chosen for an earlier session.
func (d *Debugger) TakeOver(earlier *Debugger) {
	earlier.mu.Lock()
	settings, tell := earlier.settings, earlier.tell
	earlier.mu.Unlock()
	earlier.Move(Continue, 0)
	d.Configure(settings, tell)
}

// Begin gives the pieces that have been noted the breakpoints of their cells, before one of them runs.
func (d *Debugger) Begin() {
	if s := d.step.Load(); s != nil {
		s.finish() // a step that waits for a goroutine must not keep later cells interpreted
	}
	d.arm()
}

// A watcher is the debugger as package live sees it.
type watcher struct{ *Debugger }

func (w watcher) Heed(g live.Goroutine) {
	if st := w.stop.Load(); st != nil {
		w.park(g, st)
	} else if s := w.step.Load(); s != nil && s.motion == Pause && g.Top != nil && g.Top.Site != nil {
		// A call that has no probes can stop here, where its variables can be seen unless it has called compiled code.
		if stack := live.Stack(); len(stack) > 0 && stack[0].Call != nil && inCell(stack[0]) {
			w.halt(g, Halt{Reason: s.reason()})
		}
	}
}

func (w watcher) Breakpoint(g live.Goroutine) bool {
	attached := w.chosen().Attached
	if attached {
		w.haltInTurn(g, Halt{Reason: "breakpoint"})
	}
	return attached
}

func (w watcher) Ended(g live.Goroutine, abort *live.Abort) {
	if abort != nil {
		w.Remember(abort)
		if settings := w.chosen(); settings.Attached && settings.StopsOnPanic {
			w.haltInTurn(g, Halt{Reason: "exception", Text: w.host.Explain(abort)})
		}
	}
	if s := w.step.Load(); s != nil && s.thread == g.Thread {
		w.release(nil, nil)
	}
}
