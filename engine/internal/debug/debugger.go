package debug

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// A Debugger watches one session. Its methods are safe for concurrent use, and need the store to be unlocked.
type Debugger struct {
	host Host

	// wary is set while there is a step or a stop, and so tells probes whether to look closer. All three change under mu.
	wary atomic.Bool
	step atomic.Pointer[step]
	stop atomic.Pointer[stop]

	// arming is held while breakpoints change. It is taken before the store's lock, and that before mu.
	arming sync.Mutex
	armed  armed

	mu       sync.Mutex
	settings Settings
	tell     func(Halt)
	// wholes holds the cell of each piece, by the file that its sites name.
	wholes map[string]Cell
	// lines holds the breakpoint of each line that has a probe or has had a breakpoint.
	lines   map[line]*atomic.Pointer[breakpoint]
	threads map[*live.Thread]int
	// nodes holds what references lead to, and listing is the latest of the globals.
	nodes     map[int]*node
	lastNode  int
	listing   []Variable
	lastPanic *panicked
}

// Note tells where a piece of Go stands. The Line of whole is the number of its lines that precede the piece.
// Unlike the other methods, it may be called with the store locked.
func (d *Debugger) Note(piece string, whole Cell) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.wholes[split.FileName(piece)] = whole
}

// A stop lasts while the goroutines are held. Its fields change under the debugger's mu.
type stop struct {
	// thread is the one that the user has been told of.
	thread *live.Thread
	// parked holds the stack of each thread that the debugger holds. The others are blocked, or in a library.
	parked map[*live.Thread][]live.Activation
	over   chan struct{}
	// forget ends the watch for an interrupt.
	forget func() bool
}

// panicked is what is kept of a panic. Its calls never returned, so their frames stay as they were.
type panicked struct {
	abort *live.Abort
	stack []live.Activation
}

func (d *Debugger) lineAt(at line) *atomic.Pointer[breakpoint] {
	if d.lines[at] == nil {
		d.lines[at] = new(atomic.Pointer[breakpoint])
	}
	return d.lines[at]
}

func (d *Debugger) chosen() Settings {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.settings
}

// IsStopped reports whether the goroutines are held.
func (d *Debugger) IsStopped() bool { return d.stop.Load() != nil }

// quietly calls f with the store locked, while no goroutine of the cells changes anything.
// One that is busy in a library is waited for up to a limit.
func (d *Debugger) quietly(limit time.Duration, f func()) {
	d.host.Store.Lock()
	defer d.host.Store.Unlock()
	live.PauseWithin(limit, func([]*live.Thread) { f() })
}
