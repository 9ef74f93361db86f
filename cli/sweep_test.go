//go:build unix

package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// The later points of this script wait at a gate, so that a test can stop a sweep when it is partly done.
const studyScript = `// %% tags=["parameters"]
n := 0
// %%
for n > 2 {
	if _, err := os.Stat("open"); err == nil {
		break
	}
	os.WriteFile("waiting", nil, 0o666)
	time.Sleep(20 * time.Millisecond)
}
record.Add("square", n*n)
fmt.Fprintln(must(os.OpenFile("ended", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)), n)
`

// studyTable is what every way of sweeping the script must give.
const studyTable = "n,square\n1,1\n2,4\n3,9\n4,16\n5,25\n"

type study struct {
	t    *testing.T
	dir  string
	args []string
}

func newStudy(t *testing.T, args ...string) study {
	s := study{t, filepath.Join(t.TempDir(), "it's 100% shared"), append([]string{"sweep", "study.go", "--grid", "n=1..5"}, args...)}
	if err := os.Mkdir(s.dir, 0o700); err != nil {
		t.Fatal(err)
	}
	putFile(t, s.dir+"/study.go", studyScript)
	return s
}

// start starts the sweep in a process group of its own, as a shell does. The function returns its messages so far.
func (s study) start() (*exec.Cmd, func() string) {
	log := got(os.CreateTemp(s.dir, "log"))(s.t)
	defer func() { _ = log.Close() }()
	cmd := exec.CommandContext(s.t.Context(), "basinbook", s.args...)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = s.dir, log, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(cmd.Environ(), "BASINBOOK_COMPILER=off")
	if err := cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	return cmd, func() string { return string(got(os.ReadFile(log.Name()))(s.t)) }
}

func (s study) stopHalfway(signal syscall.Signal) {
	cmd, said := s.start()
	eventually(s.t, "two points to end and a third to start", func() bool {
		ended, _ := filepath.Glob(s.dir + "/study.sweep/points-*/*.json")
		return len(ended) == 2 && isThere(s.dir+"/waiting")
	})
	if rival, said := s.start(); rival.Wait() == nil || !strings.Contains(said(), "another sweep is using") {
		s.t.Errorf("a second sweep said: %s", said())
	}
	if err := syscall.Kill(-cmd.Process.Pid, signal); err != nil {
		s.t.Fatal(err)
	}
	if _ = cmd.Wait(); signal != syscall.SIGINT {
		return
	}
	if table := s.read("study.sweep/results.csv"); cmd.ProcessState.ExitCode() != 130 || table != "n,square\n1,1\n2,4\n" {
		s.t.Errorf("%v after Ctrl-C, with the table\n%s\n%s", cmd.ProcessState, table, said())
	}
}

// finish opens the gate, and checks that no point was lost or repeated.
func (s study) finish(cmd *exec.Cmd, said func() string) {
	putFile(s.t, s.dir+"/open", "")
	if err := cmd.Wait(); err != nil {
		s.t.Fatalf("%v: %s", err, said())
	}
	table, ended := s.read("study.sweep/results.csv"), slices.Sorted(strings.FieldsSeq(s.read("ended")))
	if table != studyTable || strings.Join(ended, "") != "12345" {
		s.t.Errorf("the points %v ended, and the table is\n%s", ended, table)
	}
}

func (s study) read(name string) string {
	return string(got(os.ReadFile(filepath.Join(s.dir, name)))(s.t))
}

func TestSweepResumes(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		t.Run(signal.String(), func(t *testing.T) {
			s := newStudy(t)
			s.stopHalfway(signal)
			cmd, said := s.start()
			eventually(t, "the sweep to resume", func() bool { return strings.Contains(said(), "2 done before, 3 to run") })
			s.finish(cmd, said)
		})
	}
}

// got(f())(t) is the value of f, or ends the test.
func got[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func putFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
