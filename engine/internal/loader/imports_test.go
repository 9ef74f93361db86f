package loader

import (
	"errors"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/internal/testproject"
)

// These tests hold the code in a plugin to what the go command builds in the same folder.

type project struct{ testproject.Project }

func newProject(t *testing.T, files string) project { return project{testproject.New(t, files)} }

func (p project) open(folder string) *Loader { return open(p.T, p.Path(folder)) }

// expect evaluates an expression in which lib is the imported package.
func (p project) expect(l *Loader, path, expression, want string) {
	p.Helper()
	expect(p.T, l, cell(p.Reporting(path, expression)), want)
}

func (p project) imports(l *Loader, path string) error {
	return l.Imports.Resolve(p.Context(), nil, p.Expand(path))
}

func (p project) wantRestart(err error) {
	p.Helper()
	if _, ok := errors.AsType[*modules.RestartError](err); !ok {
		p.Errorf("got %v, want a request to restart", err)
	}
}

func TestNewSessionSeesEdit(t *testing.T) {
	p := newProject(t, testproject.Study)
	c := cell(p.Expand("import \"SITE/study/stats\"\nfunc init() { report(stats.Twice(5)) }"))
	if err := p.open(".").Build(t.Context(), c); err != nil {
		t.Fatal(err)
	}
	if !p.open(".").Cached(c) {
		t.Error("a new session has to build again")
	}
	p.Write(strings.Replace(testproject.Study, "v + v", "v + v + v", 1))
	l := p.open(".")
	if l.Cached(c) {
		t.Error("the plugin of the old source counts as cached")
	}
	expect(t, l, c, "15")
}

func TestPanicInImportedInit(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule SITE/lib\n-- lib.go --\npackage lib\nfunc init() { panic(`no device`) }")
	l := p.open(".")
	p.WantError(load(t, l, cell(p.Expand(`import _ "SITE/lib"`))), "no device")
	p.wantRestart(load(t, l, cell(p.Expand(`import _ "SITE/lib"`))))
	p.expect(l, "strings", `lib.ToUpper("alive")`, "ALIVE")
}

func TestModuleWithC(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module SITE/lib
-- lib.go --
package lib
// static int triple(int n) { return 3 * n; }
import "C"
func Triple(n int) int { return int(C.triple(C.int(n))) }
`)
	p.expect(p.open("."), "SITE/lib", "lib.Triple(14)", "42")
}

func TestModuleWithCXX(t *testing.T) {
	need.Program(t, "g++", "g++")
	p := newProject(t, `
-- go.mod --
module SITE/lib
-- lib.go --
package lib
// int stars(int n);
import "C"
func Stars(n int) int { return int(C.stars(C.int(n))) }
-- stars.cpp --
#include <string>
extern "C" int stars(int n) { try { throw std::string(n, '*'); } catch (std::string& s) { return s.size(); } }
`)
	p.expect(p.open("."), "SITE/lib", "lib.Stars(42)", "42")
}

func TestCFlagsAreFollowed(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module SITE/lib
-- lib.go --
package lib
// static int value(void) { return VALUE; }
import "C"
func Value() int { return int(C.value()) }
`)
	t.Setenv("CGO_CFLAGS", "-DVALUE=1")
	if err := p.imports(p.open("."), "SITE/lib"); err != nil {
		t.Fatal(err)
	}
	t.Setenv("CGO_CFLAGS", "-DVALUE=2")
	l := p.open(".")
	p.expect(l, "SITE/lib", "lib.Value()", "2")
	t.Setenv("CGO_CFLAGS", "-DVALUE=1")
	p.wantRestart(l.Imports.Stale(t.Context()))
}

const tagged = `
-- go.mod --
module SITE/lib
go 1.26
-- lib.go --
package lib
var Edition, Version = "free", "none"
-- pro.go --
//go:build pro

package lib
func init() { Edition = "pro" }
`

func TestGOFLAGSIsFollowed(t *testing.T) {
	p := newProject(t, tagged)
	l := p.open(".")
	for flags, want := range map[string]string{"-overlay=x.json": "GOFLAGS has -overlay", "-tags=purego": "build tags in GOFLAGS change"} {
		t.Setenv("GOFLAGS", flags)
		err := p.imports(l, "SITE/lib")
		p.WantError(err, want)
	}
	t.Setenv("GOFLAGS", p.Expand("-tags=pro -ldflags=-X=SITE/lib.Version=7"))
	p.expect(l, "SITE/lib", "lib.Edition, lib.Version", "pro 7")
}

func TestVendorFolderIsUsed(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module SITE/app
go 1.26
require (
	SITE/lib v1.0.0
	SITE/lib/nested v1.2.0
)
-- vendor/modules.txt --
# SITE/lib v1.0.0
## explicit; go 1.21
SITE/lib
# SITE/lib/nested v1.2.0
## explicit
SITE/lib/nested
-- vendor/SITE/lib/lib.go --
package lib
import "SITE/lib/nested"
func Shared() (string, bool) { var p []*int; for i := 0; i < 2; i++ { p = append(p, &i) }; return nested.From, p[0] == p[1] }
-- vendor/SITE/lib/nested/nested.go --
package nested
const From = "vendor"
`)
	p.expect(p.open("."), "SITE/lib", "lib.Shared()", "vendor true") // Go 1.21 has one variable for a whole loop
	t.Setenv("GOFLAGS", "-mod=mod")
	err := p.imports(p.open("."), "SITE/lib")
	p.WantError(err, "GOPROXY=off")
}
