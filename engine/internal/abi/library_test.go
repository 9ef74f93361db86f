package abi

import (
	"math/rand/v2"
	"net/netip"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"unique"
	"unsafe"
)

func TestLibrariesAreLaidOutAsExpected(t *testing.T) {
	var pointer atomic.Pointer[int]
	pointer.Store(new(7))
	for _, v := range []reflect.Value{reflect.ValueOf(&pointer), reflect.ValueOf(new(unique.Make(7)))} {
		wrapper := v.Type().Elem()
		if !WrapsPointer(wrapper) || wrapper.Size() != unsafe.Sizeof(&pointer) || Target(wrapper) != reflect.TypeFor[int]() || **(**int)(v.UnsafePointer()) != 7 {
			t.Errorf("a %v is no pointer to its int", wrapper)
		}
	}
	for f := range reflect.TypeFor[sync.Cond]().Fields() {
		if IsTransient(f.Type) != (f.Name != "L") && f.Type.Size() > 0 {
			t.Errorf("the field %s of a sync.Cond is misjudged", f.Name)
		}
	}
	four := Family(netip.IPv4Unspecified()).UnsafePointer()
	if Family(netip.MustParseAddr("192.0.2.1")).UnsafePointer() != four || Family(netip.IPv6Unspecified()).UnsafePointer() == four {
		t.Error("an address has no pointer for its family")
	}
	if source := rand.NewPCG(1, 2); SourceOf(rand.New(source)) != source {
		t.Error("a generator does not begin with its source")
	}
}

func TestHoldersFollowAMutex(t *testing.T) {
	var m sync.RWMutex
	for i, step := range []struct {
		take           func()
		reader, writer bool
	}{{m.RLock, true, false}, {m.RUnlock, false, false}, {m.Lock, false, true}, {m.Unlock, false, false}} {
		step.take()
		if reader, writer := Holders(&m); reader != step.reader || writer != step.writer {
			t.Errorf("step %d: got %t and %t", i, reader, writer)
		}
	}
}
