package toolchain

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"sync"
	"time"

	"github.com/basinbook/basinbook/engine/internal/loader"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// previewTime bounds the go command while an editor waits, and is how long a package that was not found stays so.
const previewTime = 5 * time.Second

// A Preview reads packages from their source, for completion and help. It downloads, compiles and runs nothing,
// and leaves the session as it is. It is safe for concurrent use.
type Preview struct {
	loader func() (*loader.Loader, error)
	known  types.Importer

	mu      sync.Mutex
	sources map[string]*source
}

// A source is what has been read for one import.
type source struct {
	*modules.Listing
	known types.Importer
	when  time.Time
	types map[string]*types.Package
	docs  map[string]string
}

// Import returns the declarations of a package, as far as they make sense.
func (p *Preview) Import(path string) (*types.Package, error) {
	if pkg, err := p.known.Import(path); err == nil {
		return pkg, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.find(path).Import(path)
}

// Doc is [symbols.Doc] for any package.
func (p *Preview) Doc(path, name string) string {
	if doc := symbols.Doc(path, name); doc != "" || symbols.Preloaded(path) {
		return doc
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.find(path)
	if s.docs == nil && s.HasSource(path) {
		s.docs = symbols.DocsIn(s.Find(path).Parse(token.NewFileSet(), parser.ParseComments))
	}
	return s.docs[name]
}

func (p *Preview) find(path string) *source {
	l, err := p.loader()
	if err != nil {
		return &source{Listing: new(modules.Listing), known: p.known}
	}
	w, s := l.Imports.Workspace(), p.sources[path]
	if s == nil || !w.Current(s.Listing, path) || !s.HasSource(path) && time.Since(s.when) > previewTime {
		ctx, cancel := context.WithTimeout(context.Background(), previewTime)
		defer cancel()
		s = &source{Listing: w.ListOffline(ctx, path), known: p.known, when: time.Now(), types: map[string]*types.Package{}}
		p.sources[path] = s
	}
	return s
}

func (s *source) Import(path string) (*types.Package, error) {
	if pkg, err := s.known.Import(path); err == nil {
		return pkg, nil
	}
	if _, begun := s.types[path]; !begun && s.HasSource(path) {
		s.types[path] = nil // a cycle of imports ends here
		fset := token.NewFileSet()
		config := types.Config{IgnoreFuncBodies: true, FakeImportC: true, Importer: s, Error: func(error) {}}
		s.types[path], _ = config.Check(path, fset, s.Find(path).Parse(fset, 0), nil) // a package with errors still has names
	}
	if s.types[path] == nil {
		return nil, fmt.Errorf("%s has not been downloaded", path)
	}
	return s.types[path], nil
}
