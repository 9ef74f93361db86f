package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// change gathers the results of the last round.
func (r *round) change() *Change {
	c := &Change{edit: r.edit, Imports: r.imports.paths, Blanks: r.imports.blanks, before: map[string]*Decl{}}
	firsts := map[ast.Node]*Decl{}
	for _, name := range r.affected {
		d := r.lookup(name)
		switch {
		case d == nil:
			if r.table.names[name] != nil {
				c.removed = append(c.removed, name)
			}
		case d.Kind == Var:
			if d = r.checkedVariable(name, d); !r.fresh[name] && !r.forwarded[name] && d.Name == name {
				c.Decls = append(c.Decls, d)
			}
		default:
			c.Decls = append(c.Decls, r.checked(d, firsts))
		}
	}
	for _, stmt := range r.shadowed {
		r.Globals[r.Defs[stmt.Lhs[0].(*ast.Ident)].(*types.Var)] = r.Globals[r.Uses[stmt.Rhs[0].(*ast.Ident)].(*types.Var)]
	}
	for _, v := range r.localVariables() {
		d := r.table.newVariable(v.Name(), v.Type())
		if earlier := r.table.names[d.Name]; (earlier == nil || earlier.Key != d.Key) && r.forwarded[d.Name] {
			c.Unset = append(c.Unset, d)
		}
		r.Globals[v] = d
	}

	body := r.body()
	for _, stmt := range body {
		for _, id := range split.Declared(stmt) {
			if v, _ := r.Defs[id].(*types.Var); r.Globals[v] != nil {
				c.Variables = append(c.Variables, r.Globals[v])
				c.before[id.Name] = r.table.names[id.Name]
			}
		}
	}
	r.noteMoves(c)
	c.Cell = r.function(Cell, "main", &ast.FuncDecl{Type: &ast.FuncType{}, Body: &ast.BlockStmt{List: body}},
		types.NewFunc(token.NoPos, r.pkg, "_", types.NewSignatureType(nil, nil, nil, nil, nil, false)))
	for _, obj := range r.Defs {
		if field, ok := obj.(*types.Var); ok && field.Embedded() {
			if named, ok := types.Unalias(Deref(field.Type())).(*types.Named); ok {
				r.table.embedded[named.Obj().Name()] = true
			}
		}
	}
	return c
}

func (r *round) checkedVariable(name string, d *Decl) *Decl {
	if r.written[name] == nil {
		return d
	}
	v := r.pkg.Scope().Lookup(name).(*types.Var)
	checked := r.table.newVariable(d.Name, v.Type())
	checked.Doc = d.Doc
	r.Globals[v] = checked
	return checked
}

// checked returns a constant, type or function as this round saw it. A group of constants is checked as a whole,
// so the first of them depends on all that the group mentions, and the others on that one.
func (r *round) checked(earlier *Decl, firsts map[ast.Node]*Decl) *Decl {
	d := &Decl{
		Name: earlier.Name, Kind: earlier.Kind, Doc: earlier.Doc, Node: earlier.Node, Source: earlier.Source,
		Facts: r.Facts, imports: earlier.imports, uses: earlier.uses, Broken: r.broken[earlier.Name],
	}
	if r.fresh[d.Name] && firsts[d.Node] == nil {
		d.imports = r.importsOf(d.Node)
	}
	switch first := firsts[d.Node]; {
	case first != nil:
		d.uses, d.imports = []string{first.Name}, first.imports
	case d.Kind == Const:
		d.uses, firsts[d.Node] = mentions(d.Node), d
	case d.Broken == "":
		d.uses = r.topLevelUses(d.Node)
	}
	if d.Broken != "" {
		return d
	}
	if d.IsFunction() {
		fn := d.FuncDecl()
		d.Object = r.Defs[fn.Name]
		if !r.fresh[d.Name] || r.salvages {
			d.Broken = r.errorIn(fn.Body.Pos(), fn.End())
		}
		if d.Broken != "" {
			d.uses = slices.Concat(d.uses, earlier.uses)
		}
	} else {
		d.Object = r.pkg.Scope().Lookup(d.Name)
	}
	if name, isType := d.Object.(*types.TypeName); d.IsFunction() || isType && !name.IsAlias() {
		r.table.decls[d.Object] = d
	}
	if added := r.added[d.Name]; added != nil {
		r.table.decls[added] = d
	}
	return d
}

