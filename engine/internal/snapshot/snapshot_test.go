package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/move"
)

// plainCatalog knows only the types of the program.
type plainCatalog struct{}

func (plainCatalog) TypeName(reflect.Type) (string, error) { return "", nil }
func (plainCatalog) Type(string) (reflect.Type, error)     { return nil, errors.ErrUnsupported }
func (plainCatalog) Import(path string) (string, error)    { return path, nil }
func (plainCatalog) MayGrow(reflect.Type) bool             { return false }
func (plainCatalog) LandmarkName(unsafe.Pointer) string    { return "" }
func (plainCatalog) Landmark(string) reflect.Value         { return reflect.Value{} }

func pack[T any](v *T) *move.Pack {
	return move.NewPack([]move.Root{{Type: reflect.TypeFor[T](), At: unsafe.Pointer(v)}}, plainCatalog{})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func sample(t testing.TB) []byte {
	var file bytes.Buffer
	if err := Write(t.Context(), &file, "header", pack(&map[string][]int{"a": {1, 2}})); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func read(t testing.TB, file []byte) (string, error) {
	var header string
	opened, err := Open(t.Context(), bytes.NewReader(file), int64(len(file)), &header)
	if err != nil {
		return "", err
	}
	roots, obstacles, err := opened.Values(plainCatalog{})
	if err := errors.Join(append(obstacles, err)...); err != nil {
		return "", err
	}
	for _, root := range roots {
		header += fmt.Sprint(" ", reflect.NewAt(root.Type, root.At).Elem())
	}
	return header, nil
}

func withChecksum(file []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(file), crc32.Checksum(file, castagnoli))
}

func TestEveryDamageIsRefused(t *testing.T) {
	file := sample(t)
	if got, err := read(t, file); got != "header map[a:[1 2]]" || err != nil {
		t.Fatal(got, err)
	}
	for i := range file {
		want, flipped := errDamaged, slices.Clone(file)
		if flipped[i] ^= 4; i < len(magic) {
			want = errForeign
		}
		for _, damaged := range [][]byte{flipped, file[:i]} {
			if _, err := read(t, damaged); !errors.Is(err, want) {
				t.Errorf("byte %d: got %v, want %v", i, err, want)
			}
		}
	}
}

func TestLaterVersionIsNamed(t *testing.T) {
	file := sample(t)
	file[len(magic)] = 7
	if _, err := read(t, withChecksum(file[:len(file)-4])); !strings.Contains(fmt.Sprint(err), "version 7") {
		t.Error(err)
	}
}

func FuzzOpen(f *testing.F) {
	file := sample(f)
	f.Add(file[:len(file)-4])
	f.Fuzz(func(t *testing.T, file []byte) {
		if _, err := read(t, withChecksum(file)); errors.Is(err, errDamaged) && len(file) > len(magic)+8 {
			t.Error("a right checksum was refused")
		}
	})
}

type sale struct {
	ID     int
	Region string
	Amount float64
	Paid   bool
}

func sales() []sale {
	rng, rows := rand.New(rand.NewPCG(1, 2)), make([]sale, 1e6)
	for i := range rows {
		rows[i] = sale{i, fmt.Sprint("region ", rng.IntN(1000)), rng.Float64(), i%2 == 0}
	}
	return rows
}

func BenchmarkFloats(b *testing.B) {
	rng, floats := rand.New(rand.NewPCG(1, 2)), make([]float64, 1<<27)
	for i := range floats {
		floats[i] = rng.Float64()
	}
	compare(b, floats)
}

func BenchmarkStructs(b *testing.B) { compare(b, sales()) }

func BenchmarkPointers(b *testing.B) {
	var pointers []*sale
	for _, row := range sales() {
		pointers = append(pointers, &row)
	}
	compare(b, pointers)
}

// compare saves to a file and restores from it, beside gob. B/op is all that was allocated, freed or not.
func compare[T any](b *testing.B, data T) {
	path := filepath.Join(b.TempDir(), "file")
	run := func(name string, open func(string) (*os.File, error), use func(*os.File) error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				runtime.GC()
				file := must(open(path))
				b.StartTimer()
				err := use(file)
				b.StopTimer()
				if err := errors.Join(err, file.Close()); err != nil {
					b.Fatal(err)
				}
				b.StartTimer()
			}
		})
	}
	run("save", os.Create, func(file *os.File) error { return Write(b.Context(), file, nil, pack(&data)) })
	run("restore", os.Open, func(file *os.File) error {
		_, obstacles, err := must(Open(b.Context(), file, must(file.Stat()).Size(), new(any))).Values(plainCatalog{})
		return errors.Join(append(obstacles, err)...)
	})
	run("gob-save", os.Create, func(file *os.File) error { return gob.NewEncoder(file).Encode(data) })
	run("gob-restore", os.Open, func(file *os.File) error { return gob.NewDecoder(bufio.NewReader(file)).Decode(new(T)) })
}
