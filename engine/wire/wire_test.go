package wire

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/basinbook/basinbook/engine"
)

func TestEveryEventSurvivesJSON(t *testing.T) {
	for field := range reflect.TypeFor[Message]().Fields() {
		if !field.Type.Implements(reflect.TypeFor[Event]()) {
			continue
		}
		var sent, received Message
		reflect.ValueOf(&sent).Elem().FieldByIndex(field.Index).Set(reflect.New(field.Type.Elem()))
		data, err := json.Marshal(sent)
		if err == nil {
			err = json.Unmarshal(data, &received)
		}
		if err != nil || reflect.TypeOf(received.Event()) != field.Type.Elem() {
			t.Errorf("%s arrived as %#v: %v", field.Name, received.Event(), err)
		}
	}
}

func TestJournal(t *testing.T) {
	var j Journal
	begun := engine.Step{Cell: engine.Cell{Source: "kept"}}
	ended := begun
	ended.Outcome.Ended = true
	for _, e := range []Entry{
		{Step: &engine.Step{Cell: engine.Cell{Source: "forgotten"}}}, {Dir: "here", Env: []string{"A=1"}}, {Reset: true}, {Step: &begun}, {Step: &ended},
	} {
		j.Apply(e)
	}
	if want := (Journal{Steps: engine.Steps{ended}, Dir: "here", Env: []string{"A=1"}}); !reflect.DeepEqual(j, want) {
		t.Errorf("got %+v", j)
	}
}

func TestALoadNoticesAChange(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lib.go")
	if err := os.WriteFile(path, []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	if NewLoad(path, []byte("a")).Changed() || !NewLoad(path, []byte("b")).Changed() || !NewLoad(path+"x", nil).Changed() {
		t.Error("wrong")
	}
}
