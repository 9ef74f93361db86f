package check

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A variable follows its type when that is declared again, or its package is reloaded, if its values lose nothing by it.
// Otherwise it is pinned to the earlier type.

// A Move is a variable that has another type after a change.
type Move struct{ From, To *Decl }

// A Kept is a variable that a change leaves with an earlier type.
type Kept struct {
	Name string
	Why  error
}

// Fit returns why values of one type would lose something as values of another that has taken its place, or nil.
// It also reports whether they need no copying.
func (t *Table) Fit(earlier, newer types.Type) (isSame bool, loss error) {
	f := fitting{table: t, isSame: true, seen: map[string]bool{}}
	if !f.fits(earlier, newer) && f.loss == nil {
		f.loss = fmt.Errorf("%s is another kind of type now", Describe(earlier))
	}
	return f.isSame && f.loss == nil, f.loss
}

type fitting struct {
	table  *Table
	isSame bool
	loss   error
	seen   map[string]bool
}

func (f *fitting) fits(earlier, newer types.Type) bool {
	earlier, newer = types.Unalias(earlier), types.Unalias(newer)
	if types.Identical(earlier, newer) {
		return true
	}
	if newer == types.Typ[types.Invalid] {
		return f.lose("%s is gone, or no longer compiles", Describe(earlier))
	}
	switch a := earlier.(type) {
	case *types.Named:
		b, ok := newer.(*types.Named)
		return ok && f.fitsNamed(a, b)
	case *types.Pointer:
		b, ok := newer.(*types.Pointer)
		return ok && f.fits(a.Elem(), b.Elem())
	case *types.Slice:
		b, ok := newer.(*types.Slice)
		return ok && f.fits(a.Elem(), b.Elem())
	case *types.Array:
		b, ok := newer.(*types.Array)
		return ok && a.Len() == b.Len() && f.fits(a.Elem(), b.Elem())
	case *types.Chan:
		b, ok := newer.(*types.Chan)
		return ok && a.Dir() == b.Dir() && f.fits(a.Elem(), b.Elem())
	case *types.Map:
		b, ok := newer.(*types.Map)
		if ok && !types.Comparable(b.Key()) {
			return f.lose("%s can no longer be the key of a map", Describe(a.Key()))
		}
		return ok && f.fits(a.Key(), b.Key()) && f.fits(a.Elem(), b.Elem())
	case *types.Signature:
		b, ok := newer.(*types.Signature)
		return ok && a.Variadic() == b.Variadic() &&
			slices.EqualFunc(Results(a.Params()), Results(b.Params()), f.fits) && slices.EqualFunc(Results(a.Results()), Results(b.Results()), f.fits)
	case *types.Struct:
		b, ok := newer.(*types.Struct)
		return ok && f.fitsFields("a struct", a, b)
	case *types.Interface:
		// Whether a value has the new methods is found when it moves.
		b, ok := newer.(*types.Interface)
		f.isSame = f.isSame && ok && slices.EqualFunc(slices.Collect(a.Methods()), slices.Collect(b.Methods()), func(m, n *types.Func) bool {
			apart := fitting{table: f.table, isSame: true, seen: maps.Clone(f.seen)}
			return m.Name() == n.Name() && apart.fits(m.Type(), n.Type()) && apart.isSame
		})
		return ok && (a.NumMethods() == 0) == (b.NumMethods() == 0) && b.IsMethodSet()
	}
	return false
}

func (f *fitting) fitsNamed(a, b *types.Named) bool {
	if a.Obj().Name() != b.Obj().Name() || a.Obj().Pkg() == nil || b.Obj().Pkg() == nil || f.table.NewestPath(a.Obj().Pkg().Path()) != b.Obj().Pkg().Path() ||
		!slices.EqualFunc(slices.Collect(a.TypeArgs().Types()), slices.Collect(b.TypeArgs().Types()), f.fits) {
		return false
	}
	key := f.table.TypeKey(a)
	if f.seen[key] || key == f.table.TypeKey(b) {
		return true
	}
	f.seen[key] = true
	fields, wasStruct := a.Underlying().(*types.Struct)
	if heirs, ok := b.Underlying().(*types.Struct); ok && wasStruct {
		return f.fitsFields(Describe(a), fields, heirs)
	}
	return f.fits(a.Underlying(), b.Underlying()) || f.lose("%s has another underlying type", Describe(a))
}

func (f *fitting) fitsFields(owner string, a, b *types.Struct) bool {
	heirs := slices.Collect(b.Fields())
	f.isSame = f.isSame && a.NumFields() == len(heirs)
	for i, field := range slices.Collect(a.Fields()) {
		heir := slices.IndexFunc(heirs, func(v *types.Var) bool { return v.Name() == field.Name() })
		switch f.isSame = f.isSame && heir == i; {
		case field.Name() == "_":
			f.isSame = f.isSame && types.Identical(field.Type(), heirs[i].Type())
		case heir < 0:
			return f.lose("%s has no field %s any more", owner, field.Name())
		case !f.fits(field.Type(), heirs[heir].Type()):
			return f.lose("the field %s of %s has another type", field.Name(), owner)
		}
	}
	return true
}

// lose keeps the innermost reason.
func (f *fitting) lose(format string, args ...any) bool {
	if f.loss == nil {
		f.loss = fmt.Errorf(format, args...)
	}
	return false
}

// NewestPath returns the path of the newest version of a package.
func (t *Table) NewestPath(path string) string {
	if newest, ok := t.reloaded[path]; ok {
		return newest
	}
	return path
}

// IsReloaded reports whether the path of an earlier version of some package passes a test.
func (t *Table) IsReloaded(test func(path string) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(t.reloaded)), test)
}

func (d *Decl) importsAny(paths []string) bool {
	for _, spec := range d.imports {
		if slices.Contains(paths, strings.Trim(spec.Path.Value, `"`)) {
			return true
		}
	}
	return false
}

func (t *Table) isOfEarlierPackage(typ types.Type) bool {
	return len(t.reloaded) > 0 && slices.ContainsFunc(Mentions(typ), func(name *types.TypeName) bool {
		return name.Pkg() != nil && t.reloaded[name.Pkg().Path()] != ""
	})
}

// IsCurrent reports whether a type of the user's is the one that its name means.
func (t *Table) IsCurrent(name *types.TypeName) bool {
	d := t.names[name.Name()]
	return d != nil && d.Kind == Type && d.Object != nil && d.Lineage() == t.Lineage(name)
}
