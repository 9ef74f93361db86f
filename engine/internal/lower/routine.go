package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/engine/internal/rtype"
)

// A Linker connects lowered code to the session. Its methods panic with an error for what cannot be had.
type Linker interface {
	Realm() *rtype.Realm
	Variable(*check.Decl) *ir.Variable
	// Address returns that of a library's variable.
	Address(*types.Var) unsafe.Pointer
	// Function returns a function or a method. The type arguments of the receiver come before its own.
	Function(fn *types.Func, args []types.Type) *ir.Func
	// Method returns a function that calls whatever method of this name and type the receiver has.
	Method(receiver *rtype.Type, method *types.Func) *ir.Func
	// MayRecover reports whether a method of this name calls recover.
	MayRecover(name string) bool
	// Shown returns where a cell leaves the values of its final expression.
	Shown() *[]any
}

// A lowering is the work on one declaration.
type lowering struct {
	*analysis
	linker Linker
	realm  *rtype.Realm
	// unwritten holds the routines whose bodies are yet to be lowered. A closure's comes after that of its function.
	unwritten []*routine
}

// A value is a register with the type that it is used as. An untyped nil has no register.
type value struct {
	*ir.Reg
	typ types.Type
	// mutable is set for the register of a variable.
	mutable bool
}

func (v value) as(t types.Type) value {
	v.typ = t
	return v
}

// A routine is one being written.
type routine struct {
	*lowering
	*ir.Routine
	scope *scope
	// locals holds the register of each variable, which for a boxed one is a pointer.
	locals map[*types.Var]value
	labels map[label]*ir.Instr
	// ready holds the results of the events of the statement at hand.
	ready map[ast.Expr][]value
	// temporaries lists the registers of the statements at hand, and free the storage that earlier ones have given back.
	temporaries []*ir.Reg
	free        map[*rtype.Type][]int
	// literals counts the closures so far, for their names.
	literals int
	// pos is the place of the construct at hand.
	pos  token.Pos
	site *live.Site
	// leaving holds what the routine does before its temporaries are given back.
	leaving []func()

	exit *ir.Instr
	// state is that of the loop, in the body of a range over a function.
	state value
}

func (l *lowering) newRoutine(name string) *routine {
	return &routine{
		lowering: l, Routine: &ir.Routine{Name: name}, exit: newLabel(), locals: map[*types.Var]value{},
		labels: map[label]*ir.Instr{}, ready: map[ast.Expr][]value{}, free: map[*rtype.Type][]int{},
	}
}

// synthetic begins a routine that has no source, and returns its parameters.
func synthetic(sig *types.Signature, linker Linker) (*routine, []value) {
	l := &lowering{analysis: &analysis{}, linker: linker, realm: linker.Realm()}
	r := l.newRoutine("")
	return r, r.parameters(check.Results(sig.Params()), check.Results(sig.Results()))
}

// at moves pos to n, unless n has no place in the source.
func (r *routine) at(n ast.Node) {
	if n.Pos().IsValid() {
		r.pos = n.Pos()
	}
}

// of returns the run-time type of t, with its shape worked out so that the tiers need not.
func (l *lowering) of(t types.Type) *rtype.Type {
	of := l.realm.Of(t)
	of.Shape()
	return of
}

// register returns a register whose storage nothing else uses.
func (r *routine) register(t types.Type) value {
	r.Storage = append(r.Storage, r.of(t))
	return value{Reg: &ir.Reg{Type: r.of(t), Storage: len(r.Storage) - 1}, typ: t}
}

// temporary returns a register that lasts to the end of the statement at hand.
func (r *routine) temporary(t types.Type) (v value) {
	of := r.of(t)
	if free := r.free[of]; len(free) > 0 {
		v, r.free[of] = value{Reg: &ir.Reg{Type: of, Storage: free[len(free)-1]}, typ: t}, free[:len(free)-1]
	} else {
		v = r.register(t)
	}
	r.temporaries = append(r.temporaries, v.Reg)
	return v
}

// scoped gives back the temporaries that write takes.
func (r *routine) scoped(write func()) {
	temporaries, leaving := len(r.temporaries), len(r.leaving)
	write()
	for _, leave := range r.leaving[leaving:] {
		leave()
	}
	for _, reg := range r.temporaries[temporaries:] {
		r.free[reg.Type] = append(r.free[reg.Type], reg.Storage)
	}
	r.temporaries, r.leaving = r.temporaries[:temporaries], r.leaving[:leaving]
}

// parameters gives the routine its parameters and results, and returns the parameters.
func (r *routine) parameters(params, results []types.Type) (values []value) {
	for _, t := range params {
		values = append(values, r.register(t))
	}
	r.Params = regs(values)
	for _, t := range results {
		r.Results = append(r.Results, r.register(t).Reg)
	}
	return values
}

func (r *routine) bindLocal(v *types.Var, register value, boxed bool) {
	register.mutable, register.Var, register.Boxed = true, v, boxed
	r.locals[v] = register
}

func regs(values []value) []*ir.Reg {
	list := make([]*ir.Reg, len(values))
	for i, v := range values {
		list[i] = v.Reg
	}
	return list
}

func newLabel() *ir.Instr { return &ir.Instr{Op: ir.Label} }

// A label is where a kind of branch to a statement leads.
type label struct {
	branch token.Token
	target ast.Stmt
}
