// Package gotool finds the Go installation, and runs its tools so that they build as they built the running binary.
//
// A plugin must agree with its host on the Go version, the build flags and the paths of source files.
// All of these are read from the binary itself.
package gotool

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// Oldest is the oldest Go that can build basinbook.
const Oldest = "go1.26"

// cVariables are the go command's settings that change how C code is built.
var cVariables = []string{"CC", "CXX", "FC", "CGO_CFLAGS", "CGO_CPPFLAGS", "CGO_CXXFLAGS", "CGO_FFLAGS", "CGO_LDFLAGS", "PKG_CONFIG"}

// Tools are the Go installation at hand.
type Tools struct {
	GOROOT, GOTOOLDIR, GOVERSION, GOMODCACHE string
	// Defaults holds what `go env` says of GOFLAGS and the C variables when the environment does not set them.
	Defaults map[string]string
	SourceID string
	// Compiler is the stamp of the compiler that gave these answers.
	Compiler string

	Cache cache.Cache `json:"-"`
	// command is the user's go command, which may have handed over to the one in GOROOT.
	command        string
	noC, noPlugins error
	// target holds GOOS and GOARCH, if the code is for another system.
	target []string
}

// Getenv returns GOFLAGS or a C variable as the go command would read it now.
func (x *Tools) Getenv(name string) string { return cmp.Or(os.Getenv(name), x.Defaults[name]) }

// tool returns the path of the compiler or the linker.
func (x *Tools) tool(name string) string { return filepath.Join(x.GOTOOLDIR, Executable(name)) }

// Executable returns the name of a program's file on this system.
func Executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}

// Replaced reports whether Go has been upgraded or removed since it was found.
func (x *Tools) Replaced() bool { return x.Compiler != cache.Stamp(x.tool("compile")) }

// Release returns the version of Go, without its experiments.
func (x *Tools) Release() string { return release(x.GOVERSION) }

func release(version string) string {
	version, _, _ = strings.Cut(version, " ")
	version, _, _ = strings.Cut(version, "-X:")
	return version
}

// Environment returns the variables that make the tools build as they built the host.
func (x *Tools) Environment() []string {
	cgo := "CGO_ENABLED=1"
	if x.noC != nil {
		cgo = "CGO_ENABLED=0"
	}
	// A blank GOFLAGS, unlike an empty one, overrides `go env -w`.
	env := []string{"GOROOT=" + x.GOROOT, "GOTOOLCHAIN=local", "GO111MODULE=on", cgo, "GOFLAGS= ", "GOEXPERIMENT=,", "GOFIPS140=off"}
	for _, name := range slices.Sorted(maps.Keys(Host().settings)) {
		if strings.HasPrefix(name, "GO") {
			env = append(env, name+"="+Host().settings[name])
		}
	}
	return append(env, x.target...)
}

// For returns the tools that build pure Go for another system.
func (x Tools) For(goos, goarch string) *Tools {
	x.target = []string{"GOOS=" + goos, "GOARCH=" + goarch}
	x.noC = fmt.Errorf("code for %s/%s cannot be loaded here", goos, goarch)
	return &x
}

// UsersGo runs the go command in a module's folder as the user's shell would: it follows GOFLAGS, and may switch to a newer Go.
func (x *Tools) UsersGo(ctx context.Context, dir string, log io.Writer, args ...string) error {
	_, err := Command{Dir: dir, Env: []string{"GOWORK=off", "GO111MODULE=on"}, Log: log}.Run(ctx, x.command, args...)
	return err
}

// Compile runs the compiler for a plugin, in a folder that holds the file "importcfg".
func (x *Tools) Compile(ctx context.Context, dir string, args ...string) error {
	mode := "-c=" + strconv.Itoa(runtime.GOMAXPROCS(0))
	if Host().Race() {
		mode = "-d=checkptr=0" // generated code sees values through types that only share their layouts
	}
	return x.runTool(ctx, dir, "compile", args, mode, "-trimpath", dir+"=>", "-pack", "-dynlink", "-complete", "-nolocalimports", "-dwarf=false")
}

// Link is like Compile, for the linker.
func (x *Tools) Link(ctx context.Context, dir string, args ...string) error {
	// To compress the DWARF that -w leaves out, it would first try the C compiler, in a fifth of the time for a cell's plugin.
	return x.runTool(ctx, dir, "link", args, "-buildmode=plugin", "-s", "-w", "-compressdwarf=false", "-tmpdir", dir)
}

func (x *Tools) runTool(ctx context.Context, dir, tool string, args []string, flags ...string) error {
	// The tools live for a moment, and collecting their garbage would take a tenth of the time for a cell's plugin.
	command := Command{Dir: dir, Env: append(x.Environment(), "GOGC=off", "GOMEMLIMIT=1GiB")}
	flags = append(flags, "-importcfg", "importcfg", "-race="+strconv.FormatBool(Host().Race()))
	_, err := command.Run(ctx, x.tool(tool), append(flags, args...)...)
	return err
}
