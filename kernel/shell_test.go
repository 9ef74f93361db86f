package kernel_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"github.com/basinbook/basinbook/kernel"
	"github.com/basinbook/basinbook/kernel/kerneltest"
)

func TestExecute(t *testing.T) {
	s := start(t, loopback, mock{})
	reply, outputs := s.Request("execute_request", object{"code": "print a\nvalue 1"})
	equal(t, "reply", reply, object{"status": "ok", "execution_count": 1.0, "payload": []any{}, "user_expressions": object{}})
	equal(t, "types", outputs.Types(), []string{"execute_input", "stream", "execute_result"})
	equal(t, "result", outputs[2].Content, object{"data": object{"text/plain": "1"}, "metadata": object{}, "execution_count": 1.0})

	reply, outputs = s.Request("execute_request", object{"code": "print a\nshow b\nvalue 1\nfail c", "silent": true})
	equal(t, "silent outputs", len(outputs), 0)
	equal(t, "silent count", reply["execution_count"], 1.0)

	reply, _ = s.Request("execute_request", object{"code": "page help", "store_history": false})
	equal(t, "unstored count", reply["execution_count"], 1.0)
	equal(t, "payload", reply["payload"], []any{object{"source": "page", "data": object{"text/plain": "help"}, "start": 0.0}})

	reply, outputs = s.Execute("fail why")
	equal(t, "failure", reply, object{"status": "error", "execution_count": 2.0, "ename": "Failed", "evalue": "why", "traceback": []any{"Failed: why"}})
	equal(t, "types", outputs.Types(), []string{"execute_input", "error"})
}

func TestUserExpressionsFailOneByOne(t *testing.T) {
	s := start(t, loopback, mock{})
	reply, _ := s.Request("execute_request", object{"code": "", "silent": true, "user_expressions": object{"good": "07", "bad": "x"}})
	values := reply["user_expressions"].(object)
	equal(t, "good", values["good"], object{"status": "ok", "data": object{"text/plain": "7"}, "metadata": object{}})
	equal(t, "bad", values["bad"].(object)["status"], "error")
}

func TestAFailureAbortsTheQueue(t *testing.T) {
	for stop, want := range map[any][]any{
		nil:   {"error", "aborted", "ok", "aborted"},
		true:  {"error", "aborted", "ok", "aborted"},
		false: {"error", "ok", "ok", "ok"},
	} {
		queued := make(chan struct{})
		s := start(t, loopback, mock{run: func(context.Context, *kernel.Output) { <-queued }})
		ids := []string{
			s.Send(s.Shell, "execute_request", object{"code": "run\nfail", "stop_on_error": stop}),
			s.Start("print a"), s.Send(s.Shell, "kernel_info_request", object{}), s.Start("print b"),
		}
		s.Request("is_complete_request", object{}) // it overtakes the others, so they have arrived
		close(queued)
		for i, id := range ids {
			reply, outputs := s.Wait(s.Shell, id)
			equal(t, fmt.Sprint("status ", i, " with stop_on_error ", stop), reply["status"], want[i])
			if want[i] == "aborted" {
				equal(t, "outputs of an aborted cell", len(outputs), 0)
			}
		}
		reply, _ := s.Execute("")
		equal(t, "a cell sent after the failure", reply["status"], "ok")
	}
}

func TestCursorsCountCodePoints(t *testing.T) {
	s := start(t, loopback, mock{})
	reply, _ := s.Request("complete_request", object{"code": "🙂é πr rest", "cursor_pos": 5})
	equal(t, "completion", reply, object{
		"status": "ok", "matches": []any{"πrπr"}, "cursor_start": 3.0, "cursor_end": 5.0,
		"metadata": object{"_jupyter_types_experimental": []any{object{"start": 3.0, "end": 5.0, "text": "πrπr", "type": "function", "signature": "()"}}},
	})
	reply, _ = s.Request("complete_request", object{"code": "é ", "cursor_pos": 2})
	equal(t, "no matches", []any{reply["matches"], reply["cursor_start"]}, []any{[]any{}, 2.0})

	for cursor, want := range map[any]object{-1: {"text/plain": "🙂é"}, 1: {"text/plain": "é"}, 2: {}, 99: {}, nil: {}} {
		reply, _ = s.Request("inspect_request", object{"code": "🙂é", "cursor_pos": cursor})
		equal(t, fmt.Sprint("inspection at ", cursor), reply, object{"status": "ok", "found": len(want) > 0, "data": want, "metadata": object{}})
	}
}

