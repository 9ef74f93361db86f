package worker

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/engine/wire"
)

// A supervisor keeps a process alive, by starting the next when one has ended.
type supervisor struct {
	opts Options
	out  *outlet
	// notices wait for a cell in whose output they can appear.
	notices noticeQueue

	mu              sync.Mutex
	life            *life
	trusted, closed bool
}

// A life is one process, from the search for its executable, which may have to be built, to its end.
type life struct {
	cancel context.CancelFunc
	from   wire.Journal
	// interim answers queries until launched is closed, at which one of the fields below is set.
	interim  *life
	launched chan struct{}
	process  *process
	err      error
}

// begin starts a life, which takes over the process of the interim one if that has the right executable.
func (s *supervisor) begin(from wire.Journal, interim *life) *life {
	ctx, cancel := context.WithCancel(context.Background())
	l := &life{cancel: cancel, from: from, interim: interim, launched: make(chan struct{})}
	trusted := s.trusted
	go func() {
		defer close(l.launched)
		var program toolchain.Program
		program.Path, _ = os.Executable() // launch reports an empty one
		if trusted {
			program = toolchain.Worker(ctx, s.opts.Dir, s.notices)
		}
		if _, err := os.Stat(from.Executable); err == nil {
			program.Path = from.Executable
		}
		if interim != nil {
			<-interim.launched
			if p := interim.process; p != nil && p.program == program && !isClosed(p.done) {
				l.process = p
				return
			}
			interim.end()
		}
		l.process, l.err = launch(program, s.opts, from, s.out)
	}()
	return l
}

// trust lets the notebook's go.mod choose the executable. That waits for the first cell,
// since a notebook that is merely opened must run none of its folder's code.
func (s *supervisor) trust() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.trusted && !s.closed {
		s.trusted = true
		s.life = s.begin(s.life.from, s.life)
	}
}

// move ends a process, and has the executable that it asked for take over.
func (s *supervisor) move(p *process, to wire.Move) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p.stop()
	if from := p.journal; !s.closed {
		from.Executable, from.Why, from.Handover = to.Executable, to.Why, to.Handover
		s.life = s.begin(from, nil)
	} else {
		_ = os.Remove(to.Handover.File)
	}
}

func (l *life) end() {
	l.cancel()
	<-l.launched
	if l.process != nil {
		l.process.stop()
	}
	_ = os.Remove(l.from.Handover.File) // unless the process has taken it
}

// await returns the life's process once there is one. Meanwhile it shows the notices, if given.
func (s *supervisor) await(ctx context.Context, l *life, notices noticeQueue) (*process, error) {
	for {
		select {
		case notice := <-notices:
			s.notify(notice)
		case <-l.launched:
			if len(notices) == 0 {
				return l.process, l.err
			}
		case <-ctx.Done():
			return nil, interrupted()
		}
	}
}

// currentLife first replaces a process that has died.
func (s *supervisor) currentLife() (*life, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.life
	switch {
	case s.closed:
		return nil, ErrClosed
	case !isClosed(l.launched):
	case l.err != nil:
		s.life = s.begin(l.from, nil)
	case isClosed(l.process.done):
		if !l.process.watched.Load() {
			_, _ = fmt.Fprintln(s.notices, "Before this cell,", strings.Join(l.process.death.Trace, "\n"))
		}
		s.life = s.begin(l.process.journal, nil)
	}
	return s.life, nil
}

// launched returns the latest process, or nil if it is yet to start.
func (s *supervisor) launched() *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !isClosed(s.life.launched) {
		return nil
	}
	return s.life.process
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (s *supervisor) notify(notice string) {
	if s.opts.Stderr != nil {
		_, _ = s.opts.Stderr.WriteString(notice)
	} else {
		s.out.emit(wire.Stream{Stderr: true, Text: notice})
	}
}

// A noticeQueue drops what is past maxNotices.
type noticeQueue chan string

const maxNotices = 16

func (q noticeQueue) Write(notice []byte) (int, error) {
	select {
	case q <- string(notice):
	default:
	}
	return len(notice), nil
}
