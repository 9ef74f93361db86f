package server

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"sync/atomic"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/assist"
	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/stdlib/display"
)

// A host owns the session, serves the magics, and keeps the front end's journal up to date.
type host struct {
	link    *link
	config  engine.Config
	current atomic.Pointer[engine.Session]
}

func newHost(l *link, config engine.Config) *host {
	config.Journal = func(step engine.Step) { l.send(wire.Message{Entry: &wire.Entry{Step: &step}}) }
	h := &host{link: l, config: config}
	h.current.Store(engine.New(config))
	return h
}

func (h *host) Session() *engine.Session { return h.current.Load() }

func (h *host) Reset() {
	h.config.Toolchain = h.Session().Toolchain()
	earlier := h.current.Swap(engine.New(h.config))
	h.Session().Debugger().TakeOver(earlier.Debugger())
	h.link.send(wire.Message{Entry: &wire.Entry{Reset: true}})
}

func (h *host) Moved() {
	dir, _ := os.Getwd() // a folder that has gone leaves the choice to the front end
	h.link.send(wire.Message{Entry: &wire.Entry{Dir: dir, Env: os.Environ()}})
}

func (h *host) Page(text string) { h.link.emit(wire.Message{Page: &wire.Page{Text: text}}) }

func (h *host) Loaded(path string, data []byte) {
	h.link.emit(wire.Message{Load: new(wire.NewLoad(path, data))})
}

func (h *host) Get(ctx context.Context, moduleAtVersion string) error {
	err := h.Session().Toolchain().Get(ctx, moduleAtVersion)
	if _, isStale := errors.AsType[*toolchain.RestartError](err); isStale && h.Session().Toolchain().Stale() != nil {
		err = h.Session().Reload(ctx)
	}
	if _, needsWorker := errors.AsType[*toolchain.NewWorker](err); needsWorker {
		return nil // the next cell moves there
	}
	return err
}

// render returns the bundles of those values that show anything. It may run their methods.
func (h *host) render(ctx context.Context, values []any) ([]wire.Bundle, error) {
	if len(values) == 0 {
		return nil, nil
	}
	var bundles []wire.Bundle
	err := h.Session().Call(ctx, func() {
		for _, value := range values {
			if b := display.Render(value); !b.Empty() {
				bundles = append(bundles, wire.Bundle(b))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return bundles, nil
}

func (h *host) Summary(ctx context.Context, value any) string {
	if _, ok := value.(*sql.Rows); ok {
		return "" // showing rows uses them up
	}
	bundles, _ := h.render(ctx, []any{value}) // a value that cannot be shown is left out
	if len(bundles) == 0 {
		return ""
	}
	return bundles[0].Text()
}

func (h *host) Describe(ctx context.Context, name string) string {
	return h.help(name, len(name), h.summaries(ctx))
}

func (h *host) help(source string, cursor int, value func(name string) string) string {
	defer ignorePanic()
	return assist.New(h.Session()).Help(source, cursor, value)
}

func (h *host) complete(source string, cursor int) wire.Completion {
	defer ignorePanic()
	assistant := assist.New(h.Session())
	if c, ok := magic.Complete(source, cursor, assistant.Declares); ok {
		return c
	}
	return assistant.Complete(source, cursor)
}

// ignorePanic is deferred where go/types sees half-typed code: a keystroke must never cost the session.
func ignorePanic() { _ = recover() }

func (h *host) summaries(ctx context.Context) func(name string) string {
	return func(name string) string {
		if value, ok := h.Session().Value(name); ok {
			return h.Summary(ctx, value)
		}
		return ""
	}
}
