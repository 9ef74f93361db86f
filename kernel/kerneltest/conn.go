package kerneltest

import (
	"errors"
	"net"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

// Timeout bounds every wait of this package.
const Timeout = 3 * time.Minute

// A Conn is the client's end of one ZeroMQ connection.
type Conn struct {
	*zmq4.Conn
	raw net.Conn
}

// Open connects a socket of the given type to an address, waiting for it to be listened on.
func Open(network, address string, kind zmq4.SocketType, identity string) (*Conn, error) {
	raw, err := net.Dial(network, address)
	for start := time.Now(); err != nil; raw, err = net.Dial(network, address) {
		if time.Since(start) > Timeout {
			return nil, err
		}
		time.Sleep(2 * time.Millisecond)
	}
	conn, err := zmq4.Open(raw, null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	if err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return &Conn{conn, raw}, nil
}

// Send writes the frames of one message.
func (c *Conn) Send(frames ...[]byte) error { return c.SendMsg(zmq4.NewMsgFrom(frames...)) }

// Receive waits for the frames of one message.
func (c *Conn) Receive() ([][]byte, error) {
	if err := c.raw.SetReadDeadline(time.Now().Add(Timeout)); err != nil {
		return nil, err
	}
	msg, err := c.RecvMsg()
	return msg.Frames, err
}
