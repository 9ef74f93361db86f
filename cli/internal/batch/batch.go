// Package batch runs a whole notebook or script in a fresh worker, with nobody at the keyboard.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/engine/worker"
	"github.com/basinbook/basinbook/notebooks/notebook"
)

// A Job says how to run a notebook.
type Job struct {
	// Path is the notebook's file, by which errors refer to a script.
	Path       string
	Worker     worker.Options
	Parameters []Parameter
	// Timeout limits each cell, unless it is zero.
	Timeout time.Duration
	// Keep stores the cells' outputs in the notebook.
	Keep bool
	// Observe, if set, gets every event, one at a time.
	Observe func(wire.Event) `json:"-"`
	// CellDone, if set, is called after each of the notebook's own cells.
	CellDone func() `json:"-"`
}

// cleanupTime is the least that the deferred calls of a cell get after its time limit.
const cleanupTime = time.Minute

// TimedOut is the kind of error of a cell that ran past the job's Timeout.
const TimedOut engine.Kind = "Timeout"

// Exit statuses, as shells and timeout(1) give them.
const (
	InterruptedStatus = 130
	timedOutStatus    = 124
	brokenPipeStatus  = 141
)

// A Failure is the error of the cell that ended a run.
type Failure struct {
	Cell *notebook.Cell
	// Where names the cell for a person.
	Where string
	Cause *engine.Error
	// Silent says that a Go program would have ended thus without a word: by os.Exit, or at a closed pipe.
	Silent bool
}

func (f *Failure) Error() string { return f.Where + ": " + f.Cause.Message }

// Report returns the cell's whole report, with a final newline.
func (f *Failure) Report() string { return strings.Join(trace(f.Cause), "\n") + "\n" }

// Run runs the cells in order, and brings nb up to date. If its error is a *Failure, nb holds the run so far;
// after any other error nb is not worth saving.
func (j Job) Run(ctx context.Context, nb *notebook.Notebook) error {
	parameterCell, err := CheckParameters(nb, j.Parameters)
	if err != nil {
		return fmt.Errorf("%s: %w", j.Path, err)
	}
	w, err := worker.Start(j.Worker)
	if err != nil {
		return err
	}
	r := &run{Job: j, nb: nb, worker: w}
	defer r.outputs.store()
	defer func() { _ = w.Close() }() // the cells' results stand, however the process ends

	r.prepare()
	defer r.recordVersions()
	for _, cell := range slices.Clone(nb.Cells) {
		if !cell.Runs() {
			continue
		}
		if err := r.execute(ctx, cell); err != nil {
			return err
		}
		if cell == parameterCell {
			if err := r.override(ctx, cell); err != nil {
				return err
			}
		}
		if j.CellDone != nil {
			j.CellDone()
		}
	}
	return nil
}

// CellsToRun counts the cells that a run executes.
func CellsToRun(nb *notebook.Notebook) int {
	n := 0
	for _, cell := range nb.Cells {
		if cell.Runs() {
			n++
		}
	}
	return n
}

type run struct {
	Job
	nb      *notebook.Notebook
	worker  *worker.Worker
	count   int
	outputs outputs
}

// prepare removes what an earlier run left, and records this one in the metadata.
func (r *run) prepare() {
	isInjected := func(c *notebook.Cell) bool { return c.HasTag(notebook.TagInjected) }
	parameters := map[string]any{}
	for _, p := range r.Parameters {
		parameters[p.Name] = p.Value
	}
	if len(r.Parameters) > 0 {
		r.nb.Cells = slices.DeleteFunc(r.nb.Cells, isInjected)
	} else if slices.ContainsFunc(r.nb.Cells, isInjected) { // that run's overrides still hold
		earlier, _ := r.nb.Metadata["basinbook"].(map[string]any)
		parameters, _ = earlier["parameters"].(map[string]any)
	}
	keepsOutputs := false
	for _, cell := range r.nb.Cells {
		if cell.HasTag(notebook.TagSkip) {
			keepsOutputs = keepsOutputs || len(cell.Outputs) > 0
			continue
		}
		cell.Count, cell.Outputs = 0, nil
		delete(cell.Metadata, "execution") // JupyterLab's timings of the earlier run
	}
	if !keepsOutputs {
		delete(r.nb.Metadata, "widgets") // the saved state of its widgets
	}
	r.nb.UseKernel()
	r.nb.Metadata["basinbook"] = map[string]any{"versions": Versions(), "parameters": parameters}
}

