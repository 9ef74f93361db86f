package modules

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// A reloaded package keeps the values of its variables, unexported ones too. So each local package is compiled with
// one more file, whose function returns the name of each variable, a digest of its declaration, and its address.

// VariablesFunc is the name of that function.
const VariablesFunc = "basinbookVariables"

// addVariables gives that file to the local packages among the imports and their dependencies.
func (w *Workspace) addVariables(ctx context.Context, imports []string) error {
	if !w.joined() {
		return nil
	}
	packages, err := w.packages(ctx, imports)
	for _, p := range packages {
		if p.local() && p.OutsideBinary() {
			w.Overlay[filepath.Join(p.Dir, variablesFile)] = fmt.Sprintf("package %s\n\nfunc %s() []interface{} {\nreturn []interface{}{\n%s}\n}\n",
				p.Name, VariablesFunc, listVariables(p.Parse(token.NewFileSet(), parser.ParseComments)))
		}
	}
	return err
}

func listVariables(files []*ast.File) string {
	var list strings.Builder
	for _, file := range files {
		for _, spec := range variableSpecs(file) {
			var text strings.Builder
			_ = format.Node(&text, token.NewFileSet(), &ast.ValueSpec{Names: spec.Names, Type: spec.Type, Values: spec.Values}) // the compiler reports bad syntax
			for _, name := range spec.Names {
				// The value of an embedded variable is that of a file, which may be what was edited.
				if name.Name != "_" && !embeds(spec.Doc) {
					fmt.Fprintf(&list, "%q, %q, &%[1]s,\n", name.Name, cache.Digest(text.String()))
				}
			}
		}
	}
	return list.String()
}

// variableSpecs returns a file's declarations of variables. One that has no comment gets that of its group.
func variableSpecs(file *ast.File) (specs []*ast.ValueSpec) {
	for _, decl := range file.Decls {
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.VAR {
			for _, spec := range decl.Specs {
				spec := spec.(*ast.ValueSpec)
				spec.Doc = cmp.Or(spec.Doc, decl.Doc)
				specs = append(specs, spec)
			}
		}
	}
	return specs
}

func embeds(doc *ast.CommentGroup) bool {
	return doc != nil && slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:embed") })
}
