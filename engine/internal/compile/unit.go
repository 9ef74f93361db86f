package compile

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/link"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// registered holds the *link.Unit of each plugin that the process has loaded, and linked its newest *Unit, by path.
var registered, linked sync.Map

func init() { link.Register = func(path string, unit *link.Unit) { registered.Store(path, unit) } }

// Linked is a unit that is in use.
type Linked struct {
	loaded *link.Unit
	// Slots holds the compiled function value of each function.
	Slots map[*ir.Func]unsafe.Pointer
	// Parts holds what interpreted routines can pass into.
	Parts map[*ir.Routine]*ir.Compiled
}

// Link connects the package that was loaded from a path to this process.
func (u *Unit) Link(path string) *Linked {
	loaded, _ := registered.Load(path)
	l := &Linked{loaded.(*link.Unit), map[*ir.Func]unsafe.Pointer{}, map[*ir.Routine]*ir.Compiled{}}
	for i, at := range u.Addresses {
		if *l.loaded.Addresses[i] != at {
			*l.loaded.Addresses[i] = at
		}
	}
	l.loaded.Stale.Store(false)
	for i, take := range u.entries {
		take(l.loaded.Entries[i], l)
	}
	linked.Store(path, u)
	return l
}

// Outdate has the unit's closures and waiting loops call through slots from now on, and its other loops hand back.
func (l *Linked) Outdate() { l.loaded.Stale.Store(true) }

func (l *Linked) compiled(r *ir.Routine) *ir.Compiled {
	if l.Parts[r] == nil {
		l.Parts[r] = &ir.Compiled{Resume: map[*ir.Instr]func([]unsafe.Pointer) int{}}
	}
	return l.Parts[r]
}

// Captures returns the routine and the variables of a function value, if it is a closure that a unit made.
// Its code is named after the maker that it stands in, wherever the compiler has inlined that.
func Captures(fn unsafe.Pointer) (*ir.Routine, []unsafe.Pointer) {
	var frame runtime.Frame
	for frames, more := runtime.CallersFrames([]uintptr{abi.Code(fn) + 1, 0}), true; more && frame.Func == nil; {
		frame, more = frames.Next()
	}
	path, _, _ := strings.Cut(frame.Function, ".")
	unit, ok := linked.Load(path)
	at := strings.LastIndex(frame.Function, "."+string(maker))
	if !ok || at < 0 {
		return nil, nil
	}
	digits, _, _ := strings.Cut(frame.Function[at+1+len(maker):], "_")
	n, _ := strconv.Atoi(digits)
	r := unit.(*Unit).routines[n]
	return r, abi.Captured(fn, len(r.Captures))
}

// A Unit is a generated package.
type Unit struct {
	Imports []string
	// Funcs lists the functions whose definitions it holds.
	Funcs []*ir.Func
	// Addresses is what Link gives it. Units with the same source and addresses can stand for each other.
	Addresses []unsafe.Pointer

	text string
	// entries takes each of the values that the package offers.
	entries []func(entry any, l *Linked)
	// routines lists those that it has, by the numbers in their names.
	routines []*ir.Routine
}

// Source returns the package's import path and its text. Each variant has another path, and can be loaded beside the rest.
func (u *Unit) Source(variant int) (path string, source []byte) {
	path = live.CellPrefix + check.Digest(fmt.Sprint(variant, u.text))
	return path, fmt.Appendf([]byte(u.text), "func init() { link.Register(%q, &unit) }\n", path)
}
