package lower

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/rtype"
)

// An instance is a declaration with the type arguments that it is lowered for.
type instance struct {
	*check.Decl
	substitution *rtype.Substitution
}

func (in *instance) sub(t types.Type) types.Type { return in.substitution.Type(t) }

// typeOf returns the type that an expression has in this instance.
func (in *instance) typeOf(e ast.Expr) types.Type { return in.sub(in.TypeOf(e)) }

// local returns the local variable that an identifier names, or nil.
func (in *instance) local(id *ast.Ident) *types.Var {
	v, ok := in.ObjectOf(id).(*types.Var)
	if !ok || v.IsField() || in.Globals[v] != nil || check.IsTopLevel(v) {
		return nil
	}
	return v
}

// selector returns the selector in a name that may be instantiated, or nil.
func selector(e ast.Expr) *ast.SelectorExpr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return selector(e.X)
	case *ast.IndexListExpr:
		return selector(e.X)
	case *ast.SelectorExpr:
		return e
	}
	return nil
}

func (in *instance) selection(e ast.Expr) *types.Selection { return in.Selections[selector(e)] }

func (in *instance) typeArguments(name ast.Expr) []types.Type {
	return in.substitution.Types(slices.Collect(in.Instances[in.NameOf(name)].TypeArgs.Types()))
}

// instanceOf returns a method with the signature that it has in this instance.
func (in *instance) instanceOf(method *types.Func) *types.Func {
	sig := in.sub(method.Type()).(*types.Signature)
	return types.NewFunc(method.Pos(), method.Pkg(), method.Name(), types.NewSignatureType(nil, nil, nil, sig.Params(), sig.Results(), sig.Variadic()))
}

// isBlank reports whether e is absent or the blank identifier.
func isBlank(e ast.Expr) bool {
	id, ok := ast.Unparen(e).(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}
