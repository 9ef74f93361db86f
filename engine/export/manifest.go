package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// copies is the folder for the modules that cannot be downloaded: basinbook's own, and the user's local ones.
const copies = "third_party/"

// A manifest is a go.mod and its go.sum in the making.
type manifest struct {
	*Module
	goVersion string
	// requires and replaces hold the rest of each module's line.
	requires, replaces map[string]string
	sums               []string
}

func (m *Module) addDependencies(ctx context.Context, tools *toolchain.Toolchain, file string, imports []string) error {
	own, err := toolchain.OwnSource()
	if err != nil {
		return err
	}
	modText, err := fs.ReadFile(own, "go.mod")
	if err != nil {
		return err
	}
	ownMod, err := modfile.Parse("go.mod", modText, nil)
	if err != nil {
		return err
	}
	mf := &manifest{Module: m, goVersion: ownMod.Go.Version, requires: map[string]string{}, replaces: map[string]string{}}
	imports = slices.DeleteFunc(imports, isStandard)
	if slices.ContainsFunc(imports, func(path string) bool { return !symbols.Preloaded(path) && path != picturesPath }) {
		err = mf.addListed(ctx, tools, imports)
	} else if len(imports) > 0 {
		err = mf.addPreloaded(own, ownMod, imports)
	}
	mf.write(modulePath(file, imports))
	return err
}

// addPreloaded needs no go command: basinbook's own requirements cover every preloaded package.
func (mf *manifest) addPreloaded(own fs.FS, ownMod *modfile.File, imports []string) error {
	for _, r := range ownMod.Require {
		mf.requires[r.Mod.Path] = r.Mod.Version + " // indirect"
		if slices.ContainsFunc(imports, func(path string) bool { return strings.HasPrefix(path+"/", r.Mod.Path+"/") }) {
			mf.requires[r.Mod.Path] = r.Mod.Version
		}
	}
	sums, err := fs.ReadFile(own, "go.sum")
	mf.sums = slices.Collect(strings.Lines(string(sums)))
	copied := map[string]bool{}
	for ; len(imports) > 0 && err == nil; imports = imports[1:] {
		if dir, ok := strings.CutPrefix(imports[0], ownModule+"/"); ok && !copied[dir] {
			var more []string
			more, err = mf.copyOwnPackage(own, dir)
			imports, copied[dir] = append(imports, more...), true
		}
	}
	return err
}

// copyOwnPackage returns the package's imports.
func (mf *manifest) copyOwnPackage(own fs.FS, dir string) (imports []string, err error) {
	folder := mf.replace(&toolchain.Module{Path: ownModule})
	err = fs.WalkDir(own, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || strings.HasSuffix(name, "_test.go") {
			return err
		}
		if entry.IsDir() {
			if sources, _ := fs.Glob(own, name+"/*.go"); name != dir && (sources != nil || entry.Name() == "testdata") {
				return fs.SkipDir
			}
			return nil
		}
		data, err := fs.ReadFile(own, name)
		mf.add(folder+"/"+name, data)
		if file, _ := parser.ParseFile(token.NewFileSet(), name, data, parser.ImportsOnly); path.Ext(name) == ".go" {
			for _, spec := range file.Imports {
				imported, _ := strconv.Unquote(spec.Path.Value)
				imports = append(imports, imported)
			}
		}
		return err
	})
	return imports, err
}

// addListed requires the versions that the go command chooses for the notebook.
func (mf *manifest) addListed(ctx context.Context, tools *toolchain.Toolchain, imports []string) error {
	packages, err := tools.Dependencies(ctx, imports)
	for _, p := range packages {
		m, source := p.Module, cmp.Or(p.Module.Replace, p.Module)
		if source.Version == "" {
			folder := mf.replace(m) + strings.TrimPrefix(p.ImportPath, m.Path)
			for _, name := range p.Files() {
				err = cmp.Or(err, mf.copy(folder+"/"+filepath.ToSlash(name), filepath.Join(p.Dir, name)))
			}
			continue
		}
		mf.requires[m.Path] = m.Version
		if m.Replace != nil {
			mf.replaces[m.Path] = source.Path + " " + source.Version
		}
		if source.Sum == "" || source.GoModSum == "" {
			err = errors.Join(err, fmt.Errorf("no go.sum has the checksum of %s %s: run go mod tidy", source.Path, source.Version))
		}
		mf.sums = append(mf.sums,
			fmt.Sprintf("%s %s %s\n", source.Path, source.Version, source.Sum),
			fmt.Sprintf("%s %s/go.mod %s\n", source.Path, source.Version, source.GoModSum))
	}
	return err
}

// replace makes a module refer to a copy, and returns the copy's folder.
// The copy requires nothing, since the program's own go.mod lists every module.
func (mf *manifest) replace(m *toolchain.Module) string {
	folder := copies + strings.TrimPrefix(m.Path, "github.com/basinbook/")
	_, major, _ := module.SplitPathVersion(m.Path)
	mf.requires[m.Path] = cmp.Or(m.Version, cmp.Or(module.PathMajorPrefix(major), "v0")+".0.0")
	mf.replaces[m.Path] = "./" + folder
	mf.add(folder+"/go.mod", fmt.Appendf(nil, "module %s\n\ngo %s\n", m.Path, cmp.Or(m.GoVersion, mf.goVersion)))
	return folder
}

func (mf *manifest) write(path string) {
	text := fmt.Sprintf("module %s\n\ngo %s\n", path, mf.goVersion)
	if len(mf.requires) > 0 {
		text += "\nrequire (\n"
		for _, path := range slices.Sorted(maps.Keys(mf.requires)) {
			text += "\t" + path + " " + mf.requires[path] + "\n"
		}
		text += ")\n"
	}
	for _, path := range slices.Sorted(maps.Keys(mf.replaces)) {
		text += "\nreplace " + path + " => " + mf.replaces[path] + "\n"
	}
	mf.add("go.mod", []byte(text))
	if slices.Sort(mf.sums); len(mf.sums) > 0 {
		mf.add("go.sum", []byte(strings.Join(slices.Compact(mf.sums), "")))
	}
}

// modulePath names the module after the notebook. To import a package that is internal, it must lie beside it.
func modulePath(file string, imports []string) string {
	parent := "example.com"
	for _, path := range imports {
		if i := strings.LastIndex(path+"/", "/internal/"); i >= 0 {
			parent = path[:i]
		}
	}
	words := regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(strings.TrimSuffix(file, filepath.Ext(file))), -1)
	if path := parent + "/" + strings.Join(words, "-"); module.CheckImportPath(path) == nil && !majorVersion.MatchString(path) {
		return path
	}
	return parent + "/notebook"
}

var majorVersion = regexp.MustCompile(`/v[0-9]+$`)
