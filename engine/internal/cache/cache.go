// Package cache keeps what the Go tools have made, so that work done before starts no process.
//
// An entry is named by a digest of what made it. It is a value in JSON, or a folder of files with their checksum.
// Each appears whole, by a rename, so that processes share the cache without locks. Any entry may vanish,
// and a damaged one counts as absent.
package cache

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// A Cache is the folder that holds the entries.
type Cache string

// The folders in home. Each has one of its own, so that neither a trim nor Clean meets the user's files.
const (
	buildFolder   = "build-cache"
	modulesFolder = "private-modules"
)

func home() (string, error) {
	if dir := os.Getenv("BASINBOOK_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	parent, err := os.UserCacheDir()
	return filepath.Join(parent, "basinbook"), err
}

// Clean removes the cache and the private modules.
func Clean() error {
	dir, err := home()
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(filepath.Join(dir, buildFolder)), os.RemoveAll(filepath.Join(dir, modulesFolder)))
}

// Open returns the user's cache, which it creates if need be.
func Open() (Cache, error) {
	dir, err := home()
	if err == nil {
		err = cmp.Or(makePrivate(filepath.Join(dir, buildFolder)), makePrivate(filepath.Join(dir, modulesFolder)))
	}
	if err != nil {
		return "", fmt.Errorf("%w: set BASINBOOK_CACHE to a folder of your own", err)
	}
	return Cache(filepath.Join(dir, buildFolder)), nil
}

func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err == nil && !private(info) {
		return fmt.Errorf("others can write to %s, which holds code that will run", dir)
	}
	return err
}

// Holds reports whether a file lies in an entry of some cache.
func Holds(file string) bool { return filepath.Base(filepath.Dir(filepath.Dir(file))) == buildFolder }

// PrivateModule returns the folder for the go.mod of the notebooks in dir, which have none.
// It lies out of the reach of a trim, because it holds the user's pins.
func (c Cache) PrivateModule(dir string) string {
	return filepath.Join(filepath.Dir(string(c)), modulesFolder, Digest(dir))
}

// Path returns the place of an entry, or of a file in it.
func (c Cache) Path(name string, file ...string) string {
	return filepath.Join(string(c), name, filepath.Join(file...))
}

func (c Cache) touch(name string) bool {
	return os.Chtimes(c.Path(name), time.Time{}, time.Now()) == nil
}

// Scratch calls work with a new folder that holds the files, from which they can be renamed into the cache.
func (c Cache) Scratch(files Files, work func(dir string) error) error {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(string(c), "tmp-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := WriteFiles(dir, files); err != nil {
		return err
	}
	return work(dir)
}

// Remove drops an entry. What cannot be removed now is left to a later trim.
func (c Cache) Remove(name string) {
	// The rename keeps others from finding half a folder.
	_ = c.Scratch(nil, func(dir string) error { return os.Rename(c.Path(name), filepath.Join(dir, "old")) })
}

// Load reads a value, and reports whether the cache has it.
func (c Cache) Load(name string, value any) bool {
	data, err := os.ReadFile(c.Path(name))
	return err == nil && json.Unmarshal(data, value) == nil && c.touch(name)
}

// Store writes a value.
func (c Cache) Store(name string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return c.Put(c.Path(name), string(data))
}

// Put writes a file somewhere in the cache, so that others find it whole or not at all.
func (c Cache) Put(path, text string) error {
	return c.Scratch(Files{"new": text}, func(dir string) error {
		err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.Rename(filepath.Join(dir, "new"), path))
		if old, _ := os.ReadFile(path); string(old) == text { // Windows keeps a file that is being read
			return nil
		}
		return err
	})
}

// Remember returns the value of that name, which it computes unless the cache has it.
func Remember[T any](c Cache, name string, compute func() (T, error)) (value T, err error) {
	if c.Load(name, &value) {
		return value, nil
	}
	if value, err = compute(); err != nil {
		return value, err
	}
	return value, c.Store(name, value)
}

// Files holds texts by their paths.
type Files = map[string]string

// WriteFiles writes private files under dir, and the folders that lead to them.
func WriteFiles(dir string, files Files) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
