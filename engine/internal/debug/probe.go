package debug

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/interpret"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/tier"
)

// probes returns those of a routine. Several statements on one line make one point, and a loop comes to its line again.
func (d *Debugger) probes(r *ir.Routine) map[*ir.Instr]func(*interpret.Frame) {
	d.mu.Lock()
	defer d.mu.Unlock()
	probes := map[*ir.Instr]func(*interpret.Frame){}
	add := func(in *ir.Instr, probe func(*interpret.Frame)) {
		if first := probes[in]; first != nil {
			probes[in] = func(f *interpret.Frame) { first(f); probe(f) }
		} else {
			probes[in] = probe
		}
	}
	lastLine, opens := 0, true
	for i, in := range r.Code {
		switch {
		case in.Site == nil || !strings.HasPrefix(in.Site.File, live.CellPrefix):
		case in.Op == ir.Loop:
			lastLine, opens = 0, false
		case in.Op == ir.Statement || in.Op == ir.Jump && in.Target.Op == ir.Loop:
			if in.Site.Line != lastLine {
				add(in, d.lineProbe(&point{in.Site, d.lineAt(lineOf(in.Site)), opens}))
			}
			lastLine, opens = in.Site.Line, false
		case in.Op == ir.Call && (in.Func == nil || !in.Func.Contained):
			if in.Func == nil && in.Literal == nil && !in.Args[0].IsConstant() {
				add(in, d.calleeProbe(in.Args[0]))
			}
			add(r.Code[i+1], d.returnProbe(&point{site: in.Site}))
		}
	}
	return probes
}

func (d *Debugger) lineProbe(p *point) func(*interpret.Frame) {
	wary, breakpoint := &d.wary, p.breakpoint
	return func(f *interpret.Frame) {
		if wary.Load() || breakpoint.Load() != nil {
			d.reach(f, p)
		}
	}
}

func (d *Debugger) returnProbe(p *point) func(*interpret.Frame) {
	return func(f *interpret.Frame) {
		if d.wary.Load() {
			d.reach(f, p)
		}
	}
}

// calleeProbe lets a step go into a closure that has been compiled.
func (d *Debugger) calleeProbe(callee *ir.Reg) func(*interpret.Frame) {
	return func(f *interpret.Frame) {
		if s := d.step.Load(); s != nil && s.motion == StepIn && s.thread == f.Thread() {
			if fn := (*unsafe.Pointer)(f.Address(callee)); *fn != nil {
				*fn = tier.Interpreted(*fn, func(*ir.Routine) bool { return true })
			}
		}
	}
}

// stays keeps a loop interpreted while it has a breakpoint, or a step may end in it.
func (d *Debugger) stays(r *ir.Routine, loop *ir.Instr) func(*interpret.Frame) bool {
	code := ir.Extent(r.Code, slices.Index(r.Code, loop))
	return func(f *interpret.Frame) bool {
		s := d.step.Load()
		return s != nil && s.mayEndIn(f) || ir.HasBreakpoint(code)
	}
}

// reach holds a goroutine at a point if it has a reason to stop there, or another has stopped.
func (d *Debugger) reach(f *interpret.Frame, p *point) {
	for {
		var b *breakpoint
		if p.breakpoint != nil {
			b = p.breakpoint.Load()
		}
		s, other := d.step.Load(), d.stop.Load()
		arrived := s != nil && s.endsAt(f, p)
		if !arrived && b == nil && other == nil {
			return
		}
		g, ok := live.Watched()
		if !ok {
			return
		}
		f.Site = p.site
		halt := Halt{Reason: "breakpoint"}
		switch {
		case other != nil:
			d.park(g, other)
			live.Check()
			continue
		case arrived:
			halt.Reason = s.reason()
		default:
			if holds, err := b.holds(d.host, f, p); err != nil {
				halt.Text = "the breakpoint's condition failed: " + err.Error()
			} else if !holds {
				return
			}
		}
		if d.halt(g, halt) {
			live.Check()
			return
		}
	}
}
