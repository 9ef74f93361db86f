package toolchain

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/loader"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/progress"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// LoadTables makes [symbols.Values] and [symbols.Type] answer for the packages, and runs their initialisation.
// Each is built once, as a plugin. For those that are preloaded or that it has seen to, it does nothing.
//
// Where there are no plugins it builds a worker that has the packages, and returns a [*NewWorker].
func (t *Toolchain) LoadTables(ctx context.Context, paths ...string) error {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, done := t.tables.Load(path)
		return done || path == "unsafe" || symbols.Preloaded(path)
	})
	if len(paths) == 0 || inBrowser {
		return checkLinked(paths...)
	}
	l, err := t.tried(ctx)
	if err != nil {
		return err
	}
	if l.Tools.Plugins() != nil {
		return t.demandWorker(ctx, l, paths)
	}
	for _, path := range paths {
		if err := t.loadTable(ctx, l, path); err != nil {
			return err
		}
		t.tables.Store(path, true)
	}
	return nil
}

// variables holds, by path, what [modules.VariablesFunc] has returned for each local package in the process.
var variables sync.Map

func (t *Toolchain) loadTable(ctx context.Context, l *loader.Loader, path string) error {
	listing, err := t.resolve(ctx, path)
	if err != nil {
		return err
	}
	path = listing.Root().Path
	source, err := tableSource(l.Tools, listing.Root(), "main")
	if err != nil {
		return err
	}
	var lists string
	for i, p := range listing.Foreign() {
		if p.Variables != "" {
			source += fmt.Sprintf("//go:linkname list%d %s\nfunc list%[1]d() []any\n", i, symbols.LinkName(p.Path, modules.VariablesFunc))
			lists += fmt.Sprintf("%q: list%d(),", p.Path, i)
		}
	}
	source += "func Table() (func() map[string]any, map[string][]any) { return Symbols, map[string][]any{" + lists + "} }\nfunc main() {}\n"
	bar := progress.Start("linking "+path, 0)
	defer bar.Done()
	opened, err := l.Load(ctx, &Package{Path: "table/" + cache.Digest(source), Source: []byte(source), Imports: []string{path}})
	if err != nil {
		return err
	}
	table, err := opened.Lookup("Table")
	if err != nil {
		return err
	}
	values, listed := table.(func() (func() map[string]any, map[string][]any))()
	symbols.Register(path, values)
	for path, list := range listed {
		variables.Store(path, list)
	}
	return nil
}

// A NewWorker says that the imports of a cell are in another executable, in which the session has to go on.
type NewWorker struct {
	Executable string
	// Imports holds the packages that are new or edited, and Earlier those that this process has, which start again there.
	Imports, Earlier []string
}

func (e *NewWorker) Error() string {
	return fmt.Sprintf("without plugins, importing %q takes a new worker process", e.Imports)
}

// demandWorker returns nil if the running binary has the packages as they are now.
func (t *Toolchain) demandWorker(ctx context.Context, l *loader.Loader, paths []string) error {
	tables := map[string]*modules.Listing{}
	var lacking []string
	for _, path := range slices.AppendSeq(slices.Clone(paths), maps.Keys(built().Tables)) {
		listing, err := t.resolve(ctx, path)
		if err != nil {
			return err
		}
		if tables[path] == nil && built().Tables[path] != listing.ID {
			lacking = append(lacking, path)
		}
		tables[path] = listing
	}
	if len(lacking) == 0 {
		for _, path := range paths {
			t.tables.Store(path, true)
		}
		return nil
	}
	bar := progress.Start("compiling the packages of a worker", 0)
	defer bar.Done()
	w := l.Imports.Workspace() // only now, since resolving may have added to the private module
	w.Log = lineCounter{bar}
	shared, err := w.Shared(ctx)
	if err != nil {
		return err
	}
	executable, err := buildWorker(ctx, w, shared, tables, func() {})
	if err != nil {
		return err
	}
	return &NewWorker{executable, lacking, slices.Sorted(maps.Keys(built().Tables))}
}
