package export

import (
	"cmp"
	"fmt"
	"go/ast"
	"slices"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/check"
)

// declare takes in a cell's declarations, and the earlier ones that were checked again because of them.
func (p *program) declare(cell engine.Cell, change *check.Change) error {
	d := declaring{p, cell, change.Cell, map[check.Kind][]*check.Decl{}}
	decls := slices.DeleteFunc(slices.Clone(change.Decls), func(decl *check.Decl) bool { return decl.Object == nil || decl.Kind == check.Var })
	slices.SortStableFunc(decls, func(a, b *check.Decl) int { return cmp.Compare(a.Node.Pos(), b.Node.Pos()) })
	for _, decl := range decls {
		d.decls[decl.Kind] = append(d.decls[decl.Kind], decl)
	}
	if err := d.functions(); err != nil {
		return err
	}
	if err := d.methods(); err != nil {
		return err
	}
	d.types()
	d.constants()
	d.initFunctions()
	return nil
}

type declaring struct {
	*program
	cell  engine.Cell
	code  *check.Decl
	decls map[check.Kind][]*check.Decl
}

// placeOf returns the line of a declaration if it is this cell's, and otherwise the cell's first.
func (d declaring) placeOf(decl *check.Decl) place {
	if decl.Source != d.code.Source {
		return place{d.cell, 1}
	}
	return place{d.cell, decl.Source.Position(decl.Node.Pos()).Line}
}

func (d declaring) define(e *entity, decl *check.Decl, c code) {
	e.code, e.at, e.order = c, d.placeOf(decl), decl.Node.Pos()
}

func (d declaring) function(decl *check.Decl) code {
	r, f := reader{d.program, decl}, decl.FuncDecl()
	if decl.Broken != "" {
		return code{text: fmt.Sprintf("%s{\npanic(%q)\n}", r.textBetween(f, f.Pos(), f.Body.Pos(), r.mark), decl.Name+" "+decl.Broken)}
	}
	return r.read(f)
}

// functions gives a new entity to each function whose code differs, which then makes that of its callers differ.
func (d declaring) functions() error {
	var renewed, undecided []*check.Decl
	renew := func(decl *check.Decl) {
		d.newestFunc[decl.Name] = d.newEntity(funcKind, decl.Name)
		renewed = append(renewed, decl)
	}
	for _, decl := range d.decls[check.Func] {
		if d.newestFunc[decl.Name] == nil {
			renew(decl)
		} else {
			undecided = append(undecided, decl)
		}
	}
	for {
		i := slices.IndexFunc(undecided, func(decl *check.Decl) bool {
			return d.function(decl).text != d.newestFunc[decl.Name].text
		})
		if i < 0 {
			break
		}
		if decl := undecided[i]; d.newestFunc[decl.Name].kept {
			return d.placeOf(decl).refuse("this changes %s, which an earlier function value, goroutine or method can still call; use a new name", decl.Name)
		}
		renew(undecided[i])
		undecided = slices.Delete(undecided, i, i+1)
	}
	for _, decl := range renewed {
		d.define(d.newestFunc[decl.Name], decl, d.function(decl))
	}
	return nil
}

func (d declaring) methods() error {
	for _, decl := range d.decls[check.Method] {
		e, receiver := d.entityOf(decl.Object, nil), d.receiverOf(decl)
		if e.text == "" {
			if !d.canAdd(decl, receiver) {
				return d.placeOf(decl).refuse("having %s from the start could change what earlier cells did; declare it with its type", decl.Name)
			}
			receiver.methods = append(receiver.methods, e)
		}
		if c := d.function(decl); c.text != e.text {
			if e.used {
				return d.placeOf(decl).refuse("this changes %s after earlier cells could call it; keep one definition", decl.Name)
			}
			d.define(e, decl, c)
		}
	}
	return nil
}

func (d declaring) types() {
	for _, decl := range d.decls[check.Type] {
		d.observeEmbedding(decl.Object.Type())
		if e := d.entityOf(decl.Object, nil); e.text == "" {
			d.define(e, decl, reader{d.program, decl}.read(decl.Node))
			e.text = "type " + e.text
		}
	}
}

// constants copies each group that gives a name a new value, with blanks for its other names.
func (d declaring) constants() {
	for i, decl := range d.decls[check.Const] {
		if d.entityOf(decl.Object, nil).text != "" {
			continue
		}
		group, defined := d.newEntity(groupKind, ""), map[string]*entity{}
		for _, sibling := range d.decls[check.Const][i:] {
			if sibling.Node != decl.Node {
				break
			}
			if e := d.entityOf(sibling.Object, nil); e.text == "" {
				e.text, defined[sibling.Name] = group.String(), e
			}
		}
		spellings := map[*ast.Ident]string{}
		for _, spec := range decl.Node.(*ast.GenDecl).Specs {
			for _, id := range spec.(*ast.ValueSpec).Names {
				if spellings[id] = "_"; defined[id.Name] != nil {
					spellings[id] = defined[id.Name].String()
				}
			}
		}
		r := reader{d.program, decl}
		d.define(group, decl, r.read(decl.Node))
		group.text = r.textBetween(decl.Node, decl.Node.Pos(), decl.Node.End(), func(id *ast.Ident) string {
			return cmp.Or(spellings[id], r.mark(id))
		})
	}
}

// initFunctions makes ordinary functions of the cell's inits, since they run when the cell does.
func (d declaring) initFunctions() {
	for _, node := range d.code.Source.Decls {
		if f, ok := node.(*ast.FuncDecl); ok && f.Recv == nil && f.Name.Name == "init" {
			obj := d.code.Defs[f.Name]
			d.inits[obj] = d.newEntity(funcKind, "init")
			d.define(d.inits[obj], d.table.DeclOf(obj), reader{d.program, d.code}.read(f))
		}
	}
}
