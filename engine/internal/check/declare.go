package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// declare enters the cell's declarations in the edit, and finds its imports.
func (e *edit) declare() error {
	for _, decl := range e.cell.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Body == nil {
				return e.cell.Errorf(decl.Pos(), "missing function body")
			}
			if name := FunctionName(decl); decl.Name.Name != "_" && name != "init" {
				e.enter(name, map[bool]Kind{false: Func, true: Method}[decl.Recv != nil], decl, decl.Doc)
			}
		case *ast.GenDecl:
			e.declareGroup(decl)
		}
	}
	for _, stmt := range e.cell.Stmts {
		for _, id := range split.Declared(stmt) {
			if d := e.changed[id.Name]; d != nil && d.Kind != Var && !e.cell.IsLocal(stmt) {
				return e.cell.Errorf(id.Pos(), "%s redeclared in this cell", id.Name)
			}
			e.locals = append(e.locals, id.Name)
		}
	}
	e.dropEarlierMethods()
	nodes := e.cell.Code()
	e.numberLocalTypes(nodes)
	slices.Sort(e.locals)
	e.mentioned = mentions(nodes...)
	return e.findImports(nodes)
}

// dropEarlierMethods takes from each type that is declared again the methods that stood in one cell with it,
// unless they are given again. A whole program keeps no others either.
func (e *edit) dropEarlierMethods() {
	for name := range e.fresh {
		earlier := e.table.names[name]
		for user := range e.table.users[name] {
			method := e.table.names[user]
			if method.ReceiverName() == name && !e.fresh[user] && (e.cell.IsProgram || earlier != nil && method.Source == earlier.Source) {
				e.changed[user] = nil
			}
		}
	}
}

func (e *edit) numberLocalTypes(nodes []ast.Node) {
	count := 0
	for _, root := range nodes {
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			if spec, ok := n.(*ast.TypeSpec); ok && len(stack) > 1 && !spec.Assign.IsValid() {
				count++
				e.table.ordinals[spec.Name.Pos()] = count
			}
			return true
		})
	}
}

func (e *edit) declareGroup(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			e.enter(spec.Name.Name, Type, spec, cmp.Or(spec.Doc, group.Doc))
		case *ast.ValueSpec:
			for _, id := range spec.Names {
				e.enter(id.Name, Kind(group.Tok.String()), group, cmp.Or(spec.Doc, spec.Comment, group.Doc))
			}
		}
	}
}

func (e *edit) enter(name string, kind Kind, node ast.Node, doc *ast.CommentGroup) {
	if name != "_" {
		e.changed[name] = &Decl{Name: name, Kind: kind, Node: node, Source: e.cell, Doc: doc.Text()}
		e.fresh[name] = true
	}
}

// FunctionName returns the name of a function, which is "T.m" for a method.
func FunctionName(fn *ast.FuncDecl) string {
	if fn.Recv == nil || len(fn.Recv.List) == 0 {
		return fn.Name.Name
	}
	receiver := ""
	inspectNames(fn.Recv.List[0].Type, func(id *ast.Ident) { receiver = cmp.Or(receiver, id.Name) })
	return receiver + "." + fn.Name.Name
}

// valueSpecs returns the specifications of variables among decls.
func valueSpecs(decls []ast.Decl) []*ast.ValueSpec {
	var specs []*ast.ValueSpec
	for _, decl := range decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.VAR {
			for _, spec := range group.Specs {
				specs = append(specs, spec.(*ast.ValueSpec))
			}
		}
	}
	return specs
}
