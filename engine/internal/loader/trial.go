package loader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"plugin"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/modules"
)

// A plugin that the system's linker or loader gets wrong can end the process that opens it. So before the first one,
// a throw-away copy of the running binary opens a trial plugin, and checks what compiled cells rely on.

// trialVariable tells the copy which file to open.
const trialVariable = "BASINBOOK_TRIAL"

// trialSource shares a variable, a type and a method table with its host, and has the host's runtime
// grow, scan and unwind its frames.
const trialSource = `package main

import (
	"io/fs"
	"runtime"
)

func main() {}

func Try() (err error) {
	defer func() { err = recover().(error) }()
	return descend(1000, &fs.PathError{Err: fs.ErrClosed})
}

func descend(depth int, err error) error {
	if depth == 0 {
		runtime.GC()
		panic(err)
	}
	return descend(depth-1, err)
}
`

func init() {
	if file := os.Getenv(trialVariable); file != "" {
		if err := runTrial(file); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

func runTrial(file string) error {
	opened, err := plugin.Open(file)
	if err != nil {
		return err
	}
	try, err := opened.Lookup("Try")
	if err != nil {
		return err
	}
	if got, ok := errors.AsType[*fs.PathError](try.(func() error)()); !ok || !errors.Is(got, fs.ErrClosed) {
		return errors.New("the plugin has types or variables of its own where it should have the host's")
	}
	return nil
}

// Tried returns the loader once its plugins have passed the trial, or else one that makes do without plugins.
// Only a pass is remembered, since the cause of a failure may be gone tomorrow.
func (l *Loader) Tried(ctx context.Context) (*Loader, error) {
	x, built := l.Tools, false
	if x.Plugins() != nil || l.passed.Load() {
		return l, nil
	}
	if err := l.Available(); err != nil {
		return l, err
	}
	_, err := cache.Remember(x.Cache, "trial-"+cache.Digest(gotool.Host().Stamp, x.GOVERSION, x.Getenv("CC")), func() (bool, error) {
		trial := &Package{Path: "trial", Source: []byte(trialSource), Imports: []string{"io/fs"}}
		if err := l.Build(ctx, trial); err != nil {
			return false, err
		}
		built = true
		name, _ := l.plan(trial)
		_, err := gotool.Command{Env: []string{trialVariable + "=" + x.Cache.Path(name, pluginFile)}}.Run(ctx, gotool.Host().Image())
		return true, err
	})
	if _, restart := errors.AsType[*modules.RestartError](err); err == nil || restart || ctx.Err() != nil {
		l.passed.Store(err == nil)
		return l, err
	}
	lines := strings.SplitN(err.Error(), "\n", 6)
	err = fmt.Errorf("plugins do not work here, as a trial with %s showed:\n%s", x.Getenv("CC"), strings.Join(lines[:min(5, len(lines))], "\n"))
	return New(x.WithoutPlugins(err, built), l.dir), nil
}
