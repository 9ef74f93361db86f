// Package export turns a notebook into an ordinary Go module that prints what the notebook prints.
//
// The cells are checked in order as a session checks them. Their declarations go to package level and their
// statements into main. Each meaning that a name has had gets a name of its own, such as f and f2. What a single
// program cannot express, such as a method that changes while it runs, is refused with the cell's name.
package export

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
)

// New translates a notebook. It runs none of it.
func New(ctx context.Context, nb Notebook) (*Module, error) {
	p := newProgram(ctx, nb.Dir)
	for _, cell := range nb.Cells {
		if err := p.addCell(cell); err != nil {
			return nil, err
		}
	}
	source, imports, err := p.source(nb.File)
	if err != nil {
		return nil, err
	}
	main := file{source, 0o666}
	if info, err := os.Stat(filepath.Join(nb.Dir, nb.File)); err == nil {
		main.mode = info.Mode().Perm()&0o066 | 0o600 // as private as the notebook
	}
	m := &Module{files: map[string]file{"main.go": main}}
	if err := cmp.Or(m.addDependencies(ctx, p.toolchain, nb.File, imports), m.addData(nb, p.literals)); err != nil {
		return nil, err
	}
	return m, nil
}
