package export

import (
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// tidy checks the program, mends the unused names that a cell may have and a program may not, and formats it.
func (p *program) tidy(source string) ([]byte, error) {
	file, err := parser.ParseFile(p.table.Fset, "main.go", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("cannot export: the program would not parse: %w", err)
	}
	offset := p.table.Fset.File(file.Pos()).Offset
	unused := map[token.Pos]bool{}
	config := types.Config{Importer: p.importer, Error: func(fault error) {
		if e, _ := errors.AsType[types.Error](fault); e.Soft && strings.Contains(e.Msg, "and not used") {
			unused[e.Pos] = true
		} else if err == nil {
			_, start := cutLastLine(source[:offset(e.Pos)])
			end, _, _ := strings.Cut(source[offset(e.Pos):], "\n")
			err = fmt.Errorf("cannot export: the program would not compile: %s\n\t%s", e.Msg, strings.TrimSpace(start+end))
		}
	}}
	if _, _ = config.Check("main", p.table.Fset, []*ast.File{file}, nil); err != nil {
		return nil, err
	}

	var edits []edit
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && unused[id.Pos()] {
			edits = append(edits, use(id, stack))
		}
		return true
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.from - b.from) })
	var mended strings.Builder
	done := 0
	for _, e := range edits {
		from, to := offset(e.from), offset(e.to)
		if from == to { // A comment stays on its line.
			from = max(done, from+len(commentBeside.FindString(source[from:])))
			to = from
		}
		mended.WriteString(source[done:from] + e.text)
		done = to
	}
	return format.Source([]byte(mended.String() + source[done:]))
}

type edit struct {
	from, to token.Pos
	text     string
}

// use returns the edit after which a variable or label no longer counts as unused.
func use(id *ast.Ident, stack []ast.Node) edit {
	if label, ok := stack[len(stack)-1].(*ast.LabeledStmt); ok {
		return edit{label.Pos(), label.Colon + 1, ""}
	}
	at := func(pos token.Pos) edit { return edit{pos, pos, "\n_ = " + id.Name + ";"} }
	var inner ast.Node = id
	for _, outer := range slices.Backward(stack) {
		switch s := outer.(type) {
		case *ast.BlockStmt, *ast.CaseClause:
			return at(inner.End())
		case *ast.CommClause:
			return at(max(inner.End(), s.Colon+1))
		case *ast.IfStmt:
			return at(s.Body.Lbrace + 1)
		case *ast.ForStmt:
			return at(s.Body.Lbrace + 1)
		case *ast.RangeStmt:
			return at(s.Body.Lbrace + 1)
		case *ast.SwitchStmt:
			return inFirstClause(s.Body, at)
		case *ast.TypeSwitchStmt:
			if inner == s.Assign {
				return edit{id.Pos(), s.Assign.(*ast.AssignStmt).Rhs[0].Pos(), ""}
			}
			return inFirstClause(s.Body, at)
		}
		inner = outer
	}
	return edit{id.Pos(), id.Pos(), ""}
}

func inFirstClause(body *ast.BlockStmt, at func(token.Pos) edit) edit {
	if len(body.List) > 0 {
		return at(body.List[0].(*ast.CaseClause).Colon + 1)
	}
	e := at(body.Rbrace)
	e.text = "default:" + e.text
	return e
}
