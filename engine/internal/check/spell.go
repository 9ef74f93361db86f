package check

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A Speller writes types as Go source, without aliases or parameter names.
type Speller struct {
	// Name spells a defined type, without its type arguments.
	Name func(*types.TypeName) string
	// Embedded, if set, spells an embedded field.
	Embedded func(*types.Var) string
	// Parameter, if set, spells a type parameter.
	Parameter func(*types.TypeParam) string
}

// Type spells t.
func (s Speller) Type(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			return s.Name(types.Unsafe.Scope().Lookup("Pointer").(*types.TypeName))
		}
		return types.Typ[t.Kind()].Name()
	case *types.Named:
		return s.Name(t.Obj()) + s.Arguments(slices.Collect(t.TypeArgs().Types()))
	case *types.TypeParam:
		if s.Parameter != nil {
			return s.Parameter(t)
		}
		return t.Obj().Name()
	case *types.Pointer:
		return "*" + s.Type(t.Elem())
	case *types.Slice:
		return "[]" + s.Type(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.Type(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", s.Type(t.Key()), s.Type(t.Elem()))
	case *types.Chan:
		return [...]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}[t.Dir()] + " (" + s.Type(t.Elem()) + ")"
	case *types.Signature:
		return "func" + s.Signature(t)
	case *types.Struct:
		return s.Fields(t)
	case *types.Interface:
		return s.interfaceType(t)
	case *types.Union:
		var terms []string
		for term := range t.Terms() {
			terms = append(terms, map[bool]string{true: "~"}[term.Tilde()]+s.Type(term.Type()))
		}
		return strings.Join(terms, " | ")
	}
	return t.String()
}

// Arguments spells a list of type arguments in its brackets, if there are any.
func (s Speller) Arguments(list []types.Type) string {
	if len(list) == 0 {
		return ""
	}
	var args []string
	for _, arg := range list {
		args = append(args, s.Type(arg))
	}
	return "[" + strings.Join(args, ", ") + "]"
}

// Signature spells the parameters and results of a function.
func (s Speller) Signature(sig *types.Signature) string {
	return "(" + strings.Join(s.Parameters(sig), ", ") + ") (" + strings.Join(s.Tuple(sig.Results()), ", ") + ")"
}

// Parameters spells the type of each parameter.
func (s Speller) Parameters(sig *types.Signature) []string {
	params := s.Tuple(sig.Params())
	if last := len(params) - 1; sig.Variadic() {
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	return params
}

// Tuple spells the type of each variable.
func (s Speller) Tuple(tuple *types.Tuple) []string {
	var list []string
	for v := range tuple.Variables() {
		list = append(list, s.Type(v.Type()))
	}
	return list
}

// Fields spells a struct type by its fields.
func (s Speller) Fields(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		var text string
		switch field := t.Field(i); {
		case !field.Embedded():
			text = field.Name() + " " + s.Type(field.Type())
		case s.Embedded != nil:
			text = s.Embedded(field)
		default:
			text = s.Type(field.Type())
		}
		if tag := t.Tag(i); tag != "" {
			text += " " + strconv.Quote(tag)
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (s Speller) interfaceType(t *types.Interface) string {
	var elements []string
	for embedded := range t.EmbeddedTypes() {
		elements = append(elements, s.Type(embedded))
	}
	for method := range t.ExplicitMethods() {
		elements = append(elements, method.Name()+s.Signature(method.Signature()))
	}
	return "interface{" + strings.Join(elements, "; ") + "}"
}

// Mentions returns the defined types that the spelling of t names, each once.
func Mentions(t types.Type) []*types.TypeName {
	var names []*types.TypeName
	seen := map[*types.TypeName]bool{}
	Speller{Name: func(name *types.TypeName) string {
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
		return ""
	}}.Type(t)
	return names
}

// UserTypes returns those of Mentions that cells declared.
func UserTypes(t types.Type) []*types.TypeName {
	var names []*types.TypeName
	for _, name := range Mentions(t) {
		if IsUser(name) {
			names = append(names, name)
		}
	}
	return names
}

// Describe writes a type as the user would.
func Describe(t types.Type) string { return types.TypeString(t, Qualifier) }

// Qualifier names packages as a cell does.
func Qualifier(pkg *types.Package) string {
	if pkg.Path() == Path {
		return ""
	}
	return pkg.Name()
}
