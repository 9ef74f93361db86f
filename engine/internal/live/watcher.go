package live

import (
	"context"
	"sync/atomic"
)

// A Watcher is a debugger. Its methods are called on the goroutine that they concern, and may hold it.
type Watcher interface {
	// Heed is called at a check while there is an alert.
	Heed(Goroutine)
	// Ended is called when a goroutine ends. After a panic, the calls that it passed are still on the stack.
	Ended(Goroutine, *Abort)
	// Breakpoint reports whether it has stopped for runtime.Breakpoint.
	Breakpoint(Goroutine) bool
}

var watcher atomic.Pointer[Watcher]

// Watch replaces the watcher of the process.
func Watch(w Watcher) { watcher.Store(&w) }

// A Goroutine is one that runs the user's code.
type Goroutine struct {
	*Thread
	// Cell ends when the cell that the goroutine descends from is stopped.
	Cell context.Context
}

type unwatchedKey struct{}

// Unwatched returns a context for Do under which the watcher hears of nothing.
func Unwatched(ctx context.Context) context.Context {
	return context.WithValue(ctx, unwatchedKey{}, true)
}

// Unobserved calls f while the watcher does not hear of the calling goroutine, and returns its panic.
func Unobserved(f func()) (failure any) {
	t := CurrentThread()
	top := t.Top
	t.unobserved.Store(true)
	defer func() {
		failure, t.Top = recover(), top
		t.unobserved.Store(false)
	}()
	f()
	return nil
}

func (g *goroutine) watched() (_ Goroutine, ok bool) {
	ok = !g.run.stopped.Load() && !g.thread.unobserved.Load() && g.run.interrupt.Value(unwatchedKey{}) == nil
	return Goroutine{g.thread, g.run.ctx}, ok
}

// Watched returns the calling goroutine, and whether a watcher may hold it.
func Watched() (Goroutine, bool) { return current().watched() }

// Goroutines returns the watched ones that cells have started.
func Goroutines() (list []Goroutine) {
	for g := range eachStarted {
		if watched, ok := g.watched(); ok {
			list = append(list, watched)
		}
	}
	return list
}

func tell(news func(Watcher, Goroutine)) {
	if g, ok := Watched(); ok && watcher.Load() != nil {
		news(*watcher.Load(), g)
	}
}

func tellEnd(abort *Abort) { tell(func(w Watcher, g Goroutine) { w.Ended(g, abort) }) }

// Breakpoint is runtime.Breakpoint.
func Breakpoint() {
	if g, ok := Watched(); ok {
		w := watcher.Load()
		stopped := w != nil && (*w).Breakpoint(g)
		if Check(); !stopped {
			Fail("runtime.Breakpoint was called, and no debugger is attached")
		}
	}
}

// Stack returns what is known of the calls of a thread that is blocked: the interpreted ones, and where it waits.
func (t *Thread) Stack() (list []Activation) {
	for call := t.Top; call != nil && len(list) < maxFrames; call = call.Caller {
		if site := call.Site; site != nil {
			list = append(list, Activation{Site: *site, Call: call})
		}
	}
	if w := t.waiting.Load(); w != nil && (len(list) == 0 || list[0].Site != w.Site) {
		list = append([]Activation{{Site: w.Site}}, list...)
	}
	return list
}
