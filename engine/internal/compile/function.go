// A routine becomes a function, a closure in a function that makes it, or one function for each of its loops:
//
//	func l1(s []unsafe.Pointer) (exit int) {
//		i := *(*int)(s[0])
//		{ L1: if !(i < 9) { goto X1 }; ...; goto L1 }
//		X1: exit = 1; goto done
//		done: *(*int)(s[0]) = i; return
//	}

package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/ir"
)

// write returns the declaration of a function.
func (n *names) write(f function) string {
	r := f.routine
	w := newWriter(n, r, f.form == maker || f.form == plain && (len(r.Captures) > 0 || strings.Contains(r.Name, ".func")))
	switch f.form {
	case plain:
		return "func " + f.name + w.operands(slices.Concat(r.Captures, r.Params)) + " {" + w.entryCheck() + w.block(r.Code) + "}"
	case resumption:
		return "func " + f.name + w.resumption(f.loop)
	}
	w.inMaker = f.form == maker
	captures, mentions := w.parameters(r.Captures), ""
	for _, c := range r.Captures {
		mentions += "_ = " + w.name(c) + ";"
	}
	return fmt.Sprintf("func %s(%s) func%s { return func%[3]s {%s%s%s}}", f.name, captures, w.operands(r.Params), mentions, w.entryCheck(), w.block(r.Code))
}

func (w *writer) parameters(regs []*ir.Reg) string {
	var list []string
	for _, r := range regs {
		w.outer[r] = true
		list = append(list, w.name(r)+" "+w.typeOf(r))
	}
	return strings.Join(list, ", ")
}

func (w *writer) operands(params []*ir.Reg) string {
	return "(" + w.parameters(params) + ") (" + w.parameters(w.routine.Results) + ")"
}

// entryCheck heeds alerts in a function that could be part of an endless recursion.
func (w *writer) entryCheck() string {
	callsValue := func(in *ir.Instr) bool { return in.Op == ir.Call && in.Func == nil && in.Literal == nil }
	if w.recursive[w.routine] || slices.ContainsFunc(w.routine.Code, callsValue) || w.guarded && slices.ContainsFunc(w.routine.Code, callsRedefinable) {
		return checkCall
	}
	return ""
}

func (w *writer) resumption(loop *ir.Instr) string {
	region := w.routine.Region(loop)
	w.guarded = waits(region.Code)
	var before, after, exits string
	for i, shared := range region.Shared {
		w.outer[shared] = true
		place := fmt.Sprintf("*(*%s)(s[%d])", w.typeOf(shared), i)
		before += fmt.Sprintf("%s := %s; _ = %[1]s;", w.name(shared), place)
		if slices.ContainsFunc(region.Code, func(in *ir.Instr) bool { return slices.Contains(in.Writes(), shared) }) {
			after += place + " = " + w.name(shared) + ";"
		}
	}
	for i, exit := range region.Exits[1:] {
		exits += fmt.Sprintf("%s: exit = %d; goto done;", w.label(exit), i+1)
	}
	hasInner := slices.ContainsFunc(region.Code[1:], func(in *ir.Instr) bool { return in.Op == ir.Loop && in.Polls })
	if w.resumed = loop; hasInner || slices.ContainsFunc(region.Code, callsRedefinable) {
		w.handsBack = loop
	}
	return fmt.Sprintf("(s []unsafe.Pointer) (exit int) {%s{%s}%sgoto done;%sdone: %sreturn }", before, w.block(region.Code), generatedLine, exits, after)
}
