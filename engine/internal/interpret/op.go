package interpret

import (
	"go/token"
	"reflect"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/link"
)

// op returns an instruction that is not yaegi's, given the source of its literal if it has one.
func (l *layout) op(in *ir.Instr, literal *source) op {
	var to, from uintptr
	var shape reflect.Type
	if len(in.Dst) > 0 {
		to, shape = l.offset(in.Dst[0]), in.Dst[0].Type.Shape()
	}
	if len(in.Args) > 0 {
		from = l.offset(in.Args[0])
	}
	switch in.Op {
	case ir.Move, ir.Cast:
		return accessFor(shape).move(to, from)
	case ir.Zero:
		return func(f *Frame) { abi.Clear(abi.Descriptor(shape), f.at(to)) }
	case ir.Binary:
		equal, other, want := abi.Equal(in.Args[0].Type.Shape()), l.offset(in.Args[1]), in.Token == token.EQL
		return func(f *Frame) { *register[bool](f, to) = equal(f.at(from), f.at(other)) == want }
	case ir.IsNil:
		return func(f *Frame) { *register[bool](f, to) = *register[unsafe.Pointer](f, from) == nil }
	case ir.Convert:
		return conversion(to, from, shape.Kind(), in.Args[0].Type.Shape().Kind(), in.Type.Shape().Kind())
	case ir.Load:
		if offset, ok := l.fixed(in.Place); ok {
			return accessFor(shape).move(to, offset)
		}
		return accessFor(shape).load(to, l.locate(in.Place, in.Site))
	case ir.Store:
		if offset, ok := l.fixed(in.Place); ok {
			return accessFor(in.Args[0].Type.Shape()).move(offset, from)
		}
		return accessFor(in.Args[0].Type.Shape()).store(l.locate(in.Place, in.Site), from)
	case ir.Address:
		l.pinned = l.pinned || in.Place.InRegister()
		at := l.locate(in.Place, in.Site)
		return func(f *Frame) { *register[unsafe.Pointer](f, to) = at(f) }
	case ir.Borrow:
		return func(f *Frame) { *register[unsafe.Pointer](f, to) = f.at(from) }
	case ir.Box:
		return box(to, from, in.Args[0])
	case ir.Compose:
		return l.compose(in)
	case ir.Slice:
		return l.slice(in)
	case ir.Builtin:
		return l.builtin(in, to, from)
	case ir.Call:
		return l.call(in, literal)
	case ir.Close:
		return l.close(in, literal)
	case ir.Select:
		return l.choose(in, to)
	case ir.Returned:
		return func(*Frame) { link.Returned() }
	}
	panic(in.Op)
}

func box(to, from uintptr, r *ir.Reg) op {
	if r.IsConstant() {
		data := link.Data(r.Constant.Interface())
		return func(f *Frame) { *register[unsafe.Pointer](f, to) = data }
	}
	descriptor := abi.Descriptor(r.Type.Shape())
	return func(f *Frame) {
		data := abi.New(descriptor)
		abi.Copy(descriptor, data, f.at(from))
		*register[unsafe.Pointer](f, to) = data
	}
}

// choose is a select. Channels know the layout of their elements, so any type with that shape serves.
func (l *layout) choose(in *ir.Instr, to uintptr) op {
	type communication struct {
		direction          reflect.SelectDir
		channel, value, ok abi.Operand
	}
	cases, site, polls := make([]communication, len(in.Cases)), in.Site, in.Polls
	for i, c := range in.Cases {
		channel := abi.Operand{Type: reflect.ChanOf(reflect.BothDir, c.Elem.Shape()), Offset: l.offset(c.Channel)}
		if c.Send != nil {
			cases[i] = communication{direction: reflect.SelectSend, channel: channel, value: abi.Operand{Type: c.Elem.Shape(), Offset: l.offset(c.Send)}}
		} else {
			cases[i] = communication{reflect.SelectRecv, channel, l.operand(c.Received), l.operand(c.OK)}
		}
	}
	return func(f *Frame) {
		f.Site = site
		frame, chosen := unsafe.Pointer(f), -1
		var received reflect.Value
		var ok bool
		switch {
		case !polls || len(cases) != 1:
			list := make([]reflect.SelectCase, len(cases), len(cases)+1)
			for i, c := range cases {
				if list[i].Dir, list[i].Chan = c.direction, c.channel.In(frame); c.direction == reflect.SelectSend {
					list[i].Send = c.value.In(frame)
				}
			}
			if polls {
				list = append(list, reflect.SelectCase{Dir: reflect.SelectDefault})
			}
			if chosen, received, ok = reflect.Select(list); chosen == len(cases) {
				chosen = -1
			}
		case cases[0].direction == reflect.SelectSend:
			if cases[0].channel.In(frame).TrySend(cases[0].value.In(frame)) {
				chosen = 0
			}
		default:
			if received, ok = cases[0].channel.In(frame).TryRecv(); received.IsValid() {
				chosen = 0
			}
		}
		if *register[int](f, to) = chosen; received.IsValid() {
			cases[chosen].value.In(frame).Set(received)
			cases[chosen].ok.In(frame).SetBool(ok)
		}
	}
}
