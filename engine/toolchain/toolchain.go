// Package toolchain is all that basinbook asks of the Go installation: the types and symbols of imported packages,
// plugins for compiled cells, and workers that can load them.
//
// Its parts are under engine/internal: gotool runs the tools, modules resolves imports, loader builds and opens
// plugins, and cache keeps the results.
package toolchain

import (
	"context"
	"go/types"
	"io/fs"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/loader"
	"github.com/basinbook/basinbook/engine/internal/modules"
)

type (
	// A Package is one generated file, which becomes a plugin.
	Package = loader.Package
	// A CompileError is the compiler's rejection of a Package.
	CompileError = loader.CompileError
	// A RestartError reports code that can only be loaded by a new process.
	RestartError = modules.RestartError
	// A Dependency is the source of a package from outside the standard library.
	Dependency = modules.Package
	// A Module is described as by `go list -m`.
	Module = modules.Module
)

// A Toolchain builds and loads the packages of one notebook. It is safe for concurrent use.
type Toolchain struct {
	// find sets current when the tools are first needed. It changes again if their plugins fail the trial.
	find    func() error
	current atomic.Pointer[loader.Loader]
	// tables holds the paths that LoadTables has seen to.
	tables  sync.Map
	preview atomic.Pointer[Preview]
}

// Open returns the toolchain for a notebook in dir. It does no work.
func Open(dir string) *Toolchain {
	t := new(Toolchain)
	dir = absolute(dir)
	t.find = sync.OnceValue(func() error {
		if inBrowser {
			return errInBrowser
		}
		x, err := modules.FindTools(context.Background(), dir)
		if err == nil {
			t.current.Store(loader.New(x, dir))
		}
		return err
	})
	return t
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func (t *Toolchain) loader() (*loader.Loader, error) {
	err := t.find()
	return t.current.Load(), err
}

// tried returns a loader that is known either to have working plugins or to have none.
func (t *Toolchain) tried(ctx context.Context) (*loader.Loader, error) {
	l, err := t.loader()
	if err != nil {
		return nil, err
	}
	tried, err := l.Tried(ctx)
	t.current.CompareAndSwap(l, tried)
	return t.current.Load(), err
}

// Available returns nil if this process can build and load plugins, as far as is known before the first is built.
// Otherwise the error says why not and what to install.
func (t *Toolchain) Available() error {
	l, err := t.loader()
	if err != nil {
		return err
	}
	return l.Available()
}

// Cached reports whether Build has nothing to do. It starts no process.
func (t *Toolchain) Cached(p *Package) bool {
	l, err := t.loader()
	return err == nil && l.Cached(p)
}

// Build compiles and links a package into the cache.
func (t *Toolchain) Build(ctx context.Context, p *Package) error {
	l, err := t.tried(ctx)
	if err != nil {
		return err
	}
	return l.Build(ctx, p)
}

// Load opens a built package, which runs its init once.
func (t *Toolchain) Load(p *Package) error {
	l, err := t.tried(context.Background())
	if err == nil {
		_, err = l.Load(context.Background(), p)
	}
	return err
}

// A Setup names what a Toolchain works with.
type Setup struct {
	Go, GoRoot, CC, Cache string
	// Plugins says why the tools cannot build plugins, if so.
	Plugins error
	// Modules holds the folders of the notebook's modules.
	Modules []string
}

// Setup describes the tools at hand, or says what to install.
func (t *Toolchain) Setup() (Setup, error) {
	l, err := t.loader()
	if err != nil {
		return Setup{}, err
	}
	x := l.Tools
	return Setup{x.GOVERSION, x.GOROOT, x.Getenv("CC"), string(x.Cache), x.Plugins(), l.Imports.Workspace().Modules}, nil
}

// Embed hands over go.mod, go.sum and the packages that the worker imports, as they were when the binary was built.
// Package main calls it. Without them, as in a test, the source tree is used.
func Embed(source fs.FS) { gotool.Embedded = source }

// OwnSource returns what Embed was given, or else the source tree.
func OwnSource() (fs.FS, error) { return gotool.OwnSource() }

// Clean removes the cache and the private modules.
func Clean() error { return cache.Clean() }

// Preview returns the toolchain's preview, which takes from known the packages that it has.
func (t *Toolchain) Preview(known types.Importer) *Preview {
	t.preview.CompareAndSwap(nil, &Preview{loader: t.loader, known: known, sources: map[string]*source{}})
	return t.preview.Load()
}