func TestIsComplete(t *testing.T) {
	s := start(t, loopback, mock{})
	for _, want := range []object{{"status": "complete"}, {"status": "invalid"}, {"status": "incomplete", "indent": "\t"}} {
		reply, _ := s.Request("is_complete_request", object{"code": want["status"]})
		equal(t, "reply", reply, want)
	}
}

func TestHistory(t *testing.T) {
	s := start(t, loopback, mock{})
	for _, code := range []string{"value a", `b\`, "value a", "c.\nd"} {
		s.Execute(code)
	}
	s.Request("execute_request", object{"code": "hidden", "store_history": false})
	for query, want := range map[string]string{
		`"tail", "n":2`:                             `[[1,3,"value a"],[1,4,"c.\nd"]]`,
		`"tail", "n":0`:                             `[]`,
		`"tail", "n":2, "output":true`:              `[[1,3,["value a","a"]],[1,4,["c.\nd",null]]]`,
		`"range", "start":1, "stop":2`:              `[[1,1,"value a"]]`,
		`"range", "session":1, "start":4`:           `[[1,4,"c.\nd"]]`,
		`"range", "session":-1`:                     `[]`,
		`"search", "pattern":"val*"`:                `[[1,1,"value a"],[1,3,"value a"]]`,
		`"search", "pattern":"val*", "unique":true`: `[[1,3,"value a"]]`,
		`"search", "pattern":"?.*", "n":5`:          `[[1,4,"c.\nd"]]`,
		`"search", "pattern":"b\\*"`:                `[[1,2,"b\\"]]`,
	} {
		reply, _ := s.Request("history_request", json.RawMessage(`{"hist_access_type":`+query+`}`))
		got, _ := json.Marshal(reply["history"])
		equal(t, query, string(got), want)
	}
}

func TestInput(t *testing.T) {
	s := start(t, loopback, mock{})
	other := kerneltest.Connect(t, s.kernel.Connection(), "other")
	defer other.Close()

	for _, command := range []string{"ask", "password"} {
		id := s.Start("print before\n" + command + " Name:")
		question := s.Receive(s.Stdin)
		equal(t, "question", question.Content, object{"prompt": "Name:", "password": command == "password"})
		equal(t, "parent", question.Parent["msg_id"], id)
		other.Send(other.Stdin, "input_reply", object{"value": "not asked"})
		s.Send(s.Stdin, "input_reply", object{"value": "Ada"})
		_, outputs := s.Wait(s.Shell, id)
		equal(t, "output", outputs.Text(), "beforeAda\n")
	}

	reply, _ := s.Request("execute_request", object{"code": "ask"})
	equal(t, "without allow_stdin", reply["evalue"], "EOF")

	id := s.Start("ask")
	s.Receive(s.Stdin)
	s.Send(s.Stdin, "input_reply", object{"value": "\x04"})
	reply, _ = s.Wait(s.Shell, id)
	equal(t, "after Ctrl-D", reply["evalue"], "EOF")

	id = s.Start("ask")
	s.Receive(s.Stdin)
	s.Interrupt()
	reply, _ = s.Wait(s.Shell, id)
	equal(t, "after an interrupt", reply["evalue"], "context canceled")
}

func TestInputFromAClientWithoutStdin(t *testing.T) {
	t.Parallel()
	s := start(t, loopback, mock{})
	connection := s.kernel.Connection()
	network, address := connection.Address(connection.ShellPort)
	shell, err := kerneltest.Open(network, address, "DEALER", "")
	if err != nil {
		t.Fatal(err)
	}
	reply, _ := s.Wait(shell, s.Send(shell, "execute_request", object{"code": "ask", "allow_stdin": true}))
	equal(t, "error", reply["evalue"], "the client is not connected")
	equal(t, "closing", shell.Close(), nil)
}

func TestComms(t *testing.T) {
	s := start(t, loopback, mock{run: func(_ context.Context, out *kernel.Output) {
		out.Comm(kernel.Comm{Kind: kernel.CommOpen, ID: "w", Target: "jupyter.widget", Metadata: json.RawMessage(`{"version":"2.1.0"}`)})
	}})
	send := func(kind string, content object, buffers ...[]byte) kerneltest.Outputs {
		return s.Outputs(s.Send(s.Shell, kind, content, buffers...))
	}
	open := func(query object) any {
		reply, _ := s.Request("comm_info_request", query)
		return reply["comms"]
	}

	_, outputs := s.Request("execute_request", object{"code": "run", "silent": true})
	equal(t, "opening", outputs[0].Content, object{"comm_id": "w", "target_name": "jupyter.widget", "data": object{}})
	equal(t, "metadata", outputs[0].Metadata, object{"version": "2.1.0"})

	equal(t, "an unknown target", send("comm_open", object{"comm_id": "u", "target_name": "unknown"}).Types(), []string{"comm_close"})
	send("comm_open", object{"comm_id": "e", "target_name": "echo"})
	equal(t, "open comms", open(object{}), object{"w": object{"target_name": "jupyter.widget"}, "e": object{"target_name": "echo"}})

	echo := send("comm_msg", object{"comm_id": "e", "data": object{"n": 1}}, []byte{0, 255})[0]
	equal(t, "echo", echo.Content, object{"comm_id": "e", "data": object{"n": 1.0}})
	equal(t, "buffers", echo.Buffers, [][]byte{{0, 255}})
	equal(t, "a failed callback", send("comm_msg", object{"comm_id": "broken"}).Text(), "Error: the callback failed\n")

	send("comm_close", object{"comm_id": "e"})
	equal(t, "open comms of one target", open(object{"target_name": "echo"}), object{})
}

func TestQuestionsAndCommsOvertakeALongCell(t *testing.T) {
	s := start(t, loopback, mock{})
	running, queued := s.Start("wait"), s.Start("print after")
	reply, _ := s.Request("complete_request", object{"code": "a"})
	equal(t, "matches", reply["matches"], []any{"aa"})
	equal(t, "the status afterwards", s.Next(running).Content, object{"execution_state": "busy"})
	reply, _ = s.Request("inspect_request", object{"code": "help", "cursor_pos": 0})
	equal(t, "help", reply["data"], object{"text/plain": "help"})
	for n := range 2000 { // more than the queue holds
		echo := s.Outputs(s.Send(s.Shell, "comm_msg", object{"comm_id": "e", "data": object{"n": n}}))
		equal(t, "echo", echo[0].Content["data"], object{"n": float64(n)})
	}
	s.Interrupt()
	s.Wait(s.Shell, running)
	_, outputs := s.Wait(s.Shell, queued)
	equal(t, "the queued cell", outputs.Text(), "after")
}

func TestTheThreeKindsOfInterrupt(t *testing.T) {
	abandoned, stopped, cleaning := make(chan struct{}, 1), make(chan struct{}, 1), make(chan struct{})
	s := start(t, loopback, mock{abandoned: abandoned, stopped: stopped, run: func(ctx context.Context, _ *kernel.Output) {
		<-ctx.Done()
		<-cleaning
	}})
	heard := func() []int { return []int{len(abandoned), len(stopped)} }
	id := s.Start("run")
	for s.Next(id).Type() != "execute_input" {
	}
	s.Interrupt()
	equal(t, "after the first", heard(), []int{0, 0})
	equal(t, "the status of a cell that goes on", s.Next(id).Content, object{"execution_state": "busy"})
	s.Interrupt()
	equal(t, "after the second", heard(), []int{1, 0})
	close(cleaning)
	s.Wait(s.Shell, id)
	s.Interrupt()
	equal(t, "when idle", heard(), []int{1, 1})
}

func TestACellKnowsItsPlace(t *testing.T) {
	s := start(t, loopback, mock{})
	s.Metadata = object{"cellId": "b", "deletedCells": []string{"a", "c"}, "recordTiming": false}
	_, outputs := s.Execute("place")
	equal(t, "place", outputs.Text(), "{b [a c]}")
}
