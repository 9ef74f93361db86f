package export

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// The changes that a session makes to its names, and that a program has no way to make.

func (p *program) checkRedefinitions(cell Cell, change *check.Change) error {
	at := place{cell.Cell, 1}
	for _, v := range change.Variables {
		// The name would mean one variable or the other, depending on how far the cell got.
		if old := p.table.Lookup(v.Name); cell.MayFail && old != nil && old.Key != v.Key {
			return at.refuse("a cell that may fail gives %s another type; use a new name", v.Name)
		}
	}
	if dropped := change.Dropped(); len(dropped) > 0 {
		return at.refuse("this drops %s, which a program cannot do; keep one definition of the type", dropped[0].Name)
	}
	return nil
}

// checkOrder refuses the statements whose meaning lies in a variable coming to exist only when its declaration runs.
// In a program it exists all along.
func checkOrder(cell engine.Cell, change *check.Change) error {
	code, unset := change.Cell, slices.Clone(change.Unset)
	for _, stmt := range code.FuncDecl().Body.List {
		at := place{cell, max(code.Source.Position(stmt.Pos()).Line, 1)}
		for n := range ast.Preorder(stmt) {
			id, _ := n.(*ast.Ident)
			if fn, ok := code.Uses[id].(*types.Func); ok && code.Table.DeclOf(fn) != nil {
				if early := slices.IndexFunc(unset, func(v *check.Decl) bool { return usesVariable(code.Table.DeclOf(fn), v) }); early >= 0 {
					return at.refuse("%s may use %s before it is declared; declare it first", fn.Name(), unset[early].Name)
				}
			}
		}
		for _, id := range split.Declared(stmt) {
			v, _ := code.Defs[id].(*types.Var)
			if v != nil && !v.Pos().IsValid() { // a copy that check has made
				return at.refuse("a closure in the new %s uses the earlier %[1]s; give one of them another name", id.Name)
			}
			if earlier, _ := code.Uses[id].(*types.Var); code.Source.IsLocal(stmt) && code.Globals[earlier] != nil {
				return at.refuse("%s is declared both above and below the %%%% line; give one of them another name", id.Name)
			}
			unset = slices.DeleteFunc(unset, func(d *check.Decl) bool { return d == code.Globals[v] })
		}
	}
	return nil
}

func usesVariable(fn, variable *check.Decl) bool {
	return fn.Reaches(func(obj types.Object, facts *check.Facts) bool {
		v, _ := obj.(*types.Var)
		return facts.Globals[v] != nil && facts.Globals[v].Key == variable.Key
	})
}

// checkMoves refuses the use of a variable that has followed its type to other fields, until it is declared again.
func (p *program) checkMoves(cell engine.Cell, change *check.Change) error {
	for _, m := range change.Moves {
		p.moved[m.To.Name] = true
	}
	if slices.ContainsFunc(change.Decls, p.succeedsBoxedType) {
		for v := range p.table.All() {
			if v.Kind == check.Var && v.Object != nil && mayHoldAny(v.Object.Type(), map[types.Type]bool{}) {
				p.moved[v.Name] = true
			}
		}
	}
	reads, _ := change.Uses()
	for _, name := range reads {
		if p.moved[name] {
			return place{cell, 1}.refuse("%s has moved to a type that was declared again, or may hold values that have, which a program cannot do; keep one definition of the type", name)
		}
	}
	for _, v := range change.Variables {
		delete(p.moved, v.Name)
	}
	return nil
}

// succeedsBoxedType reports whether values in interfaces move to a type that is declared with other fields.
func (p *program) succeedsBoxedType(d *check.Decl) bool {
	earlier := p.table.Lookup(d.Name)
	if d.Kind != check.Type || d.Object == nil || earlier == nil || earlier.Kind != check.Type || earlier.Object == nil || earlier.Lineage() == d.Lineage() {
		return false
	}
	_, loss := p.table.Fit(earlier.Object.Type(), d.Object.Type())
	return loss == nil && p.entityOf(earlier.Object, nil).boxed
}

// mayHoldAny reports whether a type has an interface in it. The private fields of libraries' types count.
func mayHoldAny(t types.Type, seen map[types.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return mayHoldAny(f.Type(), seen) })
	case *types.Map:
		return mayHoldAny(u.Key(), seen) || mayHoldAny(u.Elem(), seen)
	case interface{ Elem() types.Type }:
		return mayHoldAny(u.Elem(), seen)
	}
	return types.IsInterface(t)
}
