//go:build linux

package installations

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/basinbook/basinbook/internal/need"
)

const repository = "../.."

// A shell runs commands as one user, in a home folder whose path has spaces.
type shell struct {
	*testing.T
	home string
	env  []string
	user *syscall.Credential
}

// newShell shares the go command's caches with the tests, and nothing else.
func newShell(t *testing.T) shell {
	need.All(t, "takes minutes and needs git and the module proxy")
	home, err := os.MkdirTemp("", "a home with spaces ") // another user cannot enter t.TempDir
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	s := shell{T: t, home: home, env: os.Environ()}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN", "GOFLAGS"} {
		s = s.with(name + "=" + strings.TrimSpace(s.run("go", "env", name)))
	}
	return s.with("HOME="+home, "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "JUPYTER_DATA_DIR=",
		"BASINBOOK_CACHE=", "BASINBOOK_COMPILER=")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s shell) with(env ...string) shell {
	s.env = append(s.env[:len(s.env):len(s.env)], env...)
	return s
}

// newcomer returns the shell of someone who is not root and has never run Go.
func (s shell) newcomer() shell {
	s = s.with("GOCACHE=", "GOMODCACHE=", "GOPATH=")
	s.Cleanup(func() { s.run("go", "clean", "-modcache") })
	if os.Getuid() == 0 {
		const nobody = 65534
		s.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		must(s.T, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, _ error) error { return os.Lchown(path, nobody, nobody) }))
	}
	return s
}

func (s shell) step(name string, test func(shell)) {
	s.Run(name, func(t *testing.T) {
		s := s
		s.T = t
		test(s)
	})
}

func (s shell) path(name string) string { return filepath.Join(s.home, name) }

func (s shell) write(files string) {
	for _, file := range txtar.Parse([]byte(files)).Files {
		must(s.T, os.MkdirAll(filepath.Dir(s.path(file.Name)), 0o755))
		must(s.T, os.WriteFile(s.path(file.Name), file.Data, 0o644))
	}
}

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.home, s.env, &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

// start runs a command until the test ends, and shows what it printed if that fails.
func (s shell) start(cmd *exec.Cmd) {
	log, err := os.CreateTemp(s.home, "log")
	must(s.T, err)
	cmd.Stdout, cmd.Stderr = log, log
	must(s.T, cmd.Start())
	s.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGTERM)
		_ = cmd.Wait()
		if printed, _ := os.ReadFile(log.Name()); s.Failed() {
			s.Logf("%s printed:\n%s", cmd, printed)
		}
		must(s.T, log.Close())
	})
}

func (s shell) await(what string, holds func() bool) {
	s.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > 5*time.Minute {
			s.Fatal("gave up waiting for ", what)
		}
	}
}

// build returns the program, built from the working tree under the given name.
func (s shell) build(name string) string {
	tree, err := filepath.Abs(repository)
	must(s.T, err)
	s.run("go", "-C", tree, "build", "-ldflags=-w", "-o", s.path(name), ".")
	return s.path(name)
}

// expectNoTool runs a command that must find all that it needs in the cache. Every tool runs in a new folder there.
func (s shell) expectNoTool(want string, args ...string) {
	s.Helper()
	cacheChanged := func() time.Time {
		info, err := os.Stat(s.path(".cache/basinbook/build-cache"))
		must(s.T, err)
		return info.ModTime()
	}
	before := cacheChanged()
	if s.expect(want, args...); !cacheChanged().Equal(before) {
		s.Errorf("%q started a tool", args)
	}
}

func (s shell) try(args ...string) (string, error) {
	out, err := s.command(args...).CombinedOutput()
	return string(out), err
}

func (s shell) run(args ...string) string {
	s.Helper()
	out, err := s.try(args...)
	if err != nil {
		s.Fatalf("%q: %v\n%s", args, err, out)
	}
	return out
}

func (s shell) expect(want string, args ...string) {
	s.Helper()
	if got := s.run(args...); got != want {
		s.Errorf("%q printed\n%s\nwant\n%s", args, got, want)
	}
}
