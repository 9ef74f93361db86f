// What can be assigned or addressed becomes a path from a register:
//
//	p.xs[i].n = 1    r1 = (*p).xs
//	                 r1[i].n = 1
//
// Its checks are made when it is used, which is when Go makes them.

package lower

import (
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A place is a variable or a part of one, whose operands have been evaluated.
type place struct {
	typ types.Type
	// base is the register, the pointer if deref is set, or the slice or string if there is an index.
	base, index value
	deref       bool
	// root is the type at which path begins.
	root types.Type
	path []ir.Step
	// pos is where its checks fail, if that is known.
	pos token.Pos
}

// holding returns the register of v as a place.
func holding(v value) place { return place{typ: v.typ, root: v.typ, base: v} }

// behind returns the variable of type t that a pointer points at.
func behind(pointer value, t types.Type) place {
	return place{typ: t, root: t, base: pointer, deref: true}
}

func (r *routine) pointee(pointer value) place { return behind(pointer, check.Deref(pointer.typ)) }

func (p place) isRegister() bool { return !p.deref && p.index.Reg == nil && len(p.path) == 0 }

func (r *routine) variable(v *types.Var) place {
	t := r.sub(v.Type())
	switch local, isLocal := r.locals[v]; {
	case isLocal && local.Boxed:
		return behind(local, t)
	case isLocal:
		return holding(local)
	case r.Globals[v] != nil:
		cell := r.constant(unsafe.Pointer(&r.linker.Variable(r.Globals[v]).Storage))
		cell.Global = true
		return behind(r.load(behind(cell, types.NewPointer(t))), t)
	case r.Table.Is(v, check.Rand):
		return behind(r.constant(unsafe.Pointer(&live.Rand)), t)
	}
	return behind(r.constant(r.linker.Address(v)), t)
}

// selectField follows the indices of a selection from a struct.
func (r *routine) selectField(from place, indices []int) place {
	for _, i := range indices {
		if is[*types.Pointer](from.typ) {
			from = r.pointee(r.load(from))
		}
		from = r.field(from, i)
	}
	return from
}

func (r *routine) field(of place, i int) place {
	return of.then(ir.Step{Field: r.of(of.typ).FieldIndex(i)}, of.typ.Underlying().(*types.Struct).Field(i).Type())
}

// element indexes an array.
func (r *routine) element(of place, index value) place {
	return of.then(ir.Step{Index: r.index(index).Reg}, elemOf(of.typ))
}

func (p place) then(step ir.Step, t types.Type) place {
	p.typ, p.path = t, append(slices.Clip(p.path), step)
	return p
}

// indexed indexes a slice or a string.
func (r *routine) indexed(of, index value) place {
	return place{typ: elemOf(of.typ), root: elemOf(of.typ), base: of, index: r.index(index)}
}

func (r *routine) access(op ir.Op, p place) ir.Instr {
	if p.pos.IsValid() {
		r.pos = p.pos
	}
	return ir.Instr{Op: op, Place: &ir.Place{Base: p.base.Reg, Root: r.of(p.root), Deref: p.deref, Index: p.index.Reg, Path: p.path}}
}

func (r *routine) load(p place) value {
	if p.isRegister() {
		return p.base
	}
	return r.compute(p.typ, r.access(ir.Load, p))
}

// store assigns a value that has the type of the place.
func (r *routine) store(p place, v value) {
	if p.isRegister() {
		r.move(p.base, v)
		return
	}
	in := r.access(ir.Store, p)
	in.Args = []*ir.Reg{v.Reg}
	r.emit(in)
}

func (r *routine) address(p place) value {
	return r.compute(types.NewPointer(p.typ), r.access(ir.Address, p))
}

func (r *routine) new(t types.Type) value { return r.builtin("new", types.NewPointer(t), t) }

// allocate returns a pointer to a new variable that holds v.
func (r *routine) allocate(v value) value {
	pointer := r.new(v.typ)
	r.store(behind(pointer, v.typ), v)
	return pointer
}

// held returns what a place in this process holds when the code runs.
func (r *routine) held(at unsafe.Pointer, t types.Type) value {
	return r.load(behind(r.constant(at), t))
}

func (r *routine) descriptor(t types.Type) value { return r.held(r.of(t).Cell(), wordType) }

// index returns an integer as an int, unless it is unsigned and as large, when errors must show it as it is.
func (r *routine) index(v value) value {
	if v.IsConstant() && v.Constant.CanFloat() {
		return r.constant(int(v.Constant.Float()))
	}
	if shape := r.of(v.typ).Shape(); shape.Kind() == reflect.Int || has(v.typ, types.IsUnsigned) && shape.Size() == r.of(intType).Shape().Size() {
		return v
	}
	return r.compute(intType, ir.Instr{Op: ir.Convert, Type: r.of(byteType)}, v)
}
