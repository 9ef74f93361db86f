package live

import (
	"sync"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/link"
)

// start runs body on a new goroutine like g, and then tells end how it ended.
func (g *goroutine) start(body func(), end func(*Abort)) { go g.offspring().guard(body, end) }

// offspring counts a goroutine that is about to run.
func (g *goroutine) offspring() goroutine {
	r, thread := g.run, &Thread{}
	r.count(1, 0)
	watchStacks(1)
	if g.exiting {
		r.count(0, 1)
	}
	thread.leave = sync.OnceFunc(func() {
		cleaning := 0
		if current().exiting {
			cleaning = 1
		}
		started.Delete(thread.id)
		watchStacks(-1)
		r.count(-1, -cleaning)
	})
	return goroutine{r, thread, g.exiting}
}

func (g goroutine) guard(body func(), end func(*Abort)) {
	g.thread.id = abi.Goroutine()
	become(g)
	defer g.thread.leave()
	defer func() {
		abort := panicked(recover())
		tellEnd(abort)
		end(abort)
	}()
	body()
}

// panicked returns the abort for what recover has returned, or nil.
func panicked(value any) *Abort {
	if value == nil {
		return nil
	}
	return &Abort{Cause: Panicked, Value: value, Trace: Trace()}
}

func (r *run) endBackground(abort *Abort) {
	if abort != nil {
		abort.Background = true
		r.fail(abort)
	}
}

// Go is the go statement: a panic in body fails the cell and spares the process.
func Go(body func()) {
	g := current()
	g.start(body, g.run.endBackground)
}

// Catch, when deferred on a goroutine that a library started, makes a panic fail the cell and end the goroutine.
func Catch() {
	if abort := panicked(recover()); abort != nil {
		tellEnd(abort)
		current().run.fail(abort)
		Stop()
	}
}

// Guarded makes body safe to run on a goroutine that a library starts.
func Guarded(body func()) func() {
	g := current()
	return func() { g.offspring().guard(body, g.run.endBackground) }
}

func init() { link.Heed = heed }

func heed() {
	tell(Watcher.Heed)
	if gate := paused.Load(); gate != nil {
		<-*gate
	}
	switch g := current(); {
	case g.run.stopped.Load() && g.lifetime().Err() != nil:
		Stop()
	case !g.exiting && abi.StackUsed() >= stackLimit:
		g.run.fail(&Abort{Cause: Overflowed, Trace: Trace()})
		Stop()
	}
}
