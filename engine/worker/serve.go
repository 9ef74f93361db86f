package worker

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"testing/iotest"
	"time"

	"golang.org/x/term"

	"github.com/basinbook/basinbook/engine/server"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/internal/frontend"
)

// leaveGrace is how long a process that has lost its supervisor lets a cell end its commands and builds.
const leaveGrace = 300 * time.Millisecond

// pipesVariable holds the descriptors of the process's two pipes. On the first the supervisor sends a hello and then
// requests, in gob, which keeps any bytes as they are. On the second the process sends messages, in JSON, inside frames.
const pipesVariable = "BASINBOOK_WORKER_PIPES"

type hello struct {
	Marker []byte
	Dir    string
	Args   []string
	// OwnStdin and OwnOutput say that the process has the user's real streams.
	OwnStdin, OwnOutput bool
	Journal             wire.Journal
}

// Serve is the life of the worker process, which [Start] runs as "EXECUTABLE worker".
// It returns the exit status once the supervisor has gone.
func Serve() int {
	// Ctrl-C reaches the whole process group, and it is for the supervisor to act on.
	// An ignored signal would stay ignored in child processes.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	var requests, frames uintptr
	if _, err := fmt.Sscan(os.Getenv(pipesVariable), &requests, &frames); err != nil {
		fmt.Fprintln(os.Stderr, "basinbook: the worker is started by the other commands, not by hand")
		return 1
	}
	_ = os.Unsetenv(pipesVariable)
	decoder := gob.NewDecoder(inheritedFile(requests, "requests"))
	var h hello
	if err := decoder.Decode(&h); err != nil {
		return 1
	}
	if os.Args = h.Args; len(os.Args) == 0 {
		os.Args = []string{"basinbook"}
	}
	s := server.New(h.config(inheritedFile(frames, "frames")))
	for {
		var req wire.Request
		if err := decoder.Decode(&req); err != nil {
			break
		}
		s.Handle(req)
	}

	left, done := context.WithTimeout(context.Background(), leaveGrace)
	go func() {
		s.Close()
		done()
	}()
	<-left.Done()
	return 0
}

func (h hello) config(pipe io.Writer) server.Config {
	messages := &frameWriter{pipe: pipe, marker: h.Marker, kind: messageFrame}
	config := server.Config{Dir: h.Dir, Lockstep: h.OwnOutput, Restore: h.Journal, Send: func(m wire.Message) error {
		encoder := json.NewEncoder(messages)
		encoder.SetEscapeHTML(false)
		return encoder.Encode(m) // in one Write, which keeps concurrent messages apart
	}}
	if !h.OwnOutput {
		config.Stderr = &frameWriter{pipe: pipe, marker: h.Marker, kind: stderrFrame}
	}
	if h.OwnStdin {
		config.Password = readPassword
	}
	return config
}

// readPassword reads a secret from the process's own standard input.
func readPassword(ctx context.Context, prompt string) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		// The secret is piped in, and the lines after it are the cell's.
		lines := bufio.NewScanner(iotest.OneByteReader(os.Stdin))
		if !lines.Scan() {
			return "", cmp.Or(lines.Err(), io.EOF)
		}
		return lines.Text(), nil
	}
	// An interrupt must not leave the terminal without its echo.
	defer context.AfterFunc(ctx, func() { _ = term.Restore(terminal, state) })()
	return frontend.Console{}.Password(prompt)
}
