package live

import (
	"encoding/hex"
	"path"
	"runtime"
	"slices"
	"strings"
)

// maxFrames bounds the part of Go's stack that is looked at.
const maxFrames = 1000

// Trace lists the calls on the calling goroutine as a compiled program would have them, innermost first.
func Trace() (sites []Site) {
	for _, a := range Stack() {
		sites = append(sites, a.Site)
	}
	return sites
}

// An Activation is a call that has not returned.
type Activation struct {
	Site Site
	// Call is nil for compiled code.
	Call *Call
	// pc is zero in the code of a cell, which has no program counter that the runtime could explain.
	pc uintptr
}

// Stack is Trace, with the interpreted calls.
func Stack() (list []Activation) {
	pcs := make([]uintptr, maxFrames)
	frames, call := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs)]), CurrentThread().Top
	for more := true; more; {
		var frame runtime.Frame
		switch frame, more = frames.Next(); {
		case frame.Function == enginePath+"/internal/interpret.(*Frame).run" && call != nil:
			if site := call.Site; site != nil {
				list = append(list, Activation{Site: *site, Call: call})
			}
			call = call.Caller
		case strings.HasPrefix(frame.Function, CellPrefix):
			name, _, _ := strings.Cut(frame.Function[strings.LastIndexByte(frame.Function, '_')+1:], ".")
			function, _ := hex.DecodeString(name)
			if file := path.Base(frame.File); file != GeneratedFile {
				list = append(list, Activation{Site: Site{file, frame.Line, string(function)}})
			}
		case !slices.ContainsFunc(machinery, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }):
			list = append(list, Activation{Site: Site{frame.File, frame.Line, frame.Function}, pc: frame.PC})
		}
	}
	return list
}

// machinery begins the names of the functions that a compiled program would not have on its stack.
var machinery = []string{enginePath, "github.com/traefik/yaegi/", "reflect.Value.call", "reflect.Value.Call", "reflect.callReflect"}
