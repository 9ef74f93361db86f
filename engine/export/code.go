package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// read translates a whole declaration or statement.
func (r reader) read(n ast.Node) code {
	c := code{text: r.text(n)}
	c.above, c.beside = r.comments(n)
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		r.observe(n, r.Facts)
		if v := r.entityOf(r.Uses[r.Addressed(n, r.TypeOf)], r.Facts); v != nil {
			v.addressed = true
		}
		if e, ok := n.(ast.Expr); ok && !c.boxes {
			c.boxes = r.holdsInterface(r.TypeOf(e))
		}
		if id, ok := n.(*ast.Ident); ok {
			if f, ok := r.Uses[id].(*types.Func); ok && !r.callsNow(id, stack) {
				if e := r.entityOf(f, r.Facts); e != nil {
					c.keeps = append(c.keeps, e)
				}
			}
		}
		return true
	})
	return c
}

// callsNow reports whether a function's name is called in place, outside any function literal or go statement.
func (r reader) callsNow(id *ast.Ident, stack []ast.Node) (called bool) {
	for _, n := range stack {
		switch n := n.(type) {
		case *ast.FuncLit, *ast.GoStmt:
			return false
		case *ast.CallExpr:
			called = called || r.NameOf(n.Fun) == id
		}
	}
	return called
}

func (r reader) text(n ast.Node) string { return r.textBetween(n, n.Pos(), n.End(), r.mark) }

// textBetween returns a part of n's source, with each identifier spelled as given.
func (r reader) textBetween(n ast.Node, from, to token.Pos, spell func(*ast.Ident) string) string {
	var text strings.Builder
	selected := map[*ast.Ident]bool{}
	for n := range ast.Preorder(n) {
		if s, ok := n.(*ast.SelectorExpr); ok {
			selected[s.Sel] = true
		}
		if id, ok := n.(*ast.Ident); ok && from <= id.Pos() && id.Pos() < to {
			text.WriteString(r.Source.Text(from, id.Pos()))
			if !selected[id] {
				text.WriteString(r.dotImport(id))
			}
			text.WriteString(spell(id))
			from = id.End()
		}
	}
	return text.String() + r.Source.Text(from, to)
}

func (r reader) mark(id *ast.Ident) string {
	obj := r.Uses[id]
	if obj == nil {
		obj = r.Defs[id]
	}
	e := r.entityOf(obj, r.Facts)
	if e == nil {
		return id.Name
	}
	if field, ok := r.Defs[id].(*types.Var); ok && field.Embedded() {
		e.embedded = true
	}
	return e.String()
}

// dotImport returns the qualifier that a name from a dot import lacks.
func (r reader) dotImport(id *ast.Ident) string {
	obj := r.Uses[id]
	if obj == nil || obj.Pkg() == nil || check.IsUser(obj) || obj.Parent() != obj.Pkg().Scope() {
		return ""
	}
	e := r.packageAs(obj.Pkg().Name(), obj.Pkg().Path())
	e.unshadowed = true
	return fmt.Sprint(e, ".")
}

var (
	commentBeside = regexp.MustCompile(`^[ \t;]*(//.*)`)
	opensLine     = regexp.MustCompile(`^\s*(type|var)?\s*$`)
)

// comments returns the comment lines and blank lines above n, and the comment after it on its line.
func (r reader) comments(n ast.Node) (above, beside string) {
	file := r.table.Fset.File(n.Pos())
	if m := commentBeside.FindStringSubmatch(r.Source.Text(n.End(), file.Pos(file.Size()))); m != nil {
		beside = " " + m[1]
	}
	rest, line := cutLastLine(r.Source.Text(file.Pos(0), n.Pos()))
	if !opensLine.MatchString(line) {
		return "", beside
	}
	for {
		rest, line = cutLastLine(rest)
		line = strings.TrimSpace(line)
		// The cell's parts are separated by line directives.
		if line != "" && !strings.HasPrefix(line, "//") || strings.HasPrefix(line, "//line ") || strings.HasPrefix(line, "//go:build") {
			return above, beside
		}
		above = line + "\n" + above
	}
}

func cutLastLine(text string) (rest, line string) {
	i := strings.LastIndexByte(text, '\n')
	return text[:max(i, 0)], text[i+1:]
}
