package modules

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// ListOffline lists the source of an import, as far as it is on this machine already. It downloads, compiles and changes nothing.
func (w Workspace) ListOffline(ctx context.Context, path string) *Listing {
	w.env = []string{"GOPROXY=off", "GONOPROXY=none"}
	packages, _ := w.packages(ctx, []string{path}) // a package that cannot be listed has no files
	if !w.newListing(path, packages).HasSource(path) {
		packages = append(w.downloaded(ctx, path), packages...)
	}
	return w.newListing(path, packages)
}

// HasSource reports whether ListOffline has found the files of a package.
func (l *Listing) HasSource(path string) bool {
	p := l.Find(path)
	return p != nil && p.goSource() != nil
}

// downloaded lists a package that the notebook does not require yet, with the module cache as the only proxy.
func (w *Workspace) downloaded(ctx context.Context, path string) (packages []*Package) {
	downloads := filepath.ToSlash(filepath.Join(w.GOMODCACHE, "cache", "download"))
	proxy := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(downloads, "/")}
	_ = w.Cache.Scratch(cache.Files{"go.mod": "module notebook\ngo " + strings.TrimPrefix(w.Release(), "go")}, func(dir string) (err error) {
		empty := Alone(w.Tools)
		empty.dir, empty.env = dir, []string{"GOPROXY=" + proxy.String(), "GONOPROXY=none", "GOSUMDB=off"}
		packages, err = empty.packages(ctx, []string{path}, "-mod=mod")
		return err
	})
	return packages
}
