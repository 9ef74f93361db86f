package toolchain

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/tools/go/gcexportdata"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// A BrowserBuild is a program for js/wasm.
type BrowserBuild struct {
	// Packed is compressed with Zstandard, which makes it a fifth smaller than gzip does.
	Packed []byte
	// Support is the wasm_exec.js that runs it.
	Support []byte
	// Licences holds those of Go and of the modules in the program.
	Licences string
	// LeftOut says, by path, why a package could not be built for the browser.
	LeftOut map[string]string
}

const browserProgram, browserLicences = "program.zst", "licences"

// BuildForBrowser builds a main package of this module, given by its folder, in which cells can use
// the given packages and no others. It tells log unless the cache has the program.
func (t *Toolchain) BuildForBrowser(ctx context.Context, main string, packages []string, log io.Writer) (*BrowserBuild, error) {
	l, err := t.loader()
	if err != nil {
		return nil, err
	}
	packages = slices.Compact(slices.Sorted(slices.Values(packages)))
	b := &BrowserBuild{LeftOut: map[string]string{}}
	tables := map[string]*modules.Listing{}
	for _, path := range packages {
		if symbols.Preloaded(path) || path == "unsafe" {
			continue
		}
		// The first call downloads the module, if the notebook would.
		if _, err := l.Imports.Dependencies(ctx, []string{path}); err != nil {
			b.LeftOut[path] = err.Error()
		} else if listings, err := l.Imports.Workspace().For("js", "wasm").List(ctx, []string{path}); err != nil {
			b.LeftOut[path] = withoutFolders(err.Error())
		} else {
			tables[path] = listings[0]
		}
	}
	w := modules.Alone(l.Tools)
	if len(tables) > 0 {
		w = l.Imports.Workspace()
	}
	shared, err := w.Shared(ctx)
	if err != nil {
		return nil, err
	}
	p := program{w.For("js", "wasm"), main, tables}
	name := "browser-" + p.digest(shared, packages...)
	err = w.Cache.Ensure(name, func(dir string) error {
		fmt.Fprintln(log, "basinbook: building Go for the browser, which can take a few minutes the first time")
		return p.buildForBrowser(ctx, packages, dir)
	})
	if err != nil {
		return nil, err
	}
	var programErr, supportErr error
	b.Packed, programErr = os.ReadFile(w.Cache.Path(name, browserProgram))
	b.Support, supportErr = os.ReadFile(filepath.Join(w.GOROOT, "lib", "wasm", "wasm_exec.js"))
	licences, err := os.ReadFile(w.Cache.Path(name, browserLicences))
	b.Licences = string(licences)
	return b, errors.Join(programErr, supportErr, err)
}

// withoutFolders shortens a compiler's report to one line that is fit to publish.
func withoutFolders(report string) string {
	lines := slices.DeleteFunc(strings.Split(report, "\n"), func(line string) bool { return strings.HasPrefix(line, "#") })
	line := strings.Join(lines[:min(len(lines), 1)], "")
	return regexp.MustCompile(`(^|\s)(?:[A-Z]:|\.\.)?[/\\].*[/\\]`).ReplaceAllString(line, "$1")
}

func (p program) buildForBrowser(ctx context.Context, packages []string, dir string) error {
	if err := p.limitTo(packages); err != nil {
		return err
	}
	file := filepath.Join(dir, browserProgram)
	if err := p.build(ctx, file, "-s"); err != nil {
		return err
	}
	code, readErr := os.ReadFile(file)
	licences, listErr := p.licences(ctx)
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedBestCompression), zstd.WithWindowSize(16<<20))
	if err := errors.Join(readErr, listErr, err); err != nil {
		return err
	}
	return cache.WriteFiles(dir, cache.Files{browserProgram: string(packer.EncodeAll(code, nil)), browserLicences: licences})
}

// optionalSubstitutes lists files of package library, with the packages that they serve.
var optionalSubstitutes = map[string][]string{
	"with_http.go": {"net/http"}, "with_sql.go": {"database/sql"}, "with_keys.go": {"crypto/hkdf", "crypto/pbkdf2"},
}

// limitTo gives the workspace the files that take the other preloaded packages out and put in the types of the imported ones.
func (p program) limitTo(packages []string) error {
	root, err := p.w.Source()
	if err != nil {
		return err
	}
	reached, err := p.reached()
	if err != nil {
		return err
	}
	for path, pkg := range reached {
		if packages = append(slices.Clip(packages), path); symbols.Preloaded(path) {
			continue
		}
		l, err := describe(p.w.Tools, pkg)
		if err != nil {
			return err
		}
		p.w.Overlay[filepath.Join(root, p.main, "types"+cache.Digest(path)+".go")] = fmt.Sprintf(
			"package main\nimport %q\nfunc init() { toolchain.Link(%q, %#v) }\n", gotool.OwnModule+"/engine/toolchain", path, l)
	}
	for name, served := range optionalSubstitutes {
		if !slices.ContainsFunc(served, func(path string) bool { return slices.Contains(packages, path) }) {
			p.w.Overlay[filepath.Join(root, "engine", "internal", "library", name)] = "package library\n"
		}
	}
	subset, err := symbols.Subset(os.DirFS(root), packages)
	for name, text := range subset {
		p.w.Overlay[filepath.Join(root, name)] = text
	}
	return err
}

// describe returns what a page knows of a package. It names none of this machine's folders.
func describe(x *gotool.Tools, p *modules.Package) (Linked, error) {
	pkg, err := p.Types(token.NewFileSet(), map[string]*types.Package{})
	if err != nil {
		return Linked{}, err
	}
	var data bytes.Buffer
	if err := gcexportdata.Write(&data, nil, pkg); err != nil {
		return Linked{}, err
	}
	generics, err := p.Generics(x)
	l := Linked{Types: data.String(), Generics: map[string]string{}, Language: generics.Language}
	for name, text := range generics.Sources {
		shown := "/" + p.Path + "/" + filepath.Base(name)
		l.Generics[shown] = strings.ReplaceAll(text, "//line "+name, "//line "+shown)
	}
	return l, err
}

func (p program) licences(ctx context.Context) (text string, err error) {
	listed, err := p.w.Go(ctx, "list", "-deps", `-f={{with .Module}}{{.Path}} {{.Dir}}{{end}}`, gotool.OwnModule+"/"+p.main)
	lines := slices.Compact(slices.Sorted(strings.Lines(string(listed))))
	for _, line := range append([]string{"Go " + p.w.GOROOT}, lines...) {
		module, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		entries, _ := os.ReadDir(dir) // the standard library has no module
		for _, entry := range entries {
			if name := strings.ToUpper(entry.Name()); strings.HasPrefix(name, "LICEN") || strings.HasPrefix(name, "COPYING") || name == "NOTICE" {
				licence, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // it may be a folder
				text += fmt.Sprintf("==== %s\n\n%s\n", module, licence)
			}
		}
	}
	return text, err
}
