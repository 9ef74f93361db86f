package interpret_test

import (
	"reflect"
	"testing"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/interpret"
	"github.com/basinbook/basinbook/engine/internal/store/storetest"
)

func TestYaegiIsAsThisPackageExpects(t *testing.T) {
	if err := interpret.SelfTest(); err != nil {
		t.Fatal(err)
	}
}

func TestAFrameThatIsUsedAgainStartsClean(t *testing.T) {
	t.Setenv("BASINBOOK_COMPILER", "off")
	f := storetest.New(t).Run(`func(fill bool) (n int, s string, a [9]float64) { if fill { return 1, "s", [9]float64{8: 2} }; return }`)[0].(func(bool) (int, string, [9]float64))
	if n, s, a := f(true); n != 1 || s != "s" || a[8] != 2 {
		t.Errorf("got %v %v %v", n, s, a)
	}
	if n, s, a := f(false); n != 0 || s != "" || a[8] != 0 {
		t.Errorf("got %v %v %v", n, s, a)
	}
}

func TestAClosureShowsItsVariables(t *testing.T) {
	f := storetest.New(t).Run(`func(text string) func() string { return func() string { return text } }("before")`)[0].(func() string)
	routine, variables := interpret.Captures(abi.FuncValue(f))
	if len(variables) != 1 || routine.Captures[0].Type.Reflect() != reflect.TypeFor[*string]() {
		t.Fatalf("got %d variables", len(variables))
	}
	if *(*string)(variables[0]) = "after"; f() != "after" {
		t.Error("the closure has another variable")
	}
}

func TestRoutinesThatShareAGraphKeepTheirOwnConstantsAndCalls(t *testing.T) {
	t.Setenv("BASINBOOK_COMPILER", "off")
	s := storetest.New(t, `
func double(n int) int { return 2 * n }
func triple(n int) int { return 3 * n }
func f(n int) int { if n < 10 { return double(n) + 1 }; return n }
func g(n int) int { if n < 20 { return triple(n) + 2 }; return n }`)
	if got := s.Run("[...]int{f(5), g(5), f(15), g(15)}")[0]; got != [...]int{11, 17, 15, 47} {
		t.Errorf("got %v", got)
	}
}
