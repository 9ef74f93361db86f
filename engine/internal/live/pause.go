package live

import (
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// paused holds the channel on which goroutines wait during a Pause.
var paused atomic.Pointer[chan struct{}]

// Pause calls f while the cells' goroutines are held at their checks, or are blocked and will be held when they wake.
// It gives f their threads. One that is busy in a library is waited for only briefly.
func Pause(f func(threads []*Thread)) { PauseWithin(time.Second, f) }

// PauseWithin is Pause with a limit on that wait.
func PauseWithin(limit time.Duration, f func(threads []*Thread)) {
	gate := make(chan struct{})
	paused.Store(&gate)
	Alert(1)
	defer func() {
		paused.Store(nil)
		Alert(-1)
		close(gate)
	}()
	const period = 50 * time.Microsecond
	for start := time.Now(); hasGoroutines() && othersRun() && time.Since(start) < limit; {
		time.Sleep(period)
	}
	var threads []*Thread
	for g := range eachStarted {
		threads = append(threads, g.thread)
	}
	f(threads)
}

// hasGoroutines also counts those that have been started and have yet to run.
func hasGoroutines() bool {
	stacks.Lock()
	defer stacks.Unlock()
	return stacks.goroutines > 0
}

func othersRun() bool {
	samples := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()+samples[1].Value.Uint64() > 1
}
