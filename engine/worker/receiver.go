package worker

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/basinbook/basinbook/engine/wire"
)

// A receiver turns a process's frames into events and replies.
type receiver struct {
	post           func(any)
	replies        *wire.Pending[wire.Reply]
	journal        *wire.Journal
	out            *outlet
	stdout, stderr text
	raw            *rawStderr

	message   []byte                   // the pieces so far
	questions map[uint64]chan struct{} // of open Input events
	comms     map[string]bool          // the open channels
	hasBar    bool
	halted    bool // the debugger holds the goroutines
	ready     bool // the process has got past restoring
	synced    bool // raw has emitted all that was written before the latest read
}

func (r *receiver) receive(kind frameKind, payload []byte) {
	switch kind {
	case plain:
		r.stderr.flush()
		r.stdout.add(payload)
	case stderrFrame:
		r.stdout.flush()
		r.stderr.add(payload)
	case messageFrame:
		if r.message = append(r.message, payload...); !bytes.HasSuffix(payload, []byte("\n")) {
			return
		}
		r.flush()
		decoder := json.NewDecoder(bytes.NewReader(r.message))
		decoder.UseNumber()
		r.message = nil
		var m wire.Message
		if err := decoder.Decode(&m); err != nil {
			r.out.emit(wire.Stream{Stderr: true, Text: fmt.Sprintf("An output was lost: %v\n", err)})
			return
		}
		r.handle(&m)
	}
}

func (r *receiver) flush() {
	r.stdout.flush()
	r.stderr.flush()
}

// rest is called between reads.
func (r *receiver) rest() {
	r.flush()
	r.synced = false
}

// sync lets what went straight to descriptor 2 out before the message that followed it. Once is enough for a whole read.
func (r *receiver) sync() {
	if !r.synced {
		r.raw.sync()
		r.synced = true
	}
}

func (r *receiver) handle(m *wire.Message) {
	switch {
	case m.Ready:
		r.ready = true
	case m.Reply != nil:
		r.stdout.flushAll()
		r.stderr.flushAll()
		r.sync()
		r.replies.Resolve(m.Reply.ID, *m.Reply)
	case m.Entry != nil:
		r.journal.Apply(*m.Entry)
	case m.Halt != nil:
		r.sync()
		r.halted = m.Halt.Reason != ""
		r.out.halt(*m.Halt)
	case m.Withdrawn != 0:
		close(r.questions[m.Withdrawn])
		delete(r.questions, m.Withdrawn)
	case m.Input != nil:
		r.ask(m.Question, *m.Input)
	default:
		r.sync()
		r.track(m)
		r.out.emit(m.Event())
		if m.Question != 0 {
			r.post(wire.Request{Op: wire.Answer, ID: m.Question})
		}
	}
}

func (r *receiver) ask(question uint64, input wire.Input) {
	abandoned := make(chan struct{})
	r.questions[question] = abandoned
	input.Reply = func(line string) { r.post(wire.Request{Op: wire.Answer, ID: question, Line: line}) }
	input.EOF = func() { r.post(wire.Request{Op: wire.Answer, ID: question, EOF: true}) }
	input.Abandoned = abandoned
	r.sync()
	r.out.emit(input)
}

// track notes what would be left on the user's screen if the process died.
func (r *receiver) track(m *wire.Message) {
	switch {
	case m.Progress != nil:
		r.hasBar = !m.Progress.Empty()
	case m.Comm != nil && m.Comm.Type == "comm_open":
		r.comms[m.Comm.ID] = true
	case m.Comm != nil && m.Comm.Type == "comm_close":
		delete(r.comms, m.Comm.ID)
	}
}

// finish says for a dead process what it no longer can.
func (r *receiver) finish(stopping bool) {
	r.stdout.flushAll()
	r.stderr.flushAll()
	for _, abandoned := range r.questions {
		close(abandoned)
	}
	if r.halted {
		r.out.halt(wire.Halt{})
	}
	if stopping {
		return
	}
	if r.hasBar {
		r.out.emit(wire.Progress{})
	}
	for id := range r.comms {
		r.out.emit(wire.Comm{Type: "comm_close", ID: id, Data: json.RawMessage("{}")})
	}
}
