// Package live is the run time under the user's code in both tiers. It stops or pauses a cell on request, turns what would
// end a Go process into that cell's failure, and has the substitutes that cells call in place of some library functions.
//
// A run is one execution of a cell, with all the goroutines that descend from it. An alert makes every goroutine call heed
// at its next check, which loops and recursive functions have. There it stops, waits for the end of a Pause, or goes on.
package live

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/basinbook/basinbook/engine/internal/link"
)

const (
	// cleanupTime is how long deferred calls may run in a cell that failed as a program would have, without running them.
	cleanupTime = 30 * time.Millisecond
	// patience is how long a stopped cell that is stuck in a library is waited for before it is set aside.
	patience = 50 * time.Millisecond
	// lastWord is how long a cell that has ended waits to hear of a panic in its goroutines,
	// which may have released it from a deferred call.
	lastWord = 2 * time.Millisecond
	// unwindingTime bounds the wait for a stack that has overflowed to be given back.
	unwindingTime = 10 * time.Second
)

var errCutShort = errors.New("the cell was ended by runtime.Goexit, or by an iter.Pull that belongs to a cell that was stopped")

// Cause tells why a run ended early.
type Cause int

// The causes of an Abort.
const (
	Interrupted Cause = iota
	Panicked
	Exited
	Overflowed
	// Stuck ends nothing: it tells that the cell and all other goroutines have been waiting for one another.
	Stuck
)

// An Abort is the early end of a run or of one of its goroutines.
type Abort struct {
	Cause Cause
	// Value is the argument of panic, the status given to os.Exit, or what a stuck goroutine waits for.
	Value any
	// Trace lists the user's calls, innermost first.
	Trace []Site
	// Background is set when the goroutine was not the cell's own.
	Background bool
}

type run struct {
	// ctx ends when the run is stopped, and cleanup when its deferred calls must stop too. quiet ends when the last goroutine leaves.
	ctx, cleanup, quiet        context.Context
	cancel, abandon, fallQuiet context.CancelFunc
	// interrupt is the context given to Do.
	interrupt context.Context
	// late hears of aborts after the cell has ended.
	late    func(*Abort)
	stopped atomic.Bool

	mu    sync.Mutex
	abort *Abort
	ended bool
	// cleaning counts those of the goroutines that are in their deferred calls after a stop.
	goroutines, cleaning int
}

func newRun(interrupt context.Context, late func(*Abort)) *run {
	r := &run{interrupt: interrupt, late: late}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.cleanup, r.abandon = context.WithCancel(context.Background())
	r.quiet, r.fallQuiet = context.WithCancel(context.Background())
	return r
}

// await reports whether all goroutines have left within the limit.
func (r *run) await(limit time.Duration) bool {
	select {
	case <-r.quiet.Done():
		return true
	case <-time.After(limit):
		return false
	}
}

func (r *run) isCleaning() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.cleaning > 0 && r.cleanup.Err() == nil
}

// stop ends the run with abort, and reports false if the cell had already ended by itself.
func (r *run) stop(abort *Abort) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.abort == nil && !r.ended {
		r.halt(abort)
	}
	return r.abort != nil
}

// Alert adds to the reasons for which goroutines heed, at their checks and when they come back from a library.
func Alert(n int32) {
	link.Alerts.Add(n)
	link.Strays.Add(n)
}

func (r *run) halt(abort *Abort) {
	r.abort = abort
	r.stopped.Store(true)
	Alert(1)
	r.cancel()
	if abort.Cause != Interrupted {
		time.AfterFunc(cleanupTime, r.abandon)
	}
	go r.chase()
}

// chase keeps the alert up until the goroutines have seen it, those that libraries started too. An alert slows every
// loop, so for a goroutine that is stuck in foreign code it is only repeated now and then.
func (r *run) chase() {
	defer link.Strays.Add(-1)
	for duration := 2 * patience; ; duration = time.Millisecond {
		time.Sleep(duration)
		link.Alerts.Add(-1)
		if r.await(patience) {
			return
		}
		link.Alerts.Add(1)
	}
}

// fail ends the cell as Go would end the program, or reports abort if the cell is over.
func (r *run) fail(abort *Abort) {
	if !r.stop(abort) {
		r.late(abort)
	}
}

func (r *run) count(goroutines, cleaning int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.goroutines, r.cleaning = r.goroutines+goroutines, r.cleaning+cleaning
	if r.goroutines == 0 {
		r.fallQuiet()
	}
}
