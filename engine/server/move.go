package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/engine/wire"
)

// moveIfNeeded turns the failure of a cell whose imports are in another executable into a request to go on there.
func (h *host) moveIfNeeded(ctx context.Context, failure error) (*wire.Move, error) {
	needed, ok := errors.AsType[*toolchain.NewWorker](failure)
	if !ok {
		return nil, failure
	}
	move := &wire.Move{Executable: needed.Executable, Why: "a new worker took over to load " + strings.Join(needed.Imports, ", ")}
	omitted, err := h.handOver(ctx, &move.Handover)
	if err != nil {
		return nil, fmt.Errorf("%w, and the values could not be saved for it: %w", needed, err)
	}
	if len(needed.Earlier) > 0 {
		h.link.notify(fmt.Sprintf("Loaded %s in a new worker, where the variables of %s start afresh.", strings.Join(needed.Imports, ", "), strings.Join(needed.Earlier, ", ")))
	}
	h.tellLeftBehind(move.Why, omitted)
	stopped, ok := errors.AsType[*magic.Stop](failure)
	if !ok || stopped.Partway {
		return move, fmt.Errorf("%s: run the cell again", move.Why)
	}
	move.Rest = stopped.Rest
	return move, nil
}

func (h *host) tellLeftBehind(when string, omitted []engine.Omission) {
	for _, o := range omitted {
		h.link.notify(fmt.Sprintf("Left behind when %s: %s (%s).", when, o.Name, o.Why))
	}
}

// handOver saves what the journal lacks.
func (h *host) handOver(ctx context.Context, to *wire.Handover) ([]engine.Omission, error) {
	file, err := os.CreateTemp("", "basinbook-*.session")
	if err != nil {
		return nil, err
	}
	saved, err := h.Session().Save(ctx, file)
	if err = cmp.Or(err, file.Close()); err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	h.Moved() // a cell may have called os.Chdir or os.Setenv
	to.File = file.Name()
	if to.Rand, err = live.SaveRand(); err != nil {
		saved.Omitted = append(saved.Omitted, engine.Omission{Name: "rng", Why: err.Error()})
	}
	return saved.Omitted, nil
}

// takeOver brings back the values that were handed over, or else the journal's declarations alone.
func (h *host) takeOver(j wire.Journal) {
	if j.Handover.File == "" {
		h.Session().Restore(j.Steps, j.Why)
		return
	}
	h.link.send(wire.Message{Entry: &wire.Entry{Reset: true}}) // loading enters the steps again
	if err := h.load(j); err != nil {
		h.link.notify(fmt.Sprintf("The values were lost when %s: %v", j.Why, err))
		h.Reset()
		h.Session().Restore(j.Steps, j.Why)
		for _, step := range j.Steps {
			h.config.Journal(step)
		}
	}
	live.RestoreRand(j.Handover.Rand)
}

func (h *host) load(j wire.Journal) error {
	defer os.Remove(j.Handover.File)
	file, err := os.Open(j.Handover.File)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	restored, err := h.Session().Load(context.Background(), file, info.Size())
	h.tellLeftBehind(j.Why, restored.Unfit)
	return err
}
