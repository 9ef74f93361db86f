package modules

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/internal/testproject"
)

type project struct{ testproject.Project }

func newProject(t *testing.T, files string) project { return project{testproject.New(t, files)} }

// open returns a resolver for one of its folders, or ends the test where there is no Go.
func (p project) open(folder string) *Resolver {
	x, err := FindTools(p.Context(), p.Path(folder))
	if err != nil {
		need.Missing(p, err.Error())
	}
	return NewResolver(x, p.Path(folder))
}

func (p project) imports(r *Resolver, path string) (*Listing, error) {
	err := r.Resolve(p.Context(), nil, p.Expand(path))
	return r.Known(p.Expand(path)), err
}

// expect checks that an import is compiled from the folder whose name ends as given.
func (p project) expect(r *Resolver, path, folder string) {
	p.Helper()
	l, err := p.imports(r, path)
	p.Must(err)
	if root := l.Root(); !strings.HasSuffix(root.Dir, filepath.FromSlash(folder)) || root.Size <= 0 {
		p.Errorf("%s is %d bytes from %s, want it from %s", path, root.Size, root.Dir, folder)
	}
}

func (p project) wantRestart(err error) {
	p.Helper()
	if _, ok := errors.AsType[*RestartError](err); !ok {
		p.Errorf("got %v, want a request to restart", err)
	}
}

func TestReplacedModules(t *testing.T) {
	const lib = "-- lib/go.mod --\nmodule SITE/lib\ngo 1.26\n-- lib/lib.go --\npackage lib\nconst Answer = 42\n"
	const app = "-- app/go.mod --\nmodule SITE/app\ngo 1.26\nrequire SITE/lib v1.0.0\n"
	for name, files := range map[string]string{
		"in go.mod":       app + "replace SITE/lib => ../lib\n",
		"in go.work":      app + "-- go.work --\ngo 1.26\nuse ./app\nreplace SITE/lib => ./lib\n",
		"used in go.work": "-- app/a.ipynb --\n-- go.work --\ngo 1.26\nuse ./lib\n",
		"beside basinbook": app + "require " + gotool.OwnModule + " v0.0.0\nreplace " + gotool.OwnModule + " => ../gone\n" +
			"replace SITE/lib => ../lib\n",
		"with CRLF": strings.ReplaceAll(app+"replace SITE/lib => ../lib\n", "0\n", "0\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, lib+files)
			p.expect(p.open("app"), "SITE/lib", "[é]/lib")
		})
	}
}

func TestPrivateModuleFetchesImports(t *testing.T) {
	p := newProject(t, testproject.Versions)
	p.Publish("lib@v1.0.0", "lib@v1.1.0")
	r := p.open("notebooks")
	p.expect(r, "SITE/lib", "lib@v1.1.0")
	p.wantRestart(r.Get(t.Context(), p.Expand("SITE/lib@v1.0.0"), nil))
	_, err := p.imports(r, "SITE/absent")
	p.WantError(err, "SITE/absent")
}

func TestGetPins(t *testing.T) {
	p := newProject(t, testproject.Versions)
	p.Publish("lib@v1.0.0", "lib@v1.1.0")
	if err := p.open("notebooks").Get(t.Context(), p.Expand("SITE/lib@v1.0.0"), nil); err != nil {
		t.Fatal(err)
	}
	r := p.open("notebooks")
	p.expect(r, "SITE/lib", "lib@v1.0.0")
}

func TestPinBelowOurOwnIsAnError(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule study\ngo 1.26\nrequire golang.org/x/mod v0.3.0\n")
	p.WantError(p.open(".").Get(t.Context(), "golang.org/x/mod@v0.3.0", nil), "basinbook itself needs golang.org/x/mod")
}

func TestOnlyGetEditsTheUsersModule(t *testing.T) {
	p := newProject(t, testproject.Versions+"-- notebooks/go.mod --\nmodule study\ngo 1.26\n")
	p.Publish("lib@v1.0.0")
	r := p.open("notebooks")
	_, err := p.imports(r, "SITE/lib")
	p.WantError(err, "add one with %get SITE/lib")
	if err := r.Get(t.Context(), p.Expand("SITE/lib"), nil); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(filepath.Join(p.Dir, "notebooks", "go.mod")); !strings.Contains(string(got), "/lib v1.0.0") {
		t.Errorf("go.mod is now\n%s", got)
	}
	p.expect(r, "SITE/lib", "lib@v1.0.0")
}

func TestDependencies(t *testing.T) {
	p := newProject(t, testproject.Study)
	got, err := p.open("notebooks").Dependencies(t.Context(), []string{"fmt", p.Expand("SITE/study/stats")})
	if err != nil || len(got) != 1 || strings.Join(got[0].Files(), " ") != "stats.go unit.txt" || got[0].Module.Dir != p.Dir {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadImports(t *testing.T) {
	p := newProject(t, testproject.Study+`
-- tool/main.go --
package main
func main() {}
-- bad/bad.go --
package bad
var X int = ""
`)
	r := p.open(".")
	for path, want := range map[string]string{
		"fmtt":            "fmtt is not in std",
		"./stats":         "relative import",
		"std":             "not an importable package",
		"net/...":         "not an importable package",
		"-x":              "malformed import path",
		"":                "malformed import path",
		"SITE/study/tool": "not an importable package",
		"SITE/study/bad":  "bad.go:2:13: cannot use",
	} {
		_, err := p.imports(r, path)
		p.WantError(err, want)
	}
}

func TestModuleForANewerGoLeavesOurLibraries(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule SITE/lib\ngo 1.99\n-- lib.go --\npackage lib")
	t.Setenv("GOTOOLCHAIN", "local")
	r := p.open(".")
	_, err := p.imports(r, "SITE/lib")
	p.WantError(err, "requires go >= 1.99")
	p.expect(r, "gonum.org/v1/gonum/floats/scalar", "floats/scalar")
	if err := r.Stale(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestListingIsTheSameInAnyCompany(t *testing.T) {
	p := newProject(t, "")
	list := func(imports ...string) *Listing {
		t.Setenv("BASINBOOK_CACHE", t.TempDir())
		listings, err := p.open(".").Workspace().List(t.Context(), imports)
		p.Must(err)
		return listings[len(imports)-1]
	}
	alone, inCompany := list("strings"), list("unicode", "sync", "strings")
	if alone.ID != inCompany.ID || inCompany.Root().Path != "strings" || inCompany.Find("unicode/utf8") == nil {
		t.Errorf("the listing of %s is %s alone, and %s beside others", inCompany.Root().Path, alone.ID, inCompany.ID)
	}
}

func TestLostArchiveIsCompiledAgain(t *testing.T) {
	p := newProject(t, testproject.Study)
	r := p.open(".")
	before, err := p.imports(r, "SITE/study/stats")
	p.Must(errors.Join(err, os.Remove(before.Root().Export)))
	after, err := p.imports(r, "SITE/study/stats")
	if err != nil || !after.intact() || after.ID != before.ID {
		t.Errorf("got %v, intact %v", err, after.intact())
	}
}
