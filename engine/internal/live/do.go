package live

import (
	"cmp"
	"context"
	"runtime/debug"
	"sync"
	"time"
)

// running holds, as keys, the runs whose Do has not returned.
var running sync.Map

// Do runs body as a cell and returns nil if it ran to its end. When ctx ends first, the cell and the goroutines
// that it started are stopped, and their deferred calls are waited for until Abandon.
// Goroutines that fail after Do has returned are reported to late, and so is a cell that seems deadlocked.
func Do(ctx context.Context, body func(), late func(*Abort)) *Abort {
	r := newRun(ctx, late)
	running.Store(r, nil)
	defer running.Delete(r)
	finished := make(chan struct{})
	failure := &Abort{Cause: Panicked, Value: Failure{errCutShort}}
	(&goroutine{run: r}).start(func() {
		body()
		failure = nil
	}, func(abort *Abort) {
		failure = cmp.Or(abort, failure)
		close(finished)
	})

	stopWatching := r.watchForDeadlock()
	select {
	case <-finished:
	case <-r.ctx.Done():
	case <-ctx.Done():
		r.stop(&Abort{Cause: Interrupted})
	}
	stopWatching()
	switch {
	case !r.stopped.Load():
		r.await(lastWord)
	case r.abort.Cause == Overflowed:
		r.await(unwindingTime)
		debug.FreeOSMemory()
	default:
		for !r.await(patience) && r.isCleaning() {
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = true
	if r.abort != nil {
		return r.abort
	}
	return failure
}

// Abandon cuts short the deferred calls of the cells that have been interrupted.
func Abandon() {
	for r := range running.Range {
		if r := r.(*run); r.interrupt.Err() != nil {
			r.abandon()
		}
	}
}

// StopGoroutines stops the goroutines of cells that have ended, and returns their number.
// It abandons the deferred calls of those that were stopped before.
func StopGoroutines() (n int) {
	runs := map[*run]bool{}
	for g := range eachStarted {
		runs[g.run] = true
	}
	for r := range runs {
		r.mu.Lock()
		switch {
		case !r.ended || r == outside:
			delete(runs, r)
		case r.abort == nil:
			n += r.goroutines
			r.halt(&Abort{Cause: Interrupted})
		default:
			n += r.cleaning
			r.abandon()
		}
		r.mu.Unlock()
	}
	limit := time.Now().Add(patience)
	for r := range runs {
		r.await(time.Until(limit))
	}
	return n
}
