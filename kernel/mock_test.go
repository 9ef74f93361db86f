package kernel_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/basinbook/basinbook/kernel"
	"github.com/basinbook/basinbook/kernel/kerneltest"
)

type object = kerneltest.Object

// A mock evaluates cells in which each line is a command and its argument.
type mock struct {
	// run is what the command "run" does.
	run func(context.Context, *kernel.Output)
	// abandoned and stopped hear of the further kinds of interrupt, if they are set.
	abandoned, stopped chan struct{}
}

func plain(text string) kernel.Bundle { return kernel.Bundle{Data: object{"text/plain": text}} }

func (m mock) Execute(ctx context.Context, cell kernel.Cell, out *kernel.Output) error {
	for line := range strings.SplitSeq(cell.Code, "\n") {
		switch command, arg, _ := strings.Cut(line, " "); command {
		case "print":
			out.Stream(kernel.Stdout, arg)
		case "warn":
			out.Stream(kernel.Stderr, arg)
		case "show":
			out.Display(plain(arg), "")
		case "value":
			out.Result(plain(arg))
		case "place":
			out.Stream(kernel.Stdout, fmt.Sprint(cell.Place))
		case "page":
			out.Page(arg)
		case "fail":
			return &kernel.Error{Name: "Failed", Value: arg}
		case "ask", "password":
			answer, err := out.Input(ctx, arg, command == "password")
			if err != nil {
				return err
			}
			out.Result(plain(answer))
		case "wait":
			<-ctx.Done()
			return ctx.Err()
		case "run":
			m.run(ctx, out)
		}
	}
	return nil
}

func (mock) Evaluate(_ context.Context, expr string) (kernel.Bundle, error) {
	n, err := strconv.Atoi(expr)
	return plain(strconv.Itoa(n)), err
}

// Complete doubles the word before the cursor.
func (mock) Complete(_ context.Context, code string, cursor int) (kernel.Completion, error) {
	start := strings.LastIndex(code[:cursor], " ") + 1
	if start == cursor {
		return kernel.Completion{}, nil
	}
	word := code[start:cursor]
	return kernel.Completion{Start: start, End: cursor, Matches: []kernel.Match{{Text: word + word, Kind: "function", Signature: "()"}}}, nil
}

// Inspect gives the text after the cursor.
func (mock) Inspect(_ context.Context, code string, cursor int) (string, error) {
	return code[cursor:], nil
}

func (mock) IsComplete(code string) (status, indent string) { return code, "\t" }

// Deliver echoes messages, and knows only the target "echo".
func (mock) Deliver(_ context.Context, comm kernel.Comm, out *kernel.Output) error {
	switch {
	case comm.Kind == kernel.CommOpen && comm.Target != "echo":
		out.Comm(kernel.Comm{Kind: kernel.CommClose, ID: comm.ID})
	case comm.ID == "broken":
		return errors.New("the callback failed")
	case comm.Kind == kernel.CommMessage:
		out.Comm(comm)
	}
	return nil
}

func (m mock) Steer(ctx context.Context, comm kernel.Comm, running *kernel.Output) error {
	return m.Deliver(ctx, comm, running)
}

func (m mock) Abandon()        { signal(m.abandoned) }
func (m mock) StopBackground() { signal(m.stopped) }

func signal(c chan struct{}) {
	if c != nil {
		c <- struct{}{}
	}
}

func TestMain(m *testing.M) {
	log.SetOutput(io.Discard)
	os.Exit(m.Run())
}

var loopback = kernel.Connection{Transport: "tcp", IP: "127.0.0.1", Key: "secret", SignatureScheme: "hmac-sha256"}

// A session is a running kernel and one client of it.
type session struct {
	*kerneltest.Client
	kernel *kernel.Kernel
	ended  chan struct{}
}

func start(t testing.TB, connection kernel.Connection, evaluator mock) session {
	t.Helper()
	k, err := kernel.Listen(connection)
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer k.Close()
		k.Serve(t.Context(), kernel.Info{Implementation: "mock", Language: kernel.Language{Name: "mock"}}, evaluator)
	}()
	client := kerneltest.Connect(t, k.Connection(), "first")
	s := session{client, k, ended}
	t.Cleanup(func() {
		client.Close()
		s.awaitEnd(t)
	})
	return s
}

func (s session) awaitEnd(t testing.TB) {
	t.Helper()
	select {
	case <-s.ended:
	case <-time.After(kerneltest.Timeout):
		t.Fatal("the kernel has not ended")
	}
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %.500s\nwant %.500s", what, fmt.Sprintf("%#v", got), fmt.Sprintf("%#v", want))
	}
}
