package abi

import (
	"reflect"
	"unsafe"
)

// An Operand is a parameter or a result of a call, at an offset in a block of memory.
type Operand struct {
	Type   reflect.Type
	Offset uintptr
}

// In returns the operand as a variable. It is reflect.NewAt(...).Elem() without the search for the pointer's type.
func (o Operand) In(block unsafe.Pointer) reflect.Value {
	d := describe(o.Type)
	return *(*reflect.Value)(unsafe.Pointer(&Value{unsafe.Pointer(d), unsafe.Add(block, o.Offset), uintptr(d.kind) | indirectValue | addressableValue}))
}

// A Value mirrors reflect.Value.
type Value struct {
	Descriptor, Data unsafe.Pointer
	flags            uintptr
}

const (
	indirectValue    = 1 << 7
	addressableValue = 1 << 8
	methodValue      = 1 << 9
)

// At returns the address of what a reflect.Value stands for.
func (v *Value) At() unsafe.Pointer {
	if v.flags&indirectValue != 0 {
		return v.Data
	}
	return unsafe.Pointer(&v.Data)
}

// IsMethod reports whether a reflect.Value is a method, which it knows by its number among those of its type.
func (v *Value) IsMethod() bool { return v.flags&methodValue != 0 }
