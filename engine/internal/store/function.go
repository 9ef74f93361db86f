package store

import (
	"context"
	"fmt"
	"go/types"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/lower"
	"github.com/basinbook/basinbook/engine/internal/rtype"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// function returns the one with a key, which begin readies if it is new.
func (s *Store) function(name, key string, begin func(*ir.Func) (refresh func())) *ir.Func {
	if s.functions[name] == nil {
		s.functions[name] = map[string]*function{}
	}
	if s.functions[name][key] == nil {
		f := &function{Func: ir.Func{Slot: new(abi.Slot)}}
		s.functions[name][key], f.refresh = f, begin(&f.Func)
		f.refresh()
	}
	return &s.functions[name][key].Func
}

// define gives a function a body. One that cannot be lowered fails the cell that calls it.
func (s *Store) define(fn *ir.Func, sig *types.Signature, body func() (*ir.Routine, error)) {
	shapes := func(tuple *types.Tuple) (list []abi.Operand) {
		for _, t := range check.Results(tuple) {
			list = append(list, abi.Operand{Type: s.realm.Of(t).Shape()})
		}
		return list
	}
	s.Tiers.Define(fn, abi.Signature(shapes(sig.Params()), shapes(sig.Results())), func() *ir.Routine {
		routine, err := body()
		if err != nil {
			return lower.Failing(sig, err.Error(), linker{s})
		}
		return routine
	})
}

// instanceSignature returns that of a function with these type arguments, the receiver first.
func (s *Store) instanceSignature(fn *types.Func, args []types.Type) *types.Signature {
	sig := fn.Signature()
	return s.realm.Substitution(check.TypeParams(sig), args).Type(check.PlainSignature(sig)).(*types.Signature)
}

func (s *Store) argumentKey(args []types.Type) (key string) {
	for _, arg := range args {
		key += fmt.Sprint(" ", s.realm.Of(arg).ID)
	}
	return key
}

func (l linker) Function(fn *types.Func, args []types.Type) *ir.Func {
	if d := l.Table.DeclOf(fn); d != nil {
		return l.declared(d, args)
	}
	if compiled := l.Library.Compiled(fn, l.realm); compiled != nil {
		return l.reloadable(fn, compiled)
	}
	d := must(l.Library.Source(context.Background(), fn))
	return l.function(fn.Pkg().Path()+"/", d.Name+l.argumentKey(args), func(f *ir.Func) func() {
		f.Fixed = true
		return func() {
			l.define(f, l.instanceSignature(d.Object.(*types.Func), args), func() (*ir.Routine, error) { return lower.Function(d, args, l) })
		}
	})
}

// Function returns a function of the user's that is not generic.
func (s *Store) Function(d *check.Decl) *ir.Func { return s.declared(d, nil) }

// declared returns a function of the user's.
func (s *Store) declared(d *check.Decl, args []types.Type) *ir.Func {
	key := d.SlotKey() + s.argumentKey(args)
	if d.Kind == check.Init {
		key = fmt.Sprintf("%p", d)
	}
	sig := s.instanceSignature(d.Object.(*types.Func), args)
	return s.function(d.Name, key, func(f *ir.Func) func() {
		var defined *check.Decl
		return func() {
			newest := s.current(d)
			if newest != nil && newest == defined {
				return
			}
			defined = newest
			s.define(f, sig, func() (*ir.Routine, error) {
				if newest == nil || newest != d && !s.accepts(newest, args) {
					return nil, s.retired(d)
				}
				return lower.Function(newest, args, linker{s})
			})
		}
	})
}

// accepts reports whether type arguments that were checked against an earlier definition satisfy this one.
func (s *Store) accepts(d *check.Decl, args []types.Type) bool {
	params := check.TypeParams(d.Signature())
	substitution := s.realm.Substitution(params, args)
	for i, param := range params {
		constraint := s.realm.Newest(substitution.Type(param.Constraint())).Underlying().(*types.Interface)
		if !types.Satisfies(s.realm.Newest(args[i]), constraint) {
			return false
		}
	}
	return true
}

// retired explains to an old closure why the function that it calls is gone.
func (s *Store) retired(d *check.Decl) error {
	if newest := s.Table.Lookup(d.Name); newest != nil && newest.Object == nil {
		return fmt.Errorf("%s %s", d.Name, newest.Broken)
	}
	return fmt.Errorf("%s has been declared again with another type, or dropped, since this call of it was written", d.Name)
}

// methodKey is the name under which the functions that look up a method are kept.
func methodKey(name string) string { return "." + name }

// concerning returns the name whose redefinition can change which method a receiver has. One that embeds nothing has only its own.
func concerning(receiver types.Type, method *types.Func) string {
	named, ok := types.Unalias(check.Deref(receiver)).(*types.Named)
	if ok && check.IsUser(named.Obj()) && check.IsTopLevel(named.Obj()) && !types.IsInterface(named) && !rtype.Embeds(named) {
		return named.Obj().Name() + methodKey(method.Name())
	}
	return methodKey(method.Name())
}

func (l linker) Method(receiver *rtype.Type, method *types.Func) *ir.Func {
	return l.wrapper(receiver, method, false)
}

func (l linker) wrapper(receiver *rtype.Type, method *types.Func, ofValue bool) *ir.Func {
	signature := l.realm.Of(method.Type())
	return l.function(concerning(receiver.Go, method), fmt.Sprint(receiver.ID, method.Id(), signature.ID, ofValue), func(f *ir.Func) func() {
		own := method.Signature()
		sig := check.PlainSignature(types.NewSignatureType(types.NewParam(0, nil, "", receiver.Go), nil, nil, own.Params(), own.Results(), own.Variadic()))
		return func() {
			l.define(f, sig, func() (*ir.Routine, error) { return lower.Wrapper(receiver, method, ofValue, sig, l) })
		}
	})
}

func (l linker) Entry(receiver *rtype.Type, method *types.Func, ofValue bool) uintptr {
	return l.wrapper(receiver, method, ofValue).Slot.Stub(check.RuntimeName(method))
}

// Newest keeps a type that was replaced by a different one as it last was, with its methods, for the values that it still has.
func (l linker) Newest(name *types.TypeName) *types.TypeName {
	if d := l.newest[l.Table.Lineage(name)]; d != nil {
		return d.Object.(*types.TypeName)
	}
	return name
}

// current returns the newest declaration that can take over the callers of a function, or nil.
func (s *Store) current(d *check.Decl) *check.Decl {
	newest := s.Table.Lookup(d.Name)
	switch d.Kind {
	case check.Init:
		return d
	case check.Func:
		if newest != nil && newest.Kind == check.Var { // as in "area := area(3)"
			return s.newest[d.SlotKey()]
		}
	case check.Method:
		newest = nil
		for method := range (linker{s}).Newest(check.Receiver(d.Object.(*types.Func)).Obj()).Type().(*types.Named).Methods() {
			if method.Name() == d.Object.Name() {
				newest = s.Table.DeclOf(method)
			}
		}
	}
	if newest == nil || newest.Kind != d.Kind || newest.Object == nil || newest.SlotKey() != d.SlotKey() && !s.takesSameValues(d.Object.(*types.Func), newest.Object.(*types.Func)) {
		return nil
	}
	return newest
}

func (s *Store) reloadable(fn *types.Func, compiled *ir.Func) *ir.Func {
	if symbols.Preloaded(fn.Pkg().Path()) {
		return compiled
	}
	f := s.imported[fn.FullName()]
	if f == nil {
		f = &importedFunction{Func: *compiled, fn: fn}
		f.slot.Set(compiled.Value)
		f.Value, s.imported[fn.FullName()] = f.slot.Value(check.RuntimeName(fn)), f
	}
	return &f.Func
}

// takesSameValues reports whether calls that were written for one function can go to a newer one as they are.
func (s *Store) takesSameValues(earlier, newer *types.Func) bool {
	if len(check.TypeParams(earlier.Signature()))+len(check.TypeParams(newer.Signature())) > 0 {
		return false
	}
	isSame, _ := s.Table.Fit(check.PlainSignature(earlier.Signature()), check.PlainSignature(newer.Signature()))
	return isSame
}
