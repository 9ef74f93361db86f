package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// throughPointers rewrites the uses of the variables that are held by pointers.
func (p *program) throughPointers(text string) string {
	for _, v := range p.entities {
		if v.pointer != nil {
			if v.selectable {
				text = strings.ReplaceAll(text, fmt.Sprint(v, "."), fmt.Sprint(v.pointer, "."))
			}
			text = strings.ReplaceAll(text, v.String(), fmt.Sprint("(*", v.pointer, ")"))
		}
	}
	return text
}

// addressed returns the top-level variable to which, or into which, an expression makes a pointer, or nil.
func (r reader) addressed(n ast.Node) *entity {
	var operand ast.Expr
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			operand = n.X
		}
	case *ast.SliceExpr:
		operand = r.container(n.X)
	case *ast.SelectorExpr:
		if s := r.Selections[n]; s != nil && s.Kind() == types.MethodVal && takesAddress(s) {
			operand = n.X
		}
	}
	for {
		switch e := ast.Unparen(operand).(type) {
		case *ast.SelectorExpr:
			operand = r.container(e.X)
		case *ast.IndexExpr:
			operand = r.container(e.X)
		case *ast.Ident:
			return r.entityOf(r.Uses[e], r.Facts)
		default:
			return nil
		}
	}
}

// container returns e unless its fields and elements lie elsewhere.
func (r reader) container(e ast.Expr) ast.Expr {
	switch r.TypeOf(e).Underlying().(type) {
	case *types.Pointer, *types.Slice, *types.Map, *types.Basic:
		return nil
	}
	return e
}

// takesAddress reports whether a method has a pointer for its receiver, and is selected from something else.
func takesAddress(s *types.Selection) bool {
	receiver := s.Obj().(*types.Func).Signature().Recv().Type()
	return check.Deref(receiver) != receiver && check.Deref(s.Recv()) == s.Recv()
}
