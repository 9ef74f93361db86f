package worker

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"io"
	"runtime"
	"slices"
	"sync"
)

// The process writes frames into the very pipe that is its standard output. So the operating system
// keeps messages in order with whatever is printed, by cells, libraries or child processes, and
// nothing waits in a buffer that a crash would lose.
//
// A frame is a random marker, a kind, a two-byte length and a payload.

type frameKind byte

const (
	plain        frameKind = iota // what lies between frames
	stderrFrame                   // text that a cell wrote to os.Stderr
	messageFrame                  // a piece of a message, which is one line of JSON
	// The supervisor writes these two itself, to learn when it has read all that came before.
	syncFrame
	exitFrame
)

const (
	markerSize = 16
	headerSize = markerSize + 3
)

// newMarker starts with a byte that UTF-8 lacks, so that text is never held back as a possible marker.
func newMarker() []byte {
	return append([]byte{0xFF}, rand.Text()[:markerSize-1]...)
}

// maxPayload keeps a frame within PIPE_BUF, which no other writer can interleave with.
func maxPayload() int {
	if runtime.GOOS == "linux" {
		return 4096 - headerSize
	}
	return 512 - headerSize
}

// A frameWriter puts what is written to it into frames of one kind.
type frameWriter struct {
	pipe   io.Writer
	marker []byte
	kind   frameKind

	mu    sync.Mutex
	frame []byte
}

// Write never fails: an error would mean that the other side is gone, which is noticed by whoever reads from it.
func (w *frameWriter) Write(payload []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for piece := range slices.Chunk(payload, maxPayload()) {
		w.frame = appendFrame(w.frame[:0], w.marker, w.kind, piece)
		_, _ = w.pipe.Write(w.frame)
	}
	return len(payload), nil
}

func appendFrame(to, marker []byte, kind frameKind, payload []byte) []byte {
	to = append(append(to, marker...), byte(kind))
	return append(binary.BigEndian.AppendUint16(to, uint16(len(payload))), payload...)
}

// cutFrame returns the first frame or plain text of data, and its size there: zero if more data is needed.
func cutFrame(data, marker []byte) (kind frameKind, payload []byte, size int) {
	start := bytes.Index(data, marker)
	if start < 0 {
		start = bytes.LastIndexByte(data, marker[0])
		if start < 0 || !bytes.HasPrefix(marker, data[start:]) {
			start = len(data)
		}
	}
	if start > 0 || len(data) < headerSize {
		return plain, data[:start], start
	}
	size = headerSize + int(binary.BigEndian.Uint16(data[markerSize+1:]))
	if size > len(data) {
		return plain, nil, 0
	}
	return frameKind(data[markerSize]), data[headerSize:size], size
}
