package modules

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// A Resolver gives the imports of one session their meanings, and holds them to those. It is safe for concurrent use.
type Resolver struct {
	Tools *gotool.Tools
	dir   string

	mu sync.Mutex
	// adopted holds, by import path, the listings that the session relies on.
	adopted map[string]*Listing
	// codes holds, by path, the code of each package that the session has had under that very path.
	codes map[string]string
}

// NewResolver returns the resolver for a notebook in dir.
func NewResolver(x *gotool.Tools, dir string) *Resolver {
	return &Resolver{Tools: x, dir: dir, adopted: map[string]*Listing{}, codes: map[string]string{}}
}

// Workspace reads the notebook's module files.
func (r *Resolver) Workspace() *Workspace { return Read(r.Tools, r.dir) }

// builtin reports whether the meaning of an import is the same whatever the notebook's modules are.
func (r *Resolver) builtin(path string) bool {
	if first, _, _ := strings.Cut(path, "/"); strings.Contains(first, ".") {
		return strings.HasPrefix(path, gotool.OwnModule+"/engine/")
	}
	entries, _ := os.ReadDir(filepath.Join(r.Tools.GOROOT, "src", path))
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return strings.HasSuffix(e.Name(), ".go") })
}

// Known returns the listing of an import if that takes no process, or else nil.
// Any path that a reloaded package has had stands for its newest version.
func (r *Resolver) Known(path string) *Listing {
	path = ImportPath(path)
	if l := r.listings()[path]; l != nil {
		return l
	}
	w := Alone(r.Tools)
	if !r.builtin(path) {
		w = r.Workspace()
	}
	l := w.cachedListing(path)
	if l == nil || w.err != nil || !w.Flags.Plain() || r.check(l) != nil || slices.ContainsFunc(l.Foreign(), r.taken) {
		return nil
	}
	r.adopt(l)
	return l
}

// Newest returns the path of the version of a package that the session relies on.
func (r *Resolver) Newest(path string) string {
	path = ImportPath(path)
	for _, l := range r.listings() {
		if p := l.Find(path); p != nil && p.Path != path {
			return p.Path
		}
	}
	return path
}

// check returns a [*RestartError] if a listing disagrees with the binary or with the session's other imports.
func (r *Resolver) check(l *Listing) error {
	if err := r.checkHost(l); err != nil {
		return err
	}
	for _, earlier := range r.listings() {
		if changed := differences(earlier, l); len(changed) > 0 {
			return Changed(changed[0])
		}
	}
	return nil
}

func (r *Resolver) checkHost(l *Listing) error {
	for _, p := range l.Foreign() {
		if running := gotool.Host().Modules[p.Module.Path]; running != "" && running != p.Module.origin() && r.Tools.Plugins() == nil {
			return &RestartError{fmt.Sprintf("%s needs %s %s, and this process has %s", l.Root().ImportPath, p.Module.Path, p.Module.origin(), running)}
		}
	}
	return nil
}

// differences returns the foreign packages that both listings have, with other code but the same imports.
// Other C flags change runtime/cgo too, but the process goes on with its own.
func differences(before, after *Listing) (paths []string) {
	differs := map[string]bool{}
	for _, p := range after.Foreign() {
		old := before.Find(p.ImportPath)
		differs[p.ImportPath] = old != nil && old.Code() != p.Code()
		// An importer's code follows that of its imports, so it is not to blame.
		if differs[p.ImportPath] && !slices.ContainsFunc(p.Imports, func(path string) bool { return differs[path] }) {
			paths = append(paths, p.ImportPath)
		}
	}
	return slices.Sorted(slices.Values(paths))
}

// adoptNew adopts a new listing, with fresh paths for the packages that need them. Without plugins, none does.
func (r *Resolver) adoptNew(ctx context.Context, l *Listing) error {
	if l.Root().Foreign() && r.Tools.Plugins() == nil {
		if err := l.recompile(ctx, r.Tools, r.taken); err != nil {
			return err
		}
	}
	r.adopt(l)
	return nil
}

// adopt makes a listing part of the session. It must not change from then on.
func (r *Resolver) adopt(l *Listing) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.adopted[l.Root().ImportPath] = l
	for _, p := range l.Foreign() {
		r.codes[p.Path] = p.Code()
	}
}

// listings returns a copy of adopted.
func (r *Resolver) listings() map[string]*Listing {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.adopted)
}

// taken reports whether the session has had other code under a package's import path.
func (r *Resolver) taken(p *Package) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	code, ok := r.codes[p.ImportPath]
	return ok && code != p.Code()
}
