package gotool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

const installGo = "install Go 1.26 or later from https://go.dev/dl and put it on PATH"

// Find returns the Go that builds basinbook here. Once it has succeeded it starts no process.
func Find(ctx context.Context) (*Tools, error) {
	if os.Getenv("BASINBOOK_COMPILER") == "off" {
		return nil, errors.New("the compiler is turned off: unset BASINBOOK_COMPILER")
	}
	command, err := findGo()
	if err != nil {
		return nil, err
	}
	c, err := cache.Open()
	if err != nil {
		return nil, err
	}
	x, err := (&Tools{Cache: c, command: command}).Switch(ctx, "", "")
	if err == nil && version.Compare(x.Release(), Oldest) < 0 {
		return nil, fmt.Errorf("%s is %s, which is too old: %s", command, x.GOVERSION, installGo)
	}
	return x, cmp.Or(err, ctx.Err())
}

// findGo looks on PATH and then where Go was when the binary was built, since a Jupyter server that was
// not started from a shell often has a short PATH.
func findGo() (string, error) {
	root := runtime.GOROOT() //nolint:staticcheck // only a guess, checked below
	for _, name := range []string{"go", filepath.Join(cmp.Or(root, "/usr/local/go"), "bin", "go")} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the go command was not found: " + installGo)
}

// Switch returns the Go that the go command picks for the module in dir, by default this one, which asks for a version.
func (x *Tools) Switch(ctx context.Context, dir, version string) (*Tools, error) {
	config, _ := os.UserConfigDir()
	key := []string{Host().Stamp, cache.Stamp(x.command), version, cache.Stamp(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))}
	for _, name := range []string{"HOME", "GOROOT", "GOPATH", "GOMODCACHE", "GOTOOLCHAIN"} {
		key = append(key, os.Getenv(name))
	}
	name := "tools-" + cache.Digest(key...)
	found := &Tools{Cache: x.Cache, command: x.command}
	if !x.Cache.Load(name, found) || found.Replaced() {
		if err := found.ask(ctx, dir); err != nil {
			return nil, err
		}
		if err := x.Cache.Store(name, found); err != nil {
			return nil, err
		}
	}
	found.noC = found.findC()
	return found, nil
}

// ask fills in x from the go command.
func (x *Tools) ask(ctx context.Context, dir string) (err error) {
	if x.SourceID, err = sourceID(); err != nil {
		return err
	}
	var env []string
	if dir == "" {
		env = []string{"GOWORK=off"}
		if dir, err = x.Source(); err != nil {
			return err
		}
	}
	args := []string{"env", "-json", "GOROOT", "GOTOOLDIR", "GOVERSION", "GOMODCACHE"}
	for _, name := range append(cVariables, "GOFLAGS") {
		args, env = append(args, name), append(env, name+"=")
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute) // it may download Go
	defer cancel()
	out, err := Command{Dir: dir, Env: env}.Run(ctx, x.command, args...)
	if err != nil {
		return fmt.Errorf("%s env: %w: %s", x.command, err, installGo)
	}
	if err := cmp.Or(json.Unmarshal(out, x), json.Unmarshal(out, &x.Defaults)); err != nil {
		return fmt.Errorf("%s env: %w", x.command, err)
	}
	x.Compiler = cache.Stamp(x.tool("compile"))
	return nil
}
