package zmtp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
)

var roomy = Limits{Message: 1 << 20, Queue: 64 << 20, Handshake: time.Minute, Stall: time.Minute, Linger: time.Minute}

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listen(t *testing.T, limits Limits) *Socket {
	t.Helper()
	s, err := Listen("tcp", "127.0.0.1:0", limits)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

// router returns a socket that sends each message back to its identity.
func router(t *testing.T, limits Limits) *Socket {
	s := listen(t, limits)
	s.Route(func(identity string, frames [][]byte) { _ = s.Send(identity, frames) })
	return s
}

func publisher(t *testing.T, limits Limits) *Socket {
	s := listen(t, limits)
	s.Broadcast(func(topic string) [][]byte { return frames("welcome", topic) })
	return s
}

func frames(texts ...string) [][]byte { return zmq4.NewMsgFromString(texts).Frames }

func dial(t *testing.T, s *Socket) net.Conn {
	t.Helper()
	raw, err := net.Dial(s.Addr().Network(), s.Addr().String())
	check(t, err)
	check(t, raw.SetDeadline(time.Now().Add(time.Minute)))
	t.Cleanup(func() { _ = raw.Close() })
	return raw
}

type client struct {
	*zmq4.Conn
	t *testing.T
}

func connect(t *testing.T, s *Socket, kind zmq4.SocketType, identity string) client {
	t.Helper()
	conn, err := zmq4.Open(dial(t, s), null.Security(), kind, zmq4.SocketIdentity(identity), false, nil)
	check(t, err)
	return client{conn, t}
}

func (c client) send(texts ...string) {
	c.t.Helper()
	check(c.t, c.SendMsg(zmq4.NewMsgFromString(texts)))
}

func (c client) expect(texts ...string) {
	c.t.Helper()
	msg, err := c.RecvMsg()
	check(c.t, err)
	if !slices.EqualFunc(msg.Frames, frames(texts...), bytes.Equal) {
		c.t.Fatalf("got %.40q, want %.40q", msg.Frames, texts)
	}
}

func (c client) roundTrip(texts ...string) client {
	c.t.Helper()
	c.send(texts...)
	c.expect(texts...)
	return c
}

func subscribe(t *testing.T, s *Socket, topic string) client {
	t.Helper()
	c := connect(t, s, zmq4.Sub, "")
	c.send("\x01" + topic)
	c.expect("welcome", topic)
	return c
}

func expectHangUp(t *testing.T, raw net.Conn) {
	t.Helper()
	if _, err := io.Copy(io.Discard, raw); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Fatal("the connection stayed open")
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("never came about:", what)
		}
	}
}

var megabyte = string(make([]byte, 1<<20))

func TestAStoppedSubscriberHoldsUpNoOther(t *testing.T) {
	limits := roomy
	limits.Linger = 50 * time.Millisecond
	s := publisher(t, limits)
	subscribe(t, s, "")
	live := subscribe(t, s, "")
	for range 32 {
		s.Publish(frames(megabyte))
		live.expect(megabyte)
	}
	s.Close()
}

func TestAFullStalledSubscriberIsDropped(t *testing.T) {
	limits := roomy
	limits.Queue, limits.Stall = 1<<20, 200*time.Millisecond
	s := publisher(t, limits)
	subscribe(t, s, "")
	for range 32 {
		s.Publish(frames(megabyte))
	}
	eventually(t, "the subscriber's removal", func() bool { return len(s.introduced()) == 0 })
	if s.Congested() {
		t.Error("the socket is still congested")
	}
}

func TestAStalledPeerWithRoomIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, theirs := net.Pipe()
		p := newPeer(ours, roomy)
		_, err := io.WriteString(&link{peer: p, queued: true}, megabyte)
		check(t, err)
		go p.writeQueue()
		time.Sleep(10 * roomy.Stall)
		p.finish()
		if got, err := io.ReadAll(theirs); err != nil || string(got) != megabyte {
			t.Errorf("got %d bytes and %v", len(got), err)
		}
	})
}

func TestASlowSubscriberLosesNothing(t *testing.T) {
	limits := roomy
	limits.Queue = 1 << 10
	s := publisher(t, limits)
	slow := subscribe(t, s, "")
	for i := range 20_000 {
		s.Publish(frames(fmt.Sprint(i), megabyte[:1000]))
	}
	if !s.Congested() {
		t.Error("the socket is not congested")
	}
	for i := range 20_000 {
		slow.expect(fmt.Sprint(i), megabyte[:1000])
	}
}

