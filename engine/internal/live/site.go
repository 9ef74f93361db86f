package live

import (
	"encoding/hex"
	"sync/atomic"
)

// CellPrefix begins the file name under which a cell's source is known.
const CellPrefix = "cell_"

// GeneratedFile is the file of compiled code that stands in no source.
const GeneratedFile = "generated.go"

// A Site is a line of source, in a function as the runtime would name it.
type Site struct {
	File     string
	Line     int
	Function string
}

// A Call is an interpreted one. Go's stack shows only the interpreter, so a thread keeps a list of them.
type Call struct {
	Caller *Call
	// Site is where the call is, or nil if traces leave it out.
	Site *Site
	// Depth is how much of the stack was in use when compiled code last called the interpreter.
	Depth uintptr
}

// CompiledName returns an identifier for a compiled function from which traces can tell the function's own name.
func CompiledName(unique, function string) string {
	return unique + "_" + hex.EncodeToString([]byte(function))
}

const enginePath = "github.com/basinbook/basinbook/engine"

var namer atomic.Pointer[func(Site) Site]

// NameCells has the user's code see a cell's lines as name gives them.
func NameCells(name func(Site) Site) { namer.Store(&name) }

// Named returns a site as the user knows it.
func Named(site Site) Site {
	if name := namer.Load(); name != nil {
		return (*name)(site)
	}
	return site
}
