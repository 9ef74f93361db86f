package modules

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// A process holds one package of each path. So a package that has changed, and each that imports it, is compiled again
// under a fresh path, which is its own with a suffix. The suffix comes from the code, so undoing an edit finds the earlier package.

var freshSuffix = regexp.MustCompile(`~[0-9a-f]{12}\b`)

// ImportPath returns the path under which a package, reloaded or not, is imported. It also mends the paths within a text.
func ImportPath(path string) string { return freshSuffix.ReplaceAllString(path, "") }

// recompile gives a fresh path to each of the listed packages whose own is taken, and to those that import it.
func (l *Listing) recompile(ctx context.Context, x *gotool.Tools, taken func(*Package) bool) error {
	fresh, id := map[string]string{}, l.ID
	for _, p := range l.Foreign() {
		parts := []string{p.Code()}
		for _, path := range p.Imports {
			if fresh[path] != "" {
				parts = append(parts, fresh[path])
			}
		}
		if len(parts) == 1 && !taken(p) {
			continue
		}
		if len(p.CgoFiles)+len(p.SFiles)+len(p.SysoFiles)+len(p.SwigFiles)+len(p.SwigCXXFiles) > 0 {
			return &RestartError{fmt.Sprintf("package %s, which has C or assembly, cannot be reloaded", p.ImportPath)}
		}
		p.Path = p.ImportPath + "~" + cache.Digest(parts...)[:12]
		fresh[p.ImportPath], l.ID = p.Path, cache.Digest(id, p.Path)
		const file = "package.a"
		name := "package-" + cache.Digest(x.ID(), l.ID)
		if err := x.Cache.Ensure(name, func(dir string) error { return l.compile(ctx, x, p, fresh, filepath.Join(dir, file)) }); err != nil {
			return err
		}
		p.Export = x.Cache.Path(name, file)
		p.Size = size(p.Export)
	}
	return nil
}

func (l *Listing) compile(ctx context.Context, x *gotool.Tools, p *Package, fresh map[string]string, out string) error {
	files := cache.Files{"importcfg": ImportConfig(l.Packages), "embedcfg": p.embedConfig()}
	for from, to := range fresh {
		files["importcfg"] += fmt.Sprintf("importmap %s=%s\n", from, to)
	}
	args := append([]string{"-o", out, "-p", p.Path, "-lang=" + p.language(x), "-embedcfg", "embedcfg"}, p.goSource()...)
	if p.Variables != "" {
		files[variablesFile], args = p.Variables, append(args, variablesFile)
	}
	return x.Cache.Scratch(files, func(dir string) error { return x.Compile(ctx, dir, args...) })
}

// embedConfig tells the compiler which files each //go:embed pattern stands for.
func (p *Package) embedConfig() string {
	patterns, files := map[string][]string{}, map[string]string{}
	for _, file := range p.EmbedFiles {
		files[file] = filepath.Join(p.Dir, file)
		for _, pattern := range p.EmbedPatterns {
			if embedded(pattern, file) {
				patterns[pattern] = append(patterns[pattern], file)
			}
		}
	}
	text, _ := json.Marshal(map[string]any{"Patterns": patterns, "Files": files}) // strings always marshal
	return string(text)
}

// embedded reports whether a pattern matches a file, or a folder above it with no hidden name in between.
func embedded(pattern, file string) bool {
	pattern, all := strings.CutPrefix(pattern, "all:")
	elements := strings.Split(file, "/")
	n := min(strings.Count(pattern, "/")+1, len(elements))
	matches, _ := path.Match(pattern, path.Join(elements[:n]...))
	return matches && (all || !slices.ContainsFunc(elements[n:], func(name string) bool { return name[0] == '.' || name[0] == '_' }))
}
