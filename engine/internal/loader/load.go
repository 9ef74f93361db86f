package loader

import (
	"context"
	"fmt"
	"plugin"
	"sync"

	"github.com/basinbook/basinbook/engine/internal/modules"
)

// inProcess holds, by path, the packages that plugins have brought into the process, whichever session loaded them.
var inProcess sync.Map

type loadedPackage struct {
	code string
	// broken says that a panic may have cut its initialisation short.
	broken bool
}

// Load opens a package, which runs its init once. It builds the plugin if the cache lacks it or has a damaged one.
func (l *Loader) Load(ctx context.Context, p *Package) (opened *plugin.Plugin, err error) {
	if opened, ok := l.loaded.Load(p.Path); ok {
		return opened.(*plugin.Plugin), nil
	}
	if err := l.Build(ctx, p); err != nil {
		return nil, err
	}
	name, linked := l.plan(p)
	arriving := map[string]string{p.Path: ""}
	for _, p := range linked {
		if p.OutsideBinary() {
			arriving[p.Path] = p.Code()
		}
	}
	if err := admit(arriving); err != nil {
		return nil, err
	}
	defer func() {
		value := recover()
		if err != nil {
			return
		}
		if value != nil {
			err = fmt.Errorf("an imported package panicked while it was initialised: %v", value)
		}
		for path, code := range arriving {
			inProcess.LoadOrStore(path, loadedPackage{code, value != nil})
		}
	}()
	if opened, err = plugin.Open(l.Tools.Cache.Path(name, pluginFile)); err != nil {
		l.Tools.Cache.Remove(name) // it may need a library that has since changed
		return nil, err
	}
	l.loaded.Store(p.Path, opened)
	return opened, nil
}

// admit refuses those of the packages, given by path with their code, that the process cannot take.
func admit(arriving map[string]string) error {
	for path, code := range arriving {
		switch present, ok := inProcess.Load(path); {
		case !ok:
		case present.(loadedPackage).broken:
			// The runtime ends the process if it meets an initialisation that it began and never finished.
			return &modules.RestartError{Reason: "an imported package panicked earlier while it was initialised"}
		case present.(loadedPackage).code != code:
			return modules.Changed(path) // the plugin would silently call the earlier code
		}
	}
	return nil
}
