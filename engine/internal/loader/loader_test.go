package loader

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/internal/testproject"
)

// open returns a loader for dir, or ends the test where there is none.
func open(t testing.TB, dir string) *Loader {
	t.Helper()
	x, err := modules.FindTools(t.Context(), dir)
	if err != nil {
		need.Missing(t, err.Error())
	}
	l := New(x, dir)
	if err := l.Available(); err != nil {
		need.Missing(t, err.Error())
	}
	return l
}

func cell(body string) *Package { return new(Package(testproject.Cell(body))) }

func bare(body string) *Package { return new(Package(testproject.Bare(body))) }

func load(t testing.TB, l *Loader, p *Package) error {
	_, err := l.Load(t.Context(), p)
	return err
}

// expect loads p, and compares what it reports.
func expect(t *testing.T, l *Loader, p *Package, want string) {
	t.Helper()
	testproject.Expect(t, want, func() error { return load(t, l, p) })
}

func TestPluginIsInitialisedOnce(t *testing.T) {
	l := open(t, t.TempDir())
	p := cell(`
import "runtime"
func init() {
//line In[3]:7:1
	_, file, line, _ := runtime.Caller(0)
	report(file, line)
}`)
	expect(t, l, p, "In[3] 7")
	expect(t, l, p, "")
}

func TestCompileErrorsComeBackWhole(t *testing.T) {
	err := open(t, t.TempDir()).Build(t.Context(), cell("//line In[2]:1:1\nvar x int = \"\"\nvar y = z"))
	compileError, ok := errors.AsType[*CompileError](err)
	if !ok || !strings.HasPrefix(compileError.Output, "In[2]:1:13: cannot use") || !strings.HasSuffix(compileError.Output, "In[2]:2:9: undefined: z") {
		t.Errorf("got %v", err)
	}
}

func TestCancelledBuildLeavesNothing(t *testing.T) {
	l, p := open(t, t.TempDir()), cell(`func init() { report("late") }`)
	if err := l.Imports.Resolve(t.Context(), nil, p.LinkImports()...); err != nil {
		t.Fatal(err)
	}
	// The C compiler that finishes the link never ends. It writes to a pipe to say that it has begun.
	cc, usual := filepath.Join(t.TempDir(), "cc"), l.Tools.Getenv("CC")
	script := "#!/bin/sh\necho >$0.begun; exec cat $0.never"
	if err := errors.Join(os.WriteFile(cc, []byte(script), 0o700), exec.Command("mkfifo", cc+".begun", cc+".never").Run()); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CC", cc)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = os.ReadFile(cc + ".begun")
		cancel()
	}()
	if err := l.Build(ctx, p); !errors.Is(err, context.Canceled) || l.Cached(p) {
		t.Fatalf("got %v, cached %v", err, l.Cached(p))
	}
	t.Setenv("CC", usual)
	expect(t, l, p, "late")
}

func TestSessionsShareTheCache(t *testing.T) {
	t.Setenv("BASINBOOK_CACHE", t.TempDir())
	p := cell(`func init() { report("once") }`)
	var sessions sync.WaitGroup
	for range 4 {
		l := open(t, ".")
		sessions.Go(func() {
			if err := l.Build(t.Context(), p); err != nil {
				t.Error(err)
			}
		})
	}
	sessions.Wait()
	expect(t, open(t, "."), p, "once")
}

func TestBuildSurvivesLossOfTheCache(t *testing.T) {
	t.Setenv("BASINBOOK_CACHE", t.TempDir())
	l := open(t, t.TempDir())
	expect(t, l, cell(""), "")
	if err := cache.Clean(); err != nil {
		t.Fatal(err)
	}
	expect(t, l, cell("import \"sort\"\nfunc init() { report(sort.SearchInts([]int{1, 2}, 2)) }"), "1")
}

func TestDamagedPluginIsBuiltAgain(t *testing.T) {
	p := cell(`func init() { report("whole") }`)
	l := open(t, ".")
	damage := func() {
		name, _ := l.plan(p)
		if err := os.Truncate(l.Tools.Cache.Path(name, pluginFile), 100_000); err != nil {
			t.Fatal(err)
		}
	}
	for _, next := range []func() bool{
		func() bool { return !l.Cached(p) },
		func() bool { t.Setenv("REPORT", ""); return load(t, l, p) == nil && os.Getenv("REPORT") == "whole\n" },
	} {
		if err := l.Build(t.Context(), p); err != nil {
			t.Fatal(err)
		}
		if damage(); !next() {
			t.Error("the damage went unnoticed")
		}
	}
}
