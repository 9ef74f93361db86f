// A composite literal is made from registers, all at once:
//
//	p = point{p.y, p.x}    r1 = p.y; r2 = p.x
//	                       p = compose(r1, r2)

package lower

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

// composite makes a literal of the values that rest gives for its keys and elements.
func (r *routine) composite(e *ast.CompositeLit, rest func(ast.Expr) value) value {
	t := r.typeOf(e)
	if is[*types.Pointer](t) { // the & of an element is implied
		return r.allocate(r.compositeOf(e, check.Deref(t), rest)).as(t)
	}
	return r.compositeOf(e, t, rest)
}

func (r *routine) compositeOf(e *ast.CompositeLit, t types.Type, rest func(ast.Expr) value) value {
	r.at(e)
	switch t.Underlying().(type) {
	case *types.Struct:
		var fields []fieldValue
		for i, element := range e.Elts {
			path := []int{i}
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				key := pair.Key.(*ast.Ident)
				_, path, _ = types.LookupFieldOrMethod(t.Underlying(), false, r.Object.Pkg(), key.Name)
				element = pair.Value
			}
			fields = append(fields, fieldValue{path, rest(element)})
		}
		return r.structOf(t, fields)
	case *types.Map:
		m := r.makeMap(t, r.constant(len(e.Elts)))
		for _, element := range e.Elts {
			pair := element.(*ast.KeyValueExpr)
			r.scoped(func() { r.setEntry(m, rest(pair.Key), rest(pair.Value)) })
		}
		return m
	}
	in, next := ir.Instr{Op: ir.Compose, Type: r.of(elemOf(t))}, 0
	var elements []value
	for _, element := range e.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			key, _ := constant.Int64Val(constant.ToInt(r.Types[pair.Key].Value))
			next, element = int(key), pair.Value
		}
		in.Indices, elements = append(in.Indices, next), append(elements, r.assignable(rest(element), elemOf(t)))
		next++
		in.Length = max(in.Length, next)
	}
	return r.compute(t, in, elements...)
}

// A fieldValue is an element of a struct's literal. The path of a promoted field has several indices.
type fieldValue struct {
	path []int
	value
}

func (r *routine) structOf(t types.Type, fields []fieldValue) value {
	in := ir.Instr{Op: ir.Compose, Type: r.of(t)}
	var values []value
	for len(fields) > 0 {
		i, v := fields[0].path[0], fields[0].value
		field := t.Underlying().(*types.Struct).Field(i)
		if len(fields[0].path) > 1 {
			var promoted []fieldValue
			for _, f := range fields {
				if f.path[0] == i {
					promoted = append(promoted, fieldValue{f.path[1:], f.value})
				}
			}
			v = r.structOf(field.Type(), promoted)
		}
		fields = slices.DeleteFunc(fields, func(f fieldValue) bool { return f.path[0] == i })
		if field.Name() != "_" {
			in.Indices, values = append(in.Indices, in.Type.FieldIndex(i)), append(values, r.assignable(v, field.Type()))
		}
	}
	return r.compute(t, in, values...)
}

// sliceOf returns a slice of type t with these elements, which is nil if there are none.
func (r *routine) sliceOf(t types.Type, elements []value) value {
	if len(elements) == 0 {
		return r.zero(t)
	}
	in := ir.Instr{Op: ir.Compose, Type: r.of(elemOf(t)), Length: len(elements)}
	for i := range elements {
		in.Indices = append(in.Indices, i)
	}
	return r.compute(t, in, elements...)
}
