package abi

import (
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// What the engine relies on in the unexported parts of the standard library.

// WrapsPointer reports whether a struct is one word that points at its type argument: an atomic.Pointer or a unique.Handle.
func WrapsPointer(t reflect.Type) bool {
	return t.PkgPath() == "sync/atomic" && strings.HasPrefix(t.Name(), "Pointer[") || t.PkgPath() == "unique"
}

// Target is Elem, also for a type that wraps a pointer.
func Target(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Struct || t.Kind() == reflect.Array {
		t = Parts(t)[0]
	}
	return t.Elem()
}

// IsTransient reports whether a type tells only what goroutines are doing, so that a restored value must be zero.
func IsTransient(t reflect.Type) bool {
	return t.PkgPath() == "sync" && slices.Contains([]string{"Mutex", "RWMutex", "WaitGroup", "copyChecker", "notifyList"}, t.Name())
}

// Family returns the pointer by whose identity an address tells IPv4 from IPv6.
func Family(a netip.Addr) reflect.Value { return reflect.ValueOf(a).FieldByName("z").Field(0) }

// SourceOf returns what a generator was made of.
func SourceOf(r *rand.Rand) rand.Source { return *(*rand.Source)(unsafe.Pointer(r)) }

// Holders reports whether the runtime would let a reader, and a writer, unlock a mutex.
func Holders(m *sync.RWMutex) (reader, writer bool) {
	const writerWeight = 1 << 30
	count := (*struct {
		_       sync.Mutex
		_, _    uint32
		readers atomic.Int32
	})(unsafe.Pointer(m)).readers.Load()
	return count%writerWeight != 0, count < 0
}
