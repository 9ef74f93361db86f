// Package wire is what a front end and a server say to each other: a [Request] goes in, and each [Message] that comes
// out holds an [Event], a [Reply] or an [Entry] for the journal. All of it is plain data that encoding/json can carry.
package wire

import "github.com/basinbook/basinbook/engine"

// An Op says what a request asks for.
type Op string

// These run the user's code, and so take turns.
const (
	Execute  Op = "execute"  // Job
	Evaluate Op = "evaluate" // Job, whose value is the reply's
	Names    Op = "names"
)

// These are answered at once, even while a cell runs.
const (
	Complete Op = "complete" // Job.Source, Cursor
	// Inspect describes the name at Cursor in Job.Source, if there is one. While a cell runs it leaves out a variable's value.
	Inspect Op = "inspect"
	Ping    Op = "ping"
	Debug   Op = "debug" // Debug
	// Deliver passes Comm to its widget, for the client's message Job.ID. It is answered when the callbacks have run,
	// unless a cell is running: then the widget has its value at once, and the callbacks run as that cell's last step.
	// A channel opened for an unknown target is answered with a comm_close.
	Deliver Op = "deliver"
)

// These get no reply.
const (
	// Cancel interrupts the request with the same ID. A cell still runs its deferred calls.
	Cancel Op = "cancel"
	// Abandon gives up waiting for the deferred calls of an interrupted cell.
	Abandon Op = "abandon"
	// StopGoroutines stops what finished cells left running.
	StopGoroutines Op = "stop"
	// Answer gives Line or EOF to the Question that ID holds.
	Answer Op = "answer"
)

// A Request is one thing to do. Its Op says which fields count.
type Request struct {
	Op Op
	// ID is the sender's choice, and comes back in the reply.
	ID     uint64
	Job    Job       `json:",omitzero"`
	Cursor int       `json:",omitzero"` // a byte offset
	Comm   Comm      `json:",omitzero"`
	Line   string    `json:",omitzero"`
	EOF    bool      `json:",omitzero"`
	Debug  Debugging `json:",omitzero"`
}

// At returns a request about a byte offset of source.
func At(op Op, source string, cursor int) Request {
	return Request{Op: op, Job: Job{Cell: engine.Cell{Source: source}}, Cursor: cursor}
}

// A Job is a cell to execute, magics and all.
type Job struct {
	engine.Cell
	// ID is the client's name for the request, by which output widgets capture. It is empty if there is no Jupyter client.
	ID string
	// CellID is the notebook's name for the cell, which stays the same when the cell is edited. Consoles give none.
	CellID string
	// DeletedCells lists the cells that have been deleted from the notebook since the last job.
	DeletedCells []string
	// Interactive lets the cell send Input events. Without it, reading gives EOF.
	Interactive bool
	// Silent withholds the Result, and leaves later background output with the cell before.
	Silent bool
}

// A Reply ends a request. It follows all of the request's events.
type Reply struct {
	ID         uint64
	Error      *engine.Error `json:",omitzero"`
	Value      Bundle        `json:",omitzero"`
	Names      []engine.Name `json:",omitzero"`
	Completion Completion    `json:",omitzero"`
	Help       string        `json:",omitzero"`
	Move       *Move         `json:",omitzero"`
	Debugged   Debugged      `json:",omitzero"`
}

// Err returns Error, or a nil interface.
func (r Reply) Err() error {
	if r.Error == nil {
		return nil
	}
	return r.Error
}

// A Move asks that another executable take over the session. That is how a module is imported without plugins.
type Move struct {
	Executable string
	// Why and Handover are the journal's.
	Why      string
	Handover Handover
	// Rest is the part of the job that has not run. It goes on there, unless the reply has an error.
	Rest engine.Cell
}

// A Completion lists what could replace the bytes from Start to End of the source.
type Completion struct {
	Start, End int
	Matches    []Match
}

// A Match is one way to complete a word.
type Match struct {
	Text string
	// Kind is one of JupyterLab's, such as "function", "variable", "module", "magic" or "path".
	Kind      string
	Signature string
}
