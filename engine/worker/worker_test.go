package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "worker" {
		os.Exit(Serve())
	}
	if len(os.Args) > 1 && os.Args[1] == "supervisor" {
		superviseForEver()
	}
	_ = os.Setenv("BASINBOOK_COMPILER", "off")
	os.Exit(m.Run())
}

func Example() {
	w, err := Start(Options{})
	if err != nil {
		panic(err)
	}
	defer func() { _ = w.Close() }()
	for _, source := range []string{"x := 6", "x * 7"} {
		err := w.Execute(context.Background(), wire.Job{Cell: engine.Cell{Name: "cell", Source: source}}, func(e wire.Event) {
			if result, ok := e.(wire.Result); ok {
				fmt.Println(result.Text())
			}
		})
		if err != nil {
			panic(err)
		}
	}
	// Output: 42
}

// A notebook is a worker under test.
type notebook struct {
	*Worker
	t testing.TB
}

// giveUp bounds every wait. No test that passes comes near it.
const giveUp = 3 * time.Minute

// open starts a worker. If the test hangs, the worker is closed, so that the call that waits fails and names its cell.
func open(t testing.TB, opts Options) notebook {
	if opts.Dir == "" {
		opts.Dir = t.TempDir()
	}
	w, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(giveUp, func() {
		t.Error("the test hangs")
		_ = w.Close()
	})
	t.Cleanup(func() {
		watchdog.Stop()
		_ = w.Close()
	})
	return notebook{w, t}
}

// A transcript spells events out, with standard error in «».
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
	then func(wire.Event)
}

func (tr *transcript) handle(event wire.Event) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	switch e := event.(type) {
	case wire.Stream:
		if e.Stderr {
			e.Text = "«" + e.Text + "»"
		}
		tr.text.WriteString(e.Text)
	case wire.Result:
		fmt.Fprintf(&tr.text, "[result %s]", e.Text())
	case wire.Display:
		fmt.Fprintf(&tr.text, "[display %s]", e.Text())
	case wire.Clear:
		tr.text.WriteString("[clear]")
	case wire.Record:
		fmt.Fprintf(&tr.text, "[record %s %s]", e.Name, e.Value)
	case wire.Page:
		fmt.Fprintf(&tr.text, "[page %s]", e.Text)
	}
	if tr.then != nil {
		tr.then(event)
	}
}

func (tr *transcript) String() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return strings.ReplaceAll(tr.text.String(), "»«", "")
}

func cell(source string) wire.Job {
	return wire.Job{Cell: engine.Cell{Name: "In", Source: source}, Interactive: true}
}

// try runs a cell, calling then, if given, with each event.
func (n notebook) try(ctx context.Context, source string, then func(wire.Event)) (*transcript, *engine.Error) {
	n.t.Helper()
	tr := &transcript{then: then}
	err := n.Execute(ctx, cell(source), tr.handle)
	failure, ok := errors.AsType[*engine.Error](err)
	if err != nil && !ok {
		n.t.Fatalf("%s: %v", source, err)
	}
	return tr, failure
}

func (n notebook) run(source string) string {
	n.t.Helper()
	tr, failure := n.try(n.t.Context(), source, nil)
	if failure != nil {
		n.t.Fatalf("%s: %s", source, strings.Join(failure.Trace, "\n"))
	}
	return tr.String()
}

func (n notebook) want(source, want string) {
	n.t.Helper()
	if got := n.run(source); got != want {
		n.t.Errorf("%s\ngave %.500q\nwant %.500q", source, got, want)
	}
}

type outcome struct {
	output  string
	failure *engine.Error
}

func (n notebook) wantFailure(source string, kind engine.Kind, words string) outcome {
	n.t.Helper()
	tr, failure := n.try(n.t.Context(), source, nil)
	if failure == nil || failure.Kind != kind || !strings.Contains(failure.Message, words) {
		n.t.Fatalf("%s\nfailed with %#v\nwant %s with %q", source, failure, kind, words)
	}
	return outcome{tr.String(), failure}
}

