package store

import (
	"context"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// Commit applies a change, which may be nil. From then on all code calls the new functions, and all values have the new methods.
func (s *Store) Commit(change *check.Change) {
	if change == nil {
		return
	}
	var stuck []*check.Decl
	if s.declare(change) || len(change.Moves) > 0 {
		stuck = s.moveValues(change.Moves, nil)
	}
	s.keep(stuck)
}

// declare is Commit but for moving values to other types, and reports whether it has replaced any.
func (s *Store) declare(change *check.Change) (replaced bool) {
	s.kept = change.Kept
	for _, d := range change.Captured() {
		s.variable(d).isCaptured = true
	}
	decls := change.Touched()
	earlier := s.lineages(decls)
	change.Commit()

	var touched []string
	for _, d := range change.Decls {
		switch {
		case isDefinedType(d):
			s.newest[d.Lineage()], touched = d, append(touched, d.Lineage())
		case d.Kind == check.Func && d.Object != nil:
			s.newest[d.SlotKey()] = d
		case d.Kind == check.Method && d.Object != nil:
			touched = append(touched, s.Table.Lineage(check.Receiver(d.Object.(*types.Func)).Obj()))
			s.recovering[d.Object.Name()] = s.recovering[d.Object.Name()] || callsRecover(d)
		}
	}
	for name, lineage := range earlier {
		if d := s.Table.Lookup(name); d == nil || !isDefinedType(d) || d.Lineage() != lineage {
			s.realm.Replace(lineage)
			replaced = true
		}
	}
	for _, d := range decls {
		if s.refresh(d.Name); d.Kind == check.Method {
			s.refresh(methodKey(d.FuncDecl().Name.Name))
		}
	}
	slices.Sort(touched)
	s.retype(s.realm.Renew(slices.Compact(touched)))
	return replaced
}

func (s *Store) refresh(name string) {
	for _, key := range slices.Sorted(maps.Keys(s.functions[name])) {
		s.functions[name][key].refresh()
	}
}

// lineages returns those of the defined types that now have the names of some declarations.
func (s *Store) lineages(decls []*check.Decl) map[string]string {
	lineages := map[string]string{}
	for _, named := range decls {
		if d := s.Table.Lookup(named.Name); d != nil && isDefinedType(d) {
			lineages[d.Name] = d.Lineage()
		}
	}
	return lineages
}

func isDefinedType(d *check.Decl) bool {
	name, ok := d.Object.(*types.TypeName)
	return ok && !name.IsAlias()
}

func callsRecover(d *check.Decl) bool {
	for n := range ast.Preorder(d.FuncDecl().Body) {
		if id, ok := n.(*ast.Ident); ok && d.Uses[id] == types.Universe.Lookup("recover") {
			return true
		}
	}
	return false
}

// keep gives names back to the variables that are stuck with their earlier types, and tells of all that keep theirs.
func (s *Store) keep(stuck []*check.Decl) {
	byReason := map[string][]string{}
	for _, kept := range s.kept {
		byReason[kept.Why.Error()] = append(byReason[kept.Why.Error()], kept.Name)
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		verb := map[bool]string{false: "keeps its", true: "keep their"}[len(byReason[why]) > 1]
		s.notify("%s %s earlier type, since %s.", strings.Join(byReason[why], ", "), verb, why)
	}
	if s.kept = nil; len(stuck) > 0 {
		s.Commit(s.Table.Keep(stuck, s.Library.Importer(context.Background())))
		s.Retractions++
	}
}

// Forget removes names, and lets go of the values of those that are variables.
func (s *Store) Forget(names []string) {
	s.Commit(s.Table.Forget(names, s.Library.Importer(context.Background())))
	maps.DeleteFunc(s.variables, func(_ string, v *variable) bool { return slices.Contains(names, v.name) })
}
