package export_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var stride = flag.Int("stride", 25, "export one in so many of the engine's cases")

// The engine's cases are cells with the output that compiled Go gave for the same code.
func TestProgramsPrintWhatCompiledGoDoes(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/*.txt")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "notebook-") })
	if len(paths) == 0 {
		t.Fatal("the cases have moved")
	}
	for group := range slices.Chunk(paths, *stride) {
		t.Run(filepath.Base(group[0]), func(t *testing.T) {
			t.Parallel()
			data, err := os.ReadFile(group[0])
			if err != nil {
				t.Fatal(err)
			}
			cells, want, _ := strings.Cut(string(data), "-- stdout --\n")
			if _, _, got := exportAndRun(t, notebookOf(t.TempDir(), strings.ReplaceAll(cells, "-- cell --\n", "----\n"))); got != want {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}
