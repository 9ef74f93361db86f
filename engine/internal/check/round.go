package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/split"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// A round is one run of go/types over an edit.
type round struct {
	*edit
	*Facts
	pkg *types.Package
	// earlier holds the objects of earlier checks, which go/types must not take for the package's own.
	earlier  *types.Scope
	files    []*ast.File
	affected []string
	// written holds the declarations that are in files.
	written map[string]*Decl
	// packages holds those that the types of variables name, which need not be importable.
	packages map[string]*types.Package
	// shadowed holds the statements that give the cell's statements the earlier variables that forwarded ones hide.
	shadowed []*ast.AssignStmt
	// unusable lists the lost or broken names that go/types would take for the predeclared ones that they hide.
	unusable []string
	errors   []types.Error
	// declarationsUse caches the names that the cell's declarations use.
	declarationsUse map[string]bool
}

func (e *edit) newRound() *round {
	r := &round{
		edit: e, pkg: e.table.pkg, earlier: types.NewScope(types.Universe, token.NoPos, token.NoPos, ""), affected: e.affected(),
		written: map[string]*Decl{}, packages: map[string]*types.Package{},
		Facts: e.table.newFacts(),
	}
	*r.pkg.Scope() = *types.NewScope(r.earlier, token.NoPos, token.NoPos, "")
	return r
}

func (e *edit) round(config types.Config) *round {
	r := e.newRound()
	needed := slices.Clone(e.mentioned)
	groups := map[ast.Node]ast.Node{}
	for _, name := range r.affected {
		if d := e.lookup(name); d != nil && e.broken[name] == "" {
			r.write(name, d, groups)
			needed = append(append(needed, name), d.uses...)
		}
	}
	for group := range groups {
		needed = append(needed, mentions(group)...)
	}
	r.files = append(r.files, newFile(e.imports.forDecls, e.cell.Decls...), newFile(e.imports.forStmts, r.statements()))
	for _, name := range needed {
		r.insert(name)
	}
	r.check(config)
	return r
}

func (r *round) check(config types.Config) {
	config.Importer, config.Error, config.GoVersion = r, r.hear, symbols.Language()
	_ = types.NewChecker(&config, r.table.Fset, r.pkg, r.Info).Files(r.files)
	for _, name := range r.unusable {
		for id, obj := range r.Uses {
			if obj == r.earlier.Lookup(name) {
				r.errors = append(r.errors, types.Error{Pos: id.Pos(), Msg: "undefined: " + name})
			}
		}
	}
}

// Import implements types.Importer.
func (r *round) Import(path string) (*types.Package, error) {
	if name, ok := strings.CutPrefix(path, universePrefix); ok {
		// The newest child of the package's scope is that of the importing file. go/types skips a package
		// that is incomplete, and asks again for the next file.
		r.pkg.Scope().Child(r.pkg.Scope().NumChildren() - 1).Insert(types.Universe.Lookup(name))
		return types.NewPackage(path, name), nil
	}
	if pkg, ok := r.packages[path]; ok {
		return pkg, nil
	}
	return r.importer.Import(path)
}

// write puts a declaration among the files, unless its object can be used as it is.
func (r *round) write(name string, d *Decl, groups map[ast.Node]ast.Node) {
	switch {
	case r.fresh[name]:
	case d.Kind == Var:
		if d.Object == nil || d.isPinned || r.pinned[name] != nil || len(d.uses) == 0 && !r.table.isOfEarlierPackage(d.Object.Type()) {
			return
		}
		r.writeVariable(name, d)
	case d.Kind == Const:
		if groups[d.Node] == nil {
			group := r.currentConstants(d.Node.(*ast.GenDecl))
			groups[d.Node] = group
			r.files = append(r.files, newFile(d.imports, group))
		}
	case d.Kind == Type:
		r.files = append(r.files, newFile(d.imports, &ast.GenDecl{Tok: token.TYPE, Specs: []ast.Spec{d.Node.(*ast.TypeSpec)}}))
	default:
		r.files = append(r.files, newFile(d.imports, d.FuncDecl()))
	}
	r.written[name] = d
}

