package toolchain

import (
	"context"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// A program is a main package of this module, such as the worker. Where it cannot load plugins, it has the tables of its imports built in.
type program struct {
	w *modules.Workspace
	// main is its folder within the module.
	main    string
	imports map[string]*modules.Listing
}

// digest differs whenever the program does, or one of the parts.
func (p program) digest(shared modules.Shared, parts ...string) string {
	parts = slices.Concat(parts, []string{shared.ID, p.main}, p.w.Flags.Link)
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		parts = append(parts, path, p.imports[path].ID)
	}
	return cache.Digest(parts...)
}

func (p program) build(ctx context.Context, file string, linkFlags ...string) error {
	if err := p.addTables(); err != nil {
		return err
	}
	_, err := p.w.Go(ctx, "build", "-ldflags=-w "+gotool.Quote(append(linkFlags, p.w.Flags.Link...)...), "-o", file, path.Join(gotool.OwnModule, p.main))
	return err
}

// addTables gives the workspace the files with which the program registers the symbols of its imports.
func (p program) addTables() error {
	root, err := p.w.Source()
	if err != nil {
		return err
	}
	packages, err := p.reached()
	for _, imported := range slices.Sorted(maps.Keys(packages)) {
		if symbols.Preloaded(imported) {
			continue
		}
		source, err := tableSource(p.w.Tools, packages[imported], "table")
		if err != nil {
			return err
		}
		table := p.addImporter(root, imported, source)
		p.w.Overlay[filepath.Join(root, p.main, path.Base(table)+".go")] = fmt.Sprintf(
			"package main\nimport (%q; %q)\nfunc init() { symbols.Register(%q, table.Symbols) }\n", table, gotool.OwnModule+"/stdlib/symbols", imported)
	}
	return err
}

// addImporter adds a table that imports a package, and returns a path at which anyone may import it.
func (p program) addImporter(root, imported, source string) string {
	name := "table" + cache.Digest(imported)
	dir := filepath.Join(root, name)
	p.w.Overlay[filepath.Join(dir, "table.go")] = source
	at := strings.LastIndex(imported+"/", "/internal/")
	if at < 0 {
		return path.Join(gotool.OwnModule, name)
	}
	// Only a package beside "internal" may import it, and a module of its own can have any path.
	table := path.Join(imported[:at], name)
	p.w.Modules = append(p.w.Modules, dir)
	p.w.Overlay[filepath.Join(dir, "go.mod")] = fmt.Sprintf("module %s\ngo %s\n", table, strings.TrimPrefix(gotool.Oldest, "go"))
	return p.addImporter(root, table, fmt.Sprintf("package table\nimport inner %q\nvar Symbols = inner.Symbols\n", table))
}

// reached returns, by path, the imports, those of their dependencies that have generic code, and the packages which that uses.
func (p program) reached() (map[string]*modules.Package, error) {
	all := map[string]*modules.Package{}
	for imported, l := range p.imports {
		all[imported] = l.Root()
		for _, pkg := range l.Foreign() {
			if symbols.Preloaded(pkg.Path) {
				continue
			}
			generics, err := pkg.Generics(p.w.Tools)
			if err != nil {
				return nil, err
			}
			for _, path := range append(generics.Imports, pkg.Path) {
				if used := l.Find(path); len(generics.Sources) > 0 && used != nil && all[path] == nil {
					all[path] = used
				}
			}
		}
	}
	return all, nil
}

// tableSource writes the table of a package's symbols, as a package of the given name.
func tableSource(x *gotool.Tools, p *modules.Package, name string) (string, error) {
	pkg, err := p.Types(token.NewFileSet(), map[string]*types.Package{})
	if err != nil {
		return "", err
	}
	generics, err := p.Generics(x)
	return symbols.TableSource(name, pkg, generics.Variables), err
}
