package kernel

import (
	"context"
	"log"
	"time"
)

// Serve answers requests until ctx ends or a client asks for a shutdown. It may be called once.
func (k *Kernel) Serve(ctx context.Context, info Info, evaluator Evaluator) {
	k.mu.Lock()
	k.info, k.evaluator = info, evaluator
	if debugger, ok := evaluator.(Debugger); ok {
		k.debugging = newDebugging(&k.channels, debugger, info.Language)
	}
	k.mu.Unlock()
	k.closing, k.shutDown = context.WithCancel(ctx)
	defer k.shutDown()

	k.heartbeat.Echo()
	k.iopub.Broadcast(k.welcome)
	k.stdin.Route(k.decoded(k.prompter.answer))
	k.control.Route(k.decoded(k.handleControl))
	k.shell.Route(k.decoded(func(r *request) {
		select {
		case k.requests <- r:
		case <-k.closing.Done():
		}
	}))
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		k.serveShell()
	}()

	<-k.closing.Done()
	k.outbox.hurry.Store(true)
	select {
	case <-finished:
	case <-time.After(time.Second): // the evaluator is stuck, and the client is counting
	}
}

// serveShell handles requests in the order of their arrival, except those that meanwhile serves.
func (k *Kernel) serveShell() {
	for k.closing.Err() == nil {
		if len(k.backlog) > 0 {
			r := k.backlog[0]
			k.backlog[0], k.backlog = nil, k.backlog[1:]
			k.handleShell(r)
			continue
		}
		select {
		case r := <-k.requests:
			k.handleShell(r)
		case <-k.closing.Done():
		}
	}
}

func (k *Kernel) handleShell(r *request) {
	ctx, cancel := context.WithCancel(k.closing)
	defer cancel()
	k.setRunning(r, func() {
		if ctx.Err() != nil {
			k.evaluator.Abandon()
		}
		cancel()
		k.outbox.hurry.Store(true)
	})
	k.answer(ctx, r, func(k *Kernel, ctx context.Context, r *request) (object, error) {
		defer k.setRunning(nil, nil)
		return shellHandler(r.kind)(k, ctx, r)
	})
}

func (k *Kernel) setRunning(r *request, interrupt func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.running, k.interrupt = r, interrupt
	k.outbox.hurry.Store(k.closing.Err() != nil)
}

func shellHandler(kind string) handler {
	if handle := questionHandler(kind); handle != nil {
		return handle
	}
	switch kind {
	case "execute_request":
		return (*Kernel).execute
	case "history_request":
		return (*Kernel).searchHistory
	case "comm_open", "comm_msg", "comm_close":
		return (*Kernel).deliver
	case "kernel_info_request":
		return func(k *Kernel, _ context.Context, _ *request) (object, error) { return k.kernelInfo(), nil }
	case "shutdown_request":
		return func(k *Kernel, _ context.Context, r *request) (object, error) {
			k.shutDown()
			return k.announceShutdown(r), nil
		}
	}
	return func(_ *Kernel, _ context.Context, r *request) (object, error) {
		log.Printf("ignored %q on the shell channel", r.kind)
		return nil, nil
	}
}
