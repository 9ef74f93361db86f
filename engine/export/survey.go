package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// A survey gathers what the cells so far mention anywhere.
type survey struct {
	identifiers, labels map[string]bool
	// literals holds the values of strings.
	literals map[string]bool
	// imported holds each used package's path, each used member as "path.Name", and each predeclared name as ".name".
	imported map[string]bool
	// asserted holds the methods of the interfaces that the code tests for, and promoted what embedded fields bring.
	asserted, promoted map[string]bool
	interfaces         map[types.Type]bool
}

func newSurvey() survey {
	return survey{
		identifiers: map[string]bool{}, labels: map[string]bool{}, literals: map[string]bool{}, imported: map[string]bool{},
		asserted: map[string]bool{}, promoted: map[string]bool{}, interfaces: map[types.Type]bool{},
	}
}

func (s *survey) observe(n ast.Node, facts *check.Facts) {
	switch n := n.(type) {
	case *ast.Ident:
		s.identifiers[n.Name] = true
		if obj := facts.Uses[n]; obj != nil && obj.Parent() == types.Universe {
			s.imported["."+n.Name] = true
		} else if obj != nil && obj.Pkg() != nil && !check.IsUser(obj) {
			s.imported[obj.Pkg().Path()], s.imported[obj.Pkg().Path()+"."+n.Name] = true, true
		}
	case *ast.BasicLit:
		if value, err := strconv.Unquote(n.Value); err == nil && n.Kind == token.STRING {
			s.literals[value] = true
		}
	case *ast.TypeAssertExpr:
		addMethodNames(s.asserted, facts.TypeOf(n.Type))
	case *ast.CaseClause:
		for _, e := range n.List {
			if facts.Types[e].IsType() {
				addMethodNames(s.asserted, facts.TypeOf(e))
			}
		}
	}
}

func addMethodNames(names map[string]bool, t types.Type) {
	if t != nil {
		for m := range types.NewMethodSet(t).Methods() {
			names[m.Obj().Name()] = true
		}
	}
}

// observeEmbedding notes the methods and fields that a struct gets from the types embedded in it.
func (s *survey) observeEmbedding(t types.Type) {
	fields, _ := t.Underlying().(*types.Struct)
	for i := 0; fields != nil && i < fields.NumFields(); i++ {
		if f := fields.Field(i); f.Embedded() {
			inner := check.Deref(f.Type())
			addMethodNames(s.promoted, inner)
			addMethodNames(s.promoted, types.NewPointer(inner))
			if inner, ok := inner.Underlying().(*types.Struct); ok {
				for f := range inner.Fields() {
					s.promoted[f.Name()] = true
				}
			}
		}
	}
}

// holdsInterface reports whether a type is made of an interface, or of another package's type, which may hide one.
func (s *survey) holdsInterface(t types.Type) bool {
	holds, known := s.interfaces[t]
	if t != nil && !known {
		text := check.Speller{Name: func(name *types.TypeName) string {
			holds = holds || !check.IsUser(name)
			return ""
		}}.Type(t)
		holds = holds || types.IsInterface(t) || strings.Contains(text, "interface{")
		s.interfaces[t] = holds
	}
	return holds
}

func (s *survey) usesAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return s.imported[name] })
}

func (s *survey) mayExit() bool {
	return s.usesAny("os.Exit", "log.Fatal", "log.Fatalf", "log.Fatalln")
}

// mayPrintTypeNames reports whether the output could depend on what a type is called.
func (s *survey) mayPrintTypeNames() bool {
	for literal := range s.literals {
		if strings.Contains(literal, "%") && (strings.Contains(literal, "T") || strings.Contains(literal, "#")) {
			return true
		}
	}
	return s.usesAny(".recover", "reflect", "encoding/binary", "encoding/gob", "encoding/json", "encoding/xml",
		"html/template", "text/template", "context.WithValue", displayPath)
}
