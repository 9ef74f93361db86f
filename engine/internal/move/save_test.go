package move

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
)

// programCatalog knows no types of cells, and two landmarks.
type programCatalog struct{}

func (programCatalog) TypeName(reflect.Type) (string, error) { return "", nil }
func (programCatalog) Type(string) (reflect.Type, error)     { return nil, errors.ErrUnsupported }
func (programCatalog) Import(path string) (string, error)    { return path, nil }

func (programCatalog) MayGrow(reflect.Type) bool { return true }

func (programCatalog) LandmarkName(p unsafe.Pointer) string {
	switch p {
	case (*abi.Interface)(unsafe.Pointer(&io.EOF)).Data:
		return "EOF"
	case abi.FuncValue(math.Sqrt):
		return "Sqrt"
	}
	return ""
}

func (programCatalog) Landmark(name string) reflect.Value {
	return reflect.ValueOf(map[string]any{"EOF": io.EOF, "Sqrt": math.Sqrt}[name])
}

func saved(t testing.TB, pointers ...any) []byte {
	t.Helper()
	var file bytes.Buffer
	pack := NewPack(rootsOf(pointers...).Roots, programCatalog{})
	if err := errors.Join(append(pack.Obstacles, pack.Write(&file))...); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readAll(file []byte, c Catalog) ([]Root, error) {
	roots, obstacles, err := Read(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), Version, c)
	return roots, errors.Join(append(obstacles, err)...)
}

func restored(t testing.TB, file []byte) []Root {
	t.Helper()
	roots, err := readAll(file, programCatalog{})
	if err != nil {
		t.Fatal(err)
	}
	return roots
}

type node struct {
	ratio    float64
	label    string
	next     *node
	pair     [2]*float64
	numbers  []float64
	inline   [3]float64
	siblings []node
	byName   map[string]*node
	byAny    map[any]any
	held     any
	queue    chan *node
}

type wrapper struct {
	inner any
	n     int8
}

// generate makes nodes that lead to one another, and into one another, in every way.
func generate(rng *rand.Rand) []*node {
	array, floats := make([]node, 1+rng.IntN(6)), make([]float64, 8)
	var nodes []*node
	for i := range array {
		nodes = append(nodes, &array[i], new(node))
	}
	pick := func() *node { return nodes[rng.IntN(len(nodes))] }
	bounds := func(n int) (low, high, limit int) {
		limit = rng.IntN(n + 1)
		high = rng.IntN(limit + 1)
		return rng.IntN(high + 1), high, limit
	}
	held := func() any {
		return []any{nil, rng.Int(), "text", pick(), *pick(), wrapper{pick().held, 1}, &pick().ratio, pick().byName, pick().numbers, &pick().inline, struct{}{}, math.NaN()}[rng.IntN(12)]
	}
	for range 12 * len(nodes) {
		switch n := pick(); rng.IntN(13) {
		case 0:
			n.ratio, n.inline[rng.IntN(3)], floats[rng.IntN(8)] = math.Float64frombits(rng.Uint64()), math.NaN(), rng.Float64()
		case 1:
			n.label = []string{pick().label, fmt.Sprint(rng.Int()), strings.Repeat("é", rng.IntN(900))}[rng.IntN(3)]
		case 2:
			n.next = pick()
		case 3:
			n.pair = [2]*float64{&pick().inline[rng.IntN(3)], &floats[rng.IntN(8)]}
		case 4:
			from := [][]float64{floats, pick().inline[:]}[rng.IntN(2)]
			low, high, limit := bounds(len(from))
			n.numbers = from[low:high:limit]
		case 5:
			low, high, limit := bounds(len(array))
			n.siblings = array[low:high:limit]
		case 6:
			n.byName = map[string]*node{"a": pick(), "b": nil}
		case 7:
			n.byName, n.byAny, n.queue = pick().byName, pick().byAny, pick().queue
		case 8:
			n.byAny = map[any]any{1: held(), wrapper{wrapper{"key", 2}, 3}: held(), n: held()}
		case 9:
			n.queue = make(chan *node, 2)
			n.queue <- pick()
		default:
			n.held = held()
		}
	}
	return nodes[:1+rng.IntN(len(nodes))]
}

