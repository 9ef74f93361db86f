package worker

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/engine/wire"
)

// stopGrace is how long a process may take to leave before it is killed.
const stopGrace = time.Second

// A process is the supervisor's side of one life of the worker.
type process struct {
	program        toolchain.Program
	cmd            *exec.Cmd
	frames, stderr *pipe

	requests *os.File
	encoder  *gob.Encoder
	replies  wire.Pending[wire.Reply]

	stopping atomic.Bool
	watched  atomic.Bool // its death would be a cell's error

	// When done is closed, all output has been handled and the fields below are final.
	done    chan struct{}
	death   *engine.Error
	journal wire.Journal
}

// launch starts a process that takes over from a journal.
func launch(program toolchain.Program, opts Options, j wire.Journal, out *outlet) (*process, error) {
	marker := newMarker()
	p := &process{program: program, cmd: exec.Command(program.Path, "worker"), done: make(chan struct{}), journal: j}
	theirs, ours, requestsErr := os.Pipe()
	p.requests, p.encoder = ours, gob.NewEncoder(ours)
	var framesErr, stderrErr error
	p.frames, framesErr = newPipe(marker)
	p.stderr, stderrErr = newPipe(marker)
	err := errors.Join(requestsErr, framesErr, stderrErr)
	if err == nil {
		err = p.start(opts, theirs)
	}
	_ = theirs.Close()
	if err != nil {
		p.closePipes()
		return nil, fmt.Errorf("starting the worker: %w", err)
	}
	go p.supervise(out)
	p.post(hello{
		Marker: marker, Dir: opts.Dir, Args: opts.Args,
		OwnStdin: opts.Stdin != nil, OwnOutput: opts.Stdout != nil,
		Journal: j,
	})
	return p, nil
}

func (p *process) start(opts Options, requests *os.File) error {
	cmd := p.cmd
	cmd.Dir, cmd.Env = p.journal.Dir, p.journal.Env
	if _, err := os.Stat(cmd.Dir); err != nil && p.journal.Why != "" {
		cmd.Dir = "" // a folder that has gone is no reason to stay dead
	}
	cmd.Stdout, cmd.Stderr = p.frames.w, p.stderr.w
	if opts.Stdin != nil {
		cmd.Stdin = opts.Stdin
	}
	if opts.Stdout != nil {
		cmd.Stdout, cmd.Stderr = opts.Stdout, opts.Stderr
	}
	descriptors, err := passFiles(cmd, requests, p.frames.w)
	if err != nil {
		return err
	}
	cmd.Env = append(cmd.Environ(), fmt.Sprintf("%s=%d %d", pipesVariable, descriptors[0], descriptors[1]))
	if settings := p.program.GoDebug; settings != "" {
		cmd.Env = append(cmd.Env, "GODEBUG="+strings.TrimSuffix(settings+","+os.Getenv("GODEBUG"), ","))
	}
	return cmd.Start()
}

// supervise reads the process's output until it has ended.
func (p *process) supervise(out *outlet) {
	stderr := newRawStderr(p.stderr, out, func() { p.post(wire.Request{Op: wire.Ping}) })
	r := &receiver{
		post: p.post, replies: &p.replies, journal: &p.journal, out: out, raw: stderr,
		stdout: text{out: out}, stderr: text{out: out, stderr: true},
		questions: map[uint64]chan struct{}{}, comms: map[string]bool{},
	}
	go p.stderr.read(stderr.receive, func() {})
	go p.frames.read(r.receive, r.rest)

	_ = p.cmd.Wait() // ProcessState says more
	p.frames.drain()
	p.stderr.drain()
	p.closePipes()
	r.finish(p.stopping.Load())

	p.death, p.journal.Why = diagnose(p.cmd.ProcessState, stderr.finish(p.cmd.ProcessState))
	if !r.ready {
		p.journal.Steps = nil // restoring them may be what killed it
	}
	close(p.done)
}

func (p *process) closePipes() {
	_ = p.requests.Close()
	p.frames.close()
	p.stderr.close()
}

// post writes to the process. An error means that it is dead, which supervise reports.
func (p *process) post(v any) { _ = p.encoder.Encode(v) }

// call makes a request, which the end of ctx cancels. It waits for the reply, the process's death, or abandoned.
func (p *process) call(ctx context.Context, req wire.Request, abandoned <-chan struct{}) (wire.Reply, error) {
	id, replied, forget := p.replies.Add()
	defer forget()
	req.ID = id
	p.post(req)
	stop := context.AfterFunc(ctx, func() { p.post(wire.Request{Op: wire.Cancel, ID: id}) })
	select {
	case r := <-replied:
		stop()
		return r, nil
	case <-abandoned:
		return wire.Reply{}, ctx.Err()
	case <-p.done:
		stop()
	}
	switch {
	case len(replied) > 0:
		return <-replied, nil
	case p.stopping.Load():
		return wire.Reply{}, ErrClosed
	}
	return wire.Reply{}, p.death
}

// stop closes the requests, at which the process leaves, as it does when the supervisor is killed.
func (p *process) stop() {
	p.stopping.Store(true)
	_ = p.requests.Close()
	kill := time.AfterFunc(stopGrace, func() { _ = p.cmd.Process.Kill() })
	defer kill.Stop()
	<-p.done
}
