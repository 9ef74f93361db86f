// Package snapshot is the file of a saved session: a header in JSON, and the values that package move has packed.
//
//	magic | version | length of the header | header | values | CRC-32C of all before it
//
// The numbers are 32 bits, little-endian.
package snapshot

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/basinbook/basinbook/engine/internal/move"
)

const (
	magic = "basinbook session\n\x00\r"
	// chunk is how much is summed and passed on at a time, while it is in the cache.
	chunk = 1 << 18
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Write writes a file. Ending ctx interrupts it.
func Write(ctx context.Context, out io.Writer, header any, values *move.Pack) error {
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	w := &summer{ctx: ctx, out: out}
	start := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte(magic), move.Version), uint32(len(text)))
	if _, err := w.Write(append(start, text...)); err != nil {
		return err
	}
	if err := values.Write(w); err != nil {
		return err
	}
	_, err = out.Write(binary.LittleEndian.AppendUint32(nil, w.sum))
	return err
}

type summer struct {
	ctx context.Context
	out io.Writer
	sum uint32
}

func (s *summer) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		if err = s.ctx.Err(); err == nil {
			part := data[written:min(written+chunk, len(data))]
			s.sum = crc32.Update(s.sum, castagnoli, part)
			_, err = s.out.Write(part)
			written += len(part)
		}
	}
	return written, err
}

var (
	errForeign = errors.New("it is not a file that %save wrote")
	errDamaged = errors.New("the file is damaged or cut short: its checksum does not match")
)

// A File is one whose checksum is right.
type File struct {
	version int
	values  *io.SectionReader
}

// Open checks a whole file, and then decodes its header.
func Open(ctx context.Context, in io.ReaderAt, size int64, header any) (*File, error) {
	const number = 4
	start := make([]byte, len(magic)+2*number)
	n, err := in.ReadAt(start, 0)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !bytes.HasPrefix(start[:n], []byte(magic)):
		return nil, errForeign
	case size < int64(len(start))+number:
		return nil, errDamaged
	}
	summed, last := &summer{ctx: ctx, out: io.Discard}, make([]byte, number)
	if _, err := io.CopyBuffer(summed, io.NewSectionReader(in, 0, size-number), make([]byte, chunk)); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(io.NewSectionReader(in, size-number, number), last); err != nil {
		return nil, err
	}
	length := int64(binary.LittleEndian.Uint32(start[len(magic)+number:]))
	rest := size - number - int64(len(start)) - length
	version := int(binary.LittleEndian.Uint32(start[len(magic):]))
	switch {
	case summed.sum != binary.LittleEndian.Uint32(last):
		return nil, errDamaged
	case version < 1 || version > move.Version:
		return nil, fmt.Errorf("the file has version %d of the format, and this basinbook reads up to version %d", version, move.Version)
	case rest < 0 || json.NewDecoder(io.NewSectionReader(in, int64(len(start)), length)).Decode(header) != nil:
		return nil, errForeign
	}
	return &File{version, io.NewSectionReader(in, int64(len(start))+length, rest)}, nil
}

// Values makes the variables, in the order in which they were packed. For each it returns nil or why it is left out.
func (f *File) Values(catalog move.Catalog) ([]move.Root, []error, error) {
	return move.Read(f.values, f.version, catalog)
}
