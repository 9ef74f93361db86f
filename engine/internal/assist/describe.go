package assist

import (
	"fmt"
	"go/format"
	"go/types"
	"iter"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// declaration shows an object as Go source would, without the members that a cell cannot use.
func declaration(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.PkgName:
		return fmt.Sprintf("package %s // import %q", obj.Imported().Name(), obj.Imported().Path())
	case *types.Builtin:
		return "" // Its doc begins with its signature.
	case *types.Const:
		return types.ObjectString(obj, check.Qualifier) + " = " + obj.Val().String()
	case *types.TypeName:
		if s, ok := obj.Type().Underlying().(*types.Struct); ok && !obj.IsAlias() {
			return "type " + check.Describe(obj.Type()) + " " + structure(s)
		}
	case *types.Func:
		if recv := obj.Signature().Recv(); recv != nil {
			signature := strings.TrimPrefix(check.Describe(obj.Type()), "func")
			return fmt.Sprintf("func (%s) %s%s", check.Describe(recv.Type()), obj.Name(), signature)
		}
	}
	return types.ObjectString(obj, check.Qualifier)
}

func structure(s *types.Struct) string {
	var fields, note string
	for f := range s.Fields() {
		switch t := check.Describe(f.Type()); {
		case !usable(f):
			note = "\t// Has unexported fields.\n"
		case f.Embedded():
			fields += "\t" + t + "\n"
		default:
			fields += "\t" + f.Name() + " " + t + "\n"
		}
	}
	text := "struct {\n" + fields + note + "}"
	if aligned, err := format.Source([]byte(text)); err == nil {
		return string(aligned)
	}
	return text
}

// index lists a package's names or a type's methods, one to a line.
func index(obj types.Object) string {
	var lines strings.Builder
	switch obj := obj.(type) {
	case *types.PkgName:
		scope := obj.Imported().Scope()
		for _, name := range scope.Names() {
			if member := scope.Lookup(name); usable(member) {
				lines.WriteString(summary(member) + "\n")
			}
		}
	case *types.TypeName:
		for m := range methodsOf(obj.Type()) {
			if usable(m.Obj()) && !types.IsInterface(obj.Type()) {
				lines.WriteString(declaration(m.Obj()) + "\n")
			}
		}
	}
	return lines.String()
}

func summary(obj types.Object) string {
	if _, ok := obj.(*types.TypeName); ok {
		return "type " + check.Describe(obj.Type()) + " " + shape(obj.Type().Underlying())
	}
	return declaration(obj)
}

// shape describes an underlying type without listing its members.
func shape(t types.Type) string {
	switch t.(type) {
	case *types.Struct:
		return "struct"
	case *types.Interface:
		return "interface"
	}
	return check.Describe(t)
}

func usable(obj types.Object) bool {
	return obj.Exported() || obj.Pkg() == nil || check.IsUser(obj)
}

// methodsOf yields the methods that can be called on a variable of a type. Package typeutil would add a megabyte to the program.
func methodsOf(t types.Type) iter.Seq[*types.Selection] {
	if check.Deref(t) == t && !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	return types.NewMethodSet(t).Methods()
}
