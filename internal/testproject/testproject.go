// Package testproject gives a test a folder of a user's files, and a proxy for the modules that they import.
package testproject

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
	"golang.org/x/tools/txtar"
)

// A Project is such a folder. "SITE" in any text stands for a host name of its own,
// because a process can hold only one package of each path.
type Project struct {
	*testing.T
	Dir  string
	site string
}

// New writes the files of a txtar archive. From then on the go command downloads only what the project publishes.
func New(t *testing.T, files string) Project {
	p := Project{t, filepath.Join(t.TempDir(), "my files [é]"), "s" + strconv.FormatInt(time.Now().UnixNano(), 36) + ".example"}
	if _, err := downloads(); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOPROXY", "off")
	t.Setenv("GOSUMDB", "off")
	p.Write(files)
	return p
}

// downloads returns the module cache's downloads, once they include the go.mod files that a workspace needs.
var downloads = sync.OnceValues(func() (string, error) {
	dir, err := exec.Command("go", "env", "GOMODCACHE").Output()
	return filepath.Join(strings.TrimSpace(string(dir)), "cache", "download"), errors.Join(err, exec.Command("go", "mod", "graph").Run())
})

// Expand puts the project's host name into a text.
func (p Project) Expand(text string) string { return strings.ReplaceAll(text, "SITE", p.site) }

// Path returns the place of one of its files.
func (p Project) Path(name string) string { return filepath.Join(p.Dir, name) }

// Write adds or replaces the files of a txtar archive.
func (p Project) Write(files string) {
	p.Helper()
	for _, file := range txtar.Parse([]byte(p.Expand(files))).Files {
		p.Must(write(p.Path(file.Name), string(file.Data)))
	}
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
}

// Publish serves each folder named like "lib@v1.0.0" as a module, with a module cache and a cache of their own.
func (p Project) Publish(versions ...string) {
	proxy := p.TempDir()
	for _, folder := range versions {
		name, version, _ := strings.Cut(folder, "@")
		var archive strings.Builder
		p.Must(zip.CreateFromDir(&archive, module.Version{Path: p.site + "/" + name, Version: version}, p.Path(folder)))
		mod, err := os.ReadFile(p.Path(folder + "/go.mod"))
		at := filepath.Join(proxy, p.site, name, "@v")
		list, _ := os.ReadFile(filepath.Join(at, "list"))
		p.Must(errors.Join(err,
			write(filepath.Join(at, "list"), string(list)+version+"\n"),
			write(filepath.Join(at, version+".info"), `{"Version":"`+version+`"}`),
			write(filepath.Join(at, version+".mod"), string(mod)),
			write(filepath.Join(at, version+".zip"), archive.String())))
	}
	downloaded, _ := downloads() // New has checked it
	p.Setenv("GOPROXY", "file://"+proxy+",file://"+downloaded)
	p.Setenv("BASINBOOK_CACHE", p.TempDir())
	p.Setenv("GOMODCACHE", p.TempDir())
	p.Cleanup(func() { p.Must(exec.Command("go", "clean", "-modcache").Run()) })
}

// Must ends the test at an error.
func (p Project) Must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// WantError fails the test unless the error's message holds a text.
func (p Project) WantError(err error, want string) {
	p.Helper()
	if err == nil || !strings.Contains(err.Error(), p.Expand(want)) {
		p.Errorf("got error %v, want one with %q", err, want)
	}
}

// Study is a module with a package that embeds a file, and a folder for notebooks.
const Study = `
-- go.mod --
module SITE/study
go 1.24
-- stats/stats.go --
package stats
import _ "embed"
//go:embed unit.txt
var Unit string
func Twice[T int | string](v T) T { return v + v }
func Each(f func(*int)) { for i := 0; i < 2; i++ { f(&i) } }
-- stats/unit.txt --
cm
-- notebooks/a.ipynb --
`

// Versions holds two versions of a module to publish, and a folder for notebooks.
const Versions = `
-- lib@v1.0.0/go.mod --
module SITE/lib
go 1.23
-- lib@v1.0.0/lib.go --
package lib
func Tag[T any](v T) []any { return []any{"old", v} }
-- lib@v1.1.0/go.mod --
module SITE/lib
go 1.23
-- lib@v1.1.0/lib.go --
package lib
func Tag[T any](v T) []any { return []any{"new", v} }
-- notebooks/a.ipynb --
`
