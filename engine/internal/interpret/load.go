// Package interpret runs routines with yaegi.
//
// Given all of Go, yaegi gets much of it silently wrong. So it is given the part that it gets right: arithmetic,
// comparisons and branches on registers of basic types, one operation to a statement. Between those stand the
// instructions that concern memory and calls, which this package supplies as nodes of yaegi's graph:
//
//	if xs[i] < n { f(n) }    m++                          // r1 = xs[i]
//	                         if r1 < r2 {} else { goto L1 }
//	                         m++                          // f(r2)
//	                         L1: {}
//
// Each such script has an interpreter of its own, so yaegi keeps no state between cells.
package interpret

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// codeOf loads a routine, once.
func codeOf(r *ir.Routine) *code {
	if loaded, ok := r.Interpreted.Load().(*code); ok && loaded.probes == probes.Load() {
		return loaded
	}
	l := &layout{code: &code{Routine: r, probes: probes.Load(), labels: map[*ir.Instr]step{}}, constants: map[any]uintptr{}}
	l.layOut()
	s := newScript(l)
	s.write()
	if err := s.compile(); err != nil {
		live.Fail(fmt.Sprintf("yaegi could not load %s: %v", r.Name, err))
	}
	l.finish()
	r.Interpreted.Store(l.code)
	return l.code
}

func (s *script) write() {
	reads, writes := s.Counts()
	numbers := map[*ir.Instr]int{}
	for i, in := range s.Code {
		if in.Op == ir.Loop {
			numbers[in] = i + 1
		} else if in.Target != nil && numbers[in.Target] == 0 && !fallsThrough(s.Code[i:]) {
			numbers[in.Target] = i + 1
		}
	}
	branch := func(condition string, in *ir.Instr) {
		if in.When {
			s.statement("if %s { goto L%d }", condition, numbers[in.Target])
		} else {
			s.statement("if %s {} else { goto L%d }", condition, numbers[in.Target])
		}
	}
	before := s.probes.before(s.Routine)
	for i := 0; i < len(s.Code); i++ {
		if probe := before[s.Code[i]]; probe != nil {
			s.ops = append(s.ops, probe)
		}
		switch in := s.Code[i]; {
		case in.Op == ir.Label, in.Op == ir.Loop:
			if numbers[in] != 0 {
				s.statement("L%d: {}", numbers[in])
				s.labelled[in] = len(s.statements) - 1
			}
			if in.Op == ir.Loop && s.Heat != nil {
				s.node(s.head(in))
			} else if in.Op == ir.Loop {
				s.ops = append(s.ops, func(f *Frame) { f.check(in.Site) })
			}
		case in.Op == ir.Jump:
			if !fallsThrough(s.Code[i:]) {
				s.statement("goto L%d", numbers[in.Target])
			}
		case in.Op == ir.Branch:
			branch(s.name(in.Args[0]), in)
		case in.Op == ir.Return:
			s.node(func(f *Frame, _ step) step { f.Site = in.Site; return nil })
		case in.Op == ir.Defer:
			s.node(s.deferCall(in, literalSource(in.Literal)))
		case in.Op == ir.Unary:
			s.statement("%s = %s%s", s.name(in.Dst[0]), in.Token, s.name(in.Args[0]))
		case in.Op == ir.Binary && isBasic(in.Args[0].Type.Shape()):
			s.checkOperands(in)
			expression := fmt.Sprint(s.name(in.Args[0]), " ", in.Token, " ", s.name(in.Args[1]))
			if next, result := s.Code[i+1], in.Dst[0]; next.Op == ir.Branch && next.Args[0] == result && reads[result] == 1 && writes[result] == 1 {
				branch(expression, next)
				i++
			} else {
				s.statement("%s = %s", s.name(result), expression)
			}
		case in.Op != ir.Begin && in.Op != ir.End && in.Op != ir.Statement:
			s.ops = append(s.ops, s.op(in, literalSource(in.Literal)))
		}
	}
}

// fallsThrough reports whether code begins with a jump to the routine's last label, with nothing in between.
// No loop has such a jump, so no compiled one needs that label for it.
func fallsThrough(code []*ir.Instr) bool {
	next := slices.IndexFunc(code[1:], func(in *ir.Instr) bool { return in.Op != ir.End }) + 1
	return code[0].Op == ir.Jump && code[next] == code[0].Target && next == len(code)-2
}

func isBasic(t reflect.Type) bool {
	return t.Kind() <= reflect.Complex128 || t.Kind() == reflect.String
}

// checkOperands sees to the panics of an operator.
func (s *script) checkOperands(in *ir.Instr) {
	y, site := in.Args[1], in.Site
	switch kind := y.Type.Shape().Kind(); {
	case y.IsConstant() || kind > reflect.Uintptr:
	case in.Token == token.QUO, in.Token == token.REM:
		s.ops = append(s.ops, func(f *Frame) { f.Site = site })
	case (in.Token == token.SHL || in.Token == token.SHR) && kind <= reflect.Int64:
		count := s.operand(y)
		s.ops = append(s.ops, func(f *Frame) {
			if n := count.In(unsafe.Pointer(f)).Int(); n < 0 {
				f.Site = site
				_ = 1 << n
			}
		})
	}
}

// Function returns a function value that interprets a routine, which it asks for when it is first called.
// The signature is made of shapes.
func Function(signature reflect.Type, routine func() *ir.Routine) unsafe.Pointer {
	return (&source{signature: signature, routine: routine, codeOf: codeOf}).close(nil)
}

// Closer returns the function that makes closures of a literal.
func Closer(literal *ir.Routine) func(captures []unsafe.Pointer) unsafe.Pointer {
	return literalSource(literal).close
}

// literalSource returns that of a literal, or nil for none.
func literalSource(r *ir.Routine) *source {
	if r == nil {
		return nil
	}
	return &source{signature: abi.Signature(ir.Shapes(r.Params), ir.Shapes(r.Results)), routine: func() *ir.Routine { return r }, codeOf: codeOf}
}
