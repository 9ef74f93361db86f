package library

import (
	"go/types"
	"hash/maphash"
	"iter"
	"maps"
	"runtime"
	"sync"
	"unsafe"
	"weak"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/live/liveopt"
	"github.com/basinbook/basinbook/engine/internal/live/livetest"
)

// optional holds the substitutes whose packages would add megabytes to a page's download.
// A build for a browser leaves out the files that add them, unless the page has those packages.
var optional = map[string]any{}

// substitutes holds what cells call in place of a function, by its full name. That of a method takes the receiver first.
var substitutes = sync.OnceValue(func() map[string]any {
	all := map[string]any{
		"context.AfterFunc":        live.ContextAfterFunc,
		"fmt.Scan":                 live.Scan,
		"fmt.Scanf":                live.Scanf,
		"fmt.Scanln":               live.Scanln,
		"log/slog.NewJSONHandler":  live.NewJSONHandler,
		"log/slog.NewRecord":       live.NewRecord,
		"log/slog.NewTextHandler":  live.NewTextHandler,
		"os.Exit":                  live.Exit,
		"runtime.Breakpoint":       live.Breakpoint,
		"runtime.Caller":           live.Caller,
		"runtime.Callers":          live.Callers,
		"runtime.CallersFrames":    live.CallersFrames,
		"runtime.FuncForPC":        live.FuncForPC,
		"runtime.Stack":            live.RuntimeStack,
		"runtime/debug.PrintStack": live.PrintStack,
		"runtime/debug.Stack":      live.DebugStack,
		"time.AfterFunc":           live.AfterFunc,
		"time.Sleep":               live.Sleep,

		"(log/slog.Record).Source":      live.RecordSource,
		"(*os.File).Read":               live.FileRead,
		"(*os.File).Write":              live.FileWrite,
		"(*os.File).WriteString":        live.FileWriteString,
		"(*os/exec.Cmd).CombinedOutput": live.CommandCombinedOutput,
		"(*os/exec.Cmd).Output":         live.CommandOutput,
		"(*os/exec.Cmd).Run":            live.CommandRun,
		"(*os/exec.Cmd).Start":          live.CommandStart,
		"(*os/exec.Cmd).Wait":           live.CommandWait,
		"(*runtime.Frames).Next":        live.NextFrame,
		"(*sync.Mutex).Lock":            live.Lock,
		"(*sync.Mutex).Unlock":          live.Unlock,
		"(*sync.RWMutex).Lock":          live.WriteLock,
		"(*sync.RWMutex).RLock":         live.ReadLock,
		"(*sync.RWMutex).RUnlock":       live.ReadUnlock,
		"(*sync.RWMutex).Unlock":        live.WriteUnlock,
		"(*sync.WaitGroup).Go":          live.WaitGroupGo,
		"(*sync.WaitGroup).Wait":        live.WaitGroupWait,
		"(*testing.B).Run":              livetest.RunBenchmark,
		"(*testing.T).Run":              livetest.RunTest,

		"gonum.org/v1/gonum/optimize.Minimize": liveopt.Minimize,

		// The functions that generics.txtar declares with no body.
		"hash/maphash.hashOf": maphash.Comparable[any],
		"hash/maphash.write":  maphash.WriteComparable[any],
		"iter.pull":           iter.Pull[struct{}],
		"runtime.attachCleanup": func(object *byte, cleanup func()) runtime.Cleanup {
			return runtime.AddCleanup(object, func(cleanup func()) { cleanup() }, live.Guarded(cleanup))
		},
		"slices.sortNatively": sortNatively,
		"unique.intern":       intern,
		"weak.strengthen":     func(p unsafe.Pointer) *byte { return (*weak.Pointer[byte])(unsafe.Pointer(&p)).Value() },
		"weak.weaken":         weak.Make[byte],
	}
	maps.Copy(all, live.LogFunctions())
	maps.Copy(all, livetest.Methods())
	maps.Copy(all, flagSubstitutes())
	maps.Copy(all, optional)
	maps.Copy(all, newerSubstitutes())
	return all
})

// Substitute returns what cells call in place of a function, or nil.
func Substitute(fn *types.Func) any { return substitutes()[fn.FullName()] }

var streams = map[string]any{"io.Reader": live.Reader, "io.Writer": live.Writer}

// Stream returns the function through which an argument of type t goes to a callee, which may be unknown, or nil.
// It puts the notebook's streams in the place of the process's own.
func Stream(callee *types.Func, t types.Type) any {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil && (callee == nil || !check.IsUser(callee)) {
		return streams[named.Obj().Pkg().Path()+"."+named.Obj().Name()]
	}
	return nil
}
