package server

import (
	"context"
	"errors"

	"github.com/basinbook/basinbook/engine/internal/debug"
	"github.com/basinbook/basinbook/engine/wire"
)

func (t *turns) debug(ctx context.Context, req wire.Debugging) (r wire.Debugged, err error) {
	d := t.host.Session().Debugger()
	switch req.Command {
	case wire.Configure:
		d.Configure(req.Settings, func(halt wire.Halt) { t.host.link.send(wire.Message{Halt: &halt}) })
	case wire.Advance:
		d.Move(req.Motion, req.ID)
	case wire.Threads:
		r.Threads = d.Threads()
	case wire.Stack:
		r.Stack = d.Stack(req.ID)
	default:
		err = t.examine(ctx, d, req, &r)
	}
	return r, err
}

// examine serves the commands that read variables, which must not be changing meanwhile.
func (t *turns) examine(ctx context.Context, d *debug.Debugger, req wire.Debugging, r *wire.Debugged) (err error) {
	switch {
	case d.IsStopped():
	case t.session.TryLock():
		defer t.session.Unlock()
	case req.Command == wire.Variables && req.ID == debug.Globals:
		r.Variables = d.LastListing()
		return nil
	default:
		return errors.New("a cell is running; pause it first")
	}
	switch req.Command {
	case wire.Variables:
		r.Variables, err = d.Variables(req.ID)
	case wire.Assign:
		r.Variables = make([]debug.Variable, 1)
		r.Variables[0], err = d.Set(ctx, req.ID, req.Name, req.Source)
	default:
		var result debug.Result
		result, err = d.Evaluate(ctx, req.ID, req.Source)
		r.Variables, r.Bundles = []debug.Variable{result.Variable}, result.Bundles
	}
	return err
}
