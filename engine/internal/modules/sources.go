package modules

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// Sources are files that the user can edit.
type Sources struct {
	Folders []folder
	// Stamp is their state when they were compiled.
	Stamp string
}

// A folder holds a package: the files that it is built from, those that would join it, and whatever it embeds.
type folder struct {
	Dir    string
	Embeds []string `json:",omitempty"`
}

// sourceExtensions are those of the files that the go command builds a package from.
var sourceExtensions = strings.Fields(".go .c .cc .cpp .cxx .m .h .hh .hpp .hxx .f .F .for .f90 .s .S .sx .swig .swigcxx .syso")

// Edited reports whether a file has changed, come or gone.
func (s Sources) Edited() bool { return s.state() != s.Stamp }

// editedSince reports whether a file has changed between start and now.
func (s Sources) editedSince(start time.Time) bool {
	return slices.ContainsFunc(s.files(), func(path string) bool {
		changed := cache.Changed(path)
		return changed.After(start) && changed.Before(time.Now())
	})
}

// addTree adds every package under dir.
func (s *Sources) addTree(dir string) {
	s.Folders = append(s.Folders, folder{Dir: dir})
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			s.addTree(filepath.Join(dir, entry.Name()))
		}
	}
}

// state digests the files as they are now.
func (s Sources) state() (state string) {
	for _, path := range s.files() {
		state = cache.Digest(state, cache.Stamp(path))
	}
	return state
}

// files passes over what cannot be read.
func (s Sources) files() (paths []string) {
	for _, f := range s.Folders {
		entries, _ := os.ReadDir(f.Dir)
		for _, entry := range entries {
			if name := entry.Name(); slices.Contains(sourceExtensions, filepath.Ext(name)) && !strings.HasSuffix(name, "_test.go") {
				paths = append(paths, filepath.Join(f.Dir, name))
			}
		}
		for _, pattern := range f.Embeds {
			matches, _ := fs.Glob(os.DirFS(f.Dir), strings.TrimPrefix(pattern, "all:"))
			for _, match := range matches {
				_ = filepath.WalkDir(filepath.Join(f.Dir, match), func(path string, entry fs.DirEntry, err error) error {
					if err == nil && !entry.IsDir() {
						paths = append(paths, path)
					}
					return nil
				})
			}
		}
	}
	return paths
}
