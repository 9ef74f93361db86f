// Package modules finds and compiles the packages that cells import, as the go command would in the notebook's folder.
//
// A [Workspace] is the notebook's module files at one moment, joined with basinbook's own module. A [Listing] is the
// go command's account of one import there. A [Resolver] holds the listings that a session has come to rely on:
// it has adopted them. A package is foreign unless it is the standard library's or basinbook's, and local if it is foreign
// and the user can edit it.
package modules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// A Workspace is where imports are looked up: this module, joined with the notebook's modules in a go.work
// of our own. The go command then picks versions that suit them all, and the user's files stay as they are.
// Each job reads one of its own, and may change it.
type Workspace struct {
	*gotool.Tools
	// Modules holds the folders of the notebook's modules.
	Modules []string
	// Flags are the user's.
	Flags gotool.Flags
	// Overlay holds the files that the go command is to see though they do not exist.
	Overlay cache.Files
	// Log, if set, gets a line for each module that the go command downloads and each package that it compiles.
	Log io.Writer

	// replaces holds those of the notebook's go.work, and those that stand for its vendor folder.
	replaces []*modfile.Replace
	// ownVersions holds the versions at which the modules require this one, whose clone may be gone.
	ownVersions []string
	// godebug holds the godebug lines that apply to a program. GoDebug alone puts them among the moreLines of the go.work.
	godebug   []*modfile.Godebug
	moreLines string
	// dir, if set, is where the go command runs, and env is added to its environment.
	dir string
	env []string
	// err says why the notebook's module files or flags cannot be used.
	err error
	// id differs whenever the tools, the flags or the module files do.
	id string
}

// Alone returns the workspace of this module by itself.
func Alone(x *gotool.Tools) *Workspace {
	return &Workspace{Tools: x, Overlay: cache.Files{}, id: x.ID()}
}

// joined reports whether the notebook adds anything to this module.
func (w *Workspace) joined() bool { return len(w.Modules)+len(w.replaces) > 0 }

// For returns the workspace that builds for another system.
func (w Workspace) For(goos, goarch string) *Workspace {
	w.Tools, w.id = w.Tools.For(goos, goarch), cache.Digest(w.id, goos, goarch)
	return &w
}

// Go runs a go command that takes build flags, in the folder of this module's source.
func (w *Workspace) Go(ctx context.Context, verb string, args ...string) (out []byte, err error) {
	source, err := w.Source()
	if err := cmp.Or(w.err, err); err != nil {
		return nil, err
	}
	work, err := w.workFile(source)
	if err != nil {
		return nil, err
	}
	err = w.Cache.Scratch(nil, func(tmp string) error {
		overlay, err := w.overlayFile(tmp)
		if err != nil {
			return err
		}
		flags := []string{verb, "-overlay=" + overlay, "-v=" + strconv.FormatBool(w.Log != nil)}
		env := append(w.Environment(), "GOWORK="+work, "GOTMPDIR="+tmp) // a killed go command leaves its files behind
		command := gotool.Command{Dir: cmp.Or(w.dir, source), Env: append(env, w.env...), Log: w.Log}
		out, err = command.Run(ctx, filepath.Join(w.GOROOT, "bin", gotool.Executable("go")), slices.Concat(flags, w.BuildFlags(source, w.Flags), args)...)
		return err
	})
	if output, ok := errors.AsType[gotool.Failure](err); ok {
		err = gotool.Failure(compiling.ReplaceAllString(string(output), ""))
	}
	return out, err
}

// compiling matches the lines that -v adds, which only name a package.
var compiling = regexp.MustCompile(`(?m)^[^\s:]+\n`)

