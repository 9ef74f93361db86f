// Package server answers the requests of package wire with one session, its magics and its widgets.
//
// It knows no transport: requests are calls, and messages go to a function. The worker process puts it behind
// pipes, and a published page behind a Web Worker's messages.
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/internal/frontend"
)

// inspectTime bounds the user's String method while help waits for it.
const inspectTime = time.Second

// A Server takes over the process's displays and standard streams, so only the newest of a process can be used.
// Its methods are safe for concurrent use.
type Server struct {
	link  *link
	host  *host
	shell magic.Shell
	turns *turns

	cancels sync.Map // of the requests that Handle has under way, by ID
	pending sync.WaitGroup
}

// New returns a server, which has sent Ready.
func New(config Config) *Server {
	// A command's two streams share a pipe, since nothing else keeps them in order.
	shell := magic.Shell{Stdout: os.Stdout, Stderr: os.Stdout}
	if config.Stderr == nil {
		config.Stderr, shell.Stderr = os.Stderr, os.Stderr
	}
	l := newLink(config)
	frontend.Attach(l)

	session := engine.Config{Dir: config.Dir, Stderr: config.Stderr}
	if config.Password == nil {
		session.Stdin = &stdinReader{link: l}
	}
	h := newHost(l, session)
	if len(config.Restore.Steps) > 0 || config.Restore.Handover.File != "" {
		h.takeOver(config.Restore)
	}
	l.send(wire.Message{Ready: true})
	shell.Host, shell.Ask = h, l.prompt
	return &Server{link: l, host: h, shell: shell, turns: &turns{host: h}}
}

// Handle starts on a request and returns at once. The reply, if there is one, goes to Send.
// Requests that take turns may overtake each other, so send one when the last has been answered.
func (s *Server) Handle(req wire.Request) {
	switch req.Op {
	case wire.Cancel:
		if cancel, ok := s.cancels.Load(req.ID); ok {
			cancel.(context.CancelFunc)()
		}
	case wire.Abandon:
		s.cancelAll() // it may have overtaken its Cancel
		s.host.Session().Abandon()
	case wire.StopGoroutines:
		s.pending.Go(s.stopGoroutines)
	case wire.Answer:
		s.link.questions.Resolve(req.ID, req)
	default:
		// A cell's context ends only by an interrupt, so that goroutines that hold it outlive the cell.
		ctx, cancel := context.WithCancel(context.Background())
		s.cancels.Store(req.ID, cancel)
		s.pending.Go(func() {
			r := s.Do(ctx, req)
			s.cancels.Delete(req.ID)
			s.link.send(wire.Message{Reply: &r})
		})
	}
}

// Close interrupts what Handle has under way, and returns when that has ended.
func (s *Server) Close() {
	s.cancelAll()
	s.pending.Wait()
}

func (s *Server) cancelAll() {
	for _, cancel := range s.cancels.Range {
		cancel.(context.CancelFunc)()
	}
}

// Do serves a request of a kind that has a reply, and returns that. Ending ctx interrupts it.
func (s *Server) Do(ctx context.Context, req wire.Request) wire.Reply {
	r := wire.Reply{ID: req.ID}
	source := req.Job.Source
	cursor := min(max(req.Cursor, 0), len(source))
	var err error
	switch req.Op {
	case wire.Ping:
	case wire.Complete:
		r.Completion = s.host.complete(source, cursor)
	case wire.Inspect:
		r.Help = s.inspect(ctx, source, cursor)
	case wire.Debug:
		r.Debugged, err = s.turns.debug(ctx, req.Debug)
	case wire.Deliver:
		err = s.turns.deliver(ctx, req)
	case wire.Names:
		s.turns.take(ctx, req.Job, func() { r.Names = s.host.Session().Names() })
	case wire.Execute:
		s.turns.take(ctx, req.Job, func() { r.Move, err = s.host.moveIfNeeded(ctx, s.execute(ctx, req.Job)) })
	case wire.Evaluate:
		s.turns.take(ctx, req.Job, func() { r.Value, err = s.evaluate(ctx, req.Job.Cell) })
	default:
		err = fmt.Errorf("unknown request %q", req.Op)
	}
	if err != nil && !errors.As(err, &r.Error) {
		r.Error = &engine.Error{Kind: engine.Failed, Message: err.Error(), Trace: []string{err.Error()}, Status: 1}
	}
	return r
}

func (s *Server) execute(ctx context.Context, job wire.Job) error {
	s.host.Session().Deleted(job.DeletedCells)
	values, err := s.shell.Run(engine.WithOrigin(ctx, job.CellID, job.Cell), job.Cell)
	if err != nil || job.Silent {
		return err
	}
	bundles, err := s.host.render(ctx, values)
	for _, b := range bundles {
		s.link.emit(wire.Message{Result: &wire.Result{Bundle: b}})
	}
	return err
}

func (s *Server) evaluate(ctx context.Context, cell engine.Cell) (wire.Bundle, error) {
	values, err := s.host.Session().Run(ctx, cell)
	if err != nil {
		return wire.Bundle{}, err
	}
	bundles, err := s.host.render(ctx, values)
	if len(bundles) == 0 {
		return wire.Bundle{Data: map[string]any{"text/plain": ""}, Metadata: map[string]any{}}, err
	}
	return bundles[0], err
}

// inspect leaves out a variable's value while a cell may be changing it.
func (s *Server) inspect(ctx context.Context, source string, cursor int) string {
	if text := magic.Help(source, cursor); text != "" {
		return text
	}
	if !s.turns.session.TryLock() {
		return s.host.help(source, cursor, nil)
	}
	defer s.turns.session.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	defer time.AfterFunc(inspectTime, cancel).Stop()
	return s.host.help(source, cursor, s.host.summaries(live.Unwatched(ctx)))
}

func (s *Server) stopGoroutines() {
	if !s.turns.session.TryLock() {
		return // a cell has started since, and was not meant
	}
	defer s.turns.session.Unlock()
	if n := s.host.Session().StopGoroutines(); n > 0 {
		s.link.notify(magic.Stopped(n))
	}
}
