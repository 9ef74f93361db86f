package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// FinalValues returns how many values of the cell's final expression are displayed, counting from the first,
// and whether its last is an error that fails the cell.
func (d *Decl) FinalValues() (shown int, endsInError bool) {
	results := Results(d.TypeOf(d.Source.Final))
	shown = len(results)
	if endsInError = shown > 0 && types.Identical(results[shown-1], ErrorType); endsInError {
		shown--
	}
	if call, ok := ast.Unparen(d.Source.Final).(*ast.CallExpr); d.Source.Quiet || ok && countsTransfer(d.Callee(call)) {
		shown = 0
	}
	return shown, endsInError
}

var transfers = regexp.MustCompile(`^(F?[pP]rint|[FS]?[sS]can|Write|Read|Copy|Discard)`)

// countsTransfer reports whether a function moves data, and returns only how much and an error.
func countsTransfer(callee types.Object) bool {
	fn, ok := callee.(*types.Func)
	if !ok {
		return callee == types.Universe.Lookup("copy")
	}
	results := Results(fn.Signature().Results())
	return transfers.MatchString(fn.Name()) && len(results) == 2 && types.Identical(results[1], ErrorType) &&
		(results[0] == types.Typ[types.Int] || results[0] == types.Typ[types.Int64]) && isMover(fn)
}

// isMover tells Read and Write from functions such as binary.ReadVarint, whose number is the value that they read.
func isMover(fn *types.Func) bool {
	switch name := fn.Name(); {
	case strings.HasPrefix(name, "Read"):
		return slices.Contains([]string{"Read", "ReadAt", "ReadFrom", "ReadFull", "ReadAtLeast"}, name) && fn.Signature().Params().Len() > 0
	case IsUser(fn):
		return fn.Signature().Recv() != nil && slices.Contains([]string{"Write", "WriteAt", "WriteTo", "WriteString"}, name)
	}
	return true
}

// Callee returns the function, method, built-in or variable that a call names, or nil.
func (f *Facts) Callee(call *ast.CallExpr) types.Object { return f.Uses[f.NameOf(call.Fun)] }

// NameOf returns the last identifier of a name that may be qualified, selected or instantiated, or nil.
func (f *Facts) NameOf(e ast.Expr) *ast.Ident {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.IndexExpr:
		if f.Types[e.Index].IsType() {
			return f.NameOf(e.X)
		}
	case *ast.IndexListExpr:
		return f.NameOf(e.X)
	}
	return nil
}

// Results returns the types of the values of an expression that has the type t.
func Results(t types.Type) []types.Type {
	tuple, ok := t.(*types.Tuple)
	if !ok {
		return []types.Type{t}
	}
	var results []types.Type
	for v := range tuple.Variables() {
		results = append(results, v.Type())
	}
	return results
}

// Addressed returns the name of the variable to which, or into which, n makes a pointer, openly or not, or nil.
func (f *Facts) Addressed(n ast.Node, typeOf func(ast.Expr) types.Type) *ast.Ident {
	array := func(e ast.Expr) ast.Expr {
		if _, ok := typeOf(e).Underlying().(*types.Array); ok {
			return e
		}
		return nil
	}
	var operand ast.Expr
	switch n := n.(type) {
	case *ast.UnaryExpr:
		if n.Op == token.AND {
			operand = n.X
		}
	case *ast.SliceExpr:
		operand = array(n.X)
	case *ast.SelectorExpr:
		if f.addressesReceiver(n) {
			operand = n.X
		}
	}
	for {
		switch e := ast.Unparen(operand).(type) {
		case *ast.Ident:
			return e
		case *ast.IndexExpr:
			operand = array(e.X)
		case *ast.SelectorExpr:
			if sel := f.Selections[e]; sel == nil || sel.Indirect() {
				return nil
			}
			operand = e.X
		default:
			return nil
		}
	}
}

func (f *Facts) addressesReceiver(e *ast.SelectorExpr) bool {
	sel := f.Selections[e]
	return sel != nil && sel.Kind() == types.MethodVal && !isPointer(sel.Recv()) && HasPointerReceiver(sel.Obj().(*types.Func))
}
