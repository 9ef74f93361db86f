package interpret

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// A layout gives the registers and the constants of a routine their places in its frame.
type layout struct {
	*code
	block     abi.Block
	constants map[any]uintptr
	// initial puts the constants in a frame.
	initial []func(frame unsafe.Pointer)
}

func (l *layout) layOut() {
	l.block.Add(reflect.TypeFor[Frame]())
	l.storage, l.pointersFrom = make([]uintptr, len(l.Storage)), l.block.Size
	place := func(wanted func(i int) bool) (words uintptr) {
		from := l.block.Size
		for i, t := range l.Storage {
			if l.storage[i] == 0 && wanted(i) {
				l.storage[i] = l.block.Add(t.Shape())
			}
		}
		return (l.block.Size - from) / unsafe.Sizeof(from)
	}
	l.pointerWords = place(func(i int) bool { return abi.HasPointers(l.Storage[i].Shape()) })
	l.resultWords = place(func(i int) bool {
		return slices.ContainsFunc(l.Results, func(r *ir.Reg) bool { return r.Storage == i })
	})
	place(func(int) bool { return true })
	for _, r := range slices.Concat(l.Captures, l.Params) {
		l.inputs = append(l.inputs, l.offset(r))
	}
	for _, r := range l.Results {
		l.results = append(l.results, l.offset(r))
	}
}

// offset returns where a register lies in a frame.
func (l *layout) offset(r *ir.Reg) uintptr {
	if !r.IsConstant() {
		return l.storage[r.Storage]
	}
	key := r.Constant.Interface()
	if l.constants[key] == 0 {
		at := abi.Operand{Type: r.Constant.Type(), Offset: l.block.Add(r.Constant.Type())}
		l.constants[key], l.initial = at.Offset, append(l.initial, func(frame unsafe.Pointer) { at.In(frame).Set(r.Constant) })
	}
	return l.constants[key]
}

func (l *layout) operand(r *ir.Reg) abi.Operand {
	return abi.Operand{Type: r.Type.Shape(), Offset: l.offset(r)}
}

// finish makes the frame that new ones are copied from, once nothing more is to be added.
func (l *layout) finish() {
	l.descriptor = l.block.Descriptor()
	l.template = abi.New(l.descriptor)
	for _, set := range l.initial {
		set(l.template)
	}
}
