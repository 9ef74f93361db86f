package modules

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// Read returns the workspace of the notebooks in dir, as its files and the environment are now.
func Read(x *gotool.Tools, dir string) *Workspace {
	w := Alone(x)
	w.id = cache.Digest(w.id, x.Getenv("GOFLAGS"))
	w.Flags, w.err = x.Flags()
	dirs := []string{moduleDir(x, dir)}
	root, workFile := dirs[0], findWork(dir)
	if workFile != "" {
		root = filepath.Dir(workFile)
		dirs = append(dirs, w.readWork(workFile)...)
	}
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		file := filepath.Join(folder, "go.mod")
		if folder == x.Cache.PrivateModule(dir) && !exists(file) || isOwnModule(file) {
			continue
		}
		if mod := w.readModule(file); mod != nil && workFile == "" {
			w.godebug = mod.Godebug
		}
	}
	if !w.Flags.IgnoreVendor {
		w.readVendor(filepath.Join(root, "vendor"), workFile != "")
	}
	return w
}

// read returns the content of a file, if any, and makes the workspace's id depend on it.
func (w *Workspace) read(file string) []byte {
	data, _ := os.ReadFile(file)
	w.id = cache.Digest(w.id, file, string(data))
	return data
}

// readWork returns the folders that a go.work uses.
func (w *Workspace) readWork(file string) (dirs []string) {
	work, err := modfile.ParseWork(file, w.read(file), nil)
	if err != nil {
		w.err = err
		return nil
	}
	for _, r := range work.Replace {
		w.readReplacement(file, r)
	}
	w.replaces, w.godebug = work.Replace, work.Godebug
	for _, use := range work.Use {
		dirs = append(dirs, from(file, use.Path))
	}
	return dirs
}

func (w *Workspace) readModule(file string) *modfile.File {
	w.Modules = append(w.Modules, filepath.Dir(file))
	w.read(from(file, "go.sum"))
	mod, err := modfile.Parse(file, w.read(file), nil)
	if err != nil {
		return nil // the go command reports it
	}
	if mod.Go != nil && version.Compare("go"+mod.Go.Version, w.Release()) > 0 {
		w.err = fmt.Errorf("%s requires go >= %s, and this process has %s: install that Go or let GOTOOLCHAIN=auto fetch it, and restart the kernel",
			file, mod.Go.Version, w.Release())
	}
	for _, r := range mod.Replace {
		w.readReplacement(file, r)
	}
	for _, r := range mod.Require {
		if r.Mod.Path == gotool.OwnModule {
			w.ownVersions = append(w.ownVersions, r.Mod.Version)
		}
	}
	return mod
}

// readReplacement notes the requirements of a local replacement, and makes its path absolute.
func (w *Workspace) readReplacement(file string, r *modfile.Replace) {
	if r.New.Version == "" {
		r.New.Path = from(file, r.New.Path)
		w.read(filepath.Join(r.New.Path, "go.mod"))
	}
}

// from resolves a path that is written in a file.
func from(file, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(file), path)
}

// vendored matches a module in modules.txt: its path, its version, and the version of Go that it is written in.
var vendored = regexp.MustCompile(`(?m)^# (\S+) (v\S+).*\n(?:##.* go ([0-9]\S*))?`)

// readVendor makes each module in a vendor folder the replacement of its version. The folder cannot be used as it
// is, since it lacks basinbook's needs. For the same reason the modules in the binary come whole, from the module cache.
func (w *Workspace) readVendor(dir string, forWorkspace bool) {
	list := string(w.read(filepath.Join(dir, "modules.txt")))
	if len(w.Modules) == 0 || strings.HasPrefix(list, "## workspace") != forWorkspace {
		return
	}
	for _, match := range vendored.FindAllStringSubmatch(list, -1) {
		m, folder := module.Version{Path: match[1], Version: match[2]}, filepath.Join(dir, match[1])
		if gotool.Host().Modules[m.Path] != "" {
			continue
		}
		text := "module " + m.Path + "\n"
		if match[3] != "" {
			text += "go " + match[3] + "\n"
		}
		w.Overlay[filepath.Join(folder, "go.mod")] = text
		w.replaces = slices.DeleteFunc(w.replaces, func(r *modfile.Replace) bool { return r.Old == m })
		w.replaces = append(w.replaces, &modfile.Replace{Old: m, New: module.Version{Path: folder}})
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func findWork(dir string) string {
	switch file := os.Getenv("GOWORK"); file {
	case "", "auto":
		return gotool.FindAbove(dir, "go.work")
	case "off":
		return ""
	default:
		return file
	}
}

// isOwnModule recognises a clone of this module. Cells get the binary's packages, not the clone's.
func isOwnModule(file string) bool {
	data, _ := os.ReadFile(file)
	return modfile.ModulePath(data) == gotool.OwnModule
}

// moduleDir returns the folder of the go.mod that Get edits.
func moduleDir(x *gotool.Tools, dir string) string {
	if file := gotool.FindAbove(dir, "go.mod"); file != "" && !isOwnModule(file) {
		return filepath.Dir(file)
	}
	return x.Cache.PrivateModule(dir)
}

// FindTools returns the Go that the go command would use for the notebooks in dir.
func FindTools(ctx context.Context, dir string) (*gotool.Tools, error) {
	x, err := gotool.Find(ctx)
	if err != nil {
		return nil, err
	}
	file := findWork(dir)
	if file == "" {
		file = filepath.Join(moduleDir(x, dir), "go.mod")
	}
	data, _ := os.ReadFile(file)
	wanted := x.Release()
	for line := range strings.Lines(string(data)) { // not modfile, which may not know a newer Go's directives
		if words := strings.Fields(line); len(words) > 1 && (words[0] == "go" || words[0] == "toolchain") {
			if v := "go" + strings.TrimPrefix(words[1], "go"); version.Compare(v, wanted) > 0 {
				wanted = v
			}
		}
	}
	if wanted != x.Release() {
		// If that Go is out of reach, an import from the module says so, and other cells do not need it.
		if newer, err := x.Switch(ctx, filepath.Dir(file), wanted); err == nil {
			x = newer
		}
	}
	return x, ctx.Err()
}
