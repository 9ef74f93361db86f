package worker

import (
	"os"
	"time"
	"unicode/utf8"

	"github.com/basinbook/basinbook/engine/wire"
)

const (
	readSize = 64 << 10
	// After floodReads short reads of nothing but text, the reader naps between reads. Waking for every line
	// takes a million lines from 0.6 s to 1.0 s, and napping with the pipe still in the poller to 0.8 s.
	floodReads = 64
	floodNap   = time.Millisecond
)

// A pipe is the supervisor's view of one that the process writes. The supervisor keeps the writing end too:
// a child of the process may hold that open for ever, so the end of output is a frame, not EOF.
type pipe struct {
	r, w   *os.File
	marker []byte
	done   chan struct{}
}

func newPipe(marker []byte) (*pipe, error) {
	r, w, err := os.Pipe()
	return &pipe{r: r, w: w, marker: marker, done: make(chan struct{})}, err
}

// read passes on frames and plain text until the exitFrame. It calls idle before it waits for more.
func (p *pipe) read(receive func(frameKind, []byte), idle func()) {
	defer close(p.done)
	buffer := make([]byte, readSize)
	var kept, shortReads int
	for {
		n, err := p.r.Read(buffer[kept:])
		if err != nil {
			return
		}
		data := buffer[:kept+n]
		for {
			kind, payload, size := cutFrame(data, p.marker)
			if size == 0 {
				break
			}
			if kind == exitFrame {
				return
			}
			if kind != plain && kind != stderrFrame {
				shortReads = 0
			}
			receive(kind, payload)
			data = data[size:]
		}
		kept = copy(buffer, data)
		idle()
		if n < readSize/4 {
			if shortReads++; shortReads > floodReads {
				p.r = nap(p.r, floodNap)
			}
		}
	}
}

// mark adds an empty frame to what the process has written.
func (p *pipe) mark(kind frameKind) { _, _ = p.w.Write(appendFrame(nil, p.marker, kind, nil)) }

// drain returns when all that was written has been read.
func (p *pipe) drain() {
	p.mark(exitFrame)
	<-p.done
}

func (p *pipe) close() {
	_ = p.r.Close()
	_ = p.w.Close()
}

// A text gathers the bytes of one stream into Stream events.
type text struct {
	out     *outlet
	stderr  bool
	pending []byte
}

func (t *text) add(data []byte) { t.pending = append(t.pending, data...) }

// flush emits all but a character whose last bytes are still to come.
func (t *text) flush() {
	n := len(t.pending)
	for start := n - 1; start >= max(n-utf8.UTFMax+1, 0); start-- {
		if utf8.RuneStart(t.pending[start]) {
			if !utf8.FullRune(t.pending[start:]) {
				n = start
			}
			break
		}
	}
	t.emit(n)
}

func (t *text) flushAll() { t.emit(len(t.pending)) }

func (t *text) emit(n int) {
	if n == 0 {
		return
	}
	s := string(t.pending[:n])
	if !utf8.ValidString(s) {
		s = string([]rune(s))
	}
	t.pending = append(t.pending[:0], t.pending[n:]...)
	t.out.emit(wire.Stream{Stderr: t.stderr, Text: s})
}