// A description spells out a graph by reflection alone. It numbers each address when it first comes to it,
// so two graphs have the same text only if they have the same values and the same aliases.
type description struct {
	strings.Builder
	numbers map[place]int
}

type place struct {
	at unsafe.Pointer
	t  reflect.Type
}

func describe(v any) string {
	d := description{numbers: map[place]int{}}
	d.value(reflect.ValueOf(v))
	return d.String()
}

func (d *description) isNew(p place) bool {
	n, ok := d.numbers[p]
	if !ok {
		n = len(d.numbers)
		d.numbers[p] = n
	}
	fmt.Fprint(d, "@", n, " ")
	return !ok
}

func (d *description) value(v reflect.Value) {
	if v.CanAddr() {
		if v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem(); !d.isNew(place{v.Addr().UnsafePointer(), v.Type()}) {
			return
		}
	}
	if !v.IsValid() || v.Kind() != reflect.Float64 && v.Kind() != reflect.Struct && v.Kind() != reflect.Array && v.IsZero() {
		d.WriteString("zero ")
		return
	}
	switch v.Kind() {
	case reflect.Float64:
		fmt.Fprint(d, math.Float64bits(v.Float()), " ")
	case reflect.Pointer, reflect.Interface:
		fmt.Fprint(d, v.Elem().Kind(), " ")
		d.value(v.Elem())
	case reflect.Struct:
		copied := v
		if !v.CanAddr() {
			copied = reflect.New(v.Type()).Elem()
			copied.Set(v)
		}
		for f, field := range copied.Fields() {
			if f.Name != "added" {
				d.value(field)
			}
		}
	case reflect.Slice:
		fmt.Fprint(d, v.Len(), v.Cap(), " ")
		v = v.Slice(0, v.Cap())
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			d.value(v.Index(i))
		}
	case reflect.Chan:
		if d.isNew(place{at: v.UnsafePointer()}) {
			first, _ := v.Recv()
			v.Send(first)
			fmt.Fprint(d, v.Len(), v.Cap(), " ")
			d.value(first)
		}
	case reflect.Map:
		if !d.isNew(place{at: v.UnsafePointer()}) {
			return
		}
		// The keys of one map differ in their first letters, or in their kinds.
		keys := v.MapKeys()
		order := func(key reflect.Value) string {
			return fmt.Sprintf("%v%.1s", reflect.ValueOf(key.Interface()).Kind(), reflect.ValueOf(key.Interface()).String())
		}
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(order(a), order(b)) })
		for _, key := range keys {
			d.value(key)
			fmt.Fprint(d, v.MapIndex(key).IsValid(), " ")
			d.value(v.MapIndex(key))
		}
	default:
		fmt.Fprintf(d, "%#v ", v)
	}
}

