package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// assignment spells a definition whose variables are declared elsewhere.
func (p *program) assignment(d definition) string {
	var before, after []string
	names := slices.Clone(d.names)
	for _, v := range d.renewed {
		switch {
		case v.pointer == nil && d.values == "":
			after = append(after, fmt.Sprint(v, " = ", d.zero))
		case v.pointer == nil:
		case d.values == "":
			after = append(after, fmt.Sprintf("%s = new(%s)", v.pointer, v.text))
		case len(names) == 1 && d.inferred:
			return fmt.Sprintf("%s = new(%s)", v.pointer, d.values)
		default:
			next := p.newEntity(varKind, v.written+"Next")
			next.unshadowed, names[slices.Index(names, v.String())] = true, next.String()
			before, after = append(before, fmt.Sprint("var ", next, " ", v.text)), append(after, fmt.Sprint(v.pointer, " = &", next))
		}
	}
	if d.values != "" {
		before = append(before, strings.Join(names, ", ")+" = "+d.values)
	}
	text := strings.Join(append(before, after...), "\n")
	if len(before) > 1 {
		return "{\n" + text + "\n}"
	}
	return text
}

// placeVariables decides which variables are global, and so which declarations become assignments.
func (p *program) placeVariables(declarations []*entity) {
	for _, d := range declarations {
		for _, e := range p.mentionedIn(d.text) {
			e.global = e.kind == varKind
		}
	}
	home := map[*entity]*step{} // the enclosed step whose local a variable is, or nil for main
	for _, s := range p.steps {
		for _, statement := range s.statements {
			for _, e := range p.mentionedIn(statement.text) {
				if first, ok := home[e]; !ok {
					home[e] = s.scope()
				} else if e.kind == varKind && first != nil && first != s {
					e.global = true
				}
			}
		}
	}
	declared := map[*entity]bool{}
	for _, s := range p.steps {
		for i := range s.statements {
			statement := &s.statements[i]
			isNew := func(v *entity) bool { return !declared[v] && !v.global }
			isForeign := func(v *entity) bool { return !isNew(v) && (v.global || !statement.short || home[v] != s.scope()) }
			if statement.variables != nil && (!slices.ContainsFunc(statement.variables, isNew) || slices.ContainsFunc(statement.variables, isForeign)) {
				statement.text = p.assignment(statement.definition)
				for _, v := range statement.variables {
					v.global = v.global || !declared[v]
				}
			}
			for _, v := range statement.variables {
				declared[v] = true
			}
		}
	}
}

// zero spells the zero value of a type, given the spelling of the type.
func zero(t types.Type, spelled string) string {
	switch t := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return spelled + "{}"
	case *types.Basic:
		switch {
		case t.Info()&types.IsNumeric != 0:
			return "0"
		case t.Info()&types.IsString != 0:
			return `""`
		case t.Info()&types.IsBoolean != 0:
			return "false"
		}
	}
	return "nil"
}

// isStatic reports whether an expression has the same value whenever it is evaluated, and no effect.
func (r reader) isStatic(e ast.Expr) bool {
	if value := r.Types[e]; value.Value != nil || value.IsNil() {
		return true
	}
	literal, ok := e.(*ast.CompositeLit)
	return ok && !slices.ContainsFunc(literal.Elts, func(element ast.Expr) bool {
		pair, isPair := element.(*ast.KeyValueExpr)
		if !isPair {
			return !r.isStatic(element)
		}
		key, _ := pair.Key.(*ast.Ident)
		field, _ := r.Uses[key].(*types.Var)
		return !r.isStatic(pair.Value) || !r.isStatic(pair.Key) && (field == nil || !field.IsField())
	})
}

// declaration declares a global variable.
func (e *entity) declaration() (string, error) {
	switch {
	case e.inferred && e.pointer == nil:
		return e.commented(fmt.Sprint(e, " = ", e.initial)), nil
	case !e.spellable:
		return "", e.at.refuse("%s is needed at package level, and its type is not exported; declare it with an interface type", e.written)
	case e.pointer != nil && e.initial != "":
		return e.commented(fmt.Sprintf("%s = new((%s)(%s))", e.pointer, e.text, e.initial)), nil
	case e.pointer != nil:
		return fmt.Sprintf("%s = new(%s)", e.pointer, e.text), nil
	case e.initial != "":
		return e.commented(fmt.Sprint(e, " ", e.text, " = ", e.initial)), nil
	}
	return fmt.Sprint(e, " ", e.text), nil
}
