package export

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/basinbook/basinbook/internal/atomicfile"
)

// A Module is a program with all that it needs, ready to be written to a folder.
type Module struct {
	// Data lists the files that are taken along because the code names them.
	Data []string
	// Warnings tell of files that the code names and that are not taken along.
	Warnings []string

	files map[string]file
}

// A file has its permissions as they are before the umask.
type file struct {
	data []byte
	mode fs.FileMode
}

func (m *Module) add(name string, data []byte) { m.files[name] = file{data, 0o666} }

// copy keeps a copy as private as its original, and leaves it writable for the next export.
func (m *Module) copy(name, path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	m.files[name] = file{data, info.Mode().Perm() | 0o200}
	return err
}

// Write writes the module to a folder, and leaves other files there alone.
// Unless overwrite is set, it writes nothing if that would change an existing file; the error then wraps fs.ErrExist.
func (m *Module) Write(dir string, overwrite bool) error {
	changed := map[string]file{}
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		switch old, err := os.ReadFile(path); {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			return err
		case err == nil && bytes.Equal(old, m.files[name].data):
		case err == nil && !overwrite:
			return fmt.Errorf("%s: %w", path, fs.ErrExist)
		default:
			changed[path] = m.files[name]
		}
	}
	for path, f := range changed {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		mode := atomicfile.Mode(f.mode)
		if f.mode&0o177 == 0 {
			mode = atomicfile.Private()
		}
		if err := atomicfile.WriteFile(path, f.data, mode); err != nil {
			return err
		}
	}
	return nil
}
