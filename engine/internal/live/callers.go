package live

import (
	"bytes"
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// madeUp gives each Site that has been asked for a program counter, below those of any real code.
var madeUp = struct {
	sync.Mutex
	sites []Site
	pcs   map[Site]uintptr
}{pcs: map[Site]uintptr{}}

func (a Activation) programCounter() uintptr {
	madeUp.Lock()
	defer madeUp.Unlock()
	if a.pc == 0 && madeUp.pcs[a.Site] == 0 {
		madeUp.sites = append(madeUp.sites, a.Site)
		madeUp.pcs[a.Site] = uintptr(2 * len(madeUp.sites))
	}
	return cmp.Or(a.pc, madeUp.pcs[a.Site])
}

func madeUpFrame(pc uintptr) (_ runtime.Frame, ok bool) {
	madeUp.Lock()
	defer madeUp.Unlock()
	if pc < 2 || pc/2 > uintptr(len(madeUp.sites)) {
		return runtime.Frame{}, false
	}
	site := Named(madeUp.sites[pc/2-1])
	frame := runtime.Frame{PC: pc, Entry: pc &^ 1, Function: madeUp.sites[pc/2-1].Function, File: site.File, Line: site.Line}
	frame.Func = abi.FuncAt(frame)
	return frame, true
}

// Caller is runtime.Caller.
func Caller(skip int) (pc uintptr, file string, line int, ok bool) {
	calls := Stack()
	if skip < 0 || skip >= len(calls) {
		return 0, "", 0, false
	}
	site := Named(calls[skip].Site)
	return calls[skip].programCounter(), site.File, site.Line, true
}

// Callers is runtime.Callers.
func Callers(skip int, pcs []uintptr) (n int) {
	calls := slices.Insert(Stack(), 0, Activation{Site: Site{Function: "runtime.Callers"}})
	for ; n < len(pcs) && skip+n < len(calls); n++ {
		pcs[n] = calls[skip+n].programCounter() + 1
	}
	return n
}

// DebugStack is debug.Stack.
func DebugStack() []byte {
	text := make([]byte, 64)
	text = text[:bytes.IndexByte(text[:runtime.Stack(text, false)], '\n')+1]
	for _, site := range Trace() {
		text = fmt.Appendf(text, "%s(...)\n\t%s:%d\n", site.Function, Named(site).File, Named(site).Line)
	}
	return text
}

// RuntimeStack is runtime.Stack. It cannot translate the stacks of other goroutines.
func RuntimeStack(buf []byte, all bool) int {
	if all {
		return runtime.Stack(buf, true)
	}
	return copy(buf, DebugStack())
}

// PrintStack is debug.PrintStack.
func PrintStack() { _, _ = streams.stderr.Write(DebugStack()) }

// FuncForPC is runtime.FuncForPC.
func FuncForPC(pc uintptr) *runtime.Func {
	if frame, ok := madeUpFrame(pc); ok {
		return frame.Func
	}
	return abi.FuncForPC(pc)
}

// remaining holds the *[]uintptr that each result of CallersFrames has yet to give, by its weak pointer.
var remaining sync.Map

// CallersFrames is runtime.CallersFrames.
func CallersFrames(pcs []uintptr) *runtime.Frames {
	frames := runtime.CallersFrames(pcs)
	remaining.Store(weak.Make(frames), &pcs)
	runtime.AddCleanup(frames, func(key weak.Pointer[runtime.Frames]) { remaining.Delete(key) }, weak.Make(frames))
	return frames
}

// NextFrame is frames.Next.
func NextFrame(frames *runtime.Frames) (frame runtime.Frame, more bool) {
	known, ok := remaining.Load(weak.Make(frames))
	if !ok {
		return frames.Next()
	}
	pcs := known.(*[]uintptr)
	if len(*pcs) == 0 {
		return frame, false
	}
	frame, *pcs = loggingFrame(frameAt((*pcs)[0])), (*pcs)[1:]
	return frame, len(*pcs) > 0
}

func frameAt(pc uintptr) runtime.Frame {
	frame, ok := madeUpFrame(pc)
	if !ok {
		frame, _ = runtime.CallersFrames([]uintptr{pc}).Next()
	}
	return frame
}

// loggingFrame replaces a place in the engine or in a plugin with that of the outermost call into package slog, if there is one.
func loggingFrame(frame runtime.Frame) runtime.Frame {
	if !strings.HasPrefix(frame.Function, enginePath) && !strings.HasPrefix(frame.Function, CellPrefix) && !strings.HasPrefix(frame.Function, "reflect.") {
		return frame
	}
	calls := Stack()
	for i := len(calls) - 1; i > 0; i-- {
		if strings.HasPrefix(calls[i-1].Site.Function, "log/slog.") {
			return frameAt(calls[i].programCounter() + 1)
		}
	}
	return frame
}
