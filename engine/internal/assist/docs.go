package assist

import (
	"cmp"
	"go/ast"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// doc finds an object's comment in the cell, the session or its package.
func (a *analysis) doc(obj types.Object) string {
	if p, ok := obj.(*types.PkgName); ok {
		return a.packages.Doc(p.Imported().Path(), "")
	}
	if obj.Pkg() == nil {
		return builtinDoc(obj)
	}
	if !check.IsUser(obj) {
		return a.packages.Doc(obj.Pkg().Path(), a.docKey(obj))
	}
	for name, defined := range a.info.Defs {
		if defined == obj {
			return a.commentOn(name)
		}
	}
	return a.session.Docs[a.docKey(obj)]
}

func builtinDoc(obj types.Object) string { return symbols.Doc("builtin", obj.Name()) }

// docKey is "Name" or "Type.Member".
func (a *analysis) docKey(obj types.Object) string {
	switch obj := obj.(type) {
	case *types.Func:
		if owner := check.Receiver(obj); owner != nil {
			return owner.Obj().Name() + "." + obj.Name()
		}
	case *types.Var:
		if obj.IsField() {
			return a.ownerOf(obj.Origin()) + "." + obj.Name()
		}
	}
	return obj.Name()
}

func (a *analysis) ownerOf(field *types.Var) string {
	owns := func(obj types.Object) bool {
		t, ok := obj.(*types.TypeName)
		if !ok || t.IsAlias() {
			return false
		}
		member, path, _ := types.LookupFieldOrMethod(t.Type(), true, field.Pkg(), field.Name())
		return member == field && len(path) == 1
	}
	if check.IsUser(field) {
		for name, obj := range a.session.Objects {
			if owns(obj) {
				return name
			}
		}
		return ""
	}
	for _, name := range field.Pkg().Scope().Names() {
		if owns(field.Pkg().Scope().Lookup(name)) {
			return name
		}
	}
	return ""
}

// commentOn returns the comment of the innermost declaration in this cell that defines a name.
func (d *draft) commentOn(name *ast.Ident) string {
	var comment *ast.CommentGroup
	for _, decl := range d.decls {
		for _, n := range pathTo(decl, name.Pos()) {
			switch n := n.(type) {
			case *ast.FuncDecl:
				comment = n.Doc
			case *ast.GenDecl:
				comment = n.Doc
			case *ast.TypeSpec:
				comment = cmp.Or(n.Doc, comment)
			case *ast.ValueSpec:
				comment = cmp.Or(n.Doc, n.Comment, comment)
			case *ast.Field:
				comment = cmp.Or(n.Doc, n.Comment)
			}
		}
	}
	return comment.Text()
}
