package modules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// Shared describes the code that is in every worker, as a workspace would build it.
type Shared struct {
	// Conflict says why the running binary cannot load the workspace's plugins, if so.
	Conflict string
	// Local holds the files of those of its modules that the user has replaced with folders.
	Local Sources
	// ID differs whenever the code does.
	ID string
}

// Shared compares the running binary with what the workspace would build.
func (w *Workspace) Shared(ctx context.Context) (s Shared, err error) {
	// A notebook must start even when its modules are out of reach.
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	modules, err := w.sharedModules(ctx)
	if err != nil {
		return s, err
	}
	if s.Conflict, err = w.flagConflict(ctx); err != nil {
		return s, err
	}
	parts := append(w.BuildFlags("", w.Flags), w.ID())
	for _, m := range modules {
		parts = append(parts, m.Path, m.origin())
		if m.origin() == gotool.Local {
			s.Local.addTree(m.Dir)
		}
		if running := gotool.Host().Modules[m.Path]; running != m.origin() && s.Conflict == "" {
			s.Conflict = fmt.Sprintf("the notebook uses %s %s, and basinbook was built with %s", m.Path, m.origin(), running)
		}
	}
	s.Local.Stamp = s.Local.state()
	s.ID = cache.Digest(append(parts, s.Local.Stamp)...)
	return s, nil
}

// sharedModules returns the binary's modules as the workspace has them.
func (w *Workspace) sharedModules(ctx context.Context) ([]*Module, error) {
	paths := slices.Sorted(maps.Keys(gotool.Host().Modules))
	if !w.joined() || len(paths) == 0 {
		return nil, w.err
	}
	return cache.Remember(w.Cache, "shared-"+cache.Digest(append([]string{w.id}, paths...)...), func() ([]*Module, error) {
		return goList[Module](ctx, w, append([]string{"-m", "-json"}, paths...))
	})
}

// flagConflict says how GOFLAGS changes a package that is in the running binary, if it does.
func (w *Workspace) flagConflict(ctx context.Context) (string, error) {
	if w.Flags.Plain() {
		return "", nil
	}
	if w.Flags.Race && !gotool.Host().Race() {
		return "GOFLAGS asks for the race detector", nil
	}
	return cache.Remember(w.Cache, "tags-"+w.id, func() (string, error) {
		list := func(w Workspace) ([]string, error) {
			out, err := w.Go(ctx, "list", "-e", "-deps", "-f={{.ImportPath}} {{.GoFiles}}{{.CgoFiles}}{{.SFiles}}", gotool.OwnModule)
			return strings.Split(string(out), "\n"), err
		}
		without := *w
		without.Flags.Tags = nil
		before, errWithout := list(without)
		after, err := list(*w)
		err = cmp.Or(errWithout, err)
		for _, line := range after {
			if path, _, _ := strings.Cut(line, " "); !slices.Contains(before, line) {
				return "the build tags in GOFLAGS change " + path + ", which is part of basinbook", err
			}
		}
		return "", err
	})
}
