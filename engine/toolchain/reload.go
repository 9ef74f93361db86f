package toolchain

import (
	"context"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/progress"
)

// A Reloaded is a package of which the process has a new version beside the old one.
type Reloaded struct {
	// Import is how cells spell it. Old and New are the paths of the two versions, in go/types, reflect and symbols.
	Import, Old, New string
	// Edited says that the change begins here, and not in one of its imports.
	Edited bool
	// Variables holds those of a local package whose declarations are the same in both. The new ones have been initialised.
	Variables []Variable
}

// Reload loads a new version of each imported package that has changed, and of each that imports one.
// From then on every path that a package has had stands for the new version. When nothing has changed it starts no process.
//
// After an error the old versions stay. It is the compiler's, with the edited file and line, or a panic of the
// package's initialisation, or a [*RestartError] for C, assembly and basinbook's own libraries, or a [*NewWorker].
func (t *Toolchain) Reload(ctx context.Context) (reloaded []Reloaded, err error) {
	l := t.current.Load()
	if l == nil || built().Local.Edited() {
		return nil, t.Stale()
	}
	bar := progress.Start("reloading packages", 0)
	defer bar.Done()
	err = l.Imports.Reload(ctx, lineCounter{bar}, func(edits []modules.Edit) error {
		if l.Tools.Plugins() != nil {
			return t.demandWorker(ctx, l, nil)
		}
		for _, edit := range edits {
			if err := t.loadTable(ctx, l, edit.After.Root().Path); err != nil {
				return err
			}
		}
		reloaded = describeEdits(edits)
		return nil
	})
	return reloaded, err
}

func describeEdits(edits []modules.Edit) []Reloaded {
	byImport := map[string]Reloaded{}
	for _, edit := range edits {
		for _, p := range edit.After.Foreign() {
			if old := edit.Before.Find(p.ImportPath); old != nil && old.Path != p.Path {
				byImport[p.ImportPath] = Reloaded{p.ImportPath, old.Path, p.Path, slices.Contains(edit.Changed, p.ImportPath), pairVariables(old.Path, p.Path)}
			}
		}
	}
	return slices.SortedFunc(maps.Values(byImport), func(a, b Reloaded) int { return strings.Compare(a.Import, b.Import) })
}

// A Variable is a package-level variable, exported or not, in two versions of its package. Both can be set.
type Variable struct {
	Name     string
	Old, New reflect.Value
}

func pairVariables(oldPath, newPath string) (pairs []Variable) {
	type declaration struct{ name, digest any }
	old := map[declaration]any{}
	for v := range variablesOf(oldPath) {
		old[declaration{v[0], v[1]}] = v[2]
	}
	for v := range variablesOf(newPath) {
		if address, ok := old[declaration{v[0], v[1]}]; ok {
			pairs = append(pairs, Variable{v[0].(string), reflect.ValueOf(address).Elem(), reflect.ValueOf(v[2]).Elem()})
		}
	}
	return pairs
}

// variablesOf yields the name, the digest and the address of each variable of a local package in the process.
func variablesOf(path string) iter.Seq[[]any] {
	stored, _ := variables.Load(path)
	list, _ := stored.([]any)
	return slices.Chunk(list, 3)
}

// Stale returns a [*RestartError] if an imported package is no longer what its source files and go.mod say.
// Saving a file unchanged, or undoing an edit, leaves nothing stale.
func (t *Toolchain) Stale() error {
	if built().Local.Edited() {
		return &RestartError{Reason: "a local module that basinbook itself uses has changed"}
	}
	if l := t.current.Load(); l != nil {
		return l.Imports.Stale(context.Background())
	}
	return nil
}
