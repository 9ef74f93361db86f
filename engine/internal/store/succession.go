package store

import (
	"context"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/move"
)

// succession leads from each type to the one that its names mean now.
func (s *Store) succession() *move.Succession {
	described, known := s.realm.Described(), map[reflect.Type]reflect.Type{}
	losses := map[reflect.Type]error{}
	var next func(reflect.Type) reflect.Type
	find := func(t reflect.Type) reflect.Type {
		if own := described[t]; own != nil {
			if latest := s.realm.Rename(own.Go, s.latest); s.realm.Of(latest) != own {
				if _, loss := s.Table.Fit(own.Go, latest); loss != nil {
					losses[t] = loss
					return t
				}
				return s.realm.Of(latest).Reflect()
			}
		}
		if !abi.IsMade(t) {
			if reloaded := s.reloadedType(t, next); reloaded != nil {
				return reloaded
			}
		}
		if t.Name() != "" {
			return t
		}
		return abi.Rebuild(t, next)
	}
	next = func(t reflect.Type) reflect.Type {
		if known[t] == nil {
			known[t] = find(s.realm.Renewed(t))
		}
		return known[t]
	}
	return &move.Succession{Next: next, Refusal: func(t reflect.Type) error { return losses[s.realm.Renewed(t)] }}
}

// latest returns the defined type that has taken the name of another.
func (s *Store) latest(name *types.TypeName) *types.TypeName {
	var found types.Object
	if path := s.Table.NewestPath(name.Pkg().Path()); check.IsUser(name) {
		if d := s.Table.Lookup(name.Name()); d != nil {
			found = d.Object
		}
	} else if path != name.Pkg().Path() {
		if pkg, err := s.Library.Importer(context.Background()).Import(path); err == nil {
			found = pkg.Scope().Lookup(name.Name())
		}
	}
	parameters := func(name *types.TypeName) int { return name.Type().(*types.Named).TypeParams().Len() }
	if heir, ok := found.(*types.TypeName); ok && !heir.IsAlias() && parameters(heir) == parameters(name) {
		return heir
	}
	return name
}

// qualifier matches the path of a package in a type's arguments.
var qualifier = regexp.MustCompile(`[\w./~-]+\.`)

// reloadedType returns what a compiled type is in the new versions of the packages, or nil. Export data
// does not have those that only a package's own code mentions.
func (s *Store) reloadedType(t reflect.Type, next func(reflect.Type) reflect.Type) reflect.Type {
	path := func(t reflect.Type) string {
		found := t.PkgPath()
		if t.Name() == "" && t.Kind() == reflect.Struct {
			for f := range t.Fields() {
				found = max(found, f.PkgPath)
			}
		}
		return found
	}
	text, arguments, isInstance := strings.Cut(t.String(), "[")
	if isInstance {
		text += "[" + qualifier.ReplaceAllStringFunc(arguments, func(q string) string { return s.Table.NewestPath(strings.TrimSuffix(q, ".")) + "." })
	}
	newest := s.Table.NewestPath(path(t))
	if newest == path(t) && (t.Name() == "" || text == t.String()) {
		return nil
	}
	if t.Name() == "" {
		text = t.String()
	}
	return abi.Find(text, func(found reflect.Type) bool {
		return path(found) == newest && found.String() == text &&
			(t.Name() != "" || slices.EqualFunc(abi.Parts(t), abi.Parts(found), func(a, b reflect.Type) bool { return next(a) == b }))
	})
}
