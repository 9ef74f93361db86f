package live

import (
	"context"
	"sync"
	"testing"
	"time"
)

func TestAnInterruptEndsEveryWait(t *testing.T) {
	var mutex sync.Mutex
	var shared sync.RWMutex
	var group sync.WaitGroup
	mutex.Lock()
	shared.Lock()
	group.Add(1)
	for name, wait := range map[string]func(){
		"Sleep": func() { Sleep(time.Hour) }, "Lock": func() { Lock(&mutex) }, "WriteLock": func() { WriteLock(&shared) },
		"ReadLock": func() { ReadLock(&shared) }, "WaitGroupWait": func() { WaitGroupWait(&group) },
	} {
		ctx, interrupt := context.WithCancel(t.Context())
		recovered := make(chan any)
		go func() {
			defer func() { recovered <- nil }()
			abort := Do(ctx, func() {
				defer func() { recovered <- recover() }()
				interrupt()
				wait()
				t.Errorf("%s returned", name)
			}, ignore)
			if abort == nil || abort.Cause != Interrupted {
				t.Errorf("%s: got %+v", name, abort)
			}
		}()
		if first, second := <-recovered, <-recovered; first != nil || second != nil {
			t.Errorf("%s: the interrupt could be recovered", name)
		}
	}
	// The waits that were left behind must give the locks back.
	mutex.Unlock()
	shared.Unlock()
	group.Done()
	mutex.Lock()
	defer mutex.Unlock()
	shared.Lock()
	defer shared.Unlock()
}

func TestAWrongUnlockFailsOnlyTheCell(t *testing.T) {
	for name, misuse := range map[string]func(m *sync.RWMutex){
		"Mutex":               func(*sync.RWMutex) { Unlock(new(sync.Mutex)) },
		"Unlock":              WriteUnlock,
		"RUnlock":             ReadUnlock,
		"Unlock after RLock":  func(m *sync.RWMutex) { ReadLock(m); WriteUnlock(m) },
		"RUnlock after Lock":  func(m *sync.RWMutex) { WriteLock(m); ReadUnlock(m) },
		"RUnlock, once again": func(m *sync.RWMutex) { ReadLock(m); ReadUnlock(m); ReadUnlock(m) },
	} {
		if abort := Do(t.Context(), func() { misuse(new(sync.RWMutex)) }, ignore); abort == nil || abort.Value != "sync: unlock of unlocked mutex" {
			t.Errorf("%s: got %+v", name, abort)
		}
	}
}

func TestAPanicOnAnotherGoroutineFailsTheCell(t *testing.T) {
	fail := func() { panic("boom") }
	for name, start := range map[string]func(){
		"Go":          func() { Go(fail) },
		"WaitGroupGo": func() { WaitGroupGo(new(sync.WaitGroup), fail) },
		"AfterFunc":   func() { AfterFunc(0, fail) },
		"Catch":       func() { go func() { defer Catch(); fail() }() },
	} {
		abort := Do(t.Context(), func() { start(); <-Done() }, ignore)
		if abort == nil || abort.Cause != Panicked || abort.Value != "boom" || abort.Background != (name != "Catch") {
			t.Errorf("%s: got %+v", name, abort)
		}
	}
}

func TestAPanicAfterItsCellIsReported(t *testing.T) {
	over, late := make(chan struct{}), make(chan *Abort)
	abort := Do(t.Context(), func() { Go(func() { <-over; panic("boom") }) }, func(abort *Abort) { late <- abort })
	close(over)
	if reported := <-late; abort != nil || reported.Value != "boom" {
		t.Errorf("got %+v, and later %+v", abort, reported)
	}
}
