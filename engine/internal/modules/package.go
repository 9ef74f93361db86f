package modules

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/gcexportdata"

	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// A Package is described as by `go list`.
type Package struct {
	ImportPath, Name, Dir, Export, BuildID                       string                     `json:",omitempty"`
	GoFiles, CgoFiles, CFiles, CXXFiles, HFiles, FFiles, MFiles  []string                   `json:",omitempty"`
	SFiles, SysoFiles, SwigFiles, SwigCXXFiles                   []string                   `json:",omitempty"`
	IgnoredGoFiles, IgnoredOtherFiles, EmbedFiles, EmbedPatterns []string                   `json:",omitempty"`
	Imports, Deps                                                []string                   `json:",omitempty"`
	Module                                                       *Module                    `json:",omitempty"`
	Error                                                        *struct{ Pos, Err string } `json:",omitempty"`

	// The rest is not the go command's.

	// Path is the one that it is compiled under, which differs from ImportPath once it has been reloaded.
	Path string
	// Size is that of its archive, the file Export.
	Size int64
	// Variables is the text of the variablesFile that was added to it, if any.
	Variables string `json:",omitempty"`
}

// variablesFile is added to each local package, and lists its variables.
const variablesFile = "basinbook_variables.go"

// A Module is described as by `go list -m`.
type Module struct {
	Path, Version, Dir, GoVersion, Sum, GoModSum string
	Replace                                      *Module
}

func (m *Module) origin() string {
	from := cmp.Or(m.Replace, m)
	return gotool.Origin(m.Path, from.Path, from.Version)
}

// Foreign reports whether the package is from beyond the standard library and basinbook's own module.
func (p *Package) Foreign() bool { return p.Module != nil && p.Module.Path != gotool.OwnModule }

// OutsideBinary reports whether it is foreign, and from a module that the running binary lacks.
func (p *Package) OutsideBinary() bool {
	return p.Foreign() && gotool.Host().Modules[p.Module.Path] == ""
}

// local reports whether the user can edit it.
func (p *Package) local() bool { return p.Foreign() && p.Module.origin() == gotool.Local }

// Code differs whenever the compiled code does.
func (p *Package) Code() string {
	// A build ID is a digest of the inputs, which even the spelling of go.mod changes, and then one of the output.
	_, code, _ := strings.Cut(p.BuildID, "/")
	return code
}

// language returns the version of Go that it is written in.
func (p *Package) language(x *gotool.Tools) string {
	if p.Module == nil {
		return version.Lang(x.Release())
	}
	return version.Lang("go" + cmp.Or(p.Module.GoVersion, "1.16")) // as the go command assumes
}

// goSource returns the paths of its own Go files.
func (p *Package) goSource() (paths []string) {
	for _, name := range slices.Concat(p.GoFiles, p.CgoFiles) {
		if name != variablesFile {
			paths = append(paths, filepath.Join(p.Dir, name))
		}
	}
	return paths
}

// Parse reads them, as far as they make sense.
func (p *Package) Parse(fset *token.FileSet, mode parser.Mode) (files []*ast.File) {
	for _, name := range p.goSource() {
		if file, _ := parser.ParseFile(fset, name, nil, mode|parser.SkipObjectResolution); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// Files returns what a build for any system needs, relative to Dir.
func (p *Package) Files() []string {
	return slices.Concat(p.GoFiles, p.CgoFiles, p.CFiles, p.CXXFiles, p.HFiles, p.FFiles, p.MFiles, p.SFiles, p.SysoFiles,
		p.SwigFiles, p.SwigCXXFiles, p.IgnoredGoFiles, p.IgnoredOtherFiles, p.EmbedFiles)
}

// Types reads its archive, like [gcexportdata.Read].
func (p *Package) Types(fset *token.FileSet, packages map[string]*types.Package) (*types.Package, error) {
	archive, err := os.Open(p.Export)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	data, err := gcexportdata.NewReader(archive) //nolint:staticcheck // Go 1.26 and 1.27 write archives
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", p.Path, err)
	}
	return gcexportdata.Read(data, fset, packages, p.Path)
}

// ImportConfig writes the compiler's and the linker's list of archives.
func ImportConfig(packages []*Package) string {
	var config strings.Builder
	for _, p := range packages {
		fmt.Fprintf(&config, "packagefile %s=%s\n", p.Path, p.Export)
	}
	return config.String()
}

// A RestartError reports code that can only be loaded by a new process.
type RestartError struct{ Reason string }

func (e *RestartError) Error() string {
	return e.Reason + ": restart the kernel, or run the file again"
}

// Changed reports a package of which the process has other code.
func Changed(path string) error {
	return &RestartError{fmt.Sprintf("package %s has changed since it was imported", path)}
}
