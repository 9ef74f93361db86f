// Package check decides what a cell means. It keeps the table of top-level names, and checks each cell with go/types
// together with the earlier declarations that depend on what the cell declares, so that none goes stale.
package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// Path is the import path of everything that cells declare.
const Path = "main"

// Kind tells what a Decl declares.
type Kind string

// The kinds of declaration. An Init and a Cell, which is a cell's own code, have no name in the table.
const (
	Const  Kind = "const"
	Type   Kind = "type"
	Var    Kind = "var"
	Func   Kind = "func"
	Method Kind = "method"
	Init   Kind = "init"
	Cell   Kind = "cell"
)

// A Decl is one top-level name as one check saw it. It never changes: checking it again makes another.
type Decl struct {
	// Name is "T.m" for a method.
	Name string
	Kind Kind
	// Object is nil if the name cannot be used.
	Object types.Object
	// Broken says why the name cannot be used or, if Object is set, why the function fails when called.
	Broken string
	Doc    string
	// Node is an *ast.FuncDecl, an *ast.TypeSpec, or a constant's whole *ast.GenDecl. A variable has none.
	Node   ast.Node
	Source *split.Cell
	*Facts
	// Key identifies a variable by its name and the TypeKey of its type.
	Key string

	// lost is what Object was before the variable was lost.
	lost    types.Object
	imports []*ast.ImportSpec
	uses    []string
	slot    string
	// isPinned marks a variable that never follows its type.
	isPinned bool
}

// Facts is what one check found out.
type Facts struct {
	*types.Info
	Table *Table
	// Globals maps the objects that stand for top-level variables to them. A cell's statements declare theirs as locals.
	Globals map[*types.Var]*Decl
	// SharesLoopVariables is set for a library that is written in a Go older than 1.22.
	SharesLoopVariables bool
}

func (t *Table) newFacts() *Facts {
	return &Facts{Table: t, Globals: map[*types.Var]*Decl{}, Info: &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Instances:  map[*ast.Ident]types.Instance{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Implicits:  map[ast.Node]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
}

// A Table holds the names of a session.
type Table struct {
	Fset *token.FileSet

	// pkg is the package of every check, because go/types lets only its own code fill in unexported fields.
	pkg   *types.Package
	names map[string]*Decl
	// users maps a name to the names whose declarations mention it.
	users   map[string]map[string]bool
	imports map[string]string
	dots    []string
	// decls and lineages also cover superseded objects, which old values and closures still refer to.
	decls       map[types.Object]*Decl
	lineages    map[*types.TypeName]string
	predeclared map[string]types.Object
	// broken holds the names that fail, and embedded those of the types that some struct embeds.
	broken, embedded map[string]bool
	// ordinals numbers the types that each cell declares inside functions.
	ordinals map[token.Pos]int
	// reloaded maps the paths of earlier versions of packages to the newest, and keptKeys holds those of the variables that were pinned.
	reloaded map[string]string
	keptKeys map[string]bool
}

// NewTable returns a table with no names.
func NewTable() *Table {
	return &Table{
		Fset:        token.NewFileSet(),
		pkg:         types.NewPackage(Path, Path),
		names:       map[string]*Decl{},
		users:       map[string]map[string]bool{},
		imports:     map[string]string{},
		decls:       map[types.Object]*Decl{},
		lineages:    map[*types.TypeName]string{},
		predeclared: map[string]types.Object{},
		broken:      map[string]bool{},
		embedded:    map[string]bool{},
		reloaded:    map[string]string{},
		keptKeys:    map[string]bool{},
		ordinals:    map[token.Pos]int{},
	}
}

// Lookup returns the newest declaration of a name, or nil.
func (t *Table) Lookup(name string) *Decl { return t.names[name] }

// All returns the newest declarations.
func (t *Table) All() iter.Seq[*Decl] { return maps.Values(t.names) }

// Decls is All, sorted by name.
func (t *Table) Decls() []*Decl { return slices.SortedFunc(t.All(), byName) }

// Imports returns the paths of the imported packages by name.
func (t *Table) Imports() map[string]string { return maps.Clone(t.imports) }

// DeclOf returns the declaration of a top-level function, method or type, and nil for any other object.
func (t *Table) DeclOf(obj types.Object) *Decl {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	return t.decls[obj]
}

// Ordinal returns the number by which the compiler tells a type inside a function from its namesakes.
func (t *Table) Ordinal(local *types.TypeName) int { return t.ordinals[local.Pos()] }

func (t *Table) set(name string, d *Decl) {
	if old := t.names[name]; old != nil {
		for _, used := range old.uses {
			delete(t.users[used], name)
		}
	}
	if delete(t.broken, name); d == nil {
		delete(t.names, name)
		return
	}
	if d.Broken != "" && d.Kind != Var {
		t.broken[name] = true
	}
	t.names[name] = d
	for _, used := range d.uses {
		if t.users[used] == nil {
			t.users[used] = map[string]bool{}
		}
		t.users[used][name] = true
	}
}

// variableType returns the type of a variable, lost or not.
func (d *Decl) variableType() types.Type { return cmp.Or(d.Object, d.lost).Type() }

// IsUser reports whether obj was declared in a cell.
func IsUser(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() == Path }

// IsTopLevel reports whether obj was declared outside all functions.
func IsTopLevel(obj types.Object) bool {
	scope := obj.Parent()
	return scope != nil && obj.Pkg() != nil && (scope == obj.Pkg().Scope() || scope.Parent() == types.Universe)
}

func byName(a, b *Decl) int { return strings.Compare(a.Name, b.Name) }
