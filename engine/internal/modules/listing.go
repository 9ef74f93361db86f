package modules

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// A Listing is the go command's account of one import.
type Listing struct {
	// Packages holds the imported package and all that it depends on, each after its own imports.
	Packages []*Package
	// ID differs whenever the code of one of them does.
	ID    string
	Local Sources

	// name is the listing's cache entry, which depends on the workspace.
	name string
}

func (w *Workspace) listingName(path string) string { return "listing-" + cache.Digest(w.id, path) }

func (w *Workspace) newListing(path string, packages []*Package) *Listing {
	l := &Listing{Packages: packages, name: w.listingName(path)}
	for _, p := range packages {
		l.ID = cache.Digest(l.ID, p.Path, p.Code())
		if p.local() {
			l.Local.Folders = append(l.Local.Folders, folder{p.Dir, p.EmbedPatterns})
		}
	}
	l.Local.Stamp = l.Local.state()
	return l
}

// Root returns the imported package.
func (l *Listing) Root() *Package { return l.Packages[len(l.Packages)-1] }

// Find returns the package of an import path, or nil.
func (l *Listing) Find(path string) *Package {
	if i := slices.IndexFunc(l.Packages, func(p *Package) bool { return p.ImportPath == path }); i >= 0 {
		return l.Packages[i]
	}
	return nil
}

// Foreign returns the packages that are [Package.Foreign].
func (l *Listing) Foreign() []*Package {
	return slices.DeleteFunc(slices.Clone(l.Packages), func(p *Package) bool { return !p.Foreign() })
}

// intact reports whether there is a listing, whose archives the go command's cache still holds.
func (l *Listing) intact() bool {
	return l != nil && !slices.ContainsFunc(l.Packages, func(p *Package) bool { return size(p.Export) != p.Size })
}

func size(file string) int64 {
	if info, err := os.Stat(file); err == nil {
		return info.Size()
	}
	return -1
}

// Current reports whether the listing of an import was made with these module files, from the source as it is now.
func (w *Workspace) Current(l *Listing, path string) bool {
	return l.name == w.listingName(path) && !l.Local.Edited()
}

// cachedListing returns the listing of an import if there is one and no file has been edited since.
func (w *Workspace) cachedListing(path string) *Listing {
	l := &Listing{name: w.listingName(path)}
	if !w.Cache.Load(l.name, l) || l.Local.Edited() {
		return nil
	}
	return l
}

// List returns the listing of each import. Unless the cache has them all, it compiles them.
func (w *Workspace) List(ctx context.Context, imports []string) (listings []*Listing, err error) {
	for _, path := range imports {
		l := w.cachedListing(path)
		if listings = append(listings, l); !l.intact() {
			return w.compile(ctx, imports)
		}
	}
	return listings, nil
}

func (w *Workspace) compile(ctx context.Context, imports []string) (listings []*Listing, err error) {
	start := time.Now()
	flags := []string{"-export"}
	if w.Plugins() == nil {
		flags = append(flags, "-buildmode=plugin")
		if err := w.addVariables(ctx, imports); err != nil {
			return nil, err
		}
	}
	all := new(Listing)
	if all.Packages, err = w.packages(ctx, imports, flags...); err != nil {
		return nil, err
	}
	for _, path := range imports {
		root := all.Find(path)
		if root == nil || root.Name == "main" {
			return nil, fmt.Errorf("%q is not an importable package", path)
		}
		l := w.newListing(path, w.closure(root, all.Packages))
		if l.Local.editedSince(start) {
			return w.compile(ctx, imports) // the archives may be older than the stamp
		}
		if err := w.Cache.Store(l.name, l); err != nil {
			return nil, err
		}
		listings = append(listings, l)
	}
	return listings, nil
}

// closure returns copies of root and of those among all that it depends on, in an order that the others have no say in.
func (w *Workspace) closure(root *Package, all []*Package) (packages []*Package) {
	// A package has more dependencies than any of its imports.
	slices.SortFunc(all, func(a, b *Package) int {
		return cmp.Or(len(a.Deps)-len(b.Deps), cmp.Compare(a.ImportPath, b.ImportPath))
	})
	for _, p := range all {
		if p != root && (p.Export == "" || !slices.Contains(root.Deps, p.ImportPath)) { // unsafe has no archive
			continue
		}
		kept := Package{ImportPath: p.ImportPath, Export: p.Export, BuildID: p.BuildID}
		if p == root || p.Foreign() { // the others are only linked, and would make the listing slow to read
			kept = *p
			kept.Deps, kept.Variables = nil, w.Overlay[filepath.Join(p.Dir, variablesFile)]
		}
		kept.Path, kept.Size = p.ImportPath, size(p.Export)
		packages = append(packages, &kept)
	}
	return packages
}
