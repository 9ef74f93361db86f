package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/internal/frontend"
)

// A link is the server's way to the user. It is the front end of displays, widgets and records.
type link struct {
	config Config

	audience  atomic.Pointer[audience] // of the current or latest turn
	questions wire.Pending[wire.Request]
}

// An audience is the request for which the user's code runs.
type audience struct {
	// ctx ends when the request is interrupted or, with io.EOF as its cause, when it is over.
	ctx context.Context
	job wire.Job
}

func newLink(config Config) *link {
	l := &link{config: config}
	l.begin(context.Background(), wire.Job{})()
	return l
}

func (l *link) begin(ctx context.Context, job wire.Job) (end func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	l.audience.Store(&audience{ctx, job})
	return func() { cancel(io.EOF) }
}

// notify prints a line of the server's own.
func (l *link) notify(text string) { _, _ = fmt.Fprintln(l.config.Stderr, text) }

func (l *link) send(m wire.Message) bool {
	err := l.config.Send(m)
	if err != nil {
		l.notify("This output cannot be shown: " + err.Error())
	}
	return err == nil
}

// emit sends an event.
func (l *link) emit(m wire.Message) {
	if l.config.Lockstep {
		_, _ = l.ask(context.Background(), m)
	} else {
		l.send(m)
	}
}

// ask sends a message and waits for its answer.
func (l *link) ask(ctx context.Context, m wire.Message) (wire.Request, error) {
	question, answered, forget := l.questions.Add()
	defer forget()
	m.Question = question
	if !l.send(m) {
		return wire.Request{}, errors.New("the message cannot be encoded")
	}
	if m.Input != nil {
		defer l.send(wire.Message{Withdrawn: m.Question})
	}
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return wire.Request{}, context.Cause(ctx)
	}
}

func (l *link) readLine(a *audience, input wire.Input) (string, error) {
	if !a.job.Interactive {
		return "", io.EOF
	}
	if a.ctx.Err() != nil {
		return "", context.Cause(a.ctx)
	}
	answer, err := l.ask(a.ctx, wire.Message{Input: &input})
	if answer.EOF {
		return "", io.EOF
	}
	return answer.Line, err
}

func (l *link) Password(prompt string) (string, error) {
	a := l.audience.Load()
	if l.config.Password != nil {
		return l.config.Password(a.ctx, prompt)
	}
	secret, err := l.readLine(a, wire.Input{Prompt: prompt, Password: true})
	if errors.Is(err, context.Canceled) {
		// The engine must hear of the interrupt first, or the cell would go on as after any error.
		select {
		case <-live.Done():
		case <-time.After(time.Second): // the caller belongs to an earlier cell
		}
	}
	return secret, err
}

func (l *link) Show(id string, b wire.Bundle) {
	l.emit(wire.Message{Display: &wire.Display{Bundle: b, ID: id}})
}

func (l *link) Update(id string, b wire.Bundle) {
	l.emit(wire.Message{Display: &wire.Display{Bundle: b, ID: id, Update: true}})
}

func (l *link) Clear(c frontend.Clear) { l.emit(wire.Message{Clear: (*wire.Clear)(&c)}) }
func (l *link) Progress(b wire.Bundle) { l.emit(wire.Message{Progress: &wire.Progress{Bundle: b}}) }
func (l *link) Comm(m frontend.Comm)   { l.emit(wire.Message{Comm: (*wire.Comm)(&m)}) }
func (l *link) Request() string        { return l.audience.Load().job.ID }

func (l *link) Record(name string, value json.RawMessage) {
	l.send(wire.Message{Record: &wire.Record{Name: name, Value: value}})
}

// A stdinReader asks the user for one line at a time. What a cell leaves of a line is dropped,
// so that running a cell again asks again.
type stdinReader struct {
	link *link

	mu       sync.Mutex
	audience *audience
	rest     strings.Reader
}

func (r *stdinReader) Read(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	a := r.link.audience.Load()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.audience != a || r.rest.Len() == 0 {
		line, err := r.link.readLine(a, wire.Input{})
		if err != nil {
			return 0, err
		}
		r.audience = a
		r.rest.Reset(line + "\n")
	}
	return r.rest.Read(p)
}

// prompt asks the user for a line, for a magic.
func (l *link) prompt(text string) (string, error) {
	return l.readLine(l.audience.Load(), wire.Input{Prompt: text})
}
