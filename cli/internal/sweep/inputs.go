package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

const (
	// maxHashed is the size past which a file is known by its size and date, not by its content.
	maxHashed = 256 << 20
	// maxWalked bounds the files that one name stands for.
	maxWalked = 200_000
)

// inputs are the files on which results depend besides the code: those that its strings name, and its local packages.
// Names are absolute, and may be patterns or folders.
type inputs struct {
	Dir   string // in which the cells run
	Names []string
	// Written is what the code writes, and Ignored what is never an input.
	Written, Ignored []string
}

// packageFiles returns the source of the imported packages that can be edited, and the go.mod files that choose the rest.
func packageFiles(ctx context.Context, dir string, imports []string) (files []string, err error) {
	imports = slices.DeleteFunc(imports, func(path string) bool { return symbols.Preloaded(path) || path == "unsafe" })
	if len(imports) == 0 {
		return nil, nil
	}
	// An import that cannot be found fails each point, with a better message than there is here.
	packages, _ := toolchain.Open(dir).Dependencies(ctx, imports)
	for _, p := range packages {
		if cmp.Or(p.Module.Replace, p.Module).Version == "" && p.Module.Path != "github.com/basinbook/basinbook" {
			files = append(files, filepath.Join(p.Dir, "*.go"), filepath.Join(p.Module.Dir, "go.mod"))
			for _, name := range p.Files() {
				files = append(files, filepath.Join(p.Dir, name))
			}
		}
	}
	for child := ""; dir != child; child, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return append(files, filepath.Join(dir, "go.mod")), ctx.Err()
		}
	}
	return files, ctx.Err()
}

// resolve makes paths of those strings that have more to them than separators and wildcards.
func (in inputs) resolve(names []string) (paths []string) {
	for _, name := range names {
		if strings.Trim(name, `./\*? `) == "" || strings.ContainsAny(name, "\n\x00") {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(in.Dir, name)
		}
		paths = append(paths, filepath.Clean(name))
	}
	return paths
}

// observe returns the state of each input that exists, those that a point's parameters name included.
func (in inputs) observe(at point) map[string]string {
	var values []string
	for _, p := range at {
		values = append(append(values, p.Value), strings.Split(p.Value, ",")...)
	}
	states := map[string]string{}
	for _, name := range append(in.resolve(values), in.Names...) {
		if state := in.state(name); state != "" {
			states[name] = state
		}
	}
	return states
}

// state digests the files in or under the matches of a name. It is empty if there are none.
func (in inputs) state(name string) string {
	roots := []string{name}
	if _, err := os.Stat(name); err != nil {
		roots, _ = filepath.Glob(in.asPattern(name))
	}
	files := map[string]string{}
	for _, root := range roots {
		// The separator leads through a link to a folder.
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator)
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch path = filepath.Clean(path); {
			case len(files) > maxWalked:
				return fs.SkipAll
			case err != nil:
			case in.excludes(path, path == name) && entry.IsDir():
				return fs.SkipDir
			case !in.excludes(path, path == name):
				if content := contentOf(path); content != "" {
					files[path] = content
				}
			}
			return nil
		})
	}
	if len(files) == 0 {
		return ""
	}
	return digest(files)
}

// asPattern keeps the brackets of the folder's own name from being read as a pattern.
func (in inputs) asPattern(name string) string {
	if rest, ok := strings.CutPrefix(name, in.Dir); ok {
		return strings.ReplaceAll(in.Dir, "[", "[[]") + rest
	}
	return name
}

// excludes reports whether a file is no input. One that is named in full outranks a pattern of those written.
func (in inputs) excludes(path string, namedInFull bool) bool {
	matches := func(pattern string) bool {
		matched, _ := filepath.Match(in.asPattern(pattern), path)
		return matched || pattern == path
	}
	system := slices.ContainsFunc([]string{"/proc/", "/sys/"}, func(folder string) bool { return strings.HasPrefix(path+"/", folder) })
	if system || slices.ContainsFunc(in.Ignored, func(name string) bool {
		return matches(name) || strings.HasPrefix(path, name+string(filepath.Separator))
	}) {
		return true
	}
	if namedInFull {
		return slices.Contains(in.Written, path)
	}
	return strings.HasPrefix(filepath.Base(path), ".") || slices.ContainsFunc(in.Written, matches)
}

// hashes holds the content of each file that has been read, by its path, size and date.
var hashes sync.Map

// contentOf is empty for what is no ordinary file.
func contentOf(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	stamp := fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
	if info.Size() > maxHashed {
		return stamp
	}
	hash, _ := hashes.LoadOrStore(stamp, sync.OnceValue(func() string {
		sum := sha256.New()
		if file, err := os.Open(path); err == nil {
			_, _ = io.Copy(sum, file) // the cell cannot read it either
			_ = file.Close()
		}
		return fmt.Sprintf("%x", sum.Sum(nil))
	}))
	return hash.(func() string)()
}

// steady returns the states that still hold. What has changed while a point ran is taken for its output.
func (in inputs) steady(states map[string]string) map[string]string {
	maps.DeleteFunc(states, func(name, state string) bool { return in.state(name) != state })
	return states
}
