// Package loader turns generated Go packages into plugins of the running process.
//
// The go command is asked once for the archives of what a package imports. From then on only the compiler and
// the linker run, and for a package that some session has built before, nothing does.
package loader

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// A Package is one generated file. It says "package main", and registers itself from its init.
// It must not change once it has been passed to a Loader.
type Package struct {
	// Path is the import path, which must differ whenever Source does.
	Path   string
	Source []byte
	// Imports holds the packages that Source imports.
	Imports []string
}

// LinkImports returns what a package imports, and what the linker adds to every plugin.
func (p *Package) LinkImports() []string {
	imports := append([]string{"runtime", "runtime/cgo"}, p.Imports...)
	if gotool.Host().Race() {
		imports = append(imports, "runtime/race")
	}
	slices.Sort(imports)
	return slices.DeleteFunc(slices.Compact(imports), func(path string) bool { return path == "unsafe" })
}

// A CompileError is the compiler's rejection of a Package.
type CompileError struct{ Output string }

func (e *CompileError) Error() string { return e.Output }

// A Loader builds and loads the packages of one session. It is safe for concurrent use.
type Loader struct {
	Tools   *gotool.Tools
	Imports *modules.Resolver

	dir string
	// loaded holds, by Path, the plugins that have been opened.
	loaded sync.Map
	// passed says that the plugins have passed their trial.
	passed atomic.Bool
}

// New returns the loader for a notebook in dir.
func New(x *gotool.Tools, dir string) *Loader {
	return &Loader{Tools: x, Imports: modules.NewResolver(x, dir), dir: dir}
}

// Available returns nil if this process can build and load plugins, or else says why not and what to install.
func (l *Loader) Available() error {
	err := l.Tools.Plugins()
	if mismatch := l.Tools.Mismatch(); err == nil && mismatch != "" {
		return fmt.Errorf("this process was built %s: restart the kernel, or run `basinbook doctor`", mismatch)
	}
	return err
}

// pluginFile lies in each of the loader's entries in the cache.
const pluginFile = "cell.so"

// plan names a package's entry in the cache, and returns what is linked with it. The name is empty until the imports have been listed.
func (l *Loader) plan(p *Package) (name string, linked []*modules.Package) {
	parts := append(l.definitions(), symbols.Language(), p.Path, string(p.Source))
	for _, path := range p.LinkImports() {
		listing := l.Imports.Known(path)
		if listing == nil {
			return "", nil
		}
		parts, linked = append(parts, listing.ID), append(linked, listing.Packages...)
	}
	return "cell-" + cache.Digest(parts...), linked
}

// definitions returns the user's -X flags. An import reports what is wrong with GOFLAGS.
func (l *Loader) definitions() []string {
	flags, _ := l.Tools.Flags()
	return flags.Link
}

// Cached reports whether Build has nothing to do. It starts no process.
func (l *Loader) Cached(p *Package) bool {
	if _, ok := l.loaded.Load(p.Path); ok || l.Available() != nil {
		return ok
	}
	name, _ := l.plan(p)
	return name != "" && l.Tools.Cache.Has(name)
}

// Build compiles and links a package into the cache.
func (l *Loader) Build(ctx context.Context, p *Package) error {
	if err := l.Available(); err != nil || l.Cached(p) {
		return err
	}
	if l.Tools.Replaced() {
		return &modules.RestartError{Reason: "the Go installation has changed"}
	}
	if err := l.Imports.Resolve(ctx, nil, p.LinkImports()...); err != nil {
		return err
	}
	name, linked := l.plan(p)
	files := cache.Files{"importcfg": modules.ImportConfig(linked), "cell.go": string(p.Source)}
	return l.Tools.Cache.Ensure(name, func(entry string) error {
		return l.Tools.Cache.Scratch(files, func(dir string) error { return l.make(ctx, dir, p, linked, filepath.Join(entry, pluginFile)) })
	})
}

func (l *Loader) make(ctx context.Context, dir string, p *Package, linked []*modules.Package, plugin string) error {
	err := l.Tools.Compile(ctx, dir, "-o", "cell.a", "-p", p.Path, "-lang="+symbols.Language(), "cell.go")
	if output, ok := errors.AsType[gotool.Failure](err); ok {
		return &CompileError{string(output)}
	} else if err != nil {
		return err
	}
	driver := "CC" // which finishes the link
	if slices.ContainsFunc(linked, func(p *modules.Package) bool { return len(p.CXXFiles)+len(p.SwigCXXFiles) > 0 }) {
		driver = "CXX"
	}
	err = l.Tools.Link(ctx, dir, append(l.definitions(), "-o", plugin, "-pluginpath", p.Path, "-extld", l.Tools.Getenv(driver), "cell.a")...)
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("linking: %w", err)
	}
	return err
}
