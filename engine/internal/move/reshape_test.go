package move

import (
	"container/list"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// succeeding takes types in pairs, each followed by its heir.
func succeeding(pairs ...any) *Succession {
	heirs := map[reflect.Type]reflect.Type{}
	for pair := range slices.Chunk(pairs, 2) {
		heirs[reflect.TypeOf(pair[0]).Elem()] = reflect.TypeOf(pair[1]).Elem()
	}
	s := &Succession{Refusal: func(reflect.Type) error { return nil }}
	s.Next = func(t reflect.Type) reflect.Type {
		if heir := heirs[t]; heir != nil {
			return heir
		} else if t.Name() != "" {
			return t
		}
		return abi.Rebuild(t, s.Next)
	}
	return s
}

func valueOf[T any](t *testing.T, root Root) T {
	t.Helper()
	if root.Type != reflect.TypeFor[T]() {
		t.Fatalf("got a %v, want a %v", root.Type, reflect.TypeFor[T]())
	}
	return *(*T)(root.At)
}

type (
	point1 struct {
		X    int
		name string
		next *point1
	}
	point2 struct {
		added [3]byte
		next  *point2
		name  string
		X     int
	}
	line1 struct{ ends [2]point1 }
	line2 struct{ ends [2]point2 }
	cell1 struct{ p *int }
	cell2 struct {
		n int
		p *int
	}
	void1 struct{}
	void2 struct{ n int }
)

func (p point1) String() string { return "old " + p.name }
func (p point2) String() string { return "new " + p.name }

func grown() *Succession {
	return succeeding(new(point1), new(point2), new(line1), new(line2), new(cell1), new(cell2), new(void1), new(void2))
}

func TestReshapeKeepsAliases(t *testing.T) {
	all := []point1{{X: 1, name: "a"}, {X: 2, name: "b"}, {X: 3, name: "c"}, {X: 4, name: "d"}}
	all[0].next, all[1].next = &all[1], &all[0]
	head, tail, field := all[:2:3], all[2:], &all[3].X
	line := line1{[2]point1{{name: "from"}, {name: "to", next: &all[2]}}}
	ends, byPointer, byValue := line.ends[1:], map[*point1]*int{}, map[point1][]point1{all[0]: tail}
	mixed := map[any]any{all[2]: &all[2], &all[1].X: cell1{field}}
	for i := range all {
		byPointer[&all[i]] = &all[i].X
	}
	for i := range 50 {
		byPointer[&point1{}], byValue[point1{X: i}], mixed[i] = nil, nil, void1{}
	}
	sameMap, stringer, voids := byValue, fmt.Stringer(all[1]), make([]void1, 3)
	queue := make(chan point1, 2)
	queue <- all[0]
	<-queue
	queue <- all[1]
	queue <- all[2]
	close(queue)

	roots, obstacles := Reshape(rootsOf(&head, &tail, &field, &line, &ends, &byPointer, &byValue, &sameMap, &mixed, &stringer, &queue, &voids), grown(), nil)
	if err := errors.Join(obstacles...); err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	newHead, newTail, newLine := valueOf[[]point2](t, roots[0]), valueOf[[]point2](t, roots[1]), (*line2)(roots[3].At)
	newByValue, newQueue, newVoids := valueOf[map[point2][]point2](t, roots[6]), valueOf[chan point2](t, roots[10]), valueOf[[]void2](t, roots[11])
	valueOf[map[point2][]point2](t, roots[7])[point2{name: "added"}] = newHead
	newVoids[1].n = 1
	for name, ok := range map[string]bool{
		"fields":           newHead[0] == point2{X: 1, name: "a", next: &newHead[1]} && newHead[1].next == &newHead[0],
		"overlap":          &newHead[:3][2] == &newTail[0] && len(newHead) == 2 && cap(newHead) == 3,
		"field pointer":    field == &newTail[1].X && *field == 4,
		"array in struct":  &valueOf[[]point2](t, roots[4])[0] == &newLine.ends[1] && newLine.ends[1].next == &newTail[0],
		"pointer keys":     valueOf[map[*point2]*int](t, roots[5])[&newTail[1]] == field,
		"struct keys":      len(newByValue[newHead[0]]) == 2 && &newByValue[newHead[0]][0] == &newTail[0],
		"one map":          len(newByValue[point2{name: "added"}]) == 2,
		"interface keys":   mixed[newTail[0]] == any(&newTail[0]) && mixed[&newHead[1].X] == any(cell2{n: 0, p: field}) && mixed[7] == any(void2{}),
		"methods":          stringer.String() == "new b",
		"channel":          (<-newQueue).name+(<-newQueue).name+(<-newQueue).name == "bc",
		"no size":          slices.Equal(newVoids, []void2{{}, {1}, {}}),
		"originals intact": all[0].next == &all[1] && len(queue) == 2,
	} {
		if !ok {
			t.Error(name)
		}
	}
}

//nolint:unused // only the walk touches some fields
func TestReshapeLeavesWhatWouldLose(t *testing.T) {
	type (
		wide struct {
			p    *point1
			gone int
		}
		narrow struct{ p *point2 }
		ints   struct{ n int }
		floats struct{ n float64 }
		key1   struct{ n int }
		key2   struct {
			n    int
			list []int
		}
	)
	p := &point1{X: 1}
	lossy, retyped, held, keyed, less := wide{p, 2}, []ints{{3}}, any(wide{p, 2}), map[any]int{key1{}: 1}, []func(point1){func(point1) {}}
	types := succeeding(new(point1), new(point2), new(wide), new(narrow), new(ints), new(floats), new(key1), new(key2))
	g := rootsOf(&lossy, &retyped, &keyed, &less, &held, &p)
	roots, obstacles := Reshape(g, types, nil)
	for i, want := range []string{"has no field gone any more", "the field n of move.ints has another type", "can no longer be compared", "a function"} {
		if roots[i] != g.Roots[i] || !strings.Contains(fmt.Sprint(obstacles[i]), want) {
			t.Errorf("root %d: got %v, %v", i, roots[i].Type, obstacles[i])
		}
	}
	if lossy != (wide{p, 2}) || held != any(lossy) || keyed[key1{}] != 1 || valueOf[*point2](t, roots[5]).X != 1 {
		t.Errorf("got %v, %v, %v", lossy, held, keyed)
	}
}

func TestReshapeLeavesEqualLayoutsInPlace(t *testing.T) {
	type (
		earlier struct {
			held any
			self *earlier
		}
		newer struct {
			held any `tag:"x"`
			self *newer
		}
	)
	v := &earlier{held: earlier{held: 1}}
	v.self = v
	roots, _ := Reshape(rootsOf(&v), succeeding(new(earlier), new(newer)), nil)
	got := valueOf[*newer](t, roots[0])
	if &got.held != &v.held || got.self != got || got.held != any(newer{held: 1}) {
		t.Errorf("got %v", got)
	}
}

func TestReshapeMovesAVariableToItsHome(t *testing.T) {
	var earlier, home list.List
	element := earlier.PushBack(point1{name: "a"})
	Reshape(rootsOf(&earlier, &element), grown(), map[unsafe.Pointer]unsafe.Pointer{unsafe.Pointer(&earlier): unsafe.Pointer(&home)})
	if home.PushBack(1); element.Next() != home.Back() || home.Remove(element) != any(point2{name: "a"}) || home.Len() != 1 {
		t.Errorf("got %v", home)
	}
}

func BenchmarkNewField(b *testing.B) {
	type (
		earlier struct {
			ID    int
			Name  string
			Price float64
		}
		newer struct {
			ID    int
			Name  string
			Stock int
			Price float64
		}
	)
	rows := make([]earlier, 1e6)
	for i := range rows {
		rows[i] = earlier{i, "name", 1}
	}
	b.Run("copy", func(b *testing.B) {
		for b.Loop() {
			_ = slices.Clone(rows)
		}
	})
	b.Run("reshape", func(b *testing.B) {
		for b.Loop() {
			Reshape(rootsOf(&rows), succeeding(new(earlier), new(newer)), nil)
		}
	})
}

func BenchmarkUnaffectedMaps(b *testing.B) {
	records := make([]map[string]any, 1e6)
	for i := range records {
		records[i] = map[string]any{"id": i, "region": "north", "amount": float64(i), "paid": true}
	}
	for b.Loop() {
		Reshape(rootsOf(&records), grown(), nil)
	}
}
