package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/snapshot"
	"github.com/basinbook/basinbook/engine/internal/store"
)

// A header is what a saved session has besides the values.
type header struct {
	Steps     Steps
	Variables []store.Saved
	// Imports holds the packages that are not preloaded.
	Imports []string
	// Declarations holds the other names.
	Declarations []string
	// Goroutines counts those that were running, by the cell that started them.
	Goroutines map[string]int
}

// A Manifest tells what was saved or restored.
type Manifest struct {
	Variables, Declarations int
	Omitted                 []Omission
	// Unfit lists the variables that were saved, and could not be restored since a type has changed.
	Unfit []Omission
}

// An Omission is something that was not carried.
type Omission struct{ Name, Why string }

func (h header) manifest() Manifest {
	m := Manifest{Declarations: len(h.Declarations)}
	for _, v := range h.Variables {
		if v.Reason == "" {
			m.Variables++
		} else {
			m.Omitted = append(m.Omitted, Omission{v.Name, v.Reason})
		}
	}
	for _, cell := range slices.Sorted(maps.Keys(h.Goroutines)) {
		m.Omitted = append(m.Omitted, Omission{"goroutines of " + cell, fmt.Sprint(h.Goroutines[cell], " still running")})
	}
	return m
}

// Save writes the imports, the declarations and the values, for Load. The cells' goroutines are paused meanwhile.
func (s *Session) Save(ctx context.Context, out io.Writer) (Manifest, error) {
	s.store.Lock()
	defer s.store.Unlock()
	h := header{Steps: s.steps, Imports: s.store.Imports(), Goroutines: map[string]int{}}
	for _, cell := range live.Running() {
		h.Goroutines[cmp.Or(originOf(cell, Cell{}).Name, "a callback")]++
	}
	for _, d := range s.store.Table.Decls() {
		if d.Kind != check.Var && d.Object != nil {
			h.Declarations = append(h.Declarations, d.Name)
		}
	}
	err := s.store.Save(ctx, out, func(variables []store.Saved) any {
		h.Variables = variables
		return h
	})
	return h.manifest(), err
}

// Load adds to the session what Save wrote, in the place of any names that it has already. It runs none of the cells' code,
// though the packages that they import are initialised. Damaged input changes nothing, nor does a missing package.
func (s *Session) Load(ctx context.Context, in io.ReaderAt, size int64) (Manifest, error) {
	var h header
	file, err := snapshot.Open(ctx, in, size, &h)
	if err := cmp.Or(err, store.SelfTest()); err != nil {
		return Manifest{}, err
	}
	s.store.Lock()
	defer s.store.Unlock()
	defer s.tell()
	if err := cmp.Or(s.reload(ctx), s.store.Import(ctx, h.Imports)); err != nil {
		return Manifest{}, s.sources.explain(ctx, fmt.Errorf("the saved session imports what cannot be loaded here: %w", err))
	}
	lost := map[string]string{}
	for _, name := range s.replay(ctx, h.Steps) {
		lost[name] = "it was not saved"
	}
	unfit, err := s.store.Load(ctx, file, h.Variables)
	for _, v := range h.Variables {
		switch delete(lost, v.Name); {
		case v.Reason != "":
			lost[v.Name] = "it was not saved, since " + v.Reason
		case unfit[v.Name] != nil:
			lost[v.Name] = fmt.Sprint("it could not be restored, since ", unfit[v.Name])
		case err != nil:
			lost[v.Name] = "it could not be restored"
		}
	}
	if s.lose(ctx, lost); err != nil {
		return Manifest{}, fmt.Errorf("%w; the declarations were restored, and %%rerun makes the variables again", err)
	}
	m := h.manifest()
	for _, name := range slices.Sorted(maps.Keys(unfit)) {
		m.Variables, m.Unfit = m.Variables-1, append(m.Unfit, Omission{name, unfit[name].Error()})
	}
	for _, name := range slices.DeleteFunc(h.Declarations, func(name string) bool { return s.store.Table.Lookup(name) != nil }) {
		m.Declarations, m.Omitted = m.Declarations-1, append(m.Omitted, Omission{name, "its cell does not compile here"})
	}
	return m, nil
}
