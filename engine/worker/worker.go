// Package worker runs a server in a child process, and replaces the process when it dies.
// It is the one way in which the kernel, the REPL and the script runner reach the engine.
//
// A [Worker] is the supervisor's end of the pipes, and [Serve] is the child's.
package worker

import (
	"cmp"
	"context"
	"debug/buildinfo"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
)

// A Worker supervises the process in which cells run. Its methods are safe for concurrent use;
// those that run the user's code take turns.
type Worker struct {
	supervisor
	turn chan struct{} // full while the user's code runs

	// The debugger's settings outlive a process. Configured is the one that has them.
	debugging  sync.Mutex
	settings   wire.Settings
	configured *process
}

// Start launches the process and returns without waiting for it to be ready.
func Start(opts Options) (*Worker, error) {
	var err error
	if opts.Dir, err = filepath.Abs(opts.Dir); err != nil {
		return nil, err
	}
	workDir := cmp.Or(opts.WorkDir, opts.Dir)
	if _, err := os.Stat(workDir); err != nil {
		return nil, err
	}
	w := &Worker{supervisor: supervisor{opts: opts, out: new(outlet), notices: make(noticeQueue, maxNotices)}, turn: make(chan struct{}, 1)}
	w.life = w.begin(wire.Journal{Dir: workDir}, nil)
	return w, nil
}

// Execute is Run for a cell. Its handler then gets the output of background goroutines until the next cell starts.
func (w *Worker) Execute(ctx context.Context, job wire.Job, handle func(wire.Event)) error {
	_, err := w.Run(ctx, wire.Request{Op: wire.Execute, Job: job}, handle)
	return err
}

// Abandon ends the wait for the deferred calls of a cell that has been interrupted.
func (w *Worker) Abandon() { w.tell(wire.Abandon) }

// StopGoroutines stops the goroutines that finished cells left running, and says so in the latest cell's output.
func (w *Worker) StopGoroutines() { w.tell(wire.StopGoroutines) }

// tell sends an order to the process, if there is one.
func (w *Worker) tell(op wire.Op) {
	if p := w.launched(); p != nil {
		p.post(wire.Request{Op: op})
	}
}

// AsksToLeave reports whether a cell is exit or quit, with or without (), as typed at other prompts, and not a declared name.
func (w *Worker) AsksToLeave(ctx context.Context, source string) bool {
	word := strings.TrimSuffix(strings.TrimSpace(source), "()")
	if word != "exit" && word != "quit" {
		return false
	}
	r, _ := w.Run(ctx, wire.Request{Op: wire.Names}, nil) // a worker that fails has none
	return !slices.ContainsFunc(r.Names, func(n engine.Name) bool { return n.Name == word })
}

// Close ends the process. No handler is called after it returns.
func (w *Worker) Close() error {
	w.mu.Lock()
	w.closed = true
	l := w.life
	w.mu.Unlock()
	l.end()
	w.out.route(nil)
	return nil
}

// Run makes a request that has the session to itself. Ending ctx interrupts it, after which it still runs its deferred calls.
// A failure of the user's code is an *engine.Error.
//
// The handler gets the request's events in order, one at a time, all of them before Run returns;
// while it blocks, printing blocks. It must not call the Worker. A nil one drops them.
func (w *Worker) Run(ctx context.Context, req wire.Request, handle func(wire.Event)) (wire.Reply, error) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return wire.Reply{}, interrupted()
	}
	if req.Op == wire.Execute || req.Op == wire.Evaluate {
		w.trust()
	}
	var notices noticeQueue
	before := w.out.route(handle)
	if req.Op == wire.Execute && !req.Job.Silent {
		notices = w.notices
	} else {
		defer w.out.route(before)
	}
	return w.ask(ctx, req, notices, handle != nil)
}

// ask makes a request of the current process, and of the next if the session has to move.
func (w *Worker) ask(ctx context.Context, req wire.Request, notices noticeQueue, watched bool) (wire.Reply, error) {
	l, err := w.currentLife()
	if err != nil {
		return wire.Reply{}, err
	}
	p, err := w.await(ctx, l, notices)
	if err != nil {
		return wire.Reply{}, err
	}

	w.configure(p)
	p.watched.Store(watched)
	r, err := p.call(ctx, req, nil)
	if err != nil {
		return r, err
	}
	p.watched.Store(false)
	if r.Move != nil {
		w.move(p, *r.Move)
		if r.Error == nil {
			req.Job.Cell = r.Move.Rest
			return w.ask(ctx, req, notices, watched)
		}
	}
	return r, r.Err()
}

// Query makes a request that is answered even while a cell runs. Its events go to that cell's handler.
func (w *Worker) Query(ctx context.Context, req wire.Request) (wire.Reply, error) {
	l, err := w.currentLife()
	if err != nil {
		return wire.Reply{}, err
	}
	if l.interim != nil && !isClosed(l.launched) {
		l = l.interim
	}
	p, err := w.await(ctx, l, nil)
	if err != nil {
		return wire.Reply{}, err
	}
	r, err := p.call(ctx, req, ctx.Done())
	return r, cmp.Or(err, r.Err())
}

// OnHalt has tell hear of each stop of the debugger, and of its end, in order with the cells' events.
// It must not call the Worker.
func (w *Worker) OnHalt(tell func(wire.Halt)) {
	w.out.mu.Lock()
	defer w.out.mu.Unlock()
	w.out.halts = tell
}

// Debug is Query for the debugger. Send one request when the last has been answered.
func (w *Worker) Debug(ctx context.Context, req wire.Debugging) (wire.Debugged, error) {
	if req.Command == wire.Configure {
		w.debugging.Lock()
		defer w.debugging.Unlock()
		w.settings, w.configured = req.Settings, nil
	}
	r, err := w.Query(ctx, wire.Request{Op: wire.Debug, Debug: req})
	return r.Debugged, err
}

// configure gives a new process the debugger's settings, before it runs any code.
func (w *Worker) configure(p *process) {
	w.debugging.Lock()
	defer w.debugging.Unlock()
	if w.configured != p && w.settings.Attached {
		req := wire.Request{Op: wire.Debug, Debug: wire.Debugging{Command: wire.Configure, Settings: w.settings}}
		_, _ = p.call(context.Background(), req, nil) // the next request reports a death
	}
	w.configured = p
}

// BuildInfo describes the executable in which the latest cell ran.
func (w *Worker) BuildInfo() (*debug.BuildInfo, error) {
	if p := w.launched(); p != nil {
		return buildinfo.ReadFile(p.program.Path)
	}
	return nil, errors.New("the worker has not started")
}
