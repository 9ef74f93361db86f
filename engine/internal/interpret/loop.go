package interpret

import (
	"sync"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

// stride is how many iterations of a loop make as much heat as one call.
const stride = 4

// head returns the head of a loop that may go hot. It heeds alerts, and goes on in compiled code as soon as there is some.
func (c *code) head(in *ir.Instr) jump {
	site := in.Site
	region := sync.OnceValue(func() ir.Region { return c.Region(in) })
	stays := c.probes.stays(c.Routine, in)
	return func(f *Frame, next step) step {
		f.check(site)
		compiled := c.Compiled.Load()
		if compiled == nil {
			if f.countdown--; f.countdown < 0 {
				f.countdown = stride - 1
				c.Heat()
			}
			return next
		}
		resume := compiled.Resume[in]
		if resume == nil || stays != nil && stays(f) {
			return next
		}
		shared := make([]unsafe.Pointer, len(region().Shared))
		for i, r := range region().Shared {
			shared[i] = f.at(c.storage[r.Storage])
		}
		f.Site = nil
		exit := region().Exits[resume(shared)]
		if f.thread.Top = &f.Call; exit == in {
			c.Compiled.CompareAndSwap(compiled, nil) // it is stale
		}
		return c.labels[exit]
	}
}
