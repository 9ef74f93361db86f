package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
)

// Uses returns what the code of a committed change reads, itself or through the user's functions and types: top-level
// names, and packages by path. It also returns the variables that it assigns to, in whole or in part, or takes the address of.
func (c *Change) Uses() (reads, assigns []string) {
	u := uses{table: c.edit.table, reads: map[string]bool{}, assigns: map[string]bool{}, methods: map[string]bool{}, queue: []*Decl{c.Cell}, own: map[*Decl]bool{}}
	for _, d := range c.Variables {
		u.own[d] = true
	}
	for ; len(u.queue) > 0; u.queue = u.queue[1:] {
		u.inspect(u.queue[0])
	}
	return slices.Sorted(maps.Keys(u.reads)), slices.Sorted(maps.Keys(u.assigns))
}

type uses struct {
	table                   *Table
	reads, assigns, methods map[string]bool
	queue                   []*Decl
	// own holds the variables that the cell declares, and the declarations that have been queued.
	own map[*Decl]bool
}

func (u *uses) inspect(d *Decl) {
	root := d.Node
	if d.Kind == Cell {
		root = d.FuncDecl().Body
	}
	for n := range ast.Preorder(root) {
		switch n := n.(type) {
		case *ast.Ident:
			u.use(d, d.Uses[n])
		case *ast.AssignStmt:
			for _, left := range n.Lhs {
				u.assign(d, left)
			}
		case *ast.IncDecStmt:
			u.assign(d, n.X)
		case *ast.UnaryExpr:
			if n.Op == token.AND {
				u.assign(d, n.X)
			}
		case *ast.CallExpr:
			if id, ok := n.Fun.(*ast.Ident); ok && len(n.Args) > 0 && slices.Contains([]string{"clear", "copy", "delete"}, id.Name) {
				u.assign(d, n.Args[0])
			}
		case *ast.SelectorExpr:
			if d.addressesReceiver(n) {
				u.assign(d, n.X)
			}
		}
	}
}

func (u *uses) use(in *Decl, obj types.Object) {
	fn, _ := obj.(*types.Func)
	switch v, isVariable := obj.(*types.Var); {
	case obj == nil || obj.Pkg() == nil:
	case isVariable && in.Globals[v] != nil:
		// The cell's functions may use a variable that its statements declare.
		if d := in.Globals[v]; !u.own[d] && (in.Kind == Cell || !u.own[u.table.names[d.Name]]) {
			u.reads[d.Name] = true
		}
	case fn != nil && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()):
		u.followMethods(fn.Name())
	case !IsUser(obj):
		u.reads[`"`+obj.Pkg().Path()+`"`] = true
	case u.table.DeclOf(obj) != nil:
		u.follow(u.table.DeclOf(obj))
	case IsTopLevel(obj) && !isVariable:
		u.follow(u.table.names[obj.Name()])
	}
}

// followMethods follows all that a call through an interface may reach.
func (u *uses) followMethods(name string) {
	if u.methods[name] {
		return
	}
	u.methods[name] = true
	for d := range u.table.All() {
		if d.Kind == Method && d.FuncDecl().Name.Name == name {
			u.follow(d)
		}
	}
}

func (u *uses) follow(d *Decl) {
	if d != nil && d.Node != nil && !u.own[d] {
		if u.own[d], u.queue = true, append(u.queue, d); d.Kind != Init {
			u.reads[d.Name] = true
		}
	}
}

func (u *uses) assign(in *Decl, place ast.Expr) {
	switch place := place.(type) {
	case *ast.Ident:
		if v, ok := in.Uses[place].(*types.Var); ok && in.Globals[v] != nil {
			u.assigns[in.Globals[v].Name] = true
		}
	case *ast.ParenExpr:
		u.assign(in, place.X)
	case *ast.StarExpr:
		u.assign(in, place.X)
	case *ast.SelectorExpr:
		u.assign(in, place.X)
	case *ast.IndexExpr:
		u.assign(in, place.X)
	case *ast.SliceExpr:
		u.assign(in, place.X)
	}
}

// Defines returns the source of the functions, types and constants that the cell declares. That of a constant is its value.
func (c *Change) Defines() map[string]string {
	sources := map[string]string{}
	for _, d := range c.Decls {
		if constant, ok := d.Object.(*types.Const); ok && c.edit.fresh[d.Name] {
			sources[d.Name] = Describe(constant.Type()) + " " + constant.Val().ExactString()
		} else if c.edit.fresh[d.Name] && d.Kind != Var {
			sources[d.Name] = d.Source.Text(d.Node.Pos(), d.Node.End())
		}
	}
	return sources
}

// Captured returns the top-level variables that the function literals of a change use.
func (c *Change) Captured() (variables []*Decl) {
	for _, d := range append([]*Decl{c.Cell}, c.Decls...) {
		if !d.IsFunction() || d.Object == nil {
			continue
		}
		ast.Inspect(d.FuncDecl().Body, func(n ast.Node) bool {
			literal, ok := n.(*ast.FuncLit)
			if ok {
				inspectNames(literal, func(id *ast.Ident) {
					if v, _ := d.Uses[id].(*types.Var); d.Globals[v] != nil {
						variables = append(variables, d.Globals[v])
					}
				})
			}
			return !ok
		})
	}
	return variables
}
