package assist

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// A draft is a cell arranged as a file, and one identifier in it that an editor asks about.
type draft struct {
	fset       *token.FileSet
	imports    []*ast.ImportSpec
	decls      []ast.Decl
	statements []ast.Stmt
	// path leads down to the identifier.
	path []ast.Node
}

// draft parses the cell around the identifier that starts at an offset. It is nil if there is none.
func (t *text) draft(offset int) *draft {
	d := &draft{fset: token.NewFileSet()}
	for _, p := range t.pieces() {
		var file *ast.File
		if p.contains(offset) {
			file, d.path = t.parseAround(d.fset, p, offset)
		} else {
			file, _, _ = t.parse(d.fset, p, p.end, "")
		}
		d.imports = append(d.imports, file.Imports...)
		if !p.isDeclaration() {
			d.addStatements(file.Decls[0].(*ast.FuncDecl).Body.List)
		} else if p.tokens[0].Kind != token.IMPORT {
			d.decls = append(d.decls, file.Decls...)
		}
	}
	if d.path == nil {
		return nil
	}
	return d
}

// parseAround keeps the identifier in the tree, though the parser drops what it cannot make sense of.
func (t *text) parseAround(fset *token.FileSet, p piece, offset int) (file *ast.File, path []ast.Node) {
	cut := p.end
	for _, l := range p.tokens {
		if l.Kind == token.GO || l.Kind == token.DEFER { // Their operand is not a call yet.
			t.blank(l.Start, l.End)
		}
		if l.Start == offset {
			cut = l.End
		}
	}
	for _, end := range []int{p.end, cut} {
		var origin token.Pos
		file, origin, _ = t.parse(fset, p, end, "")
		if path = pathTo(file, origin+token.Pos(offset-p.start)); path != nil {
			break
		}
	}
	return file, path
}

func pathTo(root ast.Node, pos token.Pos) (path []ast.Node) {
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		if name, ok := n.(*ast.Ident); ok && name.Pos() == pos && path == nil {
			path = append(slices.Clone(stack), n)
		}
		return path == nil
	})
	return path
}

// addStatements keeps those that declare something or hold the identifier; checking the rest would only take time.
func (d *draft) addStatements(list []ast.Stmt) {
	for _, s := range list {
		if len(split.Declared(s)) > 0 || slices.Contains(d.path, ast.Node(s)) {
			d.statements = append(d.statements, s)
		}
	}
}

func (d *draft) identifier() *ast.Ident { return d.path[len(d.path)-1].(*ast.Ident) }

func (d *draft) parent() ast.Node { return d.path[max(0, len(d.path)-2)] }

// selector returns the selector expression whose right side is the identifier, or nil.
func (d *draft) selector() *ast.SelectorExpr {
	if s, ok := d.parent().(*ast.SelectorExpr); ok && s.Sel == d.identifier() {
		return s
	}
	return nil
}
