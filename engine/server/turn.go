package server

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/internal/frontend"
)

// patience is how long an interrupted cell may go on before the user is told why.
const patience = 2 * time.Second

// turns lets one request at a time run the user's code. Widgets' callbacks that fall due meanwhile wait in it.
type turns struct {
	host    *host
	session sync.Mutex // held for a turn

	mu      sync.Mutex
	open    bool // a turn will still look at waiting
	waiting []callback
}

// A callback is a widget's reaction to a message.
type callback struct {
	// input names the widget whose value has changed. It is empty for a click, since each of those counts.
	input string
	run   func()
}

// take gives f the session and the user's attention.
func (t *turns) take(ctx context.Context, job wire.Job, f func()) {
	t.session.Lock()
	defer t.session.Unlock()
	defer t.host.link.begin(ctx, job)()
	defer frontend.EndCell()
	defer t.explainDelay(ctx)()

	t.begin()
	f()
	for c, ok := t.next(); ok; c, ok = t.next() {
		if ctx.Err() != nil {
			continue
		}
		if failure, failed := errors.AsType[*engine.Error](t.host.Session().Call(ctx, c.run)); failed {
			t.host.link.notify(strings.Join(failure.Trace, "\n"))
		}
	}
}

// explainDelay speaks up if the turn goes on long after an interrupt, until stop is called.
func (t *turns) explainDelay(ctx context.Context) (stop func()) {
	over := make(chan struct{})
	forget := context.AfterFunc(ctx, func() {
		select {
		case <-over:
		case <-time.After(patience):
			t.host.link.notify("Waiting for the cell's deferred calls. Interrupt again to abandon them.")
		}
	})
	return func() {
		forget()
		close(over)
	}
}

func (t *turns) begin() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open = true
}

// receive passes on a message and leaves its callback to the turn that is under way. It reports false if there is none.
// The lock keeps a turn that ends because of the new value from missing the callback.
func (t *turns) receive(c *callback, message frontend.Comm) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	c.run = frontend.Receive(message)
	repeats := func(other callback) bool { return c.input != "" && other.input == c.input }
	if t.open && c.run != nil && !slices.ContainsFunc(t.waiting, repeats) {
		t.waiting = append(t.waiting, *c)
	}
	return t.open
}

// next takes the oldest callback. When there is none, the turn accepts no more.
func (t *turns) next() (c callback, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.open = len(t.waiting) > 0; t.open {
		c, t.waiting = t.waiting[0], t.waiting[1:]
	}
	return c, t.open
}

// deliver gives a widget its value at once, and runs its callbacks when no other code of the user's does.
func (t *turns) deliver(ctx context.Context, req wire.Request) (err error) {
	var c callback
	var message struct{ Method string }
	if json.Unmarshal(req.Comm.Data, &message) == nil && message.Method == "update" {
		c.input = req.Comm.ID
	}
	if postponed := t.receive(&c, frontend.Comm(req.Comm)); c.run != nil && !postponed {
		t.take(ctx, req.Job, func() { err = t.host.Session().Call(ctx, c.run) })
	}
	return err
}
