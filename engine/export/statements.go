package export

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/split"
)

func (p *program) translate(cell Cell, checked *check.Decl, shows bool) *step {
	t := translator{reader{p, checked}, &step{Cell: cell}}
	body := checked.FuncDecl().Body.List
	t.step.enclosed = t.needsFunction(body) || slices.ContainsFunc(body, t.declaresLocals)
	for _, s := range body {
		switch expr, ok := s.(*ast.ExprStmt); {
		case ok && expr.X == checked.Source.Final:
			t.addFinal(shows)
		case t.declaresLocals(s):
			t.emit(t.read(s))
		default:
			t.add(s)
		}
	}
	return t.step
}

func (t translator) declaresLocals(s ast.Stmt) bool {
	return t.Source.IsLocal(s) && len(split.Declared(s)) > 0
}

func (t translator) needsFunction(body []ast.Stmt) (needs bool) {
	for _, s := range body {
		ast.Inspect(s, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.DeferStmt, *ast.ReturnStmt:
				needs = true
			case *ast.LabeledStmt:
				needs = needs || t.labels[n.Label.Name]
				t.labels[n.Label.Name] = true
			}
			_, isLiteral := n.(*ast.FuncLit)
			return !isLiteral
		})
	}
	return needs
}

func (t translator) add(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		t.emit(code{text: s.Label.Name + ":"})
		t.add(s.Stmt)
		return
	case *ast.EmptyStmt:
		return
	case *ast.ExprStmt:
		if !s.Pos().IsValid() { // the call of init or main
			t.emit(code{text: t.mark(s.X.(*ast.CallExpr).Fun.(*ast.Ident)) + "()"})
			return
		}
	case *ast.DeclStmt:
		for _, spec := range s.Decl.(*ast.GenDecl).Specs {
			t.addSpec(spec.(*ast.ValueSpec))
		}
		return
	case *ast.AssignStmt:
		if s.Tok == token.DEFINE && !s.TokPos.IsValid() {
			t.addInitialisation(s)
			return
		}
		if s.Tok == token.DEFINE {
			c := t.read(s)
			d := t.definitionOf(identifiers(s.Lhs), t.textBetween(s, s.Rhs[0].Pos(), s.End(), t.mark))
			d.short, d.inferred = true, true
			t.step.statements = append(t.step.statements, statement{c, d})
			return
		}
	}
	t.emit(t.read(s))
}

func identifiers(exprs []ast.Expr) (names []*ast.Ident) {
	for _, e := range exprs {
		names = append(names, e.(*ast.Ident))
	}
	return names
}

func (t translator) definitionOf(names []*ast.Ident, values string) definition {
	d := definition{values: values}
	for _, name := range names {
		d.names = append(d.names, t.mark(name))
		v := t.entityOf(t.ObjectOf(name), t.Facts)
		if v == nil {
			continue
		}
		d.variables = append(d.variables, v)
		switch {
		case !v.introduced:
			v.introduced, v.order, v.at = true, name.Pos(), place{t.step.Cell.Cell, t.Source.Position(name.Pos()).Line}
		case t.Defs[name] != nil:
			if d.renewed = append(d.renewed, v); v.addressed && v.pointer == nil {
				v.pointer, v.global = t.newEntity(varKind, v.written), true
			}
		}
	}
	return d
}

func (t translator) addSpec(spec *ast.ValueSpec) {
	c := t.read(spec)
	c.text = "var " + c.text
	d := t.definitionOf(spec.Names, "")
	if d.inferred = spec.Type == nil; len(spec.Values) > 0 {
		d.values = t.textBetween(spec, spec.Values[0].Pos(), spec.End(), t.mark)
	} else if d.zero = zero(t.TypeOf(spec.Type), t.text(spec.Type)); len(t.labels) > 0 {
		d.renewed = d.variables // A goto can run the statement twice.
	}
	t.step.statements = append(t.step.statements, statement{c, d})
}

// addInitialisation translates a variable that the cell declares at package level, where it stays.
func (t translator) addInitialisation(s *ast.AssignStmt) {
	names, value := identifiers(s.Lhs), s.Rhs[0]
	spec := t.specOf(names[0])
	c, d := t.read(spec), t.definitionOf(names, t.text(value))
	c.text, d.inferred = strings.Join(d.names, ", ")+" = "+d.values, spec.Type == nil
	static := len(names) == 1 && t.isStatic(value) && d.renewed == nil
	for _, v := range d.variables {
		if v.global = true; static {
			v.initial, v.inferred, v.above, v.beside = d.values, d.inferred, c.above, c.beside
		}
	}
	if static {
		t.runCode(c)
		c, d.values = code{}, ""
	}
	t.step.statements = append(t.step.statements, statement{c, d})
}

func (t translator) specOf(name *ast.Ident) *ast.ValueSpec {
	for _, decl := range t.Source.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Pos() <= name.Pos() && name.Pos() < group.End() {
			i := slices.IndexFunc(group.Specs, func(s ast.Spec) bool { return name.Pos() < s.End() })
			return group.Specs[i].(*ast.ValueSpec)
		}
	}
	return nil
}
