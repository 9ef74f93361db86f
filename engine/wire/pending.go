package wire

import (
	"sync"
	"sync/atomic"
)

// A Pending numbers what one side has asked, and hands each answer to whoever waits for it. It is safe for concurrent use.
type Pending[Answer any] struct {
	last    atomic.Uint64
	waiting sync.Map // of chan Answer, by number
}

// Add returns a new number, and the channel on which its answer comes. Forget ends the wait.
func (p *Pending[Answer]) Add() (number uint64, answered <-chan Answer, forget func()) {
	number, c := p.last.Add(1), make(chan Answer, 1)
	p.waiting.Store(number, c)
	return number, c, func() { p.waiting.Delete(number) }
}

// Resolve drops an answer that comes late or twice.
func (p *Pending[Answer]) Resolve(number uint64, answer Answer) {
	if c, ok := p.waiting.LoadAndDelete(number); ok {
		c.(chan Answer) <- answer
	}
}
