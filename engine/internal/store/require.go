package store

import (
	"context"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/library"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// Require loads what a change needs of libraries, or says why it cannot be had.
func (s *Store) Require(ctx context.Context, change *check.Change) error {
	paths, generics := slices.Clone(change.Imports), map[*types.Func]bool{}
	for _, obj := range change.Cell.Uses {
		if _, isConstant := obj.(*types.Const); obj.Pkg() == nil || check.IsUser(obj) || isConstant {
			continue
		}
		if check.IsTopLevel(obj) && !slices.Contains(paths, obj.Pkg().Path()) {
			paths = append(paths, obj.Pkg().Path())
		}
		if fn, ok := obj.(*types.Func); ok && library.IsGeneric(fn) {
			generics[fn.Origin()] = true
		}
	}
	if err := s.loadTables(ctx, paths...); err != nil {
		return err
	}
	for fn := range generics {
		if _, err := s.Library.Source(ctx, fn); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) loadTables(ctx context.Context, paths ...string) error {
	paths = slices.DeleteFunc(paths, func(path string) bool { return s.loaded[path] || path == "unsafe" || symbols.Preloaded(path) })
	if len(paths) > 0 {
		slices.Sort(paths)
		if err := s.toolchain.LoadTables(ctx, paths...); err != nil {
			return fmt.Errorf("could not load %s: %w", strings.Join(paths, ", "), err)
		}
		for _, path := range paths {
			s.loaded[path] = true
		}
		s.retype(s.realm.Adopt())
	}
	return nil
}
