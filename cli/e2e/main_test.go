//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/basinbook/basinbook/kernel/kerneltest"
)

const moduleRoot = "../.."

// scratch holds the program, its cache, and all that Jupyter reads and writes.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "basinbook"); err != nil {
		panic(err)
	}
	m.Run()
	if err := os.RemoveAll(scratch); err != nil {
		log.Print(err)
	}
}

// build makes the program once for all tests, and registers it as a kernel.
var build = sync.OnceValues(func() (string, error) {
	program := os.Getenv("BASINBOOK_TEST_BINARY")
	if program == "" {
		// go test repeats a cached result unless something that the test itself opened has changed.
		err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(name string, _ fs.DirEntry, err error) error {
			if name == ".git" {
				return fs.SkipDir
			}
			return err
		})
		if err != nil {
			return "", err
		}
		program = filepath.Join(scratch, "basinbook")
		if output, err := exec.Command("go", "build", "-o", program, moduleRoot).CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build: %w\n%s", err, output)
		}
	}
	install := exec.Command(program, "install", "--no-warm")
	install.Env = environment()
	if output, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("install: %w\n%s", err, output)
	}
	return program, nil
})

func environment() []string {
	env := append(os.Environ(), "PYTHONDONTWRITEBYTECODE=1", "BASINBOOK_COMPILER=")
	for _, name := range []string{"BASINBOOK_CACHE", "JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"} {
		env = append(env, name+"="+filepath.Join(scratch, strings.ToLower(name)))
	}
	return env
}

const compilerOff = "BASINBOOK_COMPILER=off"

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command prepares a program, in a new folder, that is asked to stop when the test ends. "basinbook" is the one under test.
func command(t testing.TB, name string, args ...string) *exec.Cmd {
	t.Helper()
	program, err := build()
	check(t, err)
	if name == "basinbook" {
		name = program
	}
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, err = os.MkdirTemp(scratch, "") // shorter than t.TempDir, as the path of a socket must be
	check(t, err)
	cmd.Env = environment()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// logTo gathers what a background program prints, to show if the test fails, and reaps the program at the end.
func logTo(t testing.TB, cmd *exec.Cmd) {
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() && output.Len() > 0 {
			t.Logf("%s printed:\n%s", cmd, output.String())
		}
	})
}

// script prepares a Python script of testdata.
func script(t *testing.T, name string, args ...string) *exec.Cmd {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", name))
	check(t, err)
	return command(t, "python3", append([]string{path}, args...)...)
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > kerneltest.Timeout {
			t.Fatal("gave up waiting for", what)
		}
	}
}
