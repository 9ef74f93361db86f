package live

import (
	"context"
	"sync"
	"time"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// The waits of a cell, each of which ends its goroutine when the cell is stopped.

// Sleep is time.Sleep.
func Sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-Done():
		Stop()
	}
	Check()
}

// await calls wait on another goroutine. If the cell is stopped first, undo follows it.
func await(what *Wait, wait, undo func()) {
	over, stopped := make(chan struct{}), Await(what)
	go func() {
		wait()
		select {
		case over <- struct{}{}:
		case <-stopped:
			undo()
		}
	}()
	select {
	case <-over:
	case <-stopped:
		Stop()
	}
	Woke()
}

// Aside calls f, and leaves it behind if the cell is stopped first.
func Aside(f func()) { aside(nil, f) }

func aside(what *Wait, f func()) {
	var failure any
	await(what, func() {
		defer func() { failure = recover() }()
		f()
	}, func() {})
	if failure != nil {
		panic(failure)
	}
}

// WaitGroupWait is wg.Wait.
func WaitGroupWait(wg *sync.WaitGroup) { aside(waitHere("for a sync.WaitGroup"), wg.Wait) }

// Lock is m.Lock.
func Lock(m *sync.Mutex) {
	if !m.TryLock() {
		contend(m.TryLock, m)
	}
}

// WriteLock is m.Lock.
func WriteLock(m *sync.RWMutex) {
	if !m.TryLock() {
		contend(m.TryLock, m)
	}
}

// ReadLock is m.RLock.
func ReadLock(m *sync.RWMutex) {
	if !m.TryRLock() {
		contend(m.TryRLock, m.RLocker())
	}
}

// Unlock is m.Unlock.
func Unlock(m *sync.Mutex) {
	requireHeld(abi.IsLocked(m))
	m.Unlock()
}

// WriteUnlock is m.Unlock.
func WriteUnlock(m *sync.RWMutex) {
	_, writer := abi.Holders(m)
	requireHeld(writer)
	m.Unlock()
}

// ReadUnlock is m.RUnlock.
func ReadUnlock(m *sync.RWMutex) {
	reader, _ := abi.Holders(m)
	requireHeld(reader)
	m.RUnlock()
}

// requireHeld fails the cell for an unlock that would end the process.
func requireHeld(isHeld bool) {
	if !isHeld {
		current().run.fail(panicked("sync: unlock of unlocked mutex"))
		Stop()
	}
}

// contend takes a lock that was held a moment ago. Most are held too briefly to be worth a goroutine.
func contend(try func() bool, lock sync.Locker) {
	const attempts = 200
	for range attempts {
		if try() {
			return
		}
	}
	await(waitHere("for a lock"), lock.Lock, lock.Unlock)
}

// WaitGroupGo is wg.Go.
func WaitGroupGo(wg *sync.WaitGroup, f func()) {
	wg.Add(1)
	g := current()
	g.start(f, func(abort *Abort) {
		g.run.endBackground(abort)
		wg.Done()
	})
}

// AfterFunc is time.AfterFunc.
func AfterFunc(d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, Guarded(f)) }

// ContextAfterFunc is context.AfterFunc.
func ContextAfterFunc(ctx context.Context, f func()) func() bool {
	return context.AfterFunc(ctx, Guarded(f))
}
