package live

import (
	"fmt"
	"io"
	"log"
	"os"

	"github.com/basinbook/basinbook/engine/internal/link"
)

// What a program would ask of its process: the standard streams and the exit.

// Connect sends the cells' reads of os.Stdin to stdin, and their writes to os.Stderr and the log to stderr.
func Connect(stdin io.Reader, stderr io.Writer) {
	streams.stdinFile, streams.stdin = os.Stdin, interruptible{stdin}
	streams.stderrFile, streams.stderr = os.Stderr, stderr
	log.SetOutput(stderr)
}

// An interruptible reader may return because of an interrupt that Do has not seen yet.
type interruptible struct{ io.Reader }

func (i interruptible) Read(p []byte) (int, error) {
	n, err := i.Reader.Read(p)
	if r := current().run; err != nil && r.interrupt.Err() != nil {
		r.stop(&Abort{Cause: Interrupted})
	}
	return after(n, err)
}

// after is link.Returned for a call with two results.
func after[A, B any](a A, b B) (A, B) {
	link.Returned()
	return a, b
}

// Reader returns r, or the stream that replaces it.
func Reader(r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok && file == streams.stdinFile {
		return streams.stdin
	}
	return r
}

// Writer returns w, or the stream that replaces it.
func Writer(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok && file == streams.stderrFile {
		return streams.stderr
	}
	return w
}

// FileRead is f.Read.
func FileRead(f *os.File, p []byte) (int, error) { return after(Reader(f).Read(p)) }

// FileWrite is f.Write.
func FileWrite(f *os.File, p []byte) (int, error) { return after(Writer(f).Write(p)) }

// FileWriteString is f.WriteString.
func FileWriteString(f *os.File, s string) (int, error) { return after(io.WriteString(Writer(f), s)) }

// Scan is fmt.Scan.
func Scan(a ...any) (int, error) { return after(fmt.Fscan(Reader(os.Stdin), a...)) }

// Scanln is fmt.Scanln.
func Scanln(a ...any) (int, error) { return after(fmt.Fscanln(Reader(os.Stdin), a...)) }

// Scanf is fmt.Scanf.
func Scanf(format string, a ...any) (int, error) {
	return after(fmt.Fscanf(Reader(os.Stdin), format, a...))
}

// Exit is os.Exit for a cell. As in Go, the caller's deferred calls never run.
func Exit(status int) {
	g := current()
	g.run.fail(&Abort{Cause: Exited, Value: status, Trace: Trace()})
	if g.thread.leave != nil {
		g.thread.leave()
	}
	select {}
}
