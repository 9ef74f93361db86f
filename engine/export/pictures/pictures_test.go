package pictures

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/basinbook/basinbook/stdlib/display"
)

func TestOnlyPicturesAreSavedAndNumbered(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "pictures")
	SaveIn(folder)
	display.Show(image.NewGray(image.Rect(0, 0, 300, 200)))
	display.Show("text")
	display.Show(image.NewGray(image.Rect(0, 0, 400, 200)))
	for name, width := range map[string]int{"1.png": 300, "2.png": 400} {
		file, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if config, err := png.DecodeConfig(file); err != nil || config.Width != width {
			t.Errorf("%s is %d wide (%v), want %d", name, config.Width, err, width)
		}
	}
}
