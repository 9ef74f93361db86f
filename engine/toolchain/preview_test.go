package toolchain

import (
	"go/token"
	"os"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/internal/testproject"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

func TestPreviewFollowsLocalSource(t *testing.T) {
	p := newProject(t, strings.Replace(shapes, "func New", "// New makes a square.\nfunc New", 1))
	preview, path := p.open(".").Preview(symbols.NewImporter(token.NewFileSet())), p.Expand("SITE/shapes")
	pkg, err := preview.Import(path)
	if err != nil {
		t.Fatal(err)
	}
	if got := pkg.Scope().Lookup("Square").Type().Underlying().String(); got != p.Expand("struct{Side SITE/shapes/internal/units.Length}") {
		t.Errorf("Square is %s", got)
	}
	if got := preview.Doc(path, "New"); got != "New makes a square.\n" {
		t.Errorf("the doc of New is %q", got)
	}
	p.Write("-- more.go --\npackage shapes\nfunc Added() { half-typed")
	if pkg, err := preview.Import(path); err != nil || pkg.Scope().Lookup("Added") == nil {
		t.Errorf("a new function is unknown: %v", err)
	}
}

func TestPreviewKnowsOnlyWhatIsDownloaded(t *testing.T) {
	p := newProject(t, testproject.Versions)
	p.Publish("lib@v1.0.0")
	preview := func() error {
		_, err := p.open("notebooks").Preview(symbols.NewImporter(token.NewFileSet())).Import(p.Expand("SITE/lib"))
		return err
	}
	p.WantError(preview(), "has not been downloaded")
	if err := p.open("elsewhere").Get(t.Context(), p.Expand("SITE/lib")); err != nil {
		t.Fatal(err)
	}
	if err := preview(); err != nil {
		t.Error(err)
	}
	if pins, _ := os.ReadDir(os.Getenv("BASINBOOK_CACHE") + "/private-modules"); len(pins) != 1 {
		t.Errorf("the preview pinned a version: %v", pins)
	}
}
