package syntax

import (
	"go/ast"
	"go/token"
	"slices"
)

// Statements lists, in order, the lines of a cell on which a statement begins, and so a breakpoint can be.
func Statements(source string) (lines []int) {
	for _, part := range read(source).parts {
		add := func(n ast.Node) { lines = append(lines, part.Line+part.cell.Position(n.Pos()).Line) }
		for _, root := range part.code {
			if group, ok := root.(*ast.GenDecl); ok && group.Tok == token.VAR {
				for _, spec := range group.Specs {
					add(spec)
				}
			}
			for n := range ast.Preorder(root) {
				switch n := n.(type) {
				case *ast.BlockStmt, *ast.LabeledStmt, *ast.CaseClause, *ast.EmptyStmt:
				case *ast.CommClause:
					n.Comm = nil // it is a part of the select
				case ast.Stmt:
					add(n)
				}
			}
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
