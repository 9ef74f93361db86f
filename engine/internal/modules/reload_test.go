package modules

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/internal/testproject"
)

func TestEditsAreNeverSilentlyStale(t *testing.T) {
	for name, edit := range map[string]string{
		"body":          strings.Replace(testproject.Study, "v + v", "v + v + v", 1),
		"new file":      "-- stats/more.go --\npackage stats\nfunc init() { Unit = \"m\" }",
		"embedded file": "-- stats/unit.txt --\nmm",
		"syntax error":  "-- stats/stats.go --\npackage stats\nfunc",
		"go.mod":        "-- go.mod --\nmodule SITE/study\ngo 1.21",
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, testproject.Study)
			r := p.open("notebooks")
			if _, err := p.imports(r, "SITE/study/stats"); err != nil {
				t.Fatal(err)
			}
			p.Write(edit)
			p.wantRestart(r.Stale(t.Context()))
			p.wantRestart(r.Stale(t.Context()))
			p.Write(testproject.Study)
			_ = os.Remove(filepath.Join(p.Dir, "stats", "more.go"))
			if err := r.Stale(t.Context()); err != nil {
				t.Errorf("after the edit was undone: %v", err)
			}
		})
	}
}

func TestGetThatOnlyRespellsTheGoLine(t *testing.T) {
	p := newProject(t, "-- go.mod --\nmodule SITE/lib\ngo 1.26\n-- lib.go --\npackage lib\nvar Edition = `free`")
	r := p.open(".")
	p.expect(r, "SITE/lib", "[é]")
	p.Write("-- go.mod --\nmodule SITE/lib\ngo 1.26.0\n")
	if err := r.Stale(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestEveryKindOfSourceIsWatched(t *testing.T) {
	p := newProject(t, "")
	s := Sources{Folders: []folder{{p.Dir, []string{"all:data"}}}}
	for name, counts := range map[string]bool{
		"a.go": true, "a.cc": true, "a.hpp": true, "a.f90": true, "a.for": true, "a.sx": true, "a.swig": true, "data/deep/.a": true,
		"a_test.go": false, "a.ipynb": false, "other/a.go": false,
	} {
		s.Stamp = s.state()
		if p.Write("-- " + name + " --"); s.Edited() != counts {
			t.Errorf("a new %s counts as an edit: %v", name, !counts)
		}
	}
}

func TestFreshPathsFollowTheCode(t *testing.T) {
	const files = `
-- go.mod --
module SITE/m
go 1.26
-- top/top.go --
package top
import ("SITE/m/edited"; "SITE/m/kept")
var Sum = edited.N + kept.N
-- edited/edited.go --
package edited
var N = 1
-- kept/kept.go --
package kept
var N = 10
`
	p := newProject(t, files)
	r := p.open(".")
	if err := r.Tools.Plugins(); err != nil {
		need.Missing(t, err.Error())
	}
	p.expect(r, "SITE/m/top", "top")
	// reload returns the paths of the three packages afterwards.
	reload := func(n string, failure error) (paths []string) {
		p.Write(strings.Replace(files, "N = 1\n", "N = "+n+"\n", 1))
		err := r.Reload(t.Context(), nil, func(edits []Edit) error {
			if len(edits) != 1 || !slices.Equal(edits[0].Changed, []string{p.Expand("SITE/m/edited")}) {
				t.Errorf("the edits are %+v", edits)
			}
			return failure
		})
		if !errors.Is(err, failure) {
			t.Fatal(err)
		}
		for _, name := range []string{"top", "edited", "kept"} {
			paths = append(paths, strings.TrimPrefix(r.Newest(p.Expand("SITE/m/"+name)), p.Expand("SITE/m/")))
		}
		return paths
	}
	second := reload("2", nil)
	if got := strings.Join(second, " "); strings.Count(got, "~") != 2 || ImportPath(got) != "top edited kept" || second[2] != "kept" {
		t.Errorf("after an edit the paths are %s", got)
	}
	if got := reload("3", errors.New("not loaded")); !slices.Equal(got, second) {
		t.Errorf("after a failure the paths are %s, want %s", got, second)
	}
	if got := reload("1", nil); strings.Join(got, " ") != "top edited kept" {
		t.Errorf("with the first code again the paths are %s", got)
	}
	if got := reload("2", nil); !slices.Equal(got, second) {
		t.Errorf("with the second code again the paths are %s, want %s", got, second)
	}
}
