package modules

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// Resolve compiles what it has to, so that each import is [Resolver.Known] and its archives exist. See [Workspace] for log.
func (r *Resolver) Resolve(ctx context.Context, log io.Writer, imports ...string) error {
	var builtin, others []string
	for _, path := range imports {
		switch path = ImportPath(path); {
		case r.Known(path).intact():
		case r.builtin(path):
			builtin = append(builtin, path)
		default:
			others = append(others, path)
		}
	}
	if err := r.resolveIn(ctx, Alone(r.Tools), builtin, log); err != nil || len(others) == 0 {
		return err
	}
	err := r.getting(ctx, log, func() error { return r.resolveIn(ctx, r.Workspace(), others, log) })
	// The packages of basinbook's own modules do not need the notebook's to be in order.
	if err != nil && !slices.ContainsFunc(others, r.needsNotebook) && r.resolveIn(ctx, Alone(r.Tools), others, log) == nil {
		return nil
	}
	return err
}

// needsNotebook reports whether a package is beyond basinbook's own module and its requirements.
func (r *Resolver) needsNotebook(path string) bool {
	source, _ := r.Tools.Source() // without which nothing can be built
	return !within(path, gotool.OwnModule) && required(source, path).Path == ""
}

// resolveIn compiles the imports as they are now, and adopts them.
func (r *Resolver) resolveIn(ctx context.Context, w *Workspace, imports []string, log io.Writer) error {
	listings, err := r.list(ctx, w, imports, log)
	for _, l := range listings {
		if err := r.check(l); err != nil {
			return err
		}
		if err := r.adoptNew(ctx, l); err != nil {
			return err
		}
	}
	return err
}

func (r *Resolver) list(ctx context.Context, w *Workspace, imports []string, log io.Writer) ([]*Listing, error) {
	w.Log = log
	if r.Tools.Plugins() == nil { // otherwise they are for a new worker, which is built with whatever flags they need
		if conflict, err := w.flagConflict(ctx); err != nil {
			return nil, err
		} else if conflict != "" {
			return nil, fmt.Errorf("%s: set GOFLAGS before the kernel starts, as with go env -w", conflict)
		}
	}
	return w.List(ctx, imports)
}
