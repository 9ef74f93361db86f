package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/split"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// An analysis is what go/types makes of a draft.
type analysis struct {
	*draft
	Assistant
	// imported maps the names imported by the session and the cell to their paths.
	imported map[string]string
	pkg      *types.Package
	info     types.Info
	// live holds the objects that stand for the session's variables.
	live []types.Object
	// scope is the innermost one around the identifier, and earlier the outermost, which holds what other checks found.
	scope, earlier *types.Scope
}

func analyse(d *draft, assistant Assistant) *analysis {
	a := &analysis{draft: d, Assistant: assistant, imported: map[string]string{}}
	a.info = types.Info{
		Types:  map[ast.Expr]types.TypeAndValue{},
		Defs:   map[*ast.Ident]types.Object{},
		Uses:   map[*ast.Ident]types.Object{},
		Scopes: map[ast.Node]*types.Scope{},
	}
	maps.Copy(a.imported, a.session.Imports)
	for _, spec := range d.imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil {
			a.imported[spec.Name.Name] = path
		} else if p, err := a.packages.Import(path); err == nil {
			a.imported[p.Name()] = path
		}
	}

	// Only one function's body matters, and it waits until the cell's variables are known.
	var enclosing *ast.FuncDecl
	for _, decl := range d.decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			if slices.Contains(d.path, ast.Node(f.Body)) {
				enclosing = &ast.FuncDecl{Recv: f.Recv, Name: ast.NewIdent("_"), Type: f.Type, Body: f.Body}
			}
			f.Body = nil
		}
	}
	a.checkStatements(func(s ast.Stmt) bool { return enclosing != nil || s.Pos() <= d.identifier().Pos() })
	if enclosing != nil {
		a.check([]ast.Decl{enclosing})
	}
	for _, n := range d.path {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if s := a.info.Scopes[n]; s != nil {
			a.scope = s
		}
	}
	return a
}

// maxNesting bounds the blocks that one check sees, since the checker looks for a name through each of them.
const maxNesting = 64

// checkStatements checks the declarations and then the statements, and sets the scope to that of the last one in view.
func (a *analysis) checkStatements(inView func(ast.Stmt) bool) {
	a.scope = types.Universe
	decls := slices.Clip(a.decls)
	all := split.Blocks(a.statements)
	for len(all) > 1 && !inView(all[len(all)-1][0]) {
		all = all[:len(all)-1]
	}
	for blocks := range slices.Chunk(all, maxNesting) {
		nested := split.Nest(blocks)
		body := &ast.BlockStmt{List: []ast.Stmt{nested[0]}}
		a.check(append(decls, &ast.FuncDecl{Name: ast.NewIdent("_"), Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: body}))
		decls, a.scope = nil, a.info.Scopes[nested[len(nested)-1]]
	}
}

// check checks declarations as a new package, which sees the names of the scope so far and then those of the session.
func (a *analysis) check(decls []ast.Decl) {
	// The checker takes every type in the package's scope for its own, so earlier names go in one around it.
	a.pkg, a.earlier = types.NewPackage(check.Path, "main"), types.NewScope(types.Universe, token.NoPos, token.NoPos, "")
	*a.pkg.Scope() = *types.NewScope(a.earlier, token.NoPos, token.NoPos, "")
	for s := a.scope; s != types.Universe; s = s.Parent() {
		for _, name := range s.Names() {
			if _, isPackage := s.Lookup(name).(*types.PkgName); !isPackage {
				a.earlier.Insert(s.Lookup(name))
			}
		}
	}
	file := &ast.File{Name: ast.NewIdent("main"), Decls: decls}
	a.predeclare(file)
	_ = types.NewChecker(&types.Config{Error: func(error) {}}, a.fset, a.pkg, &a.info).Files([]*ast.File{file}) // An unfinished cell has errors.
}

// predeclare brings in those of the session's names and packages that the file mentions. Its own names hide them.
func (a *analysis) predeclare(file *ast.File) {
	for n := range ast.Preorder(file) {
		selector, isQualified := n.(*ast.SelectorExpr)
		if isQualified {
			n = selector.X
		}
		id, ok := n.(*ast.Ident)
		if !ok || a.earlier.Lookup(id.Name) != nil {
			continue
		}
		if obj := a.session.Objects[id.Name]; obj != nil {
			a.earlier.Insert(a.borrow(obj))
		} else if isQualified {
			if p := a.packageNamed(id.Name); p != nil {
				a.earlier.Insert(p)
			}
		}
	}
}

// borrow copies one of the session's objects if it may be in no scope yet, since the first scope to hold it changes it.
func (a *analysis) borrow(obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Func:
		return types.NewFunc(token.NoPos, obj.Pkg(), obj.Name(), obj.Signature())
	case *types.Var:
		v := types.NewVar(token.NoPos, obj.Pkg(), obj.Name(), obj.Type())
		a.live = append(a.live, v)
		return v
	}
	return obj
}

func (a *analysis) packageNamed(name string) types.Object {
	path, ok := a.imported[name]
	if !ok {
		if path, ok = symbols.Path(name); !ok {
			return nil
		}
	}
	p, err := a.packages.Import(path)
	if err != nil {
		return nil
	}
	return types.NewPkgName(token.NoPos, a.pkg, name, p)
}
