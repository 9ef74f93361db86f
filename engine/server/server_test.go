package server

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("BASINBOOK_COMPILER", "off")
	os.Exit(m.Run())
}

// A page drives a server as a browser does, with nothing but JSON between the two.
type page struct {
	t        *testing.T
	server   *Server
	messages chan wire.Message
	journal  wire.Journal
	lastID   uint64
}

func roundTrip[T any](v T) (copied T, err error) {
	data, err := json.Marshal(v)
	if err == nil {
		err = json.Unmarshal(data, &copied)
	}
	return copied, err
}

func open(t *testing.T, from wire.Journal) *page {
	p := &page{t: t, messages: make(chan wire.Message, 1000)}
	p.server = New(Config{Dir: t.TempDir(), Restore: from, Send: func(m wire.Message) error {
		m, err := roundTrip(m)
		p.messages <- m
		return err
	}})
	t.Cleanup(p.server.Close)
	return p
}

func (p *page) post(req wire.Request) {
	req, err := roundTrip(req)
	if err != nil {
		p.t.Fatal(err)
	}
	p.server.Handle(req)
}

// start executes a cell, and returns the request's ID.
func (p *page) start(source string) uint64 {
	p.lastID++
	p.post(wire.Request{Op: wire.Execute, ID: p.lastID, Job: wire.Job{Cell: engine.Cell{Name: "In", Source: source}, ID: "client", Interactive: true}})
	return p.lastID
}

// until returns the next message that is wanted, and the text of the displays and results up to it.
func (p *page) until(wanted func(wire.Message) bool) (m wire.Message, shown []string) {
	for {
		select {
		case m = <-p.messages:
		case <-time.After(3 * time.Minute):
			p.t.Fatalf("the server fell silent after showing %q", shown)
		}
		switch {
		case m.Entry != nil:
			p.journal.Apply(*m.Entry)
		case m.Result != nil:
			shown = append(shown, m.Result.Text())
		case m.Display != nil:
			shown = append(shown, m.Display.Text())
		}
		if wanted(m) {
			return m, shown
		}
	}
}

func isReply(m wire.Message) bool { return m.Reply != nil }
func isInput(m wire.Message) bool { return m.Input != nil }

func (p *page) wantShown(want ...string) {
	p.t.Helper()
	if m, shown := p.until(isReply); m.Reply.Error != nil || !slices.Equal(shown, want) {
		p.t.Fatalf("showed %q and ended with %v, want %q", shown, m.Reply.Error, want)
	}
}

func TestQuestionsAreAnsweredWhileACellWaitsForInput(t *testing.T) {
	p := open(t, wire.Journal{})
	p.start("var speed int; fmt.Scan(&speed); speed * 7")
	input, _ := p.until(isInput)
	p.post(wire.Request{Op: wire.Complete, ID: 99, Job: wire.Job{Cell: engine.Cell{Source: "spee"}}, Cursor: 400})
	if m, _ := p.until(isReply); m.Reply.ID != 99 || len(m.Reply.Completion.Matches) != 1 {
		t.Errorf("the completion was %+v", m.Reply)
	}
	p.post(wire.Request{Op: wire.Answer, ID: input.Question, Line: "6"})
	p.wantShown("42")
}

func TestCancelInterrupts(t *testing.T) {
	p := open(t, wire.Journal{})
	id := p.start("fmt.Scanln()")
	p.until(isInput)
	p.post(wire.Request{Op: wire.Cancel, ID: id})
	if m, _ := p.until(isReply); m.Reply.Error == nil || m.Reply.Error.Kind != engine.Interrupted {
		t.Errorf("ended with %v", m.Reply.Error)
	}
}

func TestAJournalRestoresDeclarations(t *testing.T) {
	first := open(t, wire.Journal{})
	first.start("func twice(n int) int { return 2 * n }\nx := 1")
	first.wantShown()
	first.journal.Why = "the page was stopped"
	second := open(t, first.journal)
	second.start("twice(4)")
	second.wantShown("8")
	second.start("x")
	if m, _ := second.until(isReply); m.Reply.Error == nil || !strings.Contains(m.Reply.Error.Message, "the page was stopped") {
		t.Errorf("a lost variable gave %v", m.Reply.Error)
	}
}

func TestAnUnknownRequestIsRefused(t *testing.T) {
	if r := open(t, wire.Journal{}).server.Do(t.Context(), wire.Request{Op: "dance"}); r.Error == nil {
		t.Error("no error")
	}
}
