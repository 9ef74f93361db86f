package assist

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// candidates collects items, likeliest first. The first of any name hides the others, as inner scopes do.
type candidates struct {
	matches func(name string) bool
	seen    map[string]bool
	items   []wire.Match
}

func (c *candidates) wants(name string) bool {
	if name == "_" || !c.matches(name) || c.seen[name] {
		return false
	}
	c.seen[name] = true
	return true
}

func (c *candidates) add(obj types.Object) {
	if usable(obj) && c.wants(obj.Name()) {
		c.items = append(c.items, itemFor(obj))
	}
}

func (c *candidates) addWord(word, kind, signature string) {
	if c.wants(word) {
		c.items = append(c.items, wire.Match{Text: word, Kind: kind, Signature: signature})
	}
}

// candidates lists what the identifier could be.
func (a *analysis) candidates(matches func(name string) bool) []wire.Match {
	c := &candidates{matches: matches, seen: map[string]bool{}}
	if s := a.selector(); s != nil {
		a.addSelections(c, s.X)
	} else if onlyKeys := a.addKeys(c); !onlyKeys {
		a.addVisible(c)
	}
	return c.items
}

func (a *analysis) addSelections(c *candidates, x ast.Expr) {
	if name, ok := x.(*ast.Ident); ok {
		if p, ok := a.info.Uses[name].(*types.PkgName); ok {
			scope := p.Imported().Scope()
			for _, name := range scope.Names() {
				c.add(scope.Lookup(name))
			}
			return
		}
	}
	t := a.info.TypeOf(x)
	if t == nil {
		return
	}
	if !a.info.Types[x].IsType() {
		for _, name := range fieldNames(t, map[*types.Struct]bool{}) {
			if obj, _, _ := types.LookupFieldOrMethod(t, true, a.pkg, name); obj != nil {
				c.add(obj)
			}
		}
	}
	for m := range methodsOf(t) {
		c.add(m.Obj())
	}
	// A method that this cell adds to an earlier cell's type is not part of it yet.
	for _, decl := range a.decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			m, _ := a.info.Defs[f.Name].(*types.Func)
			if m != nil && m.Signature().Recv() != nil && types.Identical(check.Deref(m.Signature().Recv().Type()), check.Deref(t)) {
				c.add(m)
			}
		}
	}
}

// fieldNames lists the fields of a struct and of those embedded in it, whether or not they are ambiguous.
func fieldNames(t types.Type, seen map[*types.Struct]bool) (names []string) {
	s, ok := check.Deref(t).Underlying().(*types.Struct)
	if !ok || seen[s] {
		return nil
	}
	seen[s] = true
	for f := range s.Fields() {
		names = append(names, f.Name())
		if f.Embedded() {
			names = append(names, fieldNames(f.Type(), seen)...)
		}
	}
	return names
}

// addKeys adds the unused fields if the identifier could be a struct literal's key, and reports whether it must be one.
func (a *analysis) addKeys(c *candidates) (onlyKeys bool) {
	parent := a.parent()
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == a.identifier() {
		parent = a.path[len(a.path)-3]
	}
	literal, ok := parent.(*ast.CompositeLit)
	if !ok || literal.Type == a.identifier() || a.info.TypeOf(literal) == nil {
		return false
	}
	s, ok := check.Deref(a.info.TypeOf(literal)).Underlying().(*types.Struct)
	if !ok {
		return false
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			c.seen[types.ExprString(pair.Key)], onlyKeys = true, true
		} else if element.Pos() < a.identifier().Pos() {
			return false
		}
	}
	for f := range s.Fields() {
		c.add(f)
	}
	// A literal of another package's struct is nearly always keyed.
	return onlyKeys || len(c.items) > 0 && !check.IsUser(s.Field(0))
}

func (a *analysis) addVisible(c *candidates) {
	for s := a.scope; s != types.Universe; s = s.Parent() {
		for _, name := range s.Names() {
			// The positions of earlier objects belong to other files.
			if _, visible := s.LookupParent(name, a.identifier().Pos()); s == a.earlier || visible == s.Lookup(name) {
				c.add(s.Lookup(name))
			}
		}
	}
	var live []string
	for name := range a.session.Objects {
		if c.matches(name) {
			live = append(live, name)
		}
	}
	slices.Sort(live)
	for _, name := range live {
		c.add(a.session.Objects[name])
	}
	for _, name := range slices.Sorted(maps.Keys(a.imported)) {
		if name != "." {
			c.addWord(name, packageKind, a.imported[name])
		}
	}
	for _, name := range types.Universe.Names() {
		c.add(types.Universe.Lookup(name))
	}
	for keyword := token.BREAK; keyword.IsKeyword(); keyword++ {
		c.addWord(keyword.String(), keywordKind, "")
	}
	for _, name := range symbols.Names() {
		path, _ := symbols.Path(name)
		c.addWord(name, packageKind, path)
	}
}

func itemFor(obj types.Object) wire.Match {
	item := wire.Match{Text: obj.Name(), Kind: constantKind}
	switch obj := obj.(type) {
	case *types.PkgName:
		return wire.Match{Text: obj.Name(), Kind: packageKind, Signature: obj.Imported().Path()}
	case *types.Builtin:
		signature, _, _ := strings.Cut(builtinDoc(obj), "\n")
		return wire.Match{Text: obj.Name(), Kind: functionKind, Signature: strings.Replace(signature, " "+obj.Name(), "", 1)}
	case *types.TypeName:
		return wire.Match{Text: obj.Name(), Kind: typeKind, Signature: shape(obj.Type().Underlying())}
	case *types.Func:
		item.Kind = functionKind
	case *types.Var:
		if item.Kind = variableKind; obj.IsField() {
			item.Kind = fieldKind
		}
	}
	if obj.Type() != types.Typ[types.Invalid] {
		item.Signature = check.Describe(obj.Type())
	}
	return item
}
