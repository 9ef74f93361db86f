//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/basinbook/basinbook/kernel"
	"github.com/basinbook/basinbook/kernel/kerneltest"
)

type object = kerneltest.Object

// A notebook is a kernel process and a client of it.
type notebook struct {
	*kerneltest.Client
	t          testing.TB
	dir        string
	process    *os.Process
	connection kernel.Connection
	// tier is the first line of the cells under test.
	tier string
}

// open starts a kernel in a process group of its own, as Jupyter does.
func open(t testing.TB, env ...string) *notebook {
	t.Helper()
	cmd := command(t, "basinbook", "kernel")
	cmd.Env = append(append(cmd.Env, "TMPDIR="+cmd.Dir), env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	logTo(t, cmd)
	connection := kerneltest.Launch(t, cmd)
	client := kerneltest.Connect(t, connection, "test")
	t.Cleanup(client.Close)
	return &notebook{Client: client, t: t, dir: cmd.Dir, process: cmd.Process, connection: connection}
}

// inBothTiers runs a test on a kernel that interprets the cells under test, and on one that compiles them.
func inBothTiers(t *testing.T, test func(*testing.T, *notebook)) {
	t.Parallel()
	for _, tier := range []string{"interpret", "compile"} {
		t.Run(tier, func(t *testing.T) {
			t.Parallel()
			nb := open(t)
			nb.tier = "%%" + tier + "\n"
			test(t, nb)
		})
	}
}

// run returns the output of a cell that must succeed.
func (nb *notebook) run(code string) string {
	nb.t.Helper()
	reply, outputs := nb.Execute(code)
	if reply["status"] != "ok" {
		nb.t.Fatalf("%s\nfailed:\n%.2000s", code, outputs.Text())
	}
	return outputs.Text()
}

func (nb *notebook) expect(code, want string) {
	nb.t.Helper()
	if got := nb.run(code); got != want {
		nb.t.Errorf("%s\n got %.500q (%d bytes)\nwant %.500q (%d bytes)", code, got, len(got), want, len(want))
	}
}

// expectFailure checks that a cell fails with an error that holds all the words.
func (nb *notebook) expectFailure(code string, words ...string) {
	nb.t.Helper()
	reply, outputs := nb.Execute(code)
	for _, word := range words {
		if reply["status"] != "error" || !strings.Contains(outputs.Text(), word) {
			nb.t.Errorf("%s\nended with %v and without %q:\n%.2000s", code, reply["status"], word, outputs.Text())
		}
	}
}

// begin starts a cell and returns its id once it has printed something.
func (nb *notebook) begin(code string) string {
	nb.t.Helper()
	id := nb.Start(code)
	nb.until(id, "stream")
	return id
}

// gate is code that waits until the test calls openGate.
const gate = "for _, err := os.Stat(`gate`); err != nil; _, err = os.Stat(`gate`) { time.Sleep(time.Millisecond) }"

func openGate(t testing.TB, dir string) {
	t.Helper()
	check(t, os.WriteFile(filepath.Join(dir, "gate"), nil, 0o644))
}

func (nb *notebook) openGate() { openGate(nb.t, nb.dir) }

// until returns the next message of a type that a request causes, and fails if the request ends first.
func (nb *notebook) until(id, kind string) kerneltest.Message {
	nb.t.Helper()
	for {
		switch m := nb.Next(id); {
		case m.Type() == kind:
			return m
		case m.Type() == "error" || m.Content["execution_state"] == "idle":
			nb.t.Fatalf("the cell ended before any %s: %v", kind, m.Content)
		}
	}
}

func (nb *notebook) workerID() int {
	nb.t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(nb.run("fmt.Println(os.Getpid())")))
	check(nb.t, err)
	return pid
}

// plant makes a variable, a closure and a goroutine, and returns a check that all three live on.
func (nb *notebook) plant() (alive func()) {
	nb.run(`kept := []int{4, 2}
calls := 0
next := func() int { calls++; return calls }
ask, answer := make(chan int), make(chan int)
go func() {
	for n := range ask {
		for range 3 { time.Sleep(time.Microsecond) }
		answer <- n
	}
}()`)
	checks := 0
	return func() {
		nb.t.Helper()
		checks++
		nb.expect("ask <- next(); fmt.Println(kept, <-answer)", "[4 2] "+strconv.Itoa(checks)+"\n")
	}
}

// BenchmarkTrivialCell times the kernel and its worker together, with a client that costs less than Python's.
func BenchmarkTrivialCell(b *testing.B) {
	nb := open(b)
	for i := 0; b.Loop(); i++ {
		nb.expect("x := "+strconv.Itoa(i)+"; x + 1", strconv.Itoa(i+1)+"\n")
	}
}