func TestMalformedPeersAreDropped(t *testing.T) {
	s := router(t, roomy)
	for name, input := range map[string][]byte{
		"a huge frame":          append(hello("DEALER"), 2, 0x7f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff),
		"a huge handshake":      append(greeting(), 6, 0, 0, 0, 0, 0, 1, 0, 0),
		"frames that add up":    slices.Concat(hello("DEALER"), []byte{1, 1, 0, 2, 0, 0, 0, 0, 0, 0x10, 0, 0}),
		"endless empty frames":  append(hello("DEALER"), bytes.Repeat([]byte{1, 0}, maxFrames)...),
		"an unknown type":       hello("BOGUS"),
		"an unsuitable type":    hello("PUB"),
		"a truncated READY":     append(greeting(), command("READY", "\x0bSocket-Type\x00")...),
		"an empty command":      append(hello("DEALER"), 4, 0),
		"a request in HTTP/1.1": []byte("GET / HTTP/1.1\r\nHost: localhost\r\nUser-Agent: a browser\r\nAccept: text/html\r\n\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			raw := dial(t, s)
			_, err := raw.Write(input)
			check(t, err)
			expectHangUp(t, raw)
			connect(t, s, zmq4.Dealer, "").roundTrip("still here")
		})
	}
}

func TestAMessageMayFillTheLimit(t *testing.T) {
	connect(t, router(t, roomy), zmq4.Dealer, "").roundTrip("", megabyte).roundTrip("small")
}

func TestASilentConnectionBlocksNoOther(t *testing.T) {
	s := router(t, roomy)
	dial(t, s)
	connect(t, s, zmq4.Dealer, "").roundTrip("hello")
}

func TestFailedHandshakesLeaveNothing(t *testing.T) {
	limits := roomy
	limits.Handshake = 20 * time.Millisecond
	s := router(t, limits)
	expectHangUp(t, dial(t, s))
	eventually(t, "an empty table of connections", func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return len(s.conns) == 0
	})
}

func TestAClientThatDoesNotReadBlocksNoOther(t *testing.T) {
	s := router(t, roomy)
	connect(t, s, zmq4.Dealer, "deaf").roundTrip("hello")
	for range 32 {
		check(t, s.Send("deaf", frames(megabyte)))
	}
	connect(t, s, zmq4.Dealer, "other").roundTrip("hello")
}

func TestTheNewestConnectionOfAnIdentityWins(t *testing.T) {
	s := router(t, roomy)
	old := connect(t, s, zmq4.Dealer, "me").roundTrip("first")
	again := connect(t, s, zmq4.Dealer, "me")
	eventually(t, "the second connection", func() bool { return len(s.introduced()) == 2 })
	check(t, s.Send("me", frames("reply")))
	again.expect("reply")
	old.roundTrip("the old one got no copy, and may speak again")
}

func TestSendingToAnAbsentPeerFails(t *testing.T) {
	s := router(t, roomy)
	check(t, connect(t, s, zmq4.Dealer, "gone").roundTrip("hello").Close())
	eventually(t, "an error", func() bool { return errors.Is(s.Send("gone", frames("anyone?")), ErrNoPeer) })
}

func TestTopics(t *testing.T) {
	s := publisher(t, roomy)
	c := subscribe(t, s, "st")
	s.Publish(frames("error"))
	s.Publish(frames("stream"))
	c.expect("stream")
	c.send("\x00st")
	c.send("\x01err")
	c.expect("welcome", "err")
	s.Publish(frames("stream"))
	s.Publish(frames("error"))
	c.expect("error")
}

func TestPings(t *testing.T) {
	s := listen(t, roomy)
	s.Echo()
	c := connect(t, s, zmq4.Req, "")
	check(t, c.SendCmd(zmq4.CmdPing, []byte{0, 0}))
	if answer, err := c.RecvCmd(); err != nil || answer.Name != zmq4.CmdPong {
		t.Fatalf("got %v, %v for a PING", answer, err)
	}
	c.roundTrip("", "").roundTrip("", "ping")
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	s := publisher(t, roomy)
	c := subscribe(t, s, "")
	for range 16 {
		s.Publish(frames(megabyte))
	}
	go s.Close()
	for range 16 {
		c.expect(megabyte)
	}
	if _, err := c.RecvMsg(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v after the last message", err)
	}
}

func TestAStaleSocketFileIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "k-1")
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	check(t, err)
	stale.SetUnlinkOnClose(false)
	check(t, stale.Close())

	s, err := Listen("unix", path, roomy)
	check(t, err)
	defer s.Close()
	s.Echo()
	connect(t, s, zmq4.Req, "").roundTrip("", "ping")
}