func TestGeneratedGraphsAreRestored(t *testing.T) {
	for seed := range uint64(400) {
		nodes := generate(rand.New(rand.NewPCG(seed, 1)))
		roots := restored(t, saved(t, &nodes))
		if seed%50 == 0 {
			runtime.GC()
		}
		if got, want := describe(roots[0].pointer()), describe(&nodes); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
}

func (r Root) pointer() any { return reflect.NewAt(r.Type, r.At).Interface() }

//nolint:unused // only the walk touches the fields
type grownNode struct {
	added    []int
	ratio    float64
	label    string
	next     *grownNode
	pair     [2]*float64
	numbers  []float64
	inline   [3]float64
	siblings []grownNode
	byName   map[string]*grownNode
	byAny    map[any]any
	held     any
	queue    chan *grownNode
}

func TestGeneratedGraphsAreReshaped(t *testing.T) {
	for seed := range uint64(400) {
		nodes := generate(rand.New(rand.NewPCG(seed, 2)))
		want := describe(&nodes)
		roots, obstacles := Reshape(rootsOf(&nodes), succeeding(new(node), new(grownNode)), nil)
		moved := valueOf[[]*grownNode](t, roots[0])
		if got := describe(&moved); got != want || obstacles[0] != nil {
			t.Fatalf("seed %d: %v\n got %s\nwant %s", seed, obstacles[0], got, want)
		}
	}
}

// nodeCatalog says that nodes are of some type.
type nodeCatalog struct {
	programCatalog
	node reflect.Type
}

func (c nodeCatalog) Type(string) (reflect.Type, error) { return c.node, nil }

func (c nodeCatalog) TypeName(t reflect.Type) (string, error) {
	return map[reflect.Type]string{c.node: "node"}[t], nil
}

func savedNodes(t testing.TB, nodes []*node) []byte {
	var file bytes.Buffer
	if err := NewPack(rootsOf(&nodes).Roots, nodeCatalog{node: reflect.TypeFor[node]()}).Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func readAs[T any](file []byte) ([]Root, error) {
	return readAll(file, nodeCatalog{node: reflect.TypeFor[T]()})
}

func TestGeneratedGraphsAreRestoredWithNewFields(t *testing.T) {
	for seed := range uint64(400) {
		nodes := generate(rand.New(rand.NewPCG(seed, 4)))
		roots, err := readAs[grownNode](savedNodes(t, nodes))
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got, want := describe(roots[0].pointer()), describe(&nodes); got != want {
			t.Fatalf("seed %d:\n got %s\nwant %s", seed, got, want)
		}
	}
	if _, err := readAs[wrapper](savedNodes(t, []*node{{}})); fmt.Sprint(err) != "move.wrapper has no field ratio here" {
		t.Error(err)
	}
}

type library struct {
	now, utc, zoned time.Time
	huge            *big.Int
	pattern         *regexp.Regexp
	address         netip.Addr
	text            strings.Builder
	rng             *rand.Rand
	failure         error
	root            func(float64) float64
	kind            reflect.Type
	lock            sync.Mutex
	pool            sync.Pool
	shared          sync.Map
	newest          atomic.Pointer[string]
	done            chan struct{}
}

func newLibrary() *library {
	l := &library{
		now: time.Now(), utc: time.Unix(5, 0).UTC(), zoned: time.Unix(0, 0).In(time.FixedZone("east", 3600)), huge: new(big.Int).Lsh(big.NewInt(1), 99),
		pattern: regexp.MustCompile(`a+(b|c)`), address: netip.MustParseAddr("192.0.2.1"), rng: rand.New(rand.NewPCG(1, 2)),
		failure: fmt.Errorf("wrapped: %w", io.EOF), root: math.Sqrt, kind: reflect.TypeFor[map[string][]node](), done: make(chan struct{}),
	}
	l.text.WriteString("ab")
	l.lock.Lock()
	l.pool.Put(new(int))
	l.shared.Store(wrapper{"key", 1}, l)
	l.newest.Store(new("newest"))
	close(l.done)
	return l
}

func TestLibrariesValuesAreRestored(t *testing.T) {
	want := newLibrary()
	got := valueOf[*library](t, restored(t, saved(t, &want))[0])
	got.text.WriteString("c")
	self, _ := got.shared.Load(wrapper{"key", 1})
	<-got.done
	for name, ok := range map[string]bool{
		"times":   got.now == want.now.Round(0) && got.utc == want.utc && got.zoned.String() == want.zoned.String(), //nolint:staticcheck // the very same
		"big":     got.huge.Cmp(want.huge) == 0,
		"regexp":  got.pattern.FindString("xaacb") == "aac",
		"address": got.address == want.address,
		"builder": got.text.String() == "abc",
		"rng":     got.rng.Int() == want.rng.Int(),
		"error":   errors.Is(got.failure, io.EOF),
		"func":    got.root(9) == 3,
		"type":    got.kind == want.kind,
		"sync":    got.lock.TryLock() && got.pool.Get() == nil && self == any(got) && *got.newest.Load() == "newest",
	} {
		if !ok {
			t.Error(name)
		}
	}
}

func TestWhatCannotBeSavedIsTold(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	shared := &node{held: os.Stdin}
	file, alias, timer, fine, raw := []*node{shared}, shared, time.NewTimer(time.Hour), &shared.ratio, unsafe.Pointer(shared)
	pool := &sync.Pool{New: func() any { return shared }}
	pack := NewPack(rootsOf(&file, &alias, &timer, &ctx, &cancel, &pool, &raw, &fine).Roots, programCatalog{})
	want := "[it holds an open file it holds an open file it holds a timer it holds a context it holds a closure or a method value " +
		"it holds a closure or a method value it holds a value of type unsafe.Pointer <nil>]"
	if got := fmt.Sprint(pack.Obstacles); got != want {
		t.Errorf("got %s", got)
	}
	var out bytes.Buffer
	if err := pack.Write(&out); err != nil || len(restored(t, out.Bytes())) != 1 {
		t.Error(err)
	}
}

func TestLongInputIsRestored(t *testing.T) {
	var chain *node
	words, floats := make([]string, 100_000), make([]float64, 100_000)
	for i := range words {
		chain, words[i], floats[i] = &node{next: chain, ratio: float64(i)}, fmt.Sprint(i), float64(i)
		if i%3 == 2 {
			words[i] = words[i-i%5000]
		}
	}
	roots := restored(t, saved(t, &chain, &words, &floats))
	length := 0
	for n := valueOf[*node](t, roots[0]); n != nil; n = n.next {
		length++
	}
	if length != len(words) || !slices.Equal(valueOf[[]string](t, roots[1]), words) || !slices.Equal(valueOf[[]float64](t, roots[2]), floats) {
		t.Errorf("the values differ, in a chain of %d", length)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(saved(f, new(newLibrary())))
	for seed := range uint64(8) {
		nodes := generate(rand.New(rand.NewPCG(seed, 3)))
		f.Add(saved(f, &nodes))
		f.Add(savedNodes(f, nodes))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		// Saving it again follows every pointer.
		if roots, err := readAs[grownNode](file); err == nil {
			if err := NewPack(roots, programCatalog{}).Write(io.Discard); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestAChangedTypeCostsOnlyTheVariablesThatHoldIt(t *testing.T) {
	type cart struct {
		Label  string
		Prices []int
		ByName map[string]int
		Extra  *wrapper
	}
	label, prices := fmt.Sprint("cart ", 1), []int{1, 2}
	first := &cart{label, prices, map[string]int{"a": 1}, nil}
	held, price, labels := any(*first), &prices[1], []string{label}
	var file bytes.Buffer
	if err := NewPack(rootsOf(&first, &prices, &held, &price, &labels).Roots, nodeCatalog{node: reflect.TypeFor[cart]()}).Write(&file); err != nil {
		t.Fatal(err)
	}
	for want, edited := range map[string]any{
		"has no field Label": struct{ Prices []int }{},
		"type float64 here was saved with another type": struct {
			Label  string
			Prices []float64
			ByName map[string]int
			Extra  *wrapper
		}{},
		"type map[string]bool here was saved with another type": struct {
			Label  string
			Prices []int
			ByName map[string]bool
			Extra  *wrapper
		}{},
	} {
		roots, obstacles, err := Read(io.NewSectionReader(bytes.NewReader(file.Bytes()), 0, int64(file.Len())), Version, nodeCatalog{node: reflect.TypeOf(edited)})
		if err != nil || !strings.Contains(fmt.Sprint(obstacles[0]), want) || obstacles[2] == nil || errors.Join(obstacles[1], obstacles[3], obstacles[4]) != nil {
			t.Fatalf("got %v and %v, want %q", err, obstacles, want)
		}
		if got := valueOf[[]int](t, roots[1]); !slices.Equal(got, prices) || valueOf[*int](t, roots[3]) != &got[1] || valueOf[[]string](t, roots[4])[0] != label {
			t.Errorf("%s: the others came back as %v", want, got)
		}
	}
}

func TestViewsOfPlainMemoryAreRestored(t *testing.T) {
	words := []uint32{1, 2}
	octets := unsafe.Slice((*byte)(unsafe.Pointer(&words[1])), 4)
	roots := restored(t, saved(t, &words, &octets))
	clear(valueOf[[]byte](t, roots[1]))
	if got := valueOf[[]uint32](t, roots[0]); !slices.Equal(got, []uint32{1, 0}) {
		t.Errorf("got %v", got)
	}
}
