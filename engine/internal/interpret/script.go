package interpret

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// A script is the function that yaegi is given for a routine.
type script struct {
	*layout
	// names holds the parameters by which yaegi knows registers, by their offsets.
	names      map[uintptr]string
	parameters []string
	statements []string
	// makers make the steps of the statements that stand for ops and jumps. Those of the first placed ops exist.
	makers   map[int]func(next step) step
	placed   int
	labelled map[*ir.Instr]int
}

// newScript returns one whose first parameter is m, which the statements that have makers count up.
func newScript(l *layout) *script {
	l.slots = []abi.Operand{{Type: reflect.TypeFor[int](), Offset: unsafe.Offsetof(Frame{}.countdown)}}
	return &script{layout: l, names: map[uintptr]string{}, parameters: []string{"m int"}, makers: map[int]func(step) step{}, labelled: map[*ir.Instr]int{}}
}

// name returns the parameter by which yaegi knows a register. It would fold a literal, and not always rightly.
func (s *script) name(r *ir.Reg) string {
	at := s.operand(r)
	if s.names[at.Offset] == "" {
		s.names[at.Offset] = fmt.Sprint("r", len(s.slots))
		s.parameters, s.slots = append(s.parameters, s.names[at.Offset]+" "+at.Type.String()), append(s.slots, at)
	}
	return s.names[at.Offset]
}

func (s *script) statement(format string, args ...any) {
	if len(s.ops) > s.placed {
		s.node(nil)
	}
	s.statements = append(s.statements, fmt.Sprintf(format, args...))
}

// node adds a statement that carries out the ops since the last one, and then the jump if there is one.
// Its text tells all that its step depends on, so that the graph can be shared.
func (s *script) node(last jump) {
	first, count, number := s.placed, len(s.ops)-s.placed, -1
	if s.placed = len(s.ops); last != nil {
		number, s.jumps = len(s.jumps), append(s.jumps, last)
	}
	s.makers[len(s.statements)] = func(next step) step {
		if number < 0 {
			return sequence(first, count, next)
		}
		return sequence(first, count, func(f *Frame) step { return f.code.jumps[number](f, next) })
	}
	s.statements = append(s.statements, fmt.Sprint("m++ // ", count, number))
}

func sequence(first, count int, next step) step {
	switch count {
	case 0:
		return next
	case 1:
		return func(f *Frame) step { f.code.ops[first](f); return next }
	case 2:
		return func(f *Frame) step { ops := (*[2]op)(f.code.ops[first:]); ops[0](f); ops[1](f); return next }
	}
	return func(f *Frame) step {
		for _, op := range f.code.ops[first : first+count] {
			op(f)
		}
		return next
	}
}

// compile turns the statements into steps.
func (s *script) compile() error {
	if len(s.makers) == len(s.statements) { // there is no arithmetic and no branch for yaegi
		for i := range slices.Backward(s.statements) {
			s.entry = s.makers[i](s.entry)
		}
		return nil
	}
	g, err := graphOf("func F("+strings.Join(s.parameters, ", ")+") {\n"+strings.Join(s.statements, "\n")+"\n}", s.makers)
	if err != nil {
		return err
	}
	s.entry, s.graph = g.entry(), g
	for label, i := range s.labelled {
		s.labels[label] = g.statement(i)
	}
	// What yaegi puts in a temporary it uses at once, so those of one type can be one.
	temporaries := map[reflect.Type]uintptr{}
	for _, t := range g.slots()[len(s.slots):] {
		if temporaries[t] == 0 {
			temporaries[t] = s.block.Add(t)
		}
		s.slots = append(s.slots, abi.Operand{Type: t, Offset: temporaries[t]})
	}
	return nil
}