// interrupt ends a cell at its first event.
func (n notebook) interrupt(source string) {
	n.t.Helper()
	ctx, cancel := context.WithCancel(n.t.Context())
	defer cancel()
	if _, failure := n.try(ctx, source, func(wire.Event) { cancel() }); failure == nil || failure.Kind != engine.Interrupted {
		n.t.Fatalf("%s\nended with %#v, want an interrupt", source, failure)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(giveUp); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func TestOutputKeepsItsOrder(t *testing.T) {
	n := open(t, Options{})
	n.want(`log.SetFlags(0)
for range 200 {
	fmt.Print("a")
	fmt.Fprint(os.Stderr, "b")
	display.Markdown("c")
	os.Stdout.WriteString("d")
	log.Print("e")
	display.Clear()
	record.Add("f", 1)
}
7`, strings.Repeat("a«b»[display c]d«e\n»[clear][record f 1]", 200)+"[result 7]")
}

func TestLongOutputArrivesWhole(t *testing.T) {
	n := open(t, Options{})
	var lines strings.Builder
	for i := range 100_000 {
		fmt.Fprintln(&lines, i, "世界")
	}
	n.want(`for i := range 100_000 { fmt.Println(i, "世界") }`, lines.String())
	long := strings.Repeat("é", 300_000)
	n.want(`long := strings.Repeat("é", 300_000); fmt.Print(long); fmt.Fprint(os.Stderr, long)`, long+"«"+long+"»")
}

func TestInvalidUTF8(t *testing.T) {
	n := open(t, Options{})
	// The question makes sure that the two halves of a character are read apart.
	if tr, _ := n.try(t.Context(), `fmt.Print("a\xffb\xe4\xb8"); fmt.Scanln(); fmt.Print("\x96\xe4\xff")`, answering("")); tr.String() != "a\uFFFDb世\uFFFD\uFFFD" {
		t.Errorf("printed %q", tr)
	}
	n.wantFailure("s := \"caf\xe9\"", engine.CompileError, "UTF-8")
}

func TestBackgroundOutputGoesToTheLatestCell(t *testing.T) {
	n := open(t, Options{})
	n.run(`go func() { for { if _, err := os.Stat("go"); err == nil { break }; time.Sleep(time.Millisecond) }; fmt.Print("late") }()`)
	latest, _ := n.try(t.Context(), `fmt.Print("now ")`, nil)
	silent := cell(`1`)
	silent.Silent = true
	if err := n.Execute(t.Context(), silent, func(e wire.Event) { t.Errorf("the silent cell got %#v", e) }); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(n.opts.Dir, "go"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	eventually(t, "late output", func() bool { return latest.String() == "now late" })
}

func TestInterruptKeepsValues(t *testing.T) {
	n := open(t, Options{})
	n.run("x := 1")
	n.interrupt(`for { fmt.Println("again") }`)
	n.interrupt(`fmt.Println("asleep"); time.Sleep(time.Hour)`)
	n.interrupt(`%timeit -n 1000000000 fmt.Println("timed")`)
	n.interrupt(`display.Password("key"); x++`)
	n.interrupt("%%test\nfunc TestEndless(t *testing.T) { t.Run(\"sub\", func(*testing.T) { for {} }) }")
	n.want("x", "[result 1]")
}

// answering replies to each Input with the next line, and then with EOF.
func answering(lines ...string) func(wire.Event) {
	return func(e wire.Event) {
		if input, ok := e.(wire.Input); ok && len(lines) == 0 {
			input.EOF()
		} else if ok {
			input.Reply(lines[0])
			lines = lines[1:]
		}
	}
}

func TestInput(t *testing.T) {
	n := open(t, Options{})
	for _, c := range []struct {
		source, want string
		lines        []string
	}{
		{`var a, b int; fmt.Scan(&a, &b); a + b`, "[result 3]", []string{"1", "2 left over"}},
		{`s := bufio.NewScanner(os.Stdin); for s.Scan() { fmt.Printf("%q", s.Text()) }`, `"é""""z"`, []string{"é", "", "z"}},
		{`fmt.Print(display.Password("key: "))`, "secret<nil>", []string{"secret"}},
	} {
		if tr, failure := n.try(t.Context(), c.source, answering(c.lines...)); failure != nil || tr.String() != c.want {
			t.Errorf("%s gave %q, %v; want %q", c.source, tr, failure, c.want)
		}
	}

	mute := cell(`_, err := fmt.Scan(&a); err == io.EOF`)
	mute.Interactive = false
	var tr transcript
	if err := n.Execute(t.Context(), mute, tr.handle); err != nil || tr.String() != "[result true]" {
		t.Errorf("without a keyboard: %q, %v", &tr, err)
	}
}

func TestInterruptedReadSwallowsNothing(t *testing.T) {
	n := open(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var stale wire.Input
	cut, failure := n.try(ctx, `var s string; fmt.Scan(&s); fmt.Print("resumed")`, func(e wire.Event) {
		stale, _ = e.(wire.Input)
		cancel()
	})
	if failure == nil || failure.Kind != engine.Interrupted || cut.String() != "" {
		t.Fatalf("printed %q and ended with %#v", cut, failure)
	}
	eventually(t, "the end of the question", func() bool { return isClosed(stale.Abandoned) })
	tr, _ := n.try(t.Context(), `var s string; fmt.Scan(&s); fmt.Print(s)`, func(e wire.Event) {
		stale.Reply("stale")
		answering("fresh")(e)
	})
	if tr.String() != "fresh" {
		t.Errorf("read %q", tr)
	}
}

func TestOwnStreams(t *testing.T) {
	dir := t.TempDir()
	out, err := os.Create(filepath.Join(dir, "out"))
	if err != nil {
		t.Fatal(err)
	}
	in, typed, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	_, _ = typed.WriteString("key\r\n\xff")
	_ = typed.Close()
	n := open(t, Options{Dir: dir, Args: []string{"script.go", "-v"}, Stdin: in, Stdout: out, Stderr: out})
	_, failure := n.try(t.Context(), `fmt.Print(must(display.Password(""))); io.Copy(os.Stdout, os.Stdin); fmt.Print(os.Args)
for range 100 { display.Markdown("shown"); fmt.Print("a"); fmt.Fprint(os.Stderr, "b") }`, func(e wire.Event) { _, _ = out.WriteString(e.(wire.Display).Text()) })
	got, _ := os.ReadFile(out.Name())
	if want := "key\xff[script.go -v]" + strings.Repeat("shownab", 100); failure != nil || string(got) != want {
		t.Errorf("wrote %q, %v", got, failure)
	}
}

func TestQueries(t *testing.T) {
	n := open(t, Options{})
	n.run("// speed is in knots.\nvar speed = 12.5")
	if r, err := n.Run(t.Context(), wire.Request{Op: wire.Evaluate, Job: cell("speed * 2")}, nil); err != nil || r.Value.Text() != "25" {
		t.Errorf("Evaluate = %v, %v", r.Value, err)
	}
	if _, err := n.Run(t.Context(), wire.Request{Op: wire.Evaluate, Job: cell("sped")}, nil); err == nil {
		t.Error("an undefined name was evaluated")
	}
	if r, err := n.Run(t.Context(), wire.Request{Op: wire.Names}, nil); err != nil || !slices.Equal(r.Names, []engine.Name{{Name: "speed", Kind: "var", Type: "float64"}}) {
		t.Errorf("Names = %v, %v", r.Names, err)
	}
	if r, err := n.Query(t.Context(), wire.At(wire.Inspect, "speed", 2)); err != nil || !strings.Contains(r.Help, "knots") || !strings.Contains(r.Help, "12.5") {
		t.Errorf("Inspect = %q, %v", r.Help, err)
	}
	if got := n.run("speed?"); !strings.HasPrefix(got, "[page ") || !strings.Contains(got, "12.5") {
		t.Errorf("speed? gave %q", got)
	}
}

func TestCompletionDoesNotWaitForACell(t *testing.T) {
	n := open(t, Options{})
	n.run("speed := 1")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	started := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		_, _ = n.try(ctx, `fmt.Print("x"); time.Sleep(time.Hour)`, func(wire.Event) { close(started) })
	})
	eventually(t, "the start of the cell", func() bool { return isClosed(started) })
	for source, want := range map[string]string{"spee": "speed", "%time strings.ToUpperS": "ToUpperSpecial", "%%wri": "%%writefile"} {
		r, err := n.Query(ctx, wire.At(wire.Complete, source, len(source)))
		if c := r.Completion; err != nil || len(c.Matches) != 1 || c.Matches[0].Text != want {
			t.Errorf("Complete(%q) = %+v, %v", source, c, err)
		}
	}
	cancel()
	running.Wait()
}

func TestWidgetsSteerACellAndTheirCallbacksFollowIt(t *testing.T) {
	n := open(t, Options{})
	ids := map[string]string{}
	_, _ = n.try(t.Context(), `b, s := widget.NewButton("go"), widget.NewIntSlider("n", 0, 9, 0)
b.OnClick(func() { fmt.Print(" click") })
s.OnChange(func(n int) { fmt.Print(" change ", n) })`, func(e wire.Event) {
		var opened struct {
			State struct {
				Model string `json:"_model_name"`
			}
		}
		if comm, ok := e.(wire.Comm); ok && json.Unmarshal(comm.Data, &opened) == nil {
			ids[opened.State.Model] = comm.ID
		}
	})
	click := wire.Comm{Type: "comm_msg", ID: ids["ButtonModel"], Data: []byte(`{"method":"custom","content":{"event":"click"}}`)}
	move := func(to int) wire.Comm {
		return wire.Comm{Type: "comm_msg", ID: ids["IntSliderModel"], Data: fmt.Appendf(nil, `{"method":"update","state":{"value":%d}}`, to)}
	}
	var steering sync.WaitGroup
	during, _ := n.try(t.Context(), `display.Clear(); for s.Value() < 9 { runtime.Gosched() }; fmt.Print("steered")`, func(e wire.Event) {
		if _, started := e.(wire.Clear); started {
			steering.Go(func() {
				for _, msg := range []wire.Comm{click, move(3), click, move(9)} {
					if _, err := n.Query(t.Context(), wire.Request{Op: wire.Deliver, Job: wire.Job{ID: "id"}, Comm: msg}); err != nil {
						t.Error(err)
					}
				}
			})
		}
	})
	steering.Wait()
	if during.String() != "[clear]steered click change 9 click" {
		t.Errorf("the cell gave %q", during)
	}
	var after transcript
	if _, err := n.Run(t.Context(), wire.Request{Op: wire.Deliver, Job: wire.Job{ID: "id"}, Comm: click}, after.handle); err != nil || after.String() != " click" {
		t.Errorf("a later click gave %q, %v", &after, err)
	}
}

func TestCloseEndsARunningCell(t *testing.T) {
	n := open(t, Options{})
	var closing sync.WaitGroup
	var once sync.Once
	err := n.Execute(t.Context(), cell(`for { fmt.Println() }`), func(wire.Event) {
		once.Do(func() { closing.Go(func() { _ = n.Close() }) })
	})
	closing.Wait()
	if err == nil {
		t.Error("the cell succeeded")
	}
	if err := n.Execute(t.Context(), cell("1"), nil); !errors.Is(err, ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}

func BenchmarkTrivialCell(b *testing.B) {
	n := open(b, Options{})
	n.run("x := 1")
	for i := 0; b.Loop(); i++ {
		n.run(fmt.Sprint("x + ", i))
	}
}

// BenchmarkRoundTrip times the pipes alone.
func BenchmarkRoundTrip(b *testing.B) {
	n := open(b, Options{})
	for b.Loop() {
		if _, err := n.Run(b.Context(), wire.Request{Op: wire.Names}, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPrint100000Lines(b *testing.B) {
	n := open(b, Options{})
	for b.Loop() {
		n.run("for i := range 100_000 { fmt.Println(i) }")
	}
}

func BenchmarkStartToFirstResult(b *testing.B) {
	for b.Loop() {
		n := open(b, Options{})
		n.run("1 + 1")
		_ = n.Close()
	}
}
