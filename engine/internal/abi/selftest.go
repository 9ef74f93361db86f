package abi

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"
	"unsafe"
)

// SelfTest returns an error if the runtime is not laid out as this package expects.
var SelfTest = sync.OnceValue(func() (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	subject := ""
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("basinbook does not know how %s lays out %s (%v); build it with an earlier Go, or update it", runtime.Version(), subject, failure)
		}
	}()
	// Each reads the compiler's work before a later one relies on it to write.
	for _, test := range []struct {
		subject string
		passes  func() bool
	}{
		{"types", readsDescriptors}, {"values", readsValues}, {"calls", calls}, {"maps", usesMaps}, {"the entries of maps", readsEntries},
		{"channels", readsQueues}, {"errors", makesErrors}, {"functions", readsFunctions}, {"methods", makesMethods},
		{"locks and generators", readsLibraries}, {"the labels of goroutines", keepsLocals},
	} {
		if subject = test.subject; !test.passes() {
			panic("another answer")
		}
	}
	return nil
})

type (
	sampleMap    map[int]int
	sampleArray  [2]int
	sampleChan   chan int
	sampleSlice  []int
	sampleStruct struct{ n int }
)

func (sampleMap) One()    {}
func (sampleArray) One()  {}
func (sampleChan) One()   {}
func (sampleSlice) One()  {}
func (sampleStruct) One() {}

func readsDescriptors() bool {
	for _, sample := range []interface{ One() }{sampleMap{}, sampleArray{}, sampleChan(nil), sampleSlice{}, sampleStruct{n: 1}, &sampleStruct{}} {
		t := reflect.TypeOf(sample)
		d := describe(t)
		if d.size != t.Size() || d.kind != uint8(t.Kind()) || d.flags&hasUncommon == 0 || (d.flags&isNamed != 0) != (t.Name() != "") {
			return false
		}
		if u := d.uncommon(); u.methods != 1 || u.exported != 1 || DynamicType((*Interface)(unsafe.Pointer(&sample)).Word) != unsafe.Pointer(d) {
			return false
		}
	}
	number, pointer := reflect.TypeFor[int](), reflect.TypeFor[*int]()
	return IsDirect(pointer) && !IsDirect(number) && IsRegular(number) && !IsRegular(reflect.TypeFor[string]()) && HasPointers(pointer) &&
		Find("abi.sampleMap", func(reflect.Type) bool { return true }) == reflect.TypeFor[sampleMap]()
}

func readsValues() bool {
	n, c := 7, make(chan int, 2)
	c <- n
	var free, held sync.Mutex
	held.Lock()
	defer held.Unlock()
	variable, method := reflect.ValueOf(&n).Elem(), reflect.ValueOf(time.Second).MethodByName("String")
	ring := Buffer(reflect.ValueOf(c).UnsafePointer())
	return Operand{Type: reflect.TypeFor[int]()}.In(unsafe.Pointer(&n)) == variable &&
		ring.Len == 2 && *(*int)(ring.Data) == n && StackUsed() < 1<<30 && IsLocked(&held) && !IsLocked(&free) &&
		(*Value)(unsafe.Pointer(&variable)).At() == unsafe.Pointer(&n) && (*Value)(unsafe.Pointer(&method)).IsMethod()
}

func makesErrors() bool {
	assertion := func() (failure any) {
		defer func() { failure = recover() }()
		FailAssertion(Descriptor(reflect.TypeFor[any]()), Descriptor(reflect.TypeFor[int]()), Descriptor(reflect.TypeFor[string]()))
		return nil
	}
	_, isRuntimes := RuntimeError("text").(runtime.Error)
	return isRuntimes && fmt.Sprint(assertion()) == "interface conversion: interface {} is int, not string" &&
		fmt.Sprint(BoundsError(LimitLength, 3, 2, true)) == "runtime error: slice bounds out of range [::3] with length 2"
}

