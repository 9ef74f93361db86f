package modules

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
)

// An Edit is an import whose code is no longer what the session has.
type Edit struct {
	Before, After *Listing
	// Changed holds the packages in which the change begins.
	Changed []string
}

// edits compiles the imports whose files, modules or flags have changed. It adopts those whose code is still the same.
func (r *Resolver) edits(ctx context.Context, log io.Writer) (edits []Edit, err error) {
	adopted := r.listings()
	w := sync.OnceValue(r.Workspace) // most sessions have no foreign import, and this runs before each cell
	maps.DeleteFunc(adopted, func(path string, l *Listing) bool {
		return !slices.ContainsFunc(l.Packages, (*Package).Foreign) || r.builtin(path) || w().Current(l, path) || Alone(r.Tools).Current(l, path)
	})
	if len(adopted) == 0 {
		return nil, nil
	}
	paths := slices.Sorted(maps.Keys(adopted))
	var listings []*Listing
	err = r.getting(ctx, log, func() (err error) {
		listings, err = r.list(ctx, r.Workspace(), paths, log)
		return err
	})
	if err != nil && ctx.Err() == nil && !slices.ContainsFunc(paths, r.needsNotebook) {
		return nil, nil
	}
	for i, l := range listings {
		if err := r.checkHost(l); err != nil {
			return nil, err
		}
		if changed := differences(adopted[paths[i]], l); len(changed) > 0 {
			edits = append(edits, Edit{adopted[paths[i]], l, changed})
		} else if err := r.adoptNew(ctx, l); err != nil {
			return nil, err
		}
	}
	return edits, err
}

// Stale returns a [*RestartError] if an imported package is no longer what its source files and go.mod say.
// Saving a file unchanged, or undoing an edit, leaves nothing stale.
func (r *Resolver) Stale(ctx context.Context) error {
	edits, err := r.edits(ctx, nil)
	_, restart := errors.AsType[*RestartError](err)
	switch {
	case err != nil && !restart && ctx.Err() == nil:
		return &RestartError{fmt.Sprintf("an imported package has changed, and now fails to build (%v)", err)}
	case err == nil && len(edits) > 0:
		return Changed(edits[0].Changed[0])
	}
	return err
}

// Reload adopts the edited imports, under fresh paths if there are plugins, and calls load.
// If that or the compiler fails, the session keeps what it had.
func (r *Resolver) Reload(ctx context.Context, log io.Writer, load func([]Edit) error) (err error) {
	edits, err := r.edits(ctx, log)
	if err != nil || len(edits) == 0 {
		return err
	}
	for _, edit := range edits {
		defer func() {
			if err != nil {
				r.adopt(edit.Before)
			}
		}()
		if err := r.adoptNew(ctx, edit.After); err != nil {
			return err
		}
	}
	return load(edits)
}

// Get requires a module, written as for `go get`, in the notebook's go.mod or else in its private module.
// A [*RestartError] means that the requirement is recorded, but changes code that the process already has.
func (r *Resolver) Get(ctx context.Context, query string, log io.Writer) error {
	if err := r.get(ctx, query, log); err != nil {
		return err
	}
	shared, err := r.Workspace().Shared(ctx)
	if err != nil {
		return err
	}
	if shared.Conflict != "" && r.Tools.Plugins() == nil {
		return &RestartError{shared.Conflict}
	}
	return r.Stale(ctx)
}