// workFile returns the value of GOWORK.
func (w *Workspace) workFile(source string) (string, error) {
	if !w.joined() {
		return "off", nil
	}
	text := fmt.Sprintf("go %s\nuse %q\n%s", strings.TrimPrefix(w.Release(), "go"), source, w.moreLines)
	for _, dir := range w.Modules {
		text += fmt.Sprintf("use %q\n", dir)
	}
	for _, version := range w.ownVersions {
		text += fmt.Sprintf("replace %s %s => %q\n", gotool.OwnModule, version, source)
	}
	for _, r := range w.replaces {
		if r.Old.Path != gotool.OwnModule {
			text += fmt.Sprintf("replace %q %s => %q %s\n", r.Old.Path, r.Old.Version, r.New.Path, r.New.Version)
		}
	}
	// It stays in the cache, since the go command keeps the checksums that it has looked up beside it.
	file := w.Cache.Path("work-"+cache.Digest(w.id, text), "go.work")
	return file, w.Cache.Put(file, text)
}

// overlayFile writes the overlay into dir, and returns the go command's description of it.
func (w *Workspace) overlayFile(dir string) (string, error) {
	files, replace := cache.Files{}, map[string]string{}
	for path, text := range w.Overlay {
		name := cache.Digest(path)
		files[name], replace[path] = text, filepath.Join(dir, name)
	}
	description, _ := json.Marshal(map[string]any{"Replace": replace}) // strings always marshal
	files["overlay.json"] = string(description)
	return filepath.Join(dir, "overlay.json"), cache.WriteFiles(dir, files)
}

// GoDebug returns what the godebug lines of the notebook's module add to GODEBUG.
func (w Workspace) GoDebug(ctx context.Context) (string, error) {
	if len(w.godebug) == 0 {
		return "", nil
	}
	for _, g := range w.godebug { // only here, since notebooks share their workers
		w.moreLines += fmt.Sprintf("godebug %s=%s\n", g.Key, g.Value)
	}
	return cache.Remember(w.Cache, "godebug-"+w.id, func() (string, error) {
		out, err := w.Go(ctx, "list", "-f={{.DefaultGODEBUG}}", gotool.OwnModule)
		return strings.TrimSpace(string(out)), err
	})
}

// packages asks the go command for the imports and all that they depend on.
// If one of them has an error, it returns that too.
func (w *Workspace) packages(ctx context.Context, imports []string, flags ...string) ([]*Package, error) {
	if len(imports) == 0 {
		return nil, nil
	}
	for _, path := range imports {
		if err := checkImportPath(path); err != nil {
			return nil, err
		}
	}
	var fields []string // the others take the go command time to work out
	for field := range reflect.TypeFor[Package]().Fields() {
		fields = append(fields, field.Name)
	}
	packages, err := goList[Package](ctx, w, slices.Concat(flags, []string{"-e", "-deps", "-json=" + strings.Join(fields, ","), "--"}, imports))
	for _, p := range packages {
		if p.Error != nil && err == nil {
			err = errors.New(w.absoluteNames(strings.TrimSpace(strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": "))))
		}
	}
	return packages, err
}

// goList decodes the output of `go list`.
func goList[T any](ctx context.Context, w *Workspace, args []string) (values []*T, err error) {
	out, err := w.Go(ctx, "list", args...)
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		value := new(T)
		values, err = append(values, value), decoder.Decode(value)
	}
	return values, err
}

func checkImportPath(path string) error {
	if strings.HasPrefix(path, ".") {
		return fmt.Errorf("relative import %q: write the path that begins with the module's name in go.mod", path)
	}
	if slices.Contains([]string{"all", "std", "cmd", "tool", "work", "C"}, path) || strings.Contains(path, "...") {
		return fmt.Errorf("%q is not an importable package", path)
	}
	return module.CheckImportPath(path)
}

var upwards = regexp.MustCompile(`(?m)^\t?(\.\.[/\\])+`)

// absoluteNames mends the file names that the go command gives relative to our source, where it runs.
func (w *Workspace) absoluteNames(message string) string {
	source, _ := w.Source() // it has just run there
	return upwards.ReplaceAllStringFunc(message, func(up string) string {
		return strings.TrimSuffix(filepath.Join(source, strings.TrimSpace(up)), string(filepath.Separator)) + string(filepath.Separator)
	})
}
