package move

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// An input reads numbers, bytes and strings. Most are a few bytes long, for which a bufio.Reader takes too long.
type input struct {
	in io.Reader
	// buffer is the part of room that has been read from in and not used yet.
	buffer, room []byte
	unread       int64
	// arena is where short strings are cut from.
	arena       []byte
	strings     [recentStrings]string
	stringCount uint64
}

// left returns the number of bytes that have not been used.
func (in *input) left() uint64 { return uint64(in.unread) + uint64(len(in.buffer)) }

func (in *input) read(into []byte) {
	require(int64(len(into)) <= in.unread)
	_, err := io.ReadFull(in.in, into)
	check(err)
	in.unread -= int64(len(into))
}

func (in *input) refill() {
	kept := copy(in.room, in.buffer)
	in.buffer = in.room[:kept+int(min(in.unread, int64(len(in.room)-kept)))]
	in.read(in.buffer[kept:])
}

func (in *input) number() uint64 {
	if len(in.buffer) > 0 && in.buffer[0] < 0x80 {
		n := in.buffer[0]
		in.buffer = in.buffer[1:]
		return uint64(n)
	}
	if len(in.buffer) < binary.MaxVarintLen64 {
		in.refill()
	}
	n, width := binary.Uvarint(in.buffer)
	require(width > 0)
	in.buffer = in.buffer[width:]
	return n
}

func (in *input) bytes(into []byte) {
	n := copy(into, in.buffer)
	switch in.buffer, into = in.buffer[n:], into[n:]; {
	case len(into) == 0:
	case len(into) >= len(in.room):
		in.read(into)
	default:
		in.refill()
		require(len(into) <= len(in.buffer))
		in.buffer = in.buffer[copy(into, in.buffer):]
	}
}

func (in *input) text() string {
	const arenaSize = 1 << 14
	code := in.number()
	length := code / 2
	switch {
	case code == 0:
		return ""
	case code%2 == 1:
		require(length < min(in.stringCount, recentStrings))
		return in.strings[(in.stringCount-length-1)%recentStrings]
	}
	require(length <= in.left())
	var bytes []byte
	if length > arenaSize/16 {
		bytes = make([]byte, length)
	} else {
		if length > uint64(len(in.arena)) {
			in.arena = make([]byte, arenaSize)
		}
		bytes, in.arena = in.arena[:length], in.arena[length:]
	}
	in.bytes(bytes)
	s := unsafe.String(&bytes[0], length)
	in.strings[in.stringCount%recentStrings] = s
	in.stringCount++
	return s
}
