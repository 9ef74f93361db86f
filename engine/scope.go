package engine

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/check"
)

var predeclaredDocs = map[string]string{
	check.Context: "ctx is cancelled when the cell is interrupted. Pass it to long calls.",
	check.Rand:    "rng is a source of random numbers with a fixed seed, so that a notebook gives the same results on every run.",
	check.Must:    "must returns v, or fails the cell if err is not nil.",
}

// Scope returns what a new cell can see. It may be called while a cell runs.
func (s *Session) Scope() *Scope {
	s.store.Lock()
	defer s.store.Unlock()
	scope := &Scope{Importer: s.store.Library.Preloaded, Objects: map[string]types.Object{}, Imports: s.store.Table.Imports(), Docs: map[string]string{}}
	for name, path := range scope.Imports {
		scope.Imports[name] = s.store.Table.NewestPath(path)
	}
	for name, doc := range predeclaredDocs {
		scope.Objects[name], scope.Docs[name] = s.store.Table.Predeclared(name, s.store.Library.Preloaded), doc
	}
	for d := range s.store.Table.All() {
		scope.Docs[d.Name] = d.Doc
		for _, member := range members(d.Node) {
			for _, name := range member.Names {
				scope.Docs[d.Name+"."+name.Name] = cmp.Or(member.Doc, member.Comment).Text()
			}
		}
		if _, hidden := scope.Imports[d.Name]; d.Object != nil && d.Kind != check.Method && !hidden {
			scope.Objects[d.Name] = d.Object
		}
	}
	return scope
}

// members returns the fields or the methods that a type's declaration lists.
func members(decl ast.Node) []*ast.Field {
	if spec, ok := decl.(*ast.TypeSpec); ok {
		switch t := spec.Type.(type) {
		case *ast.StructType:
			return t.Fields.List
		case *ast.InterfaceType:
			return t.Methods.List
		}
	}
	return nil
}

// Names returns the usable names that the cells have declared, sorted.
func (s *Session) Names() []Name {
	s.store.Lock()
	defer s.store.Unlock()
	var names []Name
	for _, d := range s.store.Table.Decls() {
		if d.Object == nil || d.Kind == check.Method {
			continue
		}
		t := d.Object.Type()
		if d.Kind == check.Type {
			t = t.Underlying()
		}
		names = append(names, Name{d.Name, string(d.Kind), check.Describe(t)})
	}
	return names
}

// Value returns a copy of a variable. It reports false if there is none.
func (s *Session) Value(name string) (any, bool) {
	s.store.Lock()
	defer s.store.Unlock()
	d := s.store.Table.Lookup(name)
	if d == nil || d.Kind != check.Var || d.Object == nil {
		return nil, false
	}
	if value := s.store.Value(d); value.IsValid() {
		return value.Interface(), true
	}
	return nil, false
}

// Locate turns a position in compiled code into a place such as "In[3]:2", and names the user's function there.
// The place is empty if the file is no cell's.
func (s *Session) Locate(file string, line int) (place, function string) {
	cell := s.sources.cell(file)
	if cell.Source == "" {
		return "", ""
	}
	return cell.place(line), functionAt(cell.Source, line)
}