// importsOf returns the imports and predeclared names that a declaration of the cell uses,
// which it keeps whatever is imported or declared later.
func (r *round) importsOf(node ast.Node) []*ast.ImportSpec {
	var predeclared []*ast.ImportSpec
	used := map[string]bool{".": true}
	inspectNames(node, func(id *ast.Ident) {
		obj := r.Uses[id]
		_, isImport := obj.(*types.PkgName)
		if obj != nil && obj.Parent() == types.Universe && !used[id.Name] {
			predeclared, used[id.Name] = append(predeclared, universeImport(id.Name)), true
		}
		used[id.Name] = used[id.Name] || isImport
	})
	imports := slices.DeleteFunc(slices.Clone(r.imports.forDecls), func(spec *ast.ImportSpec) bool { return !used[spec.Name.Name] })
	return append(imports, predeclared...)
}

// A Change is a checked edit, which ends in Commit or Discard.
type Change struct {
	// Cell is the code to run, as a function without parameters.
	Cell *Decl
	// Decls holds the new declarations and the earlier ones that were checked again, sorted by name.
	Decls []*Decl
	// Variables lists what the code declares, in order.
	Variables []*Decl
	// Unset lists those of Variables that functions use, and that do not exist before their statement.
	Unset []*Decl
	// Imports lists the paths in the cell's import declarations.
	Imports []string
	// Moves and Kept list the variables whose types the change replaces.
	Moves []Move
	Kept  []Kept
	// Blanks lists those of them that are imported for their initialisation alone.
	Blanks []string

	edit    *edit
	removed []string
	// before holds what the names of Variables meant before the cell.
	before map[string]*Decl
}

// Commit applies the change to the table.
func (c *Change) Commit() {
	t := c.edit.table
	for _, name := range c.removed {
		t.set(name, nil)
	}
	for _, d := range slices.Concat(c.Decls, c.Variables) {
		t.set(d.Name, d)
	}
	for name := range c.edit.fresh {
		delete(t.imports, name)
	}
	maps.Copy(t.imports, c.edit.imports.explicit)
	for _, d := range c.Variables {
		delete(t.imports, d.Name)
	}
	t.dots = c.edit.imports.dots
	for _, kept := range c.Kept {
		t.keptKeys[t.names[kept.Name].Key] = true
	}
	for _, m := range c.Moves {
		delete(t.keptKeys, m.From.Key)
	}
}

// Dropped returns the methods that the change takes from a type that otherwise stays the same.
func (c *Change) Dropped() (methods []*Decl) {
	for _, name := range c.removed {
		if method := c.edit.table.names[name]; method.Kind == Method && method.Object != nil {
			lineage := method.Table.Lineage(Receiver(method.Object.(*types.Func)).Obj())
			if slices.ContainsFunc(c.Decls, func(d *Decl) bool { return d.Kind == Type && d.Object != nil && d.Lineage() == lineage }) {
				methods = append(methods, method)
			}
		}
	}
	return methods
}

// Touched returns the declarations that a change is to remove or to make.
func (c *Change) Touched() (decls []*Decl) {
	for _, name := range c.removed {
		decls = append(decls, c.edit.table.names[name])
	}
	return slices.Concat(decls, c.Decls, c.Variables)
}

// noteMoves tells a change which variables follow their types, and which have just ceased to.
func (r *round) noteMoves(c *Change) {
	for _, name := range r.affected {
		d := r.lookup(name)
		if to := r.newType(name, d); to != d && to.Key != d.Key && !r.forwarded[name] {
			c.Moves = append(c.Moves, Move{d, to})
			if _, isDeclared := c.before[d.Name]; isDeclared {
				c.before[d.Name] = to
			}
		}
		if _, isDeclared := c.before[name]; r.pinned[name] != nil && !isDeclared && d.Name == name && !r.table.keptKeys[d.Key] {
			c.Kept = append(c.Kept, Kept{name, r.pinned[name]})
		}
	}
}
