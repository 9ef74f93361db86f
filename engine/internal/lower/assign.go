// An assignment evaluates all its operands into registers before it stores any:
//
//	i, s[i] = 1, i    r1 = s; r2 = i; r3 = i
//	                  i = 1; r1[r2] = r3
//
// A top-level declaration makes a new variable, and hands it to the session once it has its value.

package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"unsafe"
)

// maxRegister is the size above which a variable is kept out of its function's frame.
const maxRegister = 1 << 10

func (r *routine) assignment(s *ast.AssignStmt) {
	if s.Tok != token.ASSIGN && s.Tok != token.DEFINE {
		r.events(s.Lhs[0], s.Rhs[0])
		op := s.Tok - token.ADD_ASSIGN + token.ADD
		r.update(s.Lhs[0], op, func() value { return r.operand(op, s.Rhs[0]) })
		return
	}
	r.assign(s.Lhs, func() []value { return r.values(s.Rhs) }, s.Rhs...)
}

// A target is what stands on the left: a place, or the entry of a map if it has a key.
type target struct {
	place
	m, key value
}

func (t target) isEntry() bool { return t.key.typ != nil }

// target evaluates the operands of e, as place does.
func (r *routine) target(e ast.Expr, freeze bool) target {
	if index, ok := ast.Unparen(e).(*ast.IndexExpr); ok && is[*types.Map](r.typeOf(index.X)) {
		return target{m: r.fixed(index.X, freeze), key: r.fixed(index.Index, freeze)}
	}
	return target{place: r.place(e, freeze)}
}

func (r *routine) update(left ast.Expr, op token.Token, right func() value) {
	switch t := r.target(left, false); {
	case !t.isEntry():
		r.store(t.place, r.binary(op, r.load(t.place), right()))
	case op == token.QUO, op == token.REM, op == token.SHL, op == token.SHR: // a panic must not leave the key behind
		r.setEntry(t.m, t.key, r.binary(op, r.lookUp(t.m, t.key)[0], right()))
	default:
		y := right()
		entry := r.entry(t.m, t.key)
		r.store(entry, r.binary(op, r.load(entry), y))
	}
}

// assign stores values in, or declares them as, the expressions of left. The events of sources come before any operand.
func (r *routine) assign(left []ast.Expr, values func() []value, sources ...ast.Expr) {
	r.events(left...)
	r.events(sources...)
	several := len(left) > 1
	targets := make([]target, len(left))
	for i, e := range left {
		if !isBlank(e) && r.declared(e) == nil {
			targets[i] = r.target(e, several)
		}
	}
	right := values()
	for i := range left {
		if several {
			right[i] = r.frozen(right[i])
		}
	}
	for i, e := range left {
		switch v, t := r.declared(e), targets[i]; {
		case isBlank(e):
		case v != nil:
			r.define(v, right[i])
		case t.isEntry():
			r.setEntry(t.m, t.key, right[i])
		default:
			r.store(t.place, r.assignable(right[i], t.typ))
		}
	}
}

// declared returns the variable that e declares, or nil.
func (l *lowering) declared(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	v, _ := l.Defs[id].(*types.Var)
	if l.sharedByIterations[v] {
		return nil
	}
	return v
}

// define makes a new instance of a variable, which is zero if initial has no register.
func (r *routine) define(v *types.Var, initial value) {
	t, global := r.sub(v.Type()), r.Globals[v]
	boxed := global != nil || r.boxed[v] || r.of(t).Shape().Size() > maxRegister
	switch {
	case boxed && initial.Reg == nil:
		initial = r.new(t)
	case boxed:
		initial = r.allocate(r.assignable(initial, t))
	default:
		initial = r.assignable(initial, t)
	}
	if global != nil {
		variable := r.linker.Variable(global)
		r.store(behind(r.constant(unsafe.Pointer(&variable.Storage)), initial.typ), initial)
		r.store(behind(r.constant(unsafe.Pointer(&variable.Declared)), boolType), r.constant(true))
		return
	}
	if _, ok := r.locals[v]; !ok {
		r.bindLocal(v, r.register(initial.typ), boxed)
	}
	r.move(r.locals[v], initial)
}

func (r *routine) declarationStatement(s *ast.DeclStmt) {
	for _, spec := range s.Decl.(*ast.GenDecl).Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || s.Decl.(*ast.GenDecl).Tok != token.VAR {
			continue
		}
		left := make([]ast.Expr, len(spec.Names))
		for i, name := range spec.Names {
			left[i] = name
		}
		r.at(spec)
		r.assign(left, func() []value {
			if len(spec.Values) == 0 {
				return make([]value, len(left))
			}
			return r.values(spec.Values)
		})
	}
}
