package worker

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
)

func needsUnix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals and sh")
	}
}

func atoi(t *testing.T, s string) int {
	t.Helper()
	n, err := strconv.Atoi(strings.TrimSpace(s))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func signalProcess(pid int, sig os.Signal) error {
	p, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer func() { _ = p.Release() }()
	return p.Signal(sig)
}

// isGone counts an orphan that nobody has reaped as gone.
func isGone(pid int) bool {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return signalProcess(pid, syscall.Signal(0)) != nil || strings.Contains(string(stat), ") Z ")
}

func TestChildProcesses(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	n.want("fmt.Print(1)\n!printf 2; printf 3 >&2; printf 4\nfmt.Print(5)", "12345")
	// What looks like the worker's own crash is passed on all the same.
	n.want(`c := exec.Command("sh", "-c", "echo a >&2; echo 'panic: b' >&2"); c.Stderr = os.Stderr; c.Run()`, "«a\npanic: b\n»")
	n.interrupt(`c := exec.Command("sh", "-c", "echo 'panic: b' >&2"); c.Stderr = os.Stderr; c.Run(); time.Sleep(time.Hour)`)
}

func TestInterruptEndsAWholeCommand(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	tr, failure := n.try(ctx, "!sleep 600 & echo $!; wait", func(wire.Event) { cancel() })
	if failure == nil || failure.Kind != engine.Interrupted {
		t.Errorf("ended with %#v", failure)
	}
	eventually(t, "the end of sleep", func() bool { return isGone(atoi(t, tr.String())) })
}

func TestDeath(t *testing.T) {
	needsUnix(t)
	for _, c := range []struct {
		name, source, words string
		kind                engine.Kind
		status              int
	}{
		{"SIGKILL", `must(os.FindProcess(os.Getpid())).Kill(); time.Sleep(time.Hour)`, "SIGKILL", Died, 137},
		{"fatal error", `sync.Locker(new(sync.Mutex)).Unlock()`, "crashed: sync: unlock of unlocked mutex", Died, 2},
		{"out of memory", `huge := make([]byte, 1<<47)`, "crashed: " + outOfMemory(), Died, 2},
		{"exit", `flag.NewFlagSet("", flag.ExitOnError).Parse([]string{"-h"})`, "exited with status 0", engine.Exited, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			n := open(t, Options{})
			n.run("import str \"strings\"\nfunc shout(s string) string { return str.ToUpper(s) }\nx := 1")
			n.wantFailure("func shout(s string) string { return missing }", engine.CompileError, "missing")
			n.run("!mkdir sub\n%cd sub\n%env COLOUR=red")

			end := n.wantFailure("const last = \"words\"\nfmt.Print(last)\n"+c.source, c.kind, c.words)
			if !strings.Contains(end.output, "words") || strings.Contains(end.output, "goroutine") || end.failure.Status != c.status || len(end.failure.Trace) > 3 {
				t.Errorf("printed %q and failed with %#v", end.output, end.failure)
			}
			n.want(`fmt.Println(shout(last), str.Repeat(os.Getenv("COLOUR"), 2), filepath.Base(must(os.Getwd())))`, "WORDS redred sub\n")
			if _, failure := n.try(t.Context(), "x", nil); failure == nil || !strings.Contains(failure.Message, "lost") || !strings.Contains(failure.Message, c.words) {
				t.Errorf("a lost variable gave %#v", failure)
			}
		})
	}
}

func TestConcurrentMapWrites(t *testing.T) {
	if runtime.NumCPU() < 2 {
		t.Skip("needs two processors")
	}
	n := open(t, Options{})
	n.wantFailure("m := map[int]int{}\nfor range 4 { go func() { for i := 0; ; i++ { m[i%999] = i } }() }\ntime.Sleep(time.Hour)", Died, "concurrent map writes")
	n.want("1", "[result 1]")
}

func TestDeathBetweenCells(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	n.run("const old = 1\n%reset\nconst kept = 2")
	var closed []string
	tr, _ := n.try(t.Context(), `widget.NewButton("go"); fmt.Print(os.Getpid())`, func(e wire.Event) {
		if comm, ok := e.(wire.Comm); ok && comm.Type == "comm_close" {
			closed = append(closed, comm.ID)
		}
	})
	if err := signalProcess(atoi(t, tr.String()), os.Kill); err != nil {
		t.Fatal(err)
	}
	<-n.life.process.done
	if len(closed) == 0 {
		t.Error("the dead button's channels stayed open")
	}
	if got := n.run("kept"); !strings.HasPrefix(got, "«Before this cell, the worker process was killed") || !strings.HasSuffix(got, "»[result 2]") {
		t.Errorf("the next cell gave %q", got)
	}
	n.want("kept", "[result 2]")
	n.wantFailure("old", engine.CompileError, "undefined: old")
}

func TestSIGINTIsHarmless(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	if err := signalProcess(atoi(t, n.run("x := 1; fmt.Print(os.Getpid())")), os.Interrupt); err != nil {
		t.Fatal(err)
	}
	n.want("x", "[result 1]")
}

// superviseForEver is a supervisor to be killed. It prints the process ids of its worker and of that one's command.
func superviseForEver() {
	w, err := Start(Options{})
	if err == nil {
		err = w.Execute(context.Background(), cell("go func() { for {} }()\n!echo $PPID; echo $$; exec sleep 600"), func(e wire.Event) { fmt.Print(e.(wire.Stream).Text) })
	}
	panic(err)
}

func TestNoWorkerOutlivesItsSupervisor(t *testing.T) {
	needsUnix(t)
	supervisor := exec.CommandContext(t.Context(), os.Args[0], "supervisor")
	out, err := supervisor.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := supervisor.Start(); err != nil {
		t.Fatal(err)
	}
	var worker, command int
	if _, err := fmt.Fscan(bufio.NewReader(out), &worker, &command); err != nil {
		t.Fatal(err)
	}
	_ = supervisor.Process.Kill()
	_ = supervisor.Wait()
	eventually(t, "the end of both", func() bool { return isGone(worker) && isGone(command) })
}

func TestRestartsLeakNothing(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	die := func() { n.wantFailure("!kill -9 $PPID", Died, "SIGKILL") }
	descriptors := func() int {
		open, _ := os.ReadDir("/dev/fd")
		return len(open)
	}
	die()
	before, goroutines := descriptors(), runtime.NumGoroutine()
	for range 6 {
		die()
	}
	eventually(t, "the release of descriptors and goroutines", func() bool {
		return descriptors() <= before && runtime.NumGoroutine() <= goroutines
	})
}

// outOfMemory returns the words in which the runtime gives up, which differ under the race detector.
func outOfMemory() string {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return "too many address space collisions"
	}
	return "out of memory"
}

func TestLostVariablesStillHideOtherNames(t *testing.T) {
	needsUnix(t)
	n := open(t, Options{})
	const declare = "min := func(a, b int) int { return 99 }\nmax := max(1, 2)\nrand := rand.New(rand.NewPCG(1, 2))"
	n.run(declare)
	n.run("func least() int { return min(1, 2) }")
	n.wantFailure("must(os.FindProcess(os.Getpid())).Kill(); select {}", Died, "SIGKILL")
	for _, source := range []string{"min(1, 2)", "max", "rand.IntN(5)"} {
		n.wantFailure(source, engine.CompileError, "was lost")
	}
	n.wantFailure("least()", engine.Failed, "was lost")
	n.run(declare)
	n.want("least() + max", "[result 101]")
}
