// Labels and jumps stay as they are. A loop that heeds alerts leaves for the call, which the compiler then keeps out of the way:
//
//	L1: ...; goto L1    heedL1: link.Check(); L1: ...; if link.Alerts.Load() == 0 { goto L1 }; goto heedL1

package compile

import (
	"fmt"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

const checkCall = "link.Check();"

// block returns the statements for some code.
func (w *writer) block(code []*ir.Instr) string {
	code = cacheVariables(code)
	w.reads, w.writes = (&ir.Routine{Code: code}).Counts()
	root := &block{}
	w.current = root
	targets := map[*ir.Instr]bool{}
	w.polling = map[*ir.Instr]bool{}
	for _, in := range code {
		w.polling[in] = in.Op == ir.Loop && in.Polls
		if in.Target != nil && !w.returns(in) {
			targets[in.Target] = true
		}
	}
	for _, in := range code {
		w.instruction(in, targets[in])
	}
	w.flush()
	for _, r := range w.order {
		if home := w.homes[r]; home != nil {
			if home.declarations += "var " + w.registers[r] + " " + w.typeOf(r) + ";"; w.reads[r] == 0 {
				home.declarations += "_ = " + w.registers[r] + ";"
			}
		}
	}
	var text strings.Builder
	root.write(&text)
	return text.String()
}

// returns reports whether a jump leads straight to the routine's return, in a function that has that.
func (w *writer) returns(in *ir.Instr) bool {
	code := w.routine.Code
	return in.Op == ir.Jump && w.labels[in.Target] == "" && len(code) > 1 && in.Target == code[len(code)-2]
}

func (w *writer) instruction(in *ir.Instr, isTarget bool) {
	switch in.Op {
	case ir.Statement:
	case ir.Begin:
		w.flush()
		inner := &block{parent: w.current, depth: w.current.depth + 1}
		w.current.parts, w.current = append(w.current.parts, inner), inner
	case ir.End:
		w.flush()
		w.current = w.current.parent
	case ir.Label, ir.Loop:
		polls := w.polling[in] && isTarget
		if polls {
			w.statement(in.Site, "heed"+w.label(in)+": "+checkCall)
		}
		if polls && in == w.resumed {
			w.statement(in.Site, "if stale.Load() { goto done }")
		}
		if isTarget {
			w.statement(in.Site, w.label(in)+":")
		}
		if in == w.handsBack {
			w.statement(in.Site, "if stale.Load() { goto done }")
		}
	case ir.Jump, ir.Return:
		switch {
		case in.Op == ir.Return || w.returns(in):
			w.statement(in.Site, "return")
		case w.polling[in.Target]:
			w.statement(in.Site, fmt.Sprintf("if link.Alerts.Load() == 0 { goto %s }; goto heed%[1]s", w.label(in.Target)))
		default:
			w.statement(in.Site, "goto "+w.label(in.Target))
		}
	case ir.Returned:
		w.statement(in.Site, "link.Returned()")
	case ir.Call, ir.Defer:
		w.call(in)
	case ir.Select:
		w.choose(in)
	default:
		w.simple(in)
	}
}