// writeVariable declares a variable in source, so that its type is made of the types of this round.
func (r *round) writeVariable(name string, d *Decl) {
	var imports []*ast.ImportSpec
	text := Speller{Name: func(name *types.TypeName) string {
		if name.Pkg() == nil || IsUser(name) {
			return name.Name()
		}
		alias := fmt.Sprint("ω", len(imports))
		imports = append(imports, importSpec(alias, r.table.NewestPath(name.Pkg().Path())))
		if name.Pkg().Complete() && r.table.reloaded[name.Pkg().Path()] == "" {
			r.packages[name.Pkg().Path()] = name.Pkg()
		}
		return alias + "." + name.Name()
	}}.Type(d.Object.Type())
	expr, err := parser.ParseExprFrom(r.table.Fset, "", text, parser.SkipObjectResolution)
	if err != nil {
		expr = &ast.BadExpr{}
	}
	for _, word := range mentions(expr) {
		if types.Universe.Lookup(word) != nil && !slices.Contains(d.uses, word) {
			imports = append(imports, universeImport(word))
		}
	}
	spec := &ast.ValueSpec{Names: []*ast.Ident{{Name: name, NamePos: expr.Pos()}}, Type: expr}
	r.files = append(r.files, newFile(imports, &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{spec}}))
}

// currentConstants returns a group of constants with blanks for the names that were declared again since.
func (r *round) currentConstants(group *ast.GenDecl) *ast.GenDecl {
	current := &ast.GenDecl{Tok: token.CONST}
	for _, spec := range group.Specs {
		spec := *spec.(*ast.ValueSpec)
		spec.Names = slices.Clone(spec.Names)
		for i, id := range spec.Names {
			if d := r.lookup(id.Name); d == nil || d.Node != group || r.broken[id.Name] != "" {
				spec.Names[i] = &ast.Ident{Name: "_", NamePos: id.Pos()}
			}
		}
		current.Specs = append(current.Specs, &spec)
	}
	return current
}

// insert makes an object of an earlier check visible.
func (r *round) insert(name string) {
	if r.written[name] != nil || r.earlier.Lookup(name) != nil {
		return
	}
	d := r.lookup(name)
	switch {
	case d == nil:
		if obj := r.table.Predeclared(name, r.importer); obj != nil {
			r.earlier.Insert(obj)
		}
	case d.Object == nil || r.broken[name] != "":
		if types.Universe.Lookup(name) != nil {
			r.earlier.Insert(types.NewVar(token.NoPos, r.pkg, name, types.Typ[types.Invalid]))
			r.unusable = append(r.unusable, name)
		}
	case d.Kind == Var:
		v := types.NewVar(token.NoPos, r.pkg, name, d.Object.Type())
		r.earlier.Insert(v)
		r.Globals[v] = d
	case d.Kind != Method:
		r.earlier.Insert(d.Object)
	}
}

// statements returns the function that holds the cell's statements. Each declaration that Go would call
// a repetition opens a block, and the final expression is assigned so that it counts as used.
func (r *round) statements() *ast.FuncDecl {
	body := &ast.BlockStmt{}
	for _, name := range r.affected {
		if d := r.changed[name]; d != nil && d.Name != name {
			stmt := &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent(d.Name)}, Tok: token.DEFINE, Rhs: []ast.Expr{ast.NewIdent(name)}}
			r.shadowed = append(r.shadowed, stmt)
			body.List = append(body.List, stmt)
		}
	}
	stmts := slices.Clone(r.cell.Stmts)
	if _, isCall := ast.Unparen(r.cell.Final).(*ast.CallExpr); r.cell.Final != nil && !isCall {
		stmts[len(stmts)-1] = &ast.AssignStmt{Lhs: []ast.Expr{ast.NewIdent("_")}, Tok: token.ASSIGN, Rhs: []ast.Expr{r.cell.Final}}
	}
	body.List = append(body.List, split.Nest(split.Blocks(stmts))[0])
	return &ast.FuncDecl{Name: ast.NewIdent("_"), Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: body}
}

// hear keeps the errors that are errors in a notebook too.
func (r *round) hear(err error) {
	e, _ := errors.AsType[types.Error](err)
	switch final := r.cell.Final; {
	case e.Soft && strings.Contains(e.Msg, "and not used"):
	case strings.HasPrefix(e.Msg, "\t"), strings.Contains(e.Msg, "already declared through import"),
		strings.Contains(e.Msg, "already declared through dot-import of <nil>"):
	case final != nil && final.Pos() <= e.Pos && e.Pos <= ast.Unparen(final).Pos() && strings.HasSuffix(e.Msg, "is not used"):
	default:
		r.errors = append(r.errors, e)
	}
}
