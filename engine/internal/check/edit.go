package check

import (
	"cmp"
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/basinbook/basinbook/engine/internal/split"
)

// An edit is a change to the table that is being checked.
//
// What to check depends on the outcome: a variable that the statements declare has a known type only afterwards, and
// an earlier declaration may turn out not to compile any more. So the edit is checked in rounds until nothing moves.
// Most cells need one.
type edit struct {
	table    *Table
	importer types.Importer
	cell     *split.Cell

	// changed overlays the table. A nil entry removes the name. An earlier variable that a forwarded one hides
	// is in it under a name that is not its own, and that no cell can write.
	changed map[string]*Decl
	// fresh marks the entries of changed that the cell's declarations made.
	fresh map[string]bool
	// forwarded marks the entries of changed that show functions a variable that the statements declare.
	forwarded map[string]bool
	// pinned holds why variables keep an earlier definition of their type.
	pinned map[string]error
	// broken holds why an earlier declaration's name has become unusable.
	broken map[string]string

	// added holds the methods that have been put on earlier types as they are.
	added map[string]*types.Func

	// salvages is set if errors in the bodies of the cell's functions are no errors of the cell.
	salvages bool

	imports cellImports
	// locals lists the names that the statements declare, and mentioned those in the whole cell.
	locals, mentioned []string
}

func (t *Table) newEdit(cell *split.Cell, importer types.Importer) *edit {
	return &edit{
		table: t, importer: importer, cell: cell,
		changed: map[string]*Decl{}, fresh: map[string]bool{}, forwarded: map[string]bool{},
		pinned: map[string]error{}, broken: map[string]string{},
	}
}

func (e *edit) lookup(name string) *Decl {
	if d, ok := e.changed[name]; ok {
		return d
	}
	return e.table.names[name]
}

// affected returns the changed names and all that depend on them, sorted.
func (e *edit) affected() []string {
	seen := map[string]bool{}
	var visit func(string)
	visit = func(name string) {
		if seen[name] {
			return
		}
		seen[name] = true
		if d := cmp.Or(e.changed[name], e.table.names[name]); d != nil && d.Kind == Method && e.added == nil {
			visit(d.ReceiverName())
		}
		for user := range e.table.users[name] {
			visit(user)
		}
	}
	for name := range e.changed {
		visit(name)
	}
	return slices.Sorted(maps.Keys(seen))
}

// mentions returns the identifiers in n that could name something top-level, sorted.
func mentions(nodes ...ast.Node) []string {
	names := map[string]bool{}
	for _, n := range nodes {
		inspectNames(n, func(id *ast.Ident) { names[id.Name] = true })
	}
	return slices.Sorted(maps.Keys(names))
}

func inspectNames(n ast.Node, visit func(*ast.Ident)) {
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			inspectNames(n.X, visit)
			return false
		case *ast.Ident:
			if n.Name != "_" {
				visit(n)
			}
		}
		return true
	})
}

// cellImports holds the packages that a cell sees: those it imports, those imported earlier, and preloaded ones.
type cellImports struct {
	explicit map[string]string
	dots     []string
	paths    []string
	blanks   []string
	// forStmts differs from forDecls by the names that the statements declare, as in "color := color.Gray{}".
	forDecls, forStmts []*ast.ImportSpec
}
