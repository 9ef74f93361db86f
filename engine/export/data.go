package export

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/internal/datafiles"
)

// addData takes along the files and folders beside the notebook that the code's strings name,
// plainly or as a pattern such as "images/%s.png".
func (m *Module) addData(nb Notebook, literals map[string]bool) error {
	for _, literal := range slices.Sorted(maps.Keys(literals)) {
		files, err := datafiles.Named(nb.Dir, ".", literal)
		if err != nil {
			m.warn("%v", err)
		}
		for _, file := range files {
			if isBuildInput(file) {
				m.warn("%s would become part of the program", file)
			} else if _, has := m.files[file]; !has {
				if err := m.copy(file, filepath.Join(nb.Dir, file)); err != nil {
					return err
				}
				m.Data = append(m.Data, file)
			}
		}
	}
	return nil
}

func isBuildInput(file string) bool {
	return strings.HasPrefix(file, "vendor/") || !strings.Contains(file, "/") &&
		(strings.HasPrefix(file, "go.") || slices.Contains([]string{".go", ".s", ".c", ".syso"}, path.Ext(file)))
}

func (m *Module) warn(format string, args ...any) {
	m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...)+", and is not copied")
}
