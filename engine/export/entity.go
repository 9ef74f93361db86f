package export

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// entityOf returns the entity that an object stands for, or nil if it is local, a field, or another package's.
func (p *program) entityOf(obj types.Object, facts *check.Facts) *entity {
	if name, ok := obj.(*types.PkgName); ok {
		return p.packageAs(name.Name(), name.Imported().Path())
	}
	if obj == nil || !check.IsUser(obj) || obj.Name() == "_" {
		return nil
	}
	if p.table.Is(obj, obj.Name()) {
		return p.helper(obj.Name())
	}
	switch obj := obj.(type) {
	case *types.Var:
		if d := facts.Globals[obj]; d != nil {
			return p.variableOf(d)
		}
	case *types.Func:
		return p.functionOf(obj)
	case *types.TypeName:
		if check.IsTopLevel(obj) {
			return p.keyed(typeKind, obj.Name(), obj.IsAlias(), p.table.TypeKey(obj.Type()))
		}
	case *types.Const:
		if check.IsTopLevel(obj) {
			return p.keyed(constKind, obj.Name(), p.table.TypeKey(obj.Type()), obj.Val().ExactString())
		}
	}
	return nil
}

func (p *program) functionOf(f *types.Func) *entity {
	switch d := p.table.DeclOf(f); {
	case d == nil: // an interface's method
		return nil
	case d.Kind == check.Init:
		return p.inits[f]
	case d.Kind == check.Method:
		return p.keyed(methodKind, f.Name(), p.receiverOf(d).id)
	}
	return p.newestFunc[f.Name()]
}

func (p *program) receiverOf(method *check.Decl) *entity {
	return p.entityOf(check.UserTypes(method.Signature().Recv().Type())[0], nil)
}

// spell writes a type as code. It fails if the type is another package's and not exported.
func (p *program) spell(t types.Type) (text string, ok bool) {
	ok = true
	text = check.Speller{Name: func(name *types.TypeName) string {
		if name.Pkg() == nil {
			return name.Name()
		}
		if e := p.entityOf(name, nil); e != nil {
			return e.String()
		}
		ok = ok && token.IsExported(name.Name()) && !isInternal(name.Pkg().Path())
		return fmt.Sprintf("%s.%s", p.packageAs(name.Pkg().Name(), name.Pkg().Path()), name.Name())
	}}.Type(t)
	return strings.ReplaceAll(text, "interface{}", "any"), ok
}

func (p *program) variableOf(d *check.Decl) *entity {
	e := p.keyed(varKind, d.Name, d.Key)
	if e.text == "" {
		t := d.Object.Type()
		e.text, e.spellable = p.spell(t)
		e.selectable = check.Deref(t) == t && !types.IsInterface(t)
	}
	return e
}
