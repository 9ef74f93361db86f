package gotool

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// Embedded holds go.mod, go.sum and the packages of this module that cells and the worker import, as they were
// when the binary was built. A test binary leaves it nil, and the source tree is used instead.
var Embedded fs.FS

// workerMain takes the place of main.go, whose commands are not embedded.
const workerMain = `package main

import (
	"os"

	"` + OwnModule + `/engine/worker"
)

func main() { os.Exit(worker.Serve()) }
`

// OwnSource returns Embedded or, in a test binary, the source tree.
func OwnSource() (fs.FS, error) {
	if Embedded != nil {
		return Embedded, nil
	}
	dir, err := sourceTree()
	return os.DirFS(dir), err
}

// sourceFiles returns the embedded files that a build needs.
func sourceFiles() (cache.Files, error) {
	files := cache.Files{"main.go": workerMain}
	return files, fs.WalkDir(Embedded, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || strings.HasSuffix(name, "_test.go") {
			return err
		}
		data, err := fs.ReadFile(Embedded, name)
		files[name] = string(data)
		return err
	})
}

// sourceID names the state of this module's source.
func sourceID() (string, error) {
	if Embedded == nil {
		return cache.Digest(Host().Stamp), nil
	}
	files, err := sourceFiles()
	return cache.Digest(fmt.Sprint(files)), err // a map prints in order
}

// Source returns a folder that holds this module.
func (x *Tools) Source() (string, error) {
	if Embedded == nil {
		return sourceTree()
	}
	name := "source-" + x.SourceID
	return x.Cache.Path(name), x.Cache.Ensure(name, func(dir string) error {
		files, err := sourceFiles()
		return cmp.Or(err, cache.WriteFiles(dir, files))
	})
}

func sourceTree() (string, error) {
	if !Host().trimmed() {
		return filepath.FromSlash(Host().root), nil
	}
	dir, _ := os.Getwd()
	if file := FindAbove(dir, "go.mod"); file != "" {
		return filepath.Dir(file), nil
	}
	return "", errors.New("this binary holds no copy of its source")
}

// FindAbove returns the nearest file of that name in dir or above it, or "".
// Like the go command, it passes over the temporary folder, where anyone can put one.
func FindAbove(dir, name string) string {
	for {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil && dir != filepath.Clean(os.TempDir()) {
			return path
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
