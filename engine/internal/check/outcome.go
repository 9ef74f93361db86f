package check

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// retypeVariables settles which type each variable has, and reports whether that calls for another round.
func (r *round) retypeVariables() (again bool) {
	for name, d := range r.written {
		if d.Kind == Var && !r.fresh[name] && r.table.TypeKey(r.pkg.Scope().Lookup(name).Type()) != r.table.TypeKey(d.Object.Type()) {
			if _, loss := r.table.Fit(d.Object.Type(), r.pkg.Scope().Lookup(name).Type()); loss != nil {
				r.pinned[name], again = loss, true
			}
		}
	}
	last := map[string]*types.Var{}
	for _, v := range r.localVariables() {
		last[v.Name()] = v
	}
	for name, v := range last {
		if !r.isUsedElsewhere(v) || strings.Contains(r.table.TypeKey(v.Type()), "invalid type") {
			continue
		}
		forward, earlier := r.table.newVariable(name, v.Type()), r.lookup(name)
		if earlier != nil && (r.forwarded[name] && earlier.Key == forward.Key || !r.forwarded[name] && r.newType(name, earlier).Key == forward.Key) {
			continue
		}
		if !r.forwarded[name] && earlier != nil && earlier.Kind == Var && earlier.Object != nil {
			r.changed["earlier "+name] = earlier
		}
		r.changed[name], r.forwarded[name], again = forward, true, true
		delete(r.pinned, name)
	}
	return again
}

// localVariables returns the variables that the statements declare at the top level, in order.
func (r *round) localVariables() []*types.Var {
	var variables []*types.Var
	for _, stmt := range r.cell.Stmts {
		for _, id := range split.Declared(stmt) {
			if v, ok := r.Defs[id].(*types.Var); ok && !r.cell.IsLocal(stmt) {
				variables = append(variables, v)
			}
		}
	}
	return variables
}

func (r *round) isUsedElsewhere(v *types.Var) bool {
	return r.usedByDeclarations(v.Name()) || r.mistakenForBuiltin(v)
}

func (r *round) usedByDeclarations(name string) bool {
	if r.declarationsUse == nil {
		r.declarationsUse = map[string]bool{}
		for _, decl := range r.cell.Decls {
			for _, used := range r.topLevelUses(decl) {
				r.declarationsUse[used] = true
			}
		}
	}
	return r.declarationsUse[name] || len(r.table.users[name]) > 0
}

// mistakenForBuiltin reports whether the cell's declarations mean a variable where this round saw a built-in function.
// They mean the built-in only if they call it, and the variable cannot be called.
func (r *round) mistakenForBuiltin(v *types.Var) (mistaken bool) {
	builtin := types.Universe.Lookup(v.Name())
	if _, isType := builtin.(*types.TypeName); builtin == nil || isType {
		return false
	}
	for _, decl := range r.cell.Decls {
		ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && r.Uses[id] == builtin {
				call, ok := stack[len(stack)-1].(*ast.CallExpr)
				mistaken = mistaken || !ok || call.Fun != id || isFunction(v.Type())
			}
			return true
		})
	}
	return mistaken
}

// topLevelUses returns the names in n whose meaning a top-level declaration could change.
func (r *round) topLevelUses(n ast.Node) []string {
	names := map[string]bool{}
	inspectNames(n, func(id *ast.Ident) {
		_, defined := r.Defs[id]
		switch used := r.Uses[id]; used.(type) {
		case nil:
			names[id.Name] = names[id.Name] || !defined
		case *types.PkgName:
		default:
			names[id.Name] = names[id.Name] || IsTopLevel(used)
		}
	})
	maps.DeleteFunc(names, func(_ string, used bool) bool { return !used })
	return slices.Sorted(maps.Keys(names))
}

// newType returns the variable that a declaration becomes in this round.
func (r *round) newType(name string, d *Decl) *Decl {
	if d == nil || r.written[name] != d || d.Kind != Var || r.fresh[name] || r.pinned[name] != nil {
		return d
	}
	return r.table.newVariable(d.Name, r.pkg.Scope().Lookup(name).Type())
}
