package modules

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// get runs `go get` on the notebook's go.mod, or else on its private module.
func (r *Resolver) get(ctx context.Context, query string, log io.Writer) error {
	path, version, _ := strings.Cut(query, "@")
	if path == "" {
		return errors.New("no module is named")
	}
	if within(path, gotool.OwnModule) {
		return fmt.Errorf("%s comes from the basinbook binary and cannot be fetched", path)
	}
	dir := moduleDir(r.Tools, r.dir)
	if err := r.createModule(dir); err != nil {
		return err
	}
	if version == "" || required(dir, path) != (module.Version{Path: path, Version: version}) {
		if err := r.Tools.UsersGo(ctx, dir, log, "get", "--", query); err != nil {
			return err
		}
	}
	if now, err := FindTools(ctx, r.dir); err == nil && now.GOVERSION != r.Tools.GOVERSION {
		return &RestartError{fmt.Sprintf("%s needs %s, and this process has %s", path, now.GOVERSION, r.Tools.GOVERSION)}
	}
	source, err := r.Tools.Source()
	// The workspace would pick the higher version without a word.
	got, least := required(dir, path), required(source, path)
	if version != "" && got.Path == least.Path && semver.Compare(got.Version, least.Version) < 0 {
		return fmt.Errorf("basinbook itself needs %s %s or later, so cells cannot have %s", least.Path, least.Version, got.Version)
	}
	return err
}

func within(path, parent string) bool { return strings.HasPrefix(path+"/", parent+"/") }

// createModule writes the go.mod of a private module, unless this or another kernel has.
func (r *Resolver) createModule(dir string) error {
	file := filepath.Join(dir, "go.mod")
	if exists(file) {
		return nil
	}
	text := fmt.Sprintf("// For the notebooks in %q.\nmodule notebook\n\ngo %s.0\n", r.dir, strings.TrimPrefix(gotool.Oldest, "go"))
	err := r.Tools.Cache.Scratch(cache.Files{"go.mod": text}, func(tmp string) error {
		_ = os.Remove(dir) // if it is empty
		return errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), os.Rename(tmp, dir))
	})
	if exists(file) {
		return nil
	}
	return err
}

// required returns the requirement in dir's go.mod, if any, that a package or module path falls under.
func required(dir, path string) (found module.Version) {
	data, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if mod, err := modfile.ParseLax("go.mod", data, nil); err == nil {
		for _, r := range mod.Require {
			if within(path, r.Mod.Path) && len(r.Mod.Path) > len(found.Path) {
				found = r.Mod
			}
		}
	}
	return found
}

// getting calls list, again and again while it fails for lack of something that a private module can get.
func (r *Resolver) getting(ctx context.Context, log io.Writer, list func() error) error {
	tried := map[string]bool{}
	for {
		err := list()
		if err == nil {
			return nil
		}
		// The go command's advice ends with "go get" and a package.
		_, wanted, lacking := strings.Cut(err.Error(), "\tgo get ")
		if !lacking || tried[wanted] {
			return err
		}
		if dir := moduleDir(r.Tools, r.dir); dir != r.Tools.Cache.PrivateModule(r.dir) {
			return fmt.Errorf("no module in %s provides %s: add one with %%get %[2]s", filepath.Join(dir, "go.mod"), wanted)
		}
		tried[wanted] = true
		if err := r.get(ctx, wanted, log); err != nil {
			return err
		}
	}
}

// Dependencies returns the packages that the imports stand for in the notebook's modules, and those that they
// depend on, except the standard library's.
func (r *Resolver) Dependencies(ctx context.Context, imports []string) (packages []*Package, err error) {
	err = r.getting(ctx, nil, func() (err error) {
		packages, err = r.Workspace().packages(ctx, imports)
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(packages, func(p *Package) bool { return p.Module == nil }), nil
}
