// Package engine evaluates Go cells on one table of live names and values.
//
// A cell flows one way. Package split parses it, check gives it its meaning, and store takes in its declarations.
// When a function is first called, lower turns it into routines and interpret runs them with yaegi. What turns out
// hot, tier has compile write as a plugin, and it goes on there. Both tiers stand on the run time in live.
package engine

import (
	"go/types"
	"io"

	"github.com/basinbook/basinbook/engine/toolchain"
)

// Config connects a session to its process. Cells write their standard output to os.Stdout.
type Config struct {
	// Dir is the notebook's folder, where the search for a go.mod begins.
	Dir string
	// Stdin serves fmt.Scan and readers on os.Stdin. If nil they read the process's own.
	Stdin io.Reader
	// Stderr takes what cells write to os.Stderr and the log, and the panics of goroutines that outlive their cell.
	Stderr io.Writer
	// Toolchain, if set, is that of an earlier session of the process, which knows the versions of packages that it has loaded.
	Toolchain *toolchain.Toolchain
	// Journal, if set, is told of each step when it begins and when it ends, so that another session can take over.
	Journal func(Step)
}

// Kind classifies the ways in which a cell fails.
type Kind string

// The kinds of failure.
const (
	CompileError Kind = "CompileError"
	Refused      Kind = "Refused"     // valid Go that cannot run on this machine
	Failed       Kind = "Error"       // a final error result, or must
	Panicked     Kind = "Panic"       // in the cell or in one of its goroutines
	Exited       Kind = "Exit"        // os.Exit or log.Fatal
	Interrupted  Kind = "Interrupted" // the context of the run ended
)

// An Error is a cell's failure.
type Error struct {
	Kind    Kind
	Message string
	// Trace is the whole report, line by line: the message, source lines with carets, and calls.
	Trace []string
	// Status is the exit status that a Go program would have had.
	Status int

	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns what kept a cell from starting, if anything did.
func (e *Error) Unwrap() error { return e.cause }

// A Name is something that the cells have declared.
type Name struct {
	Name string
	// Kind is "var", "const", "func" or "type".
	Kind string
	Type string
}

// A Scope is a snapshot of what a new cell can see, for completion and help.
type Scope struct {
	Importer types.Importer
	// Objects holds the user's names and the predeclared ctx, rng and must. Their package has the path "main",
	// so they can be inserted in a fresh types.Package of that path.
	Objects map[string]types.Object
	// Imports maps the names of imported packages to their paths.
	Imports map[string]string
	// Docs holds the user's doc comments, by "name" or "Type.member".
	Docs map[string]string
}
