package live

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"path"
	"runtime"
	"sync"
	"time"
)

// The loggers would look for their caller on Go's stack, and find the interpreter.

var logging sync.Mutex

// loggerOutput is l.Output.
func loggerOutput(l *log.Logger, depth int, message string) error {
	const fileFlags = log.Lshortfile | log.Llongfile
	flags, prefix := l.Flags(), l.Prefix()
	if flags&fileFlags == 0 {
		return l.Output(0, message)
	}
	_, file, line, _ := Caller(depth - 1)
	if flags&log.Lshortfile != 0 {
		file = path.Base(file)
	}
	if flags&log.Lmsgprefix != 0 {
		prefix, message = "", prefix+message
	}
	logging.Lock()
	defer logging.Unlock()
	return log.New(l.Writer(), prefix, flags&^fileFlags).Output(0, fmt.Sprintf("%s:%d: %s", file, line, message))
}

// LogFunctions returns the substitutes for the functions of package log and the methods of its Logger, by their full names.
func LogFunctions() map[string]any {
	functions := map[string]any{
		"(*log.Logger).Output": loggerOutput,
		"log.Output":           func(depth int, message string) error { return loggerOutput(log.Default(), depth, message) },
	}
	for name, then := range map[string]func(string){"Print": func(string) {}, "Panic": func(s string) { panic(s) }, "Fatal": func(string) { Exit(1) }} {
		write := func(l *log.Logger, message string) {
			_ = loggerOutput(l, 1, message)
			then(message)
		}
		method, function := "(*log.Logger)."+name, "log."+name
		functions[method] = func(l *log.Logger, a ...any) { write(l, fmt.Sprint(a...)) }
		functions[method+"f"] = func(l *log.Logger, format string, a ...any) { write(l, fmt.Sprintf(format, a...)) }
		functions[method+"ln"] = func(l *log.Logger, a ...any) { write(l, fmt.Sprintln(a...)) }
		functions[function] = func(a ...any) { write(log.Default(), fmt.Sprint(a...)) }
		functions[function+"f"] = func(format string, a ...any) { write(log.Default(), fmt.Sprintf(format, a...)) }
		functions[function+"ln"] = func(a ...any) { write(log.Default(), fmt.Sprintln(a...)) }
	}
	return functions
}

// NewTextHandler is slog.NewTextHandler.
func NewTextHandler(w io.Writer, options *slog.HandlerOptions) *slog.TextHandler {
	return slog.NewTextHandler(w, withTrueSource(options))
}

// NewJSONHandler is slog.NewJSONHandler.
func NewJSONHandler(w io.Writer, options *slog.HandlerOptions) *slog.JSONHandler {
	return slog.NewJSONHandler(w, withTrueSource(options))
}

func withTrueSource(options *slog.HandlerOptions) *slog.HandlerOptions {
	if options == nil || !options.AddSource {
		return options
	}
	mended, replace := *options, options.ReplaceAttr
	mended.ReplaceAttr = func(groups []string, a slog.Attr) slog.Attr {
		if source, ok := a.Value.Any().(*slog.Source); ok && a.Key == slog.SourceKey {
			mendSource(source)
		}
		if replace != nil {
			return replace(groups, a)
		}
		return a
	}
	return &mended
}

// NewRecord is slog.NewRecord. A handler cannot look up a program counter that Callers has made up, so the thread notes it.
func NewRecord(t time.Time, level slog.Level, message string, pc uintptr) slog.Record {
	CurrentThread().logged = pc
	return slog.NewRecord(t, level, message, pc)
}

// RecordSource is r.Source.
func RecordSource(r slog.Record) *slog.Source {
	if r.PC == 0 {
		return nil
	}
	return sourceOf(frameAt(r.PC))
}

func sourceOf(frame runtime.Frame) *slog.Source {
	frame = loggingFrame(frame)
	return &slog.Source{Function: frame.Function, File: frame.File, Line: frame.Line}
}

func mendSource(source *slog.Source) {
	frame := runtime.Frame{Function: source.Function, File: source.File, Line: source.Line}
	if logged, ok := madeUpFrame(CurrentThread().logged); ok && source.File == "" {
		frame = logged
	}
	*source = *sourceOf(frame)
}
