package store

import (
	"cmp"
	"context"
	"errors"
	"go/types"
	"io"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/engine/internal/move"
	"github.com/basinbook/basinbook/engine/internal/snapshot"
)

// A Saved is a variable in the header of a saved session. It has a type if its value is in the file, and otherwise a reason.
type Saved struct {
	Name         string
	Type, Reason string `json:",omitzero"`
}

// Save writes the variables, after the header that describe makes of them.
func (s *Store) Save(ctx context.Context, out io.Writer, describe func([]Saved) any) (err error) {
	s.paused(func(move.Graph) {
		var list []Saved
		var roots []move.Root
		var places []int
		var spelled []*check.Decl
		for _, d := range s.Table.Decls() {
			if d.Kind == check.Var && d.Object != nil && s.variable(d).Storage != nil {
				roots, spelled = append(roots, s.root(s.variable(d))), append(spelled, d)
			} else if d.Kind == check.Var {
				list = append(list, Saved{Name: d.Name, Reason: "it had been lost"})
			}
		}
		c, whole := s.catalog(ctx), roots[:0]
		for i, d := range spelled {
			if text, err := c.spell(d.Object.Type()); err != nil {
				list = append(list, Saved{Name: d.Name, Reason: err.Error()})
			} else {
				list, places, whole = append(list, Saved{Name: d.Name, Type: text}), append(places, len(list)), append(whole, roots[i])
			}
		}
		pack := move.NewPack(whole, c)
		for i, obstacle := range pack.Obstacles {
			if obstacle != nil {
				list[places[i]].Type, list[places[i]].Reason = "", obstacle.Error()
			}
		}
		err = snapshot.Write(ctx, out, describe(list), pack)
	})
	return err
}

// Imports returns the packages that have been loaded for the cells.
func (s *Store) Imports() (paths []string) {
	for path := range s.loaded {
		paths = append(paths, modules.ImportPath(path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Import loads packages together.
func (s *Store) Import(ctx context.Context, paths []string) error {
	return s.loadTables(ctx, slices.Clone(paths)...)
}

// Load gives the variables of a file their values, once its declarations have been made. It returns why it could not,
// for those whose types have changed. After an error none has changed.
func (s *Store) Load(ctx context.Context, file *snapshot.File, list []Saved) (unfit map[string]error, err error) {
	c := s.catalog(ctx)
	roots, obstacles, err := file.Values(c)
	if err != nil {
		return nil, err
	}
	list = slices.DeleteFunc(slices.Clone(list), func(v Saved) bool { return v.Reason != "" })
	if len(roots) != len(list) {
		return nil, errors.New("the values are not those of the variables")
	}
	declared, unfit := map[string]types.Type{}, map[string]error{}
	for i, v := range list {
		t, err := c.read(v.Type)
		if err = cmp.Or(err, obstacles[i]); err != nil {
			unfit[v.Name] = err
		} else if roots[i].Type != s.realm.Of(t).Reflect() {
			unfit[v.Name] = errors.New("its value has another type")
		} else {
			declared[v.Name] = t
		}
	}
	s.Commit(s.Table.Declare(declared, s.Library.Importer(ctx)))
	for i, v := range list {
		if unfit[v.Name] == nil {
			s.variable(s.Table.Lookup(v.Name)).Storage = roots[i].At
		}
	}
	return unfit, nil
}