// Versions returns the versions of the programs on which a cell's results depend.
func Versions() map[string]string {
	versions := map[string]string{"go": runtime.Version()}
	if build, ok := debug.ReadBuildInfo(); ok {
		versions["basinbook"] = build.Main.Version
		addVersions(versions, build)
	}
	return versions
}

func addVersions(versions map[string]string, build *debug.BuildInfo) {
	versions["go"] = build.GoVersion
	for _, module := range build.Deps {
		if strings.HasPrefix(module.Path, "gonum.org/") || module.Path == "github.com/traefik/yaegi" {
			versions[module.Path] = module.Version
		}
	}
}

// recordVersions names what the cells ran on, since the worker may have been built with another Go or gonum.
func (r *run) recordVersions() {
	if build, err := r.worker.BuildInfo(); err == nil {
		addVersions(r.nb.Metadata["basinbook"].(map[string]any)["versions"].(map[string]string), build)
	}
}

func (r *run) execute(ctx context.Context, cell *notebook.Cell) error {
	r.count++
	cell.Count = r.count
	request := wire.Job{Cell: engine.Cell{Name: fmt.Sprintf("In[%d]", r.count), Source: cell.Source}, CellID: cell.ID}
	where := request.Name
	// The error of a cell that is meant to fail is only ever read in the notebook, where the script's lines mean nothing.
	if r.nb.Script && !cell.HasTag(notebook.TagInjected) && !cell.HasTag(notebook.TagRaises) {
		request.Name, request.Line = r.Path, cell.Line
		where = fmt.Sprintf("%s:%d", r.Path, cell.Line+1)
	}
	limited := ctx
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
		// Nobody may be there to insist.
		defer time.AfterFunc(r.Timeout+max(r.Timeout, cleanupTime), r.worker.Abandon).Stop()
	}
	defer context.AfterFunc(insistence(ctx), r.worker.Abandon)()
	err := r.worker.Execute(limited, request, func(event wire.Event) {
		if r.Keep {
			r.outputs.add(cell, event)
		}
		if r.Observe != nil {
			r.Observe(event)
		}
	})
	cause, failed := errors.AsType[*engine.Error](err)
	// A cell that returns because ctx ended has not done all its work, even if it reports no error.
	switch {
	case ctx.Err() != nil:
		cause = restate(cause, where, engine.Interrupted, "interrupted", InterruptedStatus)
	case limited.Err() != nil:
		cause = restate(cause, where, TimedOut, fmt.Sprintf("the cell ran past its time limit of %v", r.Timeout), timedOutStatus)
	case !failed:
		return err
	}
	r.outputs.fail(cell, cause)
	if cell.HasTag(notebook.TagRaises) && limited.Err() == nil {
		return nil
	}
	return &Failure{cell, where, cause, r.nb.Script && cause.Kind == engine.Exited || cause.Status == brokenPipeStatus}
}

// restate gives an interruption its reason, and keeps the place at which it stopped the cell.
func restate(cause *engine.Error, where string, kind engine.Kind, message string, status int) *engine.Error {
	restated := &engine.Error{Kind: kind, Message: message, Status: status, Trace: []string{where + ": " + message}}
	if cause != nil {
		restated.Trace = append(restated.Trace, trace(cause)[1:]...)
	}
	return restated
}

// override adds and runs a cell that gives the parameters their values, as papermill does.
// The cell that declares them has run, so their types are known.
func (r *run) override(ctx context.Context, declaring *notebook.Cell) error {
	reply, err := r.worker.Run(ctx, wire.Request{Op: wire.Names}, nil)
	if err != nil {
		return err
	}
	var lines []string
	for _, p := range r.Parameters {
		i := slices.IndexFunc(reply.Names, func(n engine.Name) bool { return n.Name == p.Name })
		if i < 0 {
			return fmt.Errorf("parameter %s: its cell did not declare it", p.Name)
		}
		line, err := assignment(reply.Names[i], p.Value)
		if err != nil {
			return fmt.Errorf("parameter %s has type %s: %w", p.Name, reply.Names[i].Type, err)
		}
		lines = append(lines, line)
	}
	injected := &notebook.Cell{
		Type:     notebook.Code,
		Source:   strings.Join(lines, "\n"),
		Metadata: map[string]any{"tags": []any{notebook.TagInjected}},
	}
	r.nb.Cells = slices.Insert(r.nb.Cells, slices.Index(r.nb.Cells, declaring)+1, injected)
	err = r.execute(ctx, injected)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.Cause.Kind == engine.CompileError {
		return fmt.Errorf("a parameter does not fit its type:\n%s", strings.TrimSpace(failure.Report()))
	}
	return err
}
