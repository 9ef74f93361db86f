// Instructions are put together again into expressions, and each register is declared in the innermost block that has it:
//
//	r1 = s[i]; r2 = r1 * r1; sum = sum + r2    r1 = s[i]; sum = sum + r1*r1
//
// The compiler decides by the size of the source what to inline, and by its blocks what can stay on the stack.

package compile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A writer writes one Go function.
type writer struct {
	*names
	routine *ir.Routine
	// guarded is set in code that may outlive the definitions of the functions that it calls.
	guarded bool
	// inMaker is set in a closure that the compiler copies with its maker, after which it does not see through the inlined form.
	inMaker bool
	// handsBack is the loop that returns to the interpreter once the unit is stale.
	handsBack *ir.Instr
	// resumed is the loop that does so at least when there is an alert.
	resumed       *ir.Instr
	reads, writes map[*ir.Reg]int
	registers     map[*ir.Reg]string
	labels        map[*ir.Instr]string
	// outer holds the registers that are declared already, and homes the blocks of the others.
	outer map[*ir.Reg]bool
	homes map[*ir.Reg]*block
	order []*ir.Reg

	// polling holds the loops that heed alerts.
	polling map[*ir.Instr]bool

	current *block
	// pending holds the values that have not been assigned, in the hope that what follows uses them.
	pending []expression
}

type block struct {
	parent       *block
	depth        int
	declarations string
	// parts holds strings and blocks.
	parts []any
}

// An effect tells how freely an expression may be moved among others.
type effect int

const (
	pure effect = iota
	// reading may read memory or panic.
	reading
	calling
)

type expression struct {
	text   string
	effect effect
	// constant is set if the compiler would work the value out, and reject what must panic instead.
	constant bool
	result   *ir.Reg
	site     *live.Site
}

func newWriter(unit *names, r *ir.Routine, outlives bool) *writer {
	return &writer{
		names: unit, routine: r, guarded: outlives || waits(r.Code), registers: map[*ir.Reg]string{},
		labels: map[*ir.Instr]string{}, outer: map[*ir.Reg]bool{}, homes: map[*ir.Reg]*block{},
	}
}

// name returns that of a register, and notes that the block at hand has it.
func (w *writer) name(r *ir.Reg) string {
	if w.registers[r] == "" {
		w.registers[r], w.order = fmt.Sprint("r", len(w.registers)), append(w.order, r)
	}
	if w.outer[r] {
		return w.registers[r]
	}
	home, other := w.current, w.homes[r]
	for other != nil && home != other {
		if home.depth > other.depth {
			home = home.parent
		} else {
			other = other.parent
		}
	}
	w.homes[r] = home
	return w.registers[r]
}

func (w *writer) label(in *ir.Instr) string {
	if w.labels[in] == "" {
		w.labels[in] = fmt.Sprint("L", len(w.labels))
	}
	return w.labels[in]
}

func (b *block) write(text *strings.Builder) {
	text.WriteString(b.declarations)
	for _, part := range b.parts {
		if inner, ok := part.(*block); ok {
			text.WriteString("{")
			inner.write(text)
			text.WriteString("};")
		} else {
			text.WriteString(part.(string))
		}
	}
}

func (w *writer) statement(site *live.Site, text string) {
	w.flush()
	w.add(site, text)
}

func (w *writer) add(site *live.Site, text string) {
	line := generatedLine
	if site != nil {
		line = fmt.Sprintf("\n//line %s:%d\n", site.File, site.Line)
	}
	w.current.parts = append(w.current.parts, line+text+";")
}

func (w *writer) flush() {
	for _, e := range w.pending {
		w.add(e.site, w.name(e.result)+" = "+e.text)
	}
	w.pending = nil
}

// assign gives a register its value, now or as a part of the expression that uses it.
func (w *writer) assign(e expression) {
	if w.pending = append(w.pending, e); w.outer[e.result] || w.reads[e.result] != 1 || w.writes[e.result] != 1 {
		w.flush()
	}
}

// take returns the text of each register that an instruction reads, and their greatest effect. It takes
// pending values from the last, as long as the compiler would evaluate them in their order: it makes calls first.
func (w *writer) take(in *ir.Instr) (text func(*ir.Reg) string, greatest effect) {
	taken, reads := map[*ir.Reg]string{}, in.Reads()
	before := len(reads)
	for len(w.pending) > 0 && greatest != calling {
		e := w.pending[len(w.pending)-1]
		i := slices.Index(reads, e.result)
		if i < 0 || e.effect != pure && (i > before || e.site != in.Site) || e.effect == calling && greatest != pure {
			break
		}
		if e.effect != pure {
			before = i
		}
		if taken[e.result] = e.text; e.constant {
			taken[e.result] = "link.Value(" + e.text + ")"
		}
		greatest, w.pending = max(greatest, e.effect), w.pending[:len(w.pending)-1]
	}
	return func(r *ir.Reg) string {
		switch {
		case r == nil:
			return ""
		case r.IsConstant():
			return w.constant(r)
		case taken[r] != "":
			return taken[r]
		}
		return w.name(r)
	}, greatest
}

// generatedLine keeps what follows out of the user's traces.
const generatedLine = "\n//line " + live.GeneratedFile + ":1\n"

func (w *writer) constant(r *ir.Reg) string {
	float := func(f float64) string { return strconv.FormatFloat(f, 'x', -1, 64) }
	switch v := r.Constant; {
	case v.Kind() == reflect.UnsafePointer:
		return w.address(v.UnsafePointer())
	case v.Kind() == reflect.String:
		return strconv.Quote(v.String())
	case v.CanFloat():
		return w.typeOf(r) + "(" + float(v.Float()) + ")"
	case v.CanComplex():
		return fmt.Sprintf("%s(complex(%s, %s))", w.typeOf(r), float(real(v.Complex())), float(imag(v.Complex())))
	}
	return fmt.Sprintf("%s(%v)", w.typeOf(r), r.Constant)
}
