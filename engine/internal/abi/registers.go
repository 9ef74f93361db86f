package abi

import (
	"math"
	"reflect"
	"unsafe"
)

const integerRegisters, floatRegisters = 9, 8

// An assignment tells which piece of the operands each register holds.
type assignment struct {
	pieces           []piece
	integers, floats int
}

type piece struct {
	offset         uintptr
	register, size uint8
	isPointer      bool
}

// add assigns a value to registers as the compiler does, and reports whether it fits.
func (a *assignment) add(t reflect.Type, offset uintptr) bool {
	integer := func(at, size uintptr, isPointer bool) bool {
		a.pieces = append(a.pieces, piece{offset + at, uint8(a.integers), uint8(size), isPointer})
		a.integers++
		return a.integers <= integerRegisters
	}
	float := func(at, size uintptr) bool {
		a.pieces = append(a.pieces, piece{offset + at, uint8(integerRegisters + a.floats), uint8(size), false})
		a.floats++
		return a.floats <= floatRegisters
	}
	if t.Size() == 0 {
		return true
	}
	switch t.Kind() {
	case reflect.Float32, reflect.Float64:
		return float(0, t.Size())
	case reflect.Complex64, reflect.Complex128:
		return float(0, t.Size()/2) && float(t.Size()/2, t.Size()/2)
	case reflect.String:
		return integer(0, word, true) && integer(word, word, false)
	case reflect.Interface:
		return integer(0, word, false) && integer(word, word, true)
	case reflect.Slice:
		return integer(0, word, true) && integer(word, word, false) && integer(2*word, word, false)
	case reflect.Array:
		return t.Len() == 1 && a.add(t.Elem(), offset)
	case reflect.Struct:
		for _, f := range (*structPart)(describe(t).part()).fields {
			// A long array of nothing has no size, and yet may keep its struct out of registers.
			if field := TypeAt(unsafe.Pointer(f.typ)); field.Size() == 0 && hasLongArray(field) || !a.add(field, offset+f.offset) {
				return false
			}
		}
		return true
	}
	return integer(0, t.Size(), HasPointers(t))
}

func hasLongArray(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return t.Len() > 1 || t.Len() == 1 && hasLongArray(t.Elem())
	}
	for f := range t.Fields() {
		if hasLongArray(f.Type) {
			return true
		}
	}
	return false
}

type registers [32]uint64

func (r *registers) float(i int) float64 { return math.Float64frombits(r[integerRegisters+i]) }

// load fills registers. The block keeps alive what they point at.
func (r *registers) load(pieces []piece, block unsafe.Pointer) {
	for _, p := range pieces {
		switch at, to := unsafe.Add(block, p.offset), &r[p.register%32]; p.size {
		case 8:
			*to = *(*uint64)(at)
		case 4:
			*to = uint64(*(*uint32)(at))
		case 2:
			*to = uint64(*(*uint16)(at))
		default:
			*to = uint64(*(*uint8)(at))
		}
	}
}
