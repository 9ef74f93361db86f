// Package kernel speaks the Jupyter messaging protocol, version 5.4, for an [Evaluator] of any language.
package kernel

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/basinbook/basinbook/kernel/internal/zmtp"
)

// A Kernel serves one evaluator to any number of clients.
type Kernel struct {
	channels
	connection Connection
	info       Info
	evaluator  Evaluator
	debugging  *debugging // nil unless the evaluator is a Debugger

	requests chan *request
	closing  context.Context // ends when the kernel is to shut down
	shutDown context.CancelFunc

	// Whoever is serving the shell owns these.
	history history
	backlog []*request // taken from requests, and still to be served

	mu sync.Mutex
	// running is the shell's request, and interrupt stops it. Both are nil between requests.
	running   *request
	interrupt func()
}

// Listen binds the five sockets of a connection. Clients may connect at once, and are answered when Serve is called.
// A TCP port of 0 means any free one.
func Listen(c Connection) (*Kernel, error) {
	if c.Transport != "tcp" && c.Transport != "ipc" {
		return nil, fmt.Errorf("the transport %q is not supported: use tcp or ipc", c.Transport)
	}
	codec, err := newCodec(c.SignatureScheme, c.Key)
	if err != nil {
		return nil, err
	}
	k := &Kernel{channels: channels{codec: codec}, requests: make(chan *request, 1024)}
	listen := func(port *int) (socket *zmtp.Socket) {
		if err != nil {
			return nil
		}
		network, address := c.Address(*port)
		if socket, err = zmtp.Listen(network, address, limits); err == nil && network == "tcp" {
			*port = socket.Addr().(*net.TCPAddr).Port
		}
		return socket
	}
	k.iopub, k.shell, k.stdin = listen(&c.IOPubPort), listen(&c.ShellPort), listen(&c.StdinPort)
	k.control, k.heartbeat = listen(&c.ControlPort), listen(&c.HeartbeatPort)
	if err != nil {
		k.Close()
		return nil, err
	}
	k.connection = c
	k.outbox.publish, k.outbox.congested, k.outbox.relayed = k.publish, k.iopub.Congested, k.relayed
	k.prompter = newPrompter()
	return k, nil
}

// Connection returns what a client needs to reach the kernel.
func (k *Kernel) Connection() Connection { return k.connection }

// Interrupt cancels the context of the request that the evaluator is working on. If that has been done already it
// calls Abandon, and if there is no request, StopBackground.
func (k *Kernel) Interrupt() {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.debugging != nil {
		k.debugging.interrupt()
	}
	switch {
	case k.interrupt != nil:
		k.interrupt()
	case k.evaluator != nil:
		k.evaluator.StopBackground()
	}
}

// Close sends what is still queued, for a second at most, and closes the sockets.
func (k *Kernel) Close() { k.close() }
