package kernel_test

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/kernel"
	"github.com/basinbook/basinbook/kernel/kerneltest"
	"github.com/go-zeromq/zmq4"
)

func TestKernelInfo(t *testing.T) {
	s := start(t, loopback, mock{})
	for _, channel := range []*kerneltest.Conn{s.Shell, s.Control} {
		id := s.Send(channel, "kernel_info_request", object{})
		equal(t, "first status", s.Next(id).Content, object{"execution_state": "busy"})
		equal(t, "second status", s.Next(id).Content, object{"execution_state": "idle"})
		reply := s.Receive(channel)
		equal(t, "type", reply.Type(), "kernel_info_reply")
		equal(t, "version", reply.Content["protocol_version"], "5.4")
		equal(t, "features", reply.Content["supported_features"], []any{})
		equal(t, "links", reply.Content["help_links"], []any{})
		if date := reply.Header["date"].(string); !regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z$`).MatchString(date) {
			t.Errorf("the date is %s", date)
		}
	}
}

func TestTransportsAndKeys(t *testing.T) {
	unsigned := loopback
	unsigned.Key = ""
	ipc := kernel.Connection{
		Transport: "ipc", IP: filepath.Join(t.TempDir(), "k"), Key: "secret",
		ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5,
	}
	for _, connection := range []kernel.Connection{loopback, unsigned, ipc} {
		s := start(t, connection, mock{})
		_, outputs := s.Execute("print hello")
		equal(t, "output", outputs.Text(), "hello")

		network, address := connection.Address(s.kernel.Connection().HeartbeatPort)
		heart, err := kerneltest.Open(network, address, zmq4.Req, "")
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "sending a beat", heart.Send([]byte{}, []byte("ping")), nil)
		beat, _ := heart.Receive()
		equal(t, "beat", beat, [][]byte{{}, []byte("ping")})
		equal(t, "closing", heart.Close(), nil)
	}
}

func TestOnlySignedNewMessagesRun(t *testing.T) {
	s := start(t, loopback, mock{})
	id, sound := s.Frames("execute_request", object{"code": "value 1"})
	equal(t, "sending", s.Shell.Send(sound...), nil)
	s.Wait(s.Shell, id)

	changed := func(index int, frame []byte) [][]byte {
		_, frames := s.Frames("execute_request", object{"code": "value 2"})
		frames[index] = frame
		return frames
	}
	upperCase := slices.Clone(sound)
	upperCase[1] = bytes.ToUpper(sound[1])
	for name, frames := range map[string][][]byte{
		"unsigned":               changed(1, nil),
		"wrongly signed":         changed(1, bytes.Repeat([]byte("0"), 64)),
		"other content":          changed(5, []byte(`{"code":"value 3"}`)),
		"other metadata":         changed(4, []byte(`{"a":1}`)),
		"no delimiter":           changed(0, []byte("x")),
		"cut short":              changed(0, sound[0])[:4],
		"replayed":               sound,
		"replayed in upper case": upperCase,
		"replayed with a buffer": append(slices.Clone(sound), []byte("x")),
	} {
		equal(t, "sending", s.Shell.Send(frames...), nil)
		reply, _ := s.Request("execute_request", object{"code": "", "store_history": false})
		equal(t, "count after a message that is "+name, reply["execution_count"], 1.0)
	}
}

func TestLargeMessages(t *testing.T) {
	s := start(t, loopback, mock{})
	reply, _ := s.Request("execute_request", object{"code": strings.Repeat("x", 1<<20), "silent": true})
	equal(t, "a large cell", reply["status"], "ok")

	if _, err := s.Shell.Write([]byte{2, 0, 0, 0, 0, 4, 0, 0, 1}); err != nil { // announces 64 MiB and a byte
		t.Fatal(err)
	}
	if _, err := s.Shell.Receive(); err == nil {
		t.Error("the connection outlived a frame past the limit")
	}
	other := kerneltest.Connect(t, s.kernel.Connection(), "other")
	defer other.Close()
	reply, _ = other.Execute("")
	equal(t, "the next cell", reply["status"], "ok")
}

func TestBadRequestsAreAnswered(t *testing.T) {
	s := start(t, loopback, mock{})
	for _, kind := range []string{"execute", "complete", "inspect", "is_complete", "history", "comm_info"} {
		reply, _ := s.Request(kind+"_request", []int{1})
		equal(t, kind, reply["ename"], "BadRequest")
	}
	for _, channel := range []*kerneltest.Conn{s.Shell, s.Control} {
		equal(t, "outputs of an unknown request", len(s.Outputs(s.Send(channel, "dance_request", object{}))), 0)
	}
}

func TestControlAnswersDuringACell(t *testing.T) {
	s := start(t, loopback, mock{})
	s.Interrupt() // when idle it must not touch the next cell
	id := s.Start("show started\nwait")
	for s.Next(id).Type() != "display_data" {
	}
	s.Send(s.Control, "kernel_info_request", object{})
	equal(t, "reply", s.Receive(s.Control).Type(), "kernel_info_reply")
	s.Interrupt()
	reply, _ := s.Wait(s.Shell, id)
	equal(t, "error", reply["evalue"], "context canceled")
}

func TestShutdown(t *testing.T) {
	t.Run("on control, during a cell", func(t *testing.T) {
		s := start(t, loopback, mock{})
		s.Next(s.Start("wait"))
		reply, outputs := s.Wait(s.Control, s.Send(s.Control, "shutdown_request", object{"restart": true}))
		equal(t, "reply", reply, object{"status": "ok", "restart": true})
		equal(t, "broadcast", outputs.Types(), []string{"shutdown_reply"})
		equal(t, "the cell", s.Receive(s.Shell).Content["status"], "error")
		s.awaitEnd(t)
	})
	t.Run("on shell", func(t *testing.T) {
		s := start(t, loopback, mock{})
		reply, _ := s.Request("shutdown_request", object{})
		equal(t, "reply", reply, object{"status": "ok", "restart": false})
		s.awaitEnd(t)
	})
}

func TestReplyFollowsAReconnect(t *testing.T) {
	s := start(t, loopback, mock{})
	id := s.Start("wait")
	s.Next(id)
	again := kerneltest.Connect(t, s.kernel.Connection(), "first")
	defer again.Close()
	again.Send(again.Shell, "kernel_info_request", object{})
	again.Interrupt()
	if reply := again.Receive(again.Shell); reply.Parent["msg_id"] != id {
		t.Errorf("the new connection got %v", reply)
	}
}

func TestListenRefuses(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { equal(t, "closing", taken.Close(), nil) }()
	for want, change := range map[string]func(*kernel.Connection){
		`transport "udp"`:   func(c *kernel.Connection) { c.Transport = "udp" },
		`scheme "hmac-md5"`: func(c *kernel.Connection) { c.SignatureScheme = "hmac-md5" },
		"bind":              func(c *kernel.Connection) { c.StdinPort = taken.Addr().(*net.TCPAddr).Port },
	} {
		connection := loopback
		change(&connection)
		if _, err := kernel.Listen(connection); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestReadConnection(t *testing.T) {
	const sound = `{"transport":"tcp","ip":"127.0.0.1","shell_port":1,"control_port":2,"stdin_port":3,"iopub_port":4,"hb_port":5,"key":"k","kernel_name":"x"`
	for text, want := range map[string]string{
		sound + `}`:                       "",
		sound + `,"curve_secretkey":"a"}`: "CurveZMQ",
		sound + `,"hb_port":0}`:           "must give",
		sound:                             "unexpected end",
	} {
		path := filepath.Join(t.TempDir(), "connection.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := kernel.ReadConnection(path)
		if want == "" {
			equal(t, "connection", got, kernel.Connection{Transport: "tcp", IP: "127.0.0.1", ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5, Key: "k"})
		} else if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want an error with %s and the path", text, err, want)
		}
	}
}

func BenchmarkEmptyCell(b *testing.B) {
	s := start(b, loopback, mock{})
	for b.Loop() {
		s.Execute("")
	}
}
