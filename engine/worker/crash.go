package worker

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/basinbook/basinbook/engine"
)

const (
	// suspicionTime is how long text that looks like a crash is held before the process is asked for a sign of life.
	suspicionTime = 200 * time.Millisecond
	// maxReport bounds what is held.
	maxReport = 8 << 20
)

// crashOpenings are the words with which the Go runtime starts its last report.
var crashOpenings = []string{"fatal error: ", "panic: ", "runtime: ", "unexpected fault address", "SIGSEGV: ", "SIGABRT: ", "SIGBUS: ", "SIGILL: ", "SIGQUIT: "}

// A rawStderr reads what reaches the process's standard error directly: from child processes, from C,
// and from the Go runtime, whose pages of stacks would bury the cause of a crash. Text that may be such a
// report is held until the process is seen to be alive.
type rawStderr struct {
	pipe   *pipe
	ping   func()
	synced chan struct{}

	text text
	held []byte
}

func newRawStderr(p *pipe, out *outlet, ping func()) *rawStderr {
	return &rawStderr{pipe: p, ping: ping, synced: make(chan struct{}), text: text{out: out, stderr: true}}
}

func (s *rawStderr) receive(kind frameKind, data []byte) {
	if kind == syncFrame {
		s.release()
		s.synced <- struct{}{}
		return
	}
	if s.held == nil {
		start := crashStart(data)
		s.text.add(data[:start])
		s.text.flush()
		if data = data[start:]; len(data) > 0 {
			time.AfterFunc(suspicionTime, s.ping)
		}
	}
	if s.held = append(s.held, data...); len(s.held) > maxReport {
		s.release()
	}
}

// crashStart returns the offset of the first line that may open a report, or the length of data.
func crashStart(data []byte) (offset int) {
	for line := range bytes.Lines(data) {
		for _, opening := range crashOpenings {
			if bytes.HasPrefix(line, []byte(opening)) {
				return offset
			}
		}
		offset += len(line)
	}
	return offset
}

func (s *rawStderr) release() {
	s.text.add(s.held)
	s.text.flushAll()
	s.held = nil
}

// sync returns when all that has been written so far has been emitted.
func (s *rawStderr) sync() {
	s.pipe.mark(syncFrame)
	<-s.synced
}

// finish returns the runtime's report, if that is how the process ended.
func (s *rawStderr) finish(state *os.ProcessState) (report string) {
	if state.ExitCode() == 2 {
		report, s.held = string(s.held), nil
	}
	s.release()
	return report
}

// diagnose explains the end of a process: as a cell's error, and as the reason why variables are lost.
func diagnose(state *os.ProcessState, report string) (_ *engine.Error, why string) {
	kind, status := Died, state.ExitCode()
	var advice string
	wait, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case wait.Signaled():
		status = 128 + int(wait.Signal())
		why = fmt.Sprintf("the worker process was ended by signal %d (%v)", wait.Signal(), wait.Signal())
		if wait.Signal() == syscall.SIGKILL {
			why = "the worker process was killed by SIGKILL"
			advice = "The system does that to a process that runs out of memory."
		}
	case report != "":
		why = "the worker process crashed: " + cause(report)
		if strings.Contains(why, "concurrent map") {
			advice = "Guard a map that goroutines share with a sync.Mutex."
		}
	default:
		kind, why = engine.Exited, fmt.Sprintf("the worker process exited with status %d", status)
	}
	trace := []string{why}
	if advice != "" {
		trace = append(trace, advice)
	}
	trace = append(trace, "Imports, types and functions are kept. Variables are lost: %rerun runs their cells again.")
	return &engine.Error{Kind: kind, Message: why, Trace: trace, Status: status}, why
}

// cause picks from the runtime's report the line that says what went wrong.
func cause(report string) string {
	for line := range strings.Lines(report) {
		if fatal, ok := strings.CutPrefix(line, "fatal error: "); ok {
			fatal = strings.ReplaceAll(fatal, "fatal error: ", "") // two threads can report at once
			return strings.TrimSpace(strings.TrimPrefix(fatal, "runtime: "))
		}
	}
	first, _, _ := strings.Cut(report, "\n")
	return first
}
