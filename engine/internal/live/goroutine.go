package live

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/link"
)

// A goroutine ties a running goroutine to its cell. Those that it starts inherit the record, those inside libraries included,
// so a record never changes.
type goroutine struct {
	run    *run
	thread *Thread
	// exiting is set while a goroutine of a stopped cell runs its deferred calls.
	exiting bool
}

// A Thread is what the engine knows of one goroutine.
type Thread struct {
	// Top is the innermost interpreted call.
	Top *Call

	id uintptr
	// leave takes the goroutine off its run's count, once. It is nil if a library started the goroutine.
	leave   func()
	waiting atomic.Pointer[Wait]
	wakings atomic.Uint32
	// logged is the program counter of the last slog.Record that a cell made.
	logged uintptr
	// unobserved is set while the thread works for the watcher.
	unobserved atomic.Bool
}

// started holds the *goroutine of each that a cell started, by its id, for when pprof.Do has taken its labels.
var started sync.Map

// outside is the run of the goroutines that descend from no cell.
var outside = func() *run {
	r := newRun(context.Background(), func(abort *Abort) { printAll([]any{"panic:", fmt.Sprint(abort.Value)}, " ", "\n") })
	r.ended = true
	return r
}()

func current() *goroutine {
	inherited, id := abi.Local[goroutine](), abi.Goroutine()
	if inherited != nil && inherited.thread.id == id {
		return inherited
	}
	if known, ok := started.Load(id); ok {
		return become(*known.(*goroutine))
	}
	if inherited != nil {
		return become(goroutine{inherited.run, &Thread{id: id}, inherited.exiting})
	}
	return become(goroutine{run: outside, thread: &Thread{id: id}})
}

// become makes g the calling goroutine's record.
func become(g goroutine) *goroutine {
	record := abi.SetLocal(g)
	if g.thread.leave != nil {
		started.Store(g.thread.id, record)
	}
	return record
}

// eachStarted yields the goroutines that cells have started, and that have not ended.
func eachStarted(yield func(*goroutine) bool) {
	started.Range(func(_, g any) bool { return yield(g.(*goroutine)) })
}

// Running returns, for each goroutine that cells have started and that is not being stopped, the context that its cell was given.
func Running() (cells []context.Context) {
	for g := range eachStarted {
		if !g.exiting && !g.run.stopped.Load() {
			cells = append(cells, g.run.interrupt)
		}
	}
	return cells
}

// CurrentThread returns that of the calling goroutine.
func CurrentThread() *Thread { return current().thread }

// Context is the predeclared ctx: it ends when the cell that the calling goroutine descends from is stopped.
func Context() context.Context { return polled(current().run.ctx) }

// lifetime ends when the goroutine must stop: with its cell or, in its deferred calls, when the cell is abandoned.
func (g *goroutine) lifetime() context.Context {
	if g.exiting {
		return g.run.cleanup
	}
	return g.run.ctx
}

// Done is closed when the calling goroutine must call Stop instead of waiting.
func Done() <-chan struct{} { return current().lifetime().Done() }

// Stop ends the calling goroutine. Its deferred calls run, and none can recover.
func Stop() {
	g := *current()
	g.thread.waiting.Store(nil)
	if !g.exiting && g.thread.leave != nil {
		g.run.count(0, 1)
	}
	g.exiting = true
	become(g)
	runtime.Goexit()
}

// A Wait is a place at which a goroutine can wait for another.
type Wait struct {
	// What completes "waiting".
	What string
	Site Site
}

// Enter readies the thread for a call from compiled code, and returns its Depth.
// Calls that lie deeper were ended by a panic that compiled code has recovered.
func (t *Thread) Enter() uintptr {
	depth := abi.StackUsed()
	for t.Top != nil && t.Top.Depth >= depth {
		t.Top = t.Top.Caller
	}
	return depth
}

// Check ends the calling goroutine if its cell was stopped or its stack has overflowed, and holds it during a Pause.
func Check() {
	breathe()
	link.Check()
}
