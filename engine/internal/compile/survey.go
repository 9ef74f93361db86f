package compile

import (
	"slices"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

// A survey is what is known of the routines that a request reaches, before any is written.
type survey struct {
	funcs []*ir.Func
	// routines lists them by the numbers in their names.
	routines []*ir.Routine
	numbers  map[*ir.Routine]int
	// recursive holds a routine of each cycle of calls.
	recursive map[*ir.Routine]bool
	sizes     map[*ir.Routine]int
}

// newSurvey finds what some functions and routines call, and the cycles among them.
func newSurvey(funcs []*ir.Func, running []*ir.Routine) *survey {
	s := &survey{numbers: map[*ir.Routine]int{}, recursive: map[*ir.Routine]bool{}, sizes: map[*ir.Routine]int{}}
	const visiting, visited = 1, 2
	states, reached := map[*ir.Routine]int{}, map[*ir.Func]bool{}
	var visit func(*ir.Routine)
	reach := func(fn *ir.Func) {
		if !reached[fn] {
			reached[fn], s.funcs = true, append(s.funcs, fn)
		}
		visit(fn.Routine())
	}
	visit = func(r *ir.Routine) {
		if states[r] != 0 {
			s.recursive[r] = s.recursive[r] || states[r] == visiting
			return
		}
		states[r], s.numbers[r], s.routines = visiting, len(s.routines), append(s.routines, r)
		for _, in := range r.Code {
			if in.Literal != nil {
				visit(in.Literal)
			} else if callsByName(in) {
				reach(in.Func)
			}
		}
		states[r] = visited
	}
	for _, fn := range funcs {
		reach(fn)
	}
	for _, r := range running {
		visit(r)
	}
	return s
}

func callsByName(in *ir.Instr) bool { return in.Func != nil && in.Func.Slot != nil }

func callsRedefinable(in *ir.Instr) bool {
	return callsByName(in) && mayChange(in.Func)
}

// mayChange reports whether a function, or one that it calls by name, can be redefined.
func mayChange(fn *ir.Func) bool {
	seen := map[*ir.Func]bool{fn: true}
	for queue := []*ir.Func{fn}; len(queue) > 0; queue = queue[1:] {
		if !queue[0].Fixed {
			return true
		}
		for _, r := range queue[0].Routine().WithLiterals() {
			for _, in := range r.Code {
				if callsByName(in) && !seen[in.Func] {
					seen[in.Func], queue = true, append(queue, in.Func)
				}
			}
		}
	}
	return false
}

// needsInterpreter reports whether a routine has a breakpoint, or a use of recover that depends on exactly which frames
// lie between it and the panic.
func needsInterpreter(r *ir.Routine) bool {
	defersRecover := func(r *ir.Routine) bool {
		return slices.ContainsFunc(r.Code, func(in *ir.Instr) bool { return in.Op == ir.Defer && in.Name == "recover" })
	}
	return r.Recovers && (r.Forwards || !r.FitsRegisters()) || slices.ContainsFunc(r.WithLiterals(), defersRecover) || ir.HasBreakpoint(r.Code)
}

// waits reports whether code may stay at a channel or in a library while a later cell runs.
func waits(code []*ir.Instr) bool {
	for i, in := range code {
		if in.Op == ir.Select || in.Op == ir.Returned && code[i-1].Func != nil {
			return true
		}
	}
	return false
}

// maxInlined is the most instructions of a routine that is inlined, with those that are inlined into it.
const maxInlined = 48

func (s *survey) size(r *ir.Routine) int {
	if size, known := s.sizes[r]; known {
		return size
	}
	const never = maxInlined + 1
	size := 0
	if s.sizes[r] = never; s.recursive[r] || r.Recovers {
		return never
	}
	for _, in := range r.Code {
		switch {
		case in.Op == ir.Defer, in.Op == ir.Select, in.Literal != nil:
			return never
		case callsByName(in) && s.size(in.Func.Routine()) < never:
			size += s.size(in.Func.Routine())
		case in.Op != ir.Begin && in.Op != ir.End && in.Op != ir.Statement && in.Op != ir.Label:
			size++
		}
	}
	s.sizes[r] = size
	return size
}
