package engine_test

import (
	"bytes"
	"fmt"
	"os"
	"testing"

	"github.com/basinbook/basinbook/engine"
)

func TestASessionOfTheFirstFormatIsRestoredWhole(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.session")
	if err != nil {
		t.Fatal(err)
	}
	session := engine.New(engine.Config{Dir: t.TempDir()})
	restored, err := session.Load(t.Context(), bytes.NewReader(file), int64(len(file)))
	if got := fmt.Sprint(restored, err); got != "{18 6 [{closure it holds a closure or a method value}] []} <nil>" {
		t.Fatal(got)
	}
	if stale := session.Stale(); len(stale) != 2 || stale[1].Name != "total" || stale[1].Why != "rate was declared again" {
		t.Errorf("got %v", stale)
	}
	for _, source := range []string{
		`*price = 3; tail[0].String() == "bolt at 3" && items[0].next == &tail[0] && cap(tail) == 2 && math.IsNaN(items[0].price)`,
		`items[0].held.(Box[[]int]).value[1] == 2 && items[1].held.(Item).next == &items[1]`,
		`_, found := byKey[&items[0]]; sameMap[1] = nil; found && byKey[[2]int{1, 2}] == &items[1] && len(byKey) == 4`,
		`cap(queue) == 3 && <-queue == "nut" && <-queue == ""`,
		`held, _ := guarded.shared.Load("key"); guarded.TryLock() && held == any(price) && guarded.newest.Load() == &items[1]`,
		`when == time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC) && huge.BitLen() == 100 && errors.Is(failure, io.EOF)`,
		`kind == reflect.TypeFor[map[string][]Item]() && functions[0](answer) == 84 && functions[1](9) == 3`,
		`game == board{[2][2]int8{1: {3, 4}}, [2]string{"x", "o"}, netip.MustParseAddr("192.0.2.1")}`,
		`clear(octets[4:]); words[0] == 1 && words[1] == 0 && mat.Det(matrix) < -1.99 && total == 20 && rate == 3`,
	} {
		if values, err := session.Run(t.Context(), engine.Cell{Name: "cell", Source: source}); fmt.Sprint(values, err) != "[true] <nil>" {
			t.Errorf("%s gave %v, %v", source, values, err)
		}
	}
}
