package engine

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// TestNoFilesDependOnEachOtherInACircle does for the engine's files what the compiler does for its packages.
func TestNoFilesDependOnEachOtherInACircle(t *testing.T) {
	if testing.Short() {
		t.Skip("starts processes")
	}
	mode := packages.NeedName | packages.NeedFiles | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedSyntax
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: mode}, "./...")
	if err != nil || len(loaded) < 2 || packages.PrintErrors(loaded) > 0 {
		t.Fatal("loading the engine: ", err)
	}
	for _, p := range loaded {
		uses := simple.NewDirectedGraph()
		for name, obj := range p.TypesInfo.Uses {
			from, to := slices.Index(p.GoFiles, p.Fset.Position(name.Pos()).Filename), slices.Index(p.GoFiles, p.Fset.Position(obj.Pos()).Filename)
			if from != to && min(from, to) >= 0 {
				uses.SetEdge(uses.NewEdge(simple.Node(from), simple.Node(to)))
			}
		}
		for _, circle := range topo.TarjanSCC(uses) {
			var files []string
			for _, node := range circle {
				files = append(files, filepath.Base(p.GoFiles[node.ID()]))
			}
			if len(files) > 1 {
				t.Errorf("in %s, these depend on each other: %v", p.Name, files)
			}
		}
	}
}
