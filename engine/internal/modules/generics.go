package modules

import (
	"go/parser"
	"go/token"
	"slices"
	"strconv"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// Generics is a package's generic code. Cells run it from its source, so they need what only that package could name.
type Generics struct {
	// Sources is as for [symbols.Generics], and Language is the version of Go that it is written in.
	Sources  map[string]string
	Language string
	// Variables holds the unexported ones that it uses.
	Variables []string
	Imports   []string
}

// Generics reads a package's source, once. It is empty for a package of the standard library that is only a dependency.
func (p *Package) Generics(x *gotool.Tools) (Generics, error) {
	return cache.Remember(x.Cache, "generics-"+cache.Digest(x.SourceID, p.Code(), p.Dir, p.language(x)), func() (g Generics, err error) {
		g.Language = p.language(x)
		if g.Sources, err = symbols.GenericsIn(p.goSource()); err != nil {
			return g, err
		}
		for name, text := range g.Sources {
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
			if err != nil {
				return g, err
			}
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				g.Imports = append(g.Imports, path)
			}
			for _, spec := range variableSpecs(file) {
				for _, name := range spec.Names {
					// The linker keeps the standard library's variables to itself.
					if !name.IsExported() && name.Name != "_" && p.Foreign() {
						g.Variables = append(g.Variables, name.Name)
					}
				}
			}
		}
		slices.Sort(g.Variables)
		slices.Sort(g.Imports)
		return g, nil
	})
}
