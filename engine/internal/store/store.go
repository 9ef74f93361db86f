// Package store holds what a session's cells have made: its variables, its functions and the identities of its types.
// It is the one home of redefinition.
package store

import (
	"errors"
	"go/types"
	"reflect"
	"sync"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/interpret"
	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/library"
	"github.com/basinbook/basinbook/engine/internal/rtype"
	"github.com/basinbook/basinbook/engine/internal/tier"
	"github.com/basinbook/basinbook/engine/toolchain"
)

// A Store is the state of one session.
type Store struct {
	// Mutex must be held to use the rest, and never while the user's code runs: its first call of a function takes it.
	sync.Mutex
	Table   *check.Table
	Library *library.Library
	Tiers   *tier.Tiers
	// Notices holds what the user is yet to be told of values that have moved.
	Notices []string
	// Retractions counts the times that variables have taken their earlier types back, after a change had been checked with the new.
	Retractions int

	toolchain *toolchain.Toolchain
	realm     *rtype.Realm
	// variables holds one for each check.Decl.Key.
	variables map[string]*variable
	// functions holds those that code has asked for, by the name whose redefinition concerns them, and then by key.
	functions map[string]map[string]*function
	// newest holds the latest declaration of each lineage of types, and of each check.Decl.SlotKey of functions.
	newest map[string]*check.Decl
	// recovering holds the names of the methods that call recover.
	recovering map[string]bool
	// loaded holds the paths of the packages whose tables have been loaded.
	loaded map[string]bool
	// imported holds the functions of modules that code has asked for, by their full names.
	imported map[string]*importedFunction
	kept     []check.Kept
	shown    []any
}

// New returns an empty store.
func New(t *toolchain.Toolchain) *Store {
	s := &Store{
		Table: check.NewTable(), toolchain: t, variables: map[string]*variable{}, functions: map[string]map[string]*function{},
		newest: map[string]*check.Decl{}, recovering: map[string]bool{}, loaded: map[string]bool{}, imported: map[string]*importedFunction{},
	}
	s.Library, s.Tiers, s.realm = library.New(s.Table, t), tier.New(&s.Mutex, t), rtype.NewRealm(s.Table, linker{s})
	return s
}

// SelfTest returns an error if cells cannot be trusted with this Go or this yaegi.
var SelfTest = sync.OnceValue(func() error { return errors.Join(abi.SelfTest(), interpret.SelfTest()) })

type variable struct {
	ir.Variable
	name string
	typ  types.Type
	// isCaptured is set if a closure may use it.
	isCaptured bool
	// told is why it was last said to hold values of an earlier type.
	told string
}

func (s *Store) variable(d *check.Decl) *variable {
	if s.variables[d.Key] == nil {
		s.variables[d.Key] = &variable{name: d.Name, typ: d.Object.Type()}
	}
	return s.variables[d.Key]
}

// Value returns a top-level variable, which is invalid if no statement has declared it.
func (s *Store) Value(d *check.Decl) reflect.Value {
	if v := s.variable(d); v.Storage != nil {
		return abi.Operand{Type: s.realm.Of(v.typ).Reflect()}.In(v.Storage)
	}
	return reflect.Value{}
}

// A linker is the store as lowered code and the realm see it.
type linker struct{ *Store }

func (l linker) Realm() *rtype.Realm { return l.realm }

func (l linker) Variable(d *check.Decl) *ir.Variable { return &l.variable(d).Variable }

func (l linker) Address(v *types.Var) unsafe.Pointer { return must(l.Library.Address(v)) }

func (l linker) MayRecover(name string) bool { return l.recovering[name] }

func (l linker) Shown() *[]any { return &l.shown }

// must raises an error as a lower.Linker does.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A function is what callers hold of one with a given signature and type arguments, whatever its body.
type function struct {
	ir.Func
	// refresh gives it its newest body, if that is not the one that it has.
	refresh func()
}

// An importedFunction is a compiled one of a module. Code calls it through a slot, so that closures can follow a reload.
type importedFunction struct {
	ir.Func
	fn   *types.Func
	slot abi.Slot
}