func readsFunctions() bool {
	file, line := FuncAt(runtime.Frame{Entry: 1, File: "cell", Line: 7}).FileLine(1)
	method := MethodOf(reflect.TypeFor[time.Duration](), "String", "")
	return file == "cell" && line == 7 && method != nil && (*(*func(time.Duration) string)(unsafe.Pointer(&method)))(time.Second) == "1s"
}

func calls() bool {
	type operands struct {
		text, joined string
		ratio, twice float32
	}
	block := &operands{text: "a", ratio: 1.5}
	operand := func(i int) Operand { f := reflect.TypeFor[operands]().Field(i); return Operand{f.Type, f.Offset} }
	var slot Slot
	slot.Share()
	slot.Set(FuncValue(func(text string, ratio float32) (string, float32) { return text + text, 2 * ratio }))
	NewCall([]Operand{operand(0), operand(2)}, []Operand{operand(1), operand(3)}).Do(unsafe.Pointer(&slot), unsafe.Pointer(block))
	return block.joined == "aa" && block.twice == 3
}

func usesMaps() bool {
	m := map[string]int{}
	d, at := Descriptor(reflect.TypeOf(m)), reflect.ValueOf(m).UnsafePointer()
	*(*int)(assignString(d, at, "a")) = 7
	it := IterateMap(d, at)
	return m["a"] == 7 && *(*string)(it.Key) == "a" && *(*int)(it.Elem) == 7
}

// readsEntries tries a map of one group and one with a table, and elements that lie in the map and outside it.
func readsEntries() bool {
	return findsEntries[[3]int](3) && findsEntries[[3]int](40) && findsEntries[[40]int](3)
}

func findsEntries[E [3]int | [40]int](n int) bool {
	m := map[int]E{}
	for key := range n {
		var elem E
		elem[0] = key + 100
		m[key] = elem
	}
	for key, elem := range Entries(reflect.TypeOf(m), reflect.ValueOf(m).UnsafePointer()) {
		if want, ok := m[*(*int)(key)]; !ok || want[0] != *(*int)(elem) {
			return false
		}
		n--
	}
	return n == 0
}

func readsQueues() bool {
	c := make(chan int, 3)
	c <- 1
	c <- 2
	<-c
	c <- 3
	at := reflect.ValueOf(c).UnsafePointer()
	var queued []int
	for elem := range Queued(at) {
		queued = append(queued, *(*int)(elem))
	}
	wasOpen := !IsClosed(at)
	close(c)
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	return slices.Equal(queued, []int{2, 3}) && wasOpen && IsClosed(at) && !IsTimed(at) && IsTimed(reflect.ValueOf(timer.C).UnsafePointer())
}

func makesMethods() bool {
	slots := make([]Slot, 2)
	slots[0].Stub("")
	slots[1].Set(FuncValue(func(n *int) string { return fmt.Sprint("made ", *n) }))
	entry := slots[1].Stub("String")
	draft := NewDraft(Plan{Text: "abi.made", Path: "abi", Shape: reflect.TypeFor[int](), PointerMethods: 1})
	draft.SetMethods(nil, []Entry{Method{Name: "String", Type: reflect.TypeFor[func() string](), InterfaceEntry: entry, PlainEntry: entry}.Encode()})
	made := reflect.New(draft.Type()).Interface()
	return fmt.Sprintf("%T %[1]v", made) == "*abi.made made 0" && FuncForPC(entry).Name() == "String"
}

func readsLibraries() bool {
	var forReading, forWriting sync.RWMutex
	forReading.RLock()
	defer forReading.RUnlock()
	forWriting.Lock()
	defer forWriting.Unlock()
	reader, noWriter := Holders(&forReading)
	noReader, writer := Holders(&forWriting)
	source := rand.NewPCG(1, 2)
	return reader && writer && !noReader && !noWriter && SourceOf(rand.New(source)) == source
}

func keepsLocals() bool {
	defer setLabels(unsafe.Pointer(getLabels()))
	mine, inherited := SetLocal(7), make(chan *int)
	go func() { inherited <- Local[int]() }()
	return <-inherited == mine
}
