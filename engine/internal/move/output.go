package move

import (
	"encoding/binary"
	"io"
	"unsafe"
)

// An output writes numbers, bytes and strings. Most are a few bytes long, for which a bufio.Writer takes too long.
type output struct {
	out     io.Writer
	buffer  []byte
	written uint64
	// strings holds recent ones by a hash of their address. Those before firstString are in earlier sections.
	strings                  [recentStrings]writtenString
	firstString, stringCount uint64
}

type writtenString struct {
	text   string
	number uint64
}

func (o *output) position() uint64 { return o.written + uint64(len(o.buffer)) }

func (o *output) write(b []byte) {
	_, err := o.out.Write(b)
	check(err)
	o.written += uint64(len(b))
}

func (o *output) flush() {
	o.write(o.buffer)
	o.buffer = o.buffer[:0]
}

func (o *output) flushIfFull() {
	if len(o.buffer) >= bufferSize {
		o.flush()
	}
}

func (o *output) number(n uint64) { o.buffer = binary.AppendUvarint(o.buffer, n) }

func (o *output) bytes(b []byte) {
	if len(b) < bufferSize {
		o.buffer = append(o.buffer, b...)
		return
	}
	o.flush()
	o.write(b)
}

// text writes twice the length and the bytes, or an odd number that tells how many strings ago it was written.
func (o *output) text(s string) {
	if s == "" {
		o.number(0)
		return
	}
	data := unsafe.StringData(s)
	recent := &o.strings[uint64(uintptr(unsafe.Pointer(data)))*0x9e3779b97f4a7c15>>32%recentStrings]
	isSame := unsafe.StringData(recent.text) == data && len(recent.text) == len(s)
	if age := o.stringCount - recent.number; isSame && age <= recentStrings && recent.number >= o.firstString {
		o.number(2*age - 1)
		return
	}
	*recent = writtenString{s, o.stringCount}
	o.stringCount++
	o.number(2 * uint64(len(s)))
	o.bytes(unsafe.Slice(data, len(s)))
}
