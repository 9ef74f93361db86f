package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/syntax"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/engine/worker"
	"github.com/basinbook/basinbook/kernel"
)

// An evaluator puts a worker behind the Jupyter protocol.
type evaluator struct{ worker *worker.Worker }

func (e evaluator) Execute(ctx context.Context, cell kernel.Cell, out *kernel.Output) error {
	if cell.Interactive && e.worker.AsksToLeave(ctx, cell.Code) {
		out.AskExit()
		return nil
	}
	request := wire.Job{
		Cell: engine.Cell{Name: fmt.Sprintf("In[%d]", cell.Count), Source: cell.Code},
		ID:   out.RequestID(), CellID: cell.CellID, DeletedCells: cell.DeletedCells,
		Interactive: cell.Interactive, Silent: cell.Silent,
	}
	return jupyterError(e.worker.Execute(ctx, request, (&jupyterRelay{out: out}).handle))
}

func (e evaluator) Evaluate(ctx context.Context, expr string) (kernel.Bundle, error) {
	job := wire.Job{Cell: engine.Cell{Name: "expression", Source: expr}}
	r, err := e.worker.Run(ctx, wire.Request{Op: wire.Evaluate, Job: job}, nil)
	return kernel.Bundle(r.Value), jupyterError(err)
}

func (e evaluator) Complete(ctx context.Context, code string, cursor int) (kernel.Completion, error) {
	r, err := e.worker.Query(ctx, wire.At(wire.Complete, code, cursor))
	completion := kernel.Completion{Start: r.Completion.Start, End: r.Completion.End}
	for _, m := range r.Completion.Matches {
		completion.Matches = append(completion.Matches, kernel.Match(m))
	}
	return completion, err
}

func (e evaluator) Inspect(ctx context.Context, code string, cursor int) (string, error) {
	r, err := e.worker.Query(ctx, wire.At(wire.Inspect, code, cursor))
	return r.Help, err
}

func (evaluator) IsComplete(code string) (status, indent string) {
	completeness, indent := syntax.Readiness(code)
	return string(completeness), indent
}

func (e evaluator) Deliver(ctx context.Context, c kernel.Comm, out *kernel.Output) error {
	_, err := e.worker.Run(ctx, delivery(c, out), (&jupyterRelay{out: out}).handle)
	return jupyterError(err)
}

func (e evaluator) Steer(ctx context.Context, c kernel.Comm, running *kernel.Output) error {
	_, err := e.worker.Query(ctx, delivery(c, running))
	return jupyterError(err)
}

func (e evaluator) Abandon()        { e.worker.Abandon() }
func (e evaluator) StopBackground() { e.worker.StopGoroutines() }

func delivery(c kernel.Comm, out *kernel.Output) wire.Request {
	comm := wire.Comm{Type: string(c.Kind), ID: c.ID, Target: c.Target, Data: c.Data, Metadata: c.Metadata}
	return wire.Request{Op: wire.Deliver, Job: wire.Job{ID: out.RequestID()}, Comm: comm}
}

func jupyterError(err error) error {
	if failure, ok := errors.AsType[*engine.Error](err); ok {
		return &kernel.Error{Name: string(failure.Kind), Value: failure.Message, Traceback: failure.Trace}
	}
	return err
}

// A jupyterRelay passes the events of one request on to the clients.
type jupyterRelay struct {
	out        *kernel.Output
	progressID string // of the display that holds the progress bars, once there is one
}

func (r *jupyterRelay) handle(event wire.Event) {
	switch event := event.(type) {
	case wire.Stream:
		name := kernel.Stdout
		if event.Stderr {
			name = kernel.Stderr
		}
		r.out.Stream(name, event.Text)
	case wire.Result:
		r.out.Result(kernel.Bundle(event.Bundle))
	case wire.Display:
		if event.Update {
			r.out.Update(kernel.Bundle(event.Bundle), event.ID)
		} else {
			r.out.Display(kernel.Bundle(event.Bundle), event.ID)
		}
	case wire.Page:
		r.out.Page(event.Text)
	case wire.Clear:
		r.out.Clear(event.Wait)
		if !event.Captured {
			r.progressID = ""
		}
	case wire.Progress:
		r.progress(event.Bundle)
	case wire.Comm:
		r.out.Comm(kernel.Comm{Kind: kernel.CommKind(event.Type), ID: event.ID, Target: event.Target, Data: event.Data, Metadata: event.Metadata})
	case wire.Input:
		go r.ask(event)
	}
}

// progress keeps the bars in one display. Jupyter cannot remove a display, so the last bar leaves it blank.
func (r *jupyterRelay) progress(bars wire.Bundle) {
	switch {
	case r.progressID == "" && bars.Empty():
	case r.progressID == "":
		r.progressID = rand.Text()
		r.out.Display(kernel.Bundle(bars), r.progressID)
	case bars.Empty():
		r.out.Update(kernel.Bundle{Data: map[string]any{"text/plain": ""}}, r.progressID)
	default:
		r.out.Update(kernel.Bundle(bars), r.progressID)
	}
}

func (r *jupyterRelay) ask(input wire.Input) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		select {
		case <-input.Abandoned:
			cancel()
		case <-ctx.Done():
		}
	}()
	switch line, err := r.out.Input(ctx, input.Prompt, input.Password); {
	case err == nil:
		input.Reply(line)
	case !errors.Is(err, context.Canceled): // an interrupted read must not look like the end of the input
		input.EOF()
	}
}
