package toolchain

import (
	"bytes"
	"context"
	"go/token"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/progress"
)

// Import compiles a package and returns its types. Like [gcexportdata.Read], it finds the packages that
// those types mention in packages, and adds the missing ones. Where the notebook has no go.mod, the
// module of an unknown package is downloaded. It needs Go, but no plugins.
// After a [Toolchain.Reload] it returns the newest version, whose path is not the import's.
func (t *Toolchain) Import(ctx context.Context, fset *token.FileSet, packages map[string]*types.Package, path string) (*types.Package, error) {
	path = t.Newest(path)
	if pkg := packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	if inBrowser {
		return importLinked(fset, packages, path)
	}
	listing, err := t.resolve(ctx, path)
	if err != nil {
		return nil, err
	}
	return listing.Root().Types(fset, packages)
}

// Newest returns the path of the version of a package that cells use now, given that of any version.
func (t *Toolchain) Newest(path string) string {
	if l := t.current.Load(); l != nil {
		return l.Imports.Newest(path)
	}
	return modules.ImportPath(path)
}

// Generics is [symbols.Generics] for an imported package, and also returns its version of the language.
func (t *Toolchain) Generics(ctx context.Context, path string) (sources map[string]string, language string, err error) {
	if inBrowser {
		return linked[path].Generics, linked[path].Language, checkLinked(path)
	}
	listing, err := t.resolve(ctx, path)
	if err != nil {
		return nil, "", err
	}
	g, err := listing.Root().Generics(t.current.Load().Tools)
	return g.Sources, g.Language, err
}

func (t *Toolchain) resolve(ctx context.Context, path string) (*modules.Listing, error) {
	bar := progress.Start("compiling the packages of "+path, 0)
	defer bar.Done()
	l, err := t.tried(ctx)
	if err != nil {
		return nil, err
	}
	err = l.Imports.Resolve(ctx, lineCounter{bar}, path)
	return l.Imports.Known(path), err
}

// A lineCounter moves a bar by one step for each line that the go command prints.
type lineCounter struct{ bar *progress.Bar }

func (c lineCounter) Write(text []byte) (int, error) {
	c.bar.Add(bytes.Count(text, []byte("\n")))
	return len(text), nil
}

// Get requires a module, written as for `go get`, in the notebook's go.mod or else in its private module.
// A [*RestartError] means that the requirement is recorded, but changes a module that the process already has.
func (t *Toolchain) Get(ctx context.Context, moduleAtVersion string) error {
	l, err := t.loader()
	if err != nil {
		return err
	}
	bar := progress.Start("getting the modules of "+moduleAtVersion, 0)
	defer bar.Done()
	return l.Imports.Get(ctx, moduleAtVersion, lineCounter{bar})
}

// Dependencies returns the packages that the imports stand for in the notebook's modules, and those that they depend on.
func (t *Toolchain) Dependencies(ctx context.Context, imports []string) ([]*Dependency, error) {
	l, err := t.loader()
	if err != nil {
		return nil, err
	}
	return l.Imports.Dependencies(ctx, imports)
}
