package toolchain

import (
	"errors"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/internal/testproject"
)

// open returns a toolchain for dir, or ends the test where there is none.
func open(t testing.TB, dir string) *Toolchain {
	t.Helper()
	tc := Open(dir)
	if err := tc.Available(); err != nil {
		need.Missing(t, err.Error())
	}
	return tc
}

func cell(body string) *Package { return new(Package(testproject.Cell(body))) }

// expect builds and loads p, and compares what it reports.
func expect(t *testing.T, tc *Toolchain, p *Package, want string) {
	t.Helper()
	testproject.Expect(t, want, func() error {
		if err := tc.Build(t.Context(), p); err != nil {
			return err
		}
		return tc.Load(p)
	})
}

type project struct{ testproject.Project }

func newProject(t *testing.T, files string) project { return project{testproject.New(t, files)} }

func (p project) open(folder string) *Toolchain { return open(p.T, p.Path(folder)) }

// expect evaluates an expression in which lib is the imported package.
func (p project) expect(tc *Toolchain, path, expression, want string) {
	p.Helper()
	expect(p.T, tc, cell(p.Reporting(path, expression)), want)
}

func (p project) imports(tc *Toolchain, path string) (*types.Package, error) {
	return tc.Import(p.Context(), token.NewFileSet(), map[string]*types.Package{}, p.Expand(path))
}

func (p project) wantRestart(err error) {
	p.Helper()
	if _, ok := errors.AsType[*RestartError](err); !ok {
		p.Errorf("got %v, want a request to restart", err)
	}
}

// Assembly in a plugin has to leave R15 to the linker, which only such a build checks.
func TestOwnPackagesBuildAsPlugins(t *testing.T) {
	need.All(t, "compiles gonum for plugins")
	var done, total int
	if err := Warm(t.Context(), t.Output(), func(d, n int) { done, total = d, n }); err != nil || done != total {
		t.Fatalf("warmed %d of %d: %v", done, total, err)
	}
	expect(t, open(t, t.TempDir()), cell(`
import "context"
import _ "`+gotool.OwnModule+`/stdlib/hopfield"
import _ "`+gotool.OwnModule+`/stdlib/lbsb"
import "`+gotool.OwnModule+`/stdlib/cnn"
import "`+gotool.OwnModule+`/stdlib/pattern"
func init() {
	letters := pattern.Letters()[:3]
	memory, err := cnn.Design(context.Background(), letters, cnn.Options{Radius: 3})
	got, _ := memory.Recall(context.Background(), letters[1])
	report(err, got.Pattern.Equal(letters[1]))
}`), "<nil> true")
}

func TestLocalModule(t *testing.T) {
	p := newProject(t, testproject.Study)
	tc := p.open("notebooks")
	pkg, err := p.imports(tc, "SITE/study/stats")
	if err != nil {
		t.Fatal(err)
	}
	if got := pkg.Scope().Lookup("Twice").Type().String(); got != "func[T int | string](v T) T" {
		t.Errorf("Twice is %s", got)
	}
	p.expect(tc, "SITE/study/stats", `lib.Twice(21), lib.Twice("a"), lib.Unit`, "42 aa cm")
	if entries, _ := os.ReadDir(p.Dir); len(entries) != 3 {
		t.Errorf("the user's folder now holds %v", entries)
	}
}

func TestBrokenModuleLeavesTheStandardLibrary(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodul x\n")
	tc := p.open(".")
	p.expect(tc, "strings", `lib.Repeat("a", 2)`, "aa")
	_, err := p.imports(tc, "x/y")
	p.WantError(err, "go.mod:1")
	if got := Worker(t.Context(), p.Dir, t.Output()).Path; got != gotool.Host().Path {
		t.Errorf("the worker is %s", got)
	}
}

func TestGoDebugLines(t *testing.T) {
	open(t, ".")
	for lines, want := range map[string]string{"randseednop=0": "randseednop=0", "default=go1.21": "httpmuxgo121=1"} {
		p := newProject(t, "-- go.mod --\nmodule study\ngo 1.26\ngodebug "+lines+"\n")
		if got := Worker(t.Context(), p.Dir, t.Output()).GoDebug; !strings.Contains(got, want) {
			t.Errorf("godebug %s gives %q", lines, got)
		}
	}
}

func TestFailedTrialTurnsPluginsOff(t *testing.T) {
	for name, script := range map[string]string{
		"C does not compile":      "echo no headers; exit 1",
		"plugins end the process": `case "$*" in *-shared*) exec cc "$@" -x c $0.c;; esac; exec cc "$@"`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, shapes+"-- cc.c --\n__attribute__((constructor)) static void crash(void) { __builtin_trap(); }")
			open(t, ".")
			cc := filepath.Join(t.TempDir(), "cc")
			if err := errors.Join(os.WriteFile(cc, []byte("#!/bin/sh\n"+script), 0o700), os.Rename(filepath.Join(p.Dir, "cc.c"), cc+".c")); err != nil {
				t.Fatal(err)
			}
			t.Setenv("CC", cc)
			t.Setenv("BASINBOOK_CACHE", t.TempDir())
			tc := p.open(".")
			p.WantError(tc.Build(t.Context(), cell("")), "plugins do not work here")
			p.WantError(tc.Available(), "plugins do not work here")
			if _, err := p.imports(tc, "SITE/shapes"); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestUnavailableSaysWhatToDo(t *testing.T) {
	open(t, ".")
	shared := t.TempDir()
	if err := os.Mkdir(filepath.Join(shared, "build-cache"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(filepath.Join(shared, "build-cache"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ name, value, want string }{
		{"BASINBOOK_COMPILER", "off", "unset BASINBOOK_COMPILER"},
		{"CC", "no-such-cc", "install gcc"},
		{"BASINBOOK_CACHE", shared, "others can write"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Setenv(test.name, test.value)
			tc := Open(".")
			if err := tc.Available(); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
			if p := cell(""); tc.Cached(p) || tc.Build(t.Context(), p) == nil {
				t.Error("a package was built all the same")
			}
		})
	}
}
