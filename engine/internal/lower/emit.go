package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

func (r *routine) emit(in ir.Instr) *ir.Instr {
	r.add(&in)
	return &in
}

func (r *routine) add(in *ir.Instr) {
	if r.pos.IsValid() && r.Name != "" {
		if at := r.Table.Fset.Position(r.pos); r.site == nil || r.site.Line != at.Line {
			r.site = &live.Site{File: at.Filename, Line: at.Line, Function: r.Name}
		}
	}
	in.Site = r.site
	r.Code = append(r.Code, in)
}

// block puts what write emits in a block.
func (r *routine) block(write func()) {
	r.emit(ir.Instr{Op: ir.Begin})
	r.scoped(write)
	r.emit(ir.Instr{Op: ir.End})
}

// compute emits an instruction on args, and returns the new register of type t that it assigns.
func (r *routine) compute(t types.Type, in ir.Instr, args ...value) value {
	v := r.temporary(t)
	in.Dst, in.Args = []*ir.Reg{v.Reg}, regs(args)
	r.emit(in)
	return v
}

func (r *routine) move(to, from value) {
	r.emit(ir.Instr{Op: ir.Move, Dst: []*ir.Reg{to.Reg}, Args: []*ir.Reg{from.Reg}})
}

func (r *routine) copyOf(v value) value { return r.compute(v.typ, ir.Instr{Op: ir.Move}, v) }

// frozen returns v in a place that no assignment to a variable changes.
func (r *routine) frozen(v value) value {
	if v.mutable {
		return r.copyOf(v)
	}
	return v
}

func (r *routine) zero(t types.Type) value { return r.compute(t, ir.Instr{Op: ir.Zero}) }

func (r *routine) operate(op token.Token, x, y value) value {
	t := x.typ
	if op.Precedence() == token.EQL.Precedence() {
		t = boolType
	}
	return r.compute(t, ir.Instr{Op: ir.Binary, Token: op}, x, y)
}

func (r *routine) builtin(name string, t, elem types.Type, args ...value) value {
	return r.compute(t, ir.Instr{Op: ir.Builtin, Name: name, Type: r.of(elem)}, args...)
}

var constantTypes = map[reflect.Kind]types.BasicKind{
	reflect.Bool: types.Bool, reflect.Int: types.Int, reflect.Uint8: types.Uint8, reflect.Uintptr: types.Uintptr,
	reflect.String: types.String, reflect.UnsafePointer: types.UnsafePointer,
}

// constant returns one of the lowering's own.
func (r *routine) constant(x any) value {
	t := types.Typ[constantTypes[reflect.TypeOf(x).Kind()]]
	return value{Reg: &ir.Reg{Type: r.of(t), Constant: reflect.ValueOf(x)}, typ: t}
}

func (r *routine) jump(to *ir.Instr) { r.emit(ir.Instr{Op: ir.Jump, Target: to}) }

func (r *routine) jumpIf(condition value, when bool, to *ir.Instr) {
	r.emit(ir.Instr{Op: ir.Branch, Args: []*ir.Reg{condition.Reg}, When: when, Target: to})
}

// onlyIf has what write emits run only if the condition has this value.
func (r *routine) onlyIf(condition value, when bool, write func()) {
	end := newLabel()
	r.jumpIf(condition, !when, end)
	write()
	r.add(end)
}

func (r *routine) cast(v value, t types.Type) value {
	if v.Type.Shape().Size() != r.of(t).Shape().Size() {
		panic(fmt.Sprintf("a %s is cast to a %s", v.typ, t))
	}
	return r.compute(t, ir.Instr{Op: ir.Cast}, v)
}

func (r *routine) borrow(v value) value { return r.compute(pointerType, ir.Instr{Op: ir.Borrow}, v) }
