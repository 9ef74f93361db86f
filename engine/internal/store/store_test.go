package store_test

import (
	"reflect"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/basinbook/basinbook/engine/internal/store/storetest"
)

func TestATypeKeepsItsDescriptorUntilItsMethodSetChanges(t *testing.T) {
	s := storetest.New(t, "type T int", "func (T) A() int { return 1 }")
	descriptor := func() reflect.Type { return s.Run("reflect.TypeFor[[]T]()")[0].(reflect.Type) }
	for _, step := range []struct {
		cell  string
		renew bool
	}{
		{"type T int", false}, {"func (T) A() int { return 2 }", false}, {"func (T) A() string { return `` }", true},
		{"func (*T) A() string { return `` }", true}, {"func (T) b() {}", true}, {"type U struct{ T }", false},
	} {
		before := descriptor()
		if s.Run(step.cell); descriptor() != before != step.renew {
			t.Errorf("%s: renewed is not %t", step.cell, step.renew)
		}
	}
}

func TestAFunctionKeepsItsSlotUntilItsSignatureChanges(t *testing.T) {
	s := storetest.New(t, "func f(a int) {}")
	first := s.Func("f")
	if s.Run("func f(b int) { println() }"); s.Func("f") != first {
		t.Error("a new body has another slot")
	}
	if s.Run("func f(b int8) {}"); s.Func("f") == first {
		t.Error("a new signature has the same slot")
	}
}

func TestAVariableFollowsItsTypeOnlyIfNothingIsLost(t *testing.T) {
	for again, want := range map[string]struct{ value, notice string }{
		"type T struct{ a, b int; c string }": {value: "{1 2 }"},
		"type T struct{ b, a int }":           {value: "{2 1}"},
		"type T struct{ a int }":              {"{1 2}", "v keeps its earlier type, since T has no field b any more."},
		"type T struct{ a int; b string }":    {"{1 2}", "v keeps its earlier type, since the field b of T has another type."},
	} {
		s := storetest.New(t, "type T struct{ a, b int }", "v := T{1, 2}", again)
		if got, notice := s.Run("fmt.Sprint(v)")[0], strings.Join(s.Notices, "\n"); got != want.value || notice != want.notice {
			t.Errorf("after %s, v is %s, with the notice %q", again, got, notice)
		}
	}
}

func TestAForgottenVariableIsLetGoInAllItsTypes(t *testing.T) {
	s := storetest.New(t, "v := new([1000]int)")
	first := weak.Make(s.Run("v")[0].(*[1000]int))
	s.Run("v := new([2000]int)")
	second := weak.Make(s.Run("v")[0].(*[2000]int))
	s.Forget([]string{"v"})
	s.Run("1")
	runtime.GC() // a pool lets go of its frames at the second
	if runtime.GC(); first.Value() != nil || second.Value() != nil || s.Table.Lookup("v") != nil {
		t.Errorf("its values are at %p and %p", first.Value(), second.Value())
	}
}
