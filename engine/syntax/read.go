package syntax

import (
	"go/ast"
	"go/token"
	"strconv"

	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// A reading is a cell taken apart, with what its magics hold.
type reading struct {
	parts   []part
	imports []string
	// broken is set if some of the cell is left out, because it is neither Go nor a magic.
	broken bool
}

// A part is a magic or a run of Go. Its Line counts from the top of the whole cell.
type part struct {
	magic.Part
	// code holds the top-level declarations and statements of Go, whose positions cell knows.
	code []ast.Node
	cell *split.Cell
}

func read(source string) (r reading) {
	r.add(source, 0)
	return r
}

func (r *reading) add(source string, line int) {
	parts, err := magic.Split(source, nil)
	r.broken = r.broken || err != nil
	for _, p := range parts {
		if p.Line += line; p.Magic != "" {
			if r.parts = append(r.parts, part{Part: p}); p.HoldsGo() {
				r.add(p.Body, p.BodyLine())
			}
			continue
		}
		cell, err := split.Parse(token.NewFileSet(), p.Body)
		if err != nil {
			r.broken = true
			continue
		}
		r.parts = append(r.parts, part{p, cell.Code(), cell})
		for _, spec := range cell.Imports {
			path, _ := strconv.Unquote(spec.Path.Value) // it was parsed as a string
			r.imports = append(r.imports, path)
		}
	}
}
