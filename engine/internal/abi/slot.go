package abi

import (
	"errors"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A function value is the address of a word that holds the address of its code. Captured variables follow that word.

// FuncValue returns the function value in fn.
func FuncValue(fn any) unsafe.Pointer { return (*Interface)(unsafe.Pointer(&fn)).Data }

// Code returns the address of a function value's code.
func Code(fn unsafe.Pointer) uintptr { return *(*uintptr)(fn) &^ notInHeap }

// Captured returns the first n words that a closure has captured.
func Captured(fn unsafe.Pointer, n int) []unsafe.Pointer {
	return unsafe.Slice((*unsafe.Pointer)(fn), n+1)[1:]
}

// A Slot is a function value that passes its arguments, whatever they are, to a target that can be replaced.
type Slot struct {
	code   uintptr
	target unsafe.Pointer
}

// Set replaces the target.
func (s *Slot) Set(target unsafe.Pointer) { atomic.StorePointer(&s.target, target) }

// Target returns the function value that calls go to.
func (s *Slot) Target() unsafe.Pointer { return atomic.LoadPointer(&s.target) }

// TargetAddress returns where the target is kept.
func (s *Slot) TargetAddress() unsafe.Pointer { return unsafe.Pointer(&s.target) }

var sharedJump = jumpAddress()

// Share readies a slot for use as a value with the code that all such slots share.
func (s *Slot) Share() { s.code = sharedJump }

// IsShared reports whether a function value is a slot that was readied by Share.
func IsShared(fn unsafe.Pointer) bool { return Code(fn) == sharedJump }

// A stub is a few instructions that jump to the target of one slot. A method table needs one, since it holds
// bare code. The program has a fixed number of them.
var (
	stubSlots [stubCount]*Slot
	stubs     struct {
		sync.Mutex
		names []string
	}
)

// ErrNoStubs is the panic of a call through a slot for which none was left.
var ErrNoStubs = errors.New("this process has made all the methods and function values that it has room for; restart the kernel")

// Stub readies a slot for use as a value with code of its own, which it returns. FuncForPC gives that code the name.
func (s *Slot) Stub(name string) uintptr {
	stubs.Lock()
	defer stubs.Unlock()
	if s.code == 0 {
		n := min(len(stubs.names), stubCount-1)
		if s.code = firstStub + uintptr(n)*stubSize; n < stubCount-1 {
			stubs.names, stubSlots[n] = append(stubs.names, name), s
		} else {
			stubSlots[n] = &Slot{target: FuncValue(func() { panic(ErrNoStubs) })}
		}
	}
	return s.code
}

// Value is Stub, and returns the slot as a function value.
func (s *Slot) Value(name string) unsafe.Pointer {
	s.Stub(name)
	return unsafe.Pointer(s)
}

var firstStub = stubsAddress()

// Follow returns the function value that a call of fn reaches once it has passed all stubs.
func Follow(fn unsafe.Pointer) unsafe.Pointer {
	for fn != nil {
		n := (Code(fn) - firstStub) / stubSize
		if n >= stubCount {
			break
		}
		fn = stubSlots[n].Target()
	}
	return fn
}

// FuncForPC is runtime.FuncForPC, and knows the names of stubs.
func FuncForPC(pc uintptr) *runtime.Func {
	stubs.Lock()
	defer stubs.Unlock()
	pc &^= notInHeap
	n := (pc - firstStub) / stubSize
	if n >= uintptr(len(stubs.names)) {
		return runtime.FuncForPC(pc)
	}
	return FuncAt(runtime.Frame{Entry: firstStub + n*stubSize, Function: stubs.names[n]})
}

// FuncAt describes a function that the runtime does not know, as it describes one that was inlined.
func FuncAt(frame runtime.Frame) *runtime.Func {
	return (*runtime.Func)(unsafe.Pointer(&struct {
		ones            uint32
		entry           uintptr
		name, file      string
		line, startLine int32
	}{^uint32(0), frame.Entry, frame.Function, frame.File, int32(frame.Line), 0}))
}

// MakeFunc is reflect.MakeFunc, for a function value.
func MakeFunc(t reflect.Type, body func([]reflect.Value) []reflect.Value) unsafe.Pointer {
	return FuncValue(reflect.MakeFunc(t, body).Interface())
}

func jumpAddress() uintptr

func stubsAddress() uintptr

// Goroutine returns a number that no other live goroutine has.
func Goroutine() uintptr

// StackUsed returns how much of its stack the calling goroutine has filled.
func StackUsed() uintptr
