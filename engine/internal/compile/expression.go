package compile

import (
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/interpret"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

func (w *writer) place(p *ir.Place, text func(*ir.Reg) string) string {
	place := text(p.Base)
	switch {
	case p.Deref:
		place = "(*(*" + w.spell(p.Root) + ")(" + place + "))"
	case p.Index != nil:
		place += "[" + text(p.Index) + "]"
	}
	for _, step := range p.Path {
		if step.Index != nil {
			place += "[" + text(step.Index) + "]"
		} else {
			place += fmt.Sprint(".F", step.Field)
		}
	}
	return place
}

func texts(regs []*ir.Reg, text func(*ir.Reg) string) []string {
	list := make([]string, len(regs))
	for i, r := range regs {
		list[i] = text(r)
	}
	return list
}

// simple writes an instruction that is an expression or an assignment.
func (w *writer) simple(in *ir.Instr) {
	text, greatest := w.take(in)
	args := texts(in.Args, text)
	isVariable := func(r *ir.Reg) bool {
		return r != nil && (!r.IsConstant() || r.Constant.Kind() == reflect.UnsafePointer)
	}
	constant := len(args) > 0 && !slices.ContainsFunc(in.Args, isVariable)
	if constant && slices.Contains([]ir.Op{ir.Unary, ir.Binary, ir.Convert, ir.Slice, ir.Builtin}, in.Op) {
		args[0], constant = "link.Value("+args[0]+")", false
	}
	switch {
	case in.Op == ir.Branch && in.When:
		w.statement(in.Site, "if "+args[0]+" { goto "+w.label(in.Target)+" }")
	case in.Op == ir.Branch:
		w.statement(in.Site, "if !"+args[0]+" { goto "+w.label(in.Target)+" }")
	case in.Op == ir.Store:
		w.statement(in.Site, w.place(in.Place, text)+" = "+args[0])
	case in.Op == ir.Borrow:
		copied := &ir.Reg{Type: in.Args[0].Type}
		w.reads[copied]++
		w.statement(in.Site, w.name(copied)+" = "+args[0])
		w.assign(expression{text: "link.Borrow(&" + w.name(copied) + ")", result: in.Dst[0], site: in.Site})
	case len(in.Dst) == 0:
		builtin, _ := w.builtin(in, args)
		w.statement(in.Site, builtin)
	default:
		value, own := w.value(in, args, text)
		w.assign(expression{value, max(own, greatest), constant && in.Op == ir.Move || in.Op == ir.Zero && isBasic(in.Dst[0]), in.Dst[0], in.Site})
	}
}

func isBasic(r *ir.Reg) bool {
	kind := r.Type.Shape().Kind()
	return kind <= reflect.Complex128 || kind == reflect.String
}

// value returns the expression that an instruction assigns, and its own effect.
func (w *writer) value(in *ir.Instr, args []string, text func(*ir.Reg) string) (string, effect) {
	result := w.typeOf(in.Dst[0])
	switch in.Op {
	case ir.Move:
		return args[0], pure
	case ir.Zero:
		return zero(in.Dst[0].Type.Shape(), result), pure
	case ir.Unary:
		return "(" + in.Token.String() + args[0] + ")", pure
	case ir.Binary:
		// The conversion keeps the compiler from fusing a product with a sum, which yaegi does not do.
		value := result + "(" + args[0] + " " + in.Token.String() + " " + args[1] + ")"
		if slices.Contains([]token.Token{token.QUO, token.REM, token.SHL, token.SHR}, in.Token) && !in.Args[1].IsConstant() {
			return value, reading
		}
		return value, pure
	case ir.IsNil:
		return "(" + args[0] + " == nil)", pure
	case ir.Convert:
		if isBasic(in.Dst[0]) && isBasic(in.Args[0]) {
			return result + "(" + args[0] + ")", pure
		}
		return result + "(" + args[0] + ")", calling
	case ir.Cast:
		return w.cast(args[0], w.typeOf(in.Args[0]), result), pure
	case ir.Load:
		if in.Place.InRegister() && !slices.ContainsFunc(in.Place.Path, func(s ir.Step) bool { return s.Index != nil }) {
			return w.place(in.Place, text), pure
		}
		return w.place(in.Place, text), reading
	case ir.Address:
		return pointer + "(&" + w.place(in.Place, text) + ")", reading
	case ir.Box:
		return "link.Data(" + args[0] + ")", pure
	case ir.Compose:
		return compose(in, args, result), pure
	case ir.Slice:
		if in.Args[0].Type.Shape().Kind() == reflect.Pointer || in.Args[0].Type.Shape().Kind() == reflect.UnsafePointer {
			args[0] = fmt.Sprintf("(*[%d]%s)(%s)", in.Length, w.spell(in.Type), args[0])
		}
		return args[0] + "[" + args[1] + ":" + strings.TrimSuffix(args[2]+":"+args[3], ":") + "]", calling
	case ir.Close:
		return w.close(in, args, result), pure
	}
	return w.builtin(in, args)
}

func zero(shape reflect.Type, erased string) string {
	switch shape.Kind() {
	case reflect.Struct, reflect.Array, reflect.Interface:
		return "(" + erased + "{})"
	case reflect.Bool:
		return "false"
	case reflect.String:
		return `""`
	case reflect.Pointer, reflect.UnsafePointer, reflect.Map, reflect.Slice, reflect.Chan, reflect.Func:
		return erased + "(nil)"
	}
	return erased + "(0)"
}

func compose(in *ir.Instr, args []string, result string) string {
	key := "F%d: %s"
	if kind := in.Dst[0].Type.Shape().Kind(); kind == reflect.Slice || kind == reflect.Array {
		key = "%d: %s"
	}
	for i, arg := range args {
		args[i] = fmt.Sprintf(key, in.Indices[i], arg)
	}
	return "(" + result + "{" + strings.Join(args, ", ") + "})"
}

func (w *writer) close(in *ir.Instr, args []string, result string) string {
	if !needsInterpreter(in.Literal) {
		return w.function(maker, in.Literal, nil) + "(" + strings.Join(args, ", ") + ")"
	}
	for i, arg := range in.Args {
		args[i] = w.cast(args[i], w.typeOf(arg), pointer)
	}
	closer := w.cast(w.address(abi.FuncValue(interpret.Closer(in.Literal))), pointer, "func([]unsafe.Pointer) unsafe.Pointer")
	return w.cast(closer+"([]unsafe.Pointer{"+strings.Join(args, ", ")+"})", pointer, result)
}

func (w *writer) builtin(in *ir.Instr, args []string) (string, effect) {
	list := strings.Join(args, ", ")
	switch name := in.Name; name {
	case "new":
		return pointer + "(new(" + w.spell(in.Type) + "))", pure
	case "data":
		if in.Args[0].Type.Shape().Kind() == reflect.String {
			return pointer + "(unsafe.StringData(" + list + "))", pure
		}
		return pointer + "(unsafe.SliceData(" + list + "))", pure
	case "make":
		return "make(" + w.typeOf(in.Dst[0]) + ", " + list + ")", calling
	case "append...":
		return "append(" + list + "...)", calling
	case "panic":
		return "panic(link.Cast[any](" + list + "))", calling
	case "recover":
		return "link.Cast[link.Interface](recover())", calling
	case "append", "copy", "clear", "close":
		return name + "(" + list + ")", calling
	}
	if in.Args[0].Type.Shape().Kind() == reflect.Chan {
		return in.Name + "(" + list + ")", calling
	}
	return in.Name + "(" + list + ")", pure
}

func (w *writer) choose(in *ir.Instr) {
	w.flush()
	text, _ := w.take(in)
	chosen, cases := w.name(in.Dst[0]), ""
	for i, c := range in.Cases {
		if c.Send != nil {
			cases += fmt.Sprintf("case %s <- %s: %s = %d;", text(c.Channel), text(c.Send), chosen, i)
		} else {
			cases += fmt.Sprintf("case %s, %s = <-%s: %s = %d;", w.name(c.Received), w.name(c.OK), text(c.Channel), chosen, i)
		}
	}
	if in.Polls {
		cases += "default: " + chosen + " = -1"
	}
	w.statement(in.Site, "select {"+cases+"}")
}
