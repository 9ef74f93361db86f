package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"
	"unicode"

	"github.com/basinbook/basinbook/engine/syntax"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/engine/worker"
	"github.com/basinbook/basinbook/internal/frontend"
	"github.com/peterh/liner"
)

// completionTime bounds the wait for completions, during which the keyboard is dead.
const completionTime = 2 * time.Second

// lineBreak stands for the end of a line in a recalled cell, since the editor has only one line.
const lineBreak = " ␤ "

// A terminal edits lines. Between prompts it is in its usual mode, in which Ctrl-C is a signal.
type terminal struct {
	editor         *liner.State
	usual, editing liner.ModeApplier
	worker         *worker.Worker
	history        history
	recalled       []string          // the further lines of a cell from the history
	console        frontend.Frontend // asks for passwords where the editor cannot
}

func openTerminal(w *worker.Worker) *terminal {
	// A Ctrl-C that comes just after its cell has ended must not end the REPL.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)

	t := &terminal{worker: w, console: frontend.Attached()}
	t.usual, _ = liner.TerminalMode() // fails only on what is no terminal
	t.editor = liner.NewLiner()
	t.editing, _ = liner.TerminalMode()
	t.editor.SetCtrlCAborts(true)
	t.editor.SetMultiLineMode(true)
	t.editor.SetTabCompletionStyle(liner.TabPrints)
	t.history = openHistory(t.editor.AppendHistory)
	return t
}

func (t *terminal) close() { _ = t.editor.Close() }

func (t *terminal) read(prompt string, with func(string) (string, error)) (string, error) {
	_ = t.editing.ApplyMode()
	defer func() { _ = t.usual.ApplyMode() }()
	line, err := with(prompt)
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", errAborted
	case errors.Is(err, io.EOF):
		fmt.Println()
	}
	return line, err
}

func (t *terminal) code(prompt, above string) (string, error) {
	if len(t.recalled) > 0 {
		line := t.recalled[0]
		t.recalled = t.recalled[1:]
		fmt.Println(prompt + line)
		return line, nil
	}
	t.editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		return t.complete(above, line, len(string([]rune(line)[:cursor])))
	})
	line, err := t.read(prompt, t.editor.Prompt)
	lines := strings.Split(line, lineBreak)
	t.recalled = lines[1:]
	return lines[0], err
}

func (t *terminal) remember(cell string) {
	if strings.TrimSpace(cell) != "" {
		entry := strings.ReplaceAll(cell, "\n", lineBreak)
		t.editor.AppendHistory(entry)
		t.history.add(entry)
	}
}

func (t *terminal) input(printed string, request wire.Input) (string, error) {
	t.editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		return string([]rune(line)[:cursor]), []string{"\t"}, string([]rune(line)[cursor:])
	})
	// The editor redraws the whole line, so what the cell printed there becomes its prompt.
	prompt := printed + request.Prompt
	if strings.ContainsFunc(prompt, func(r rune) bool { return unicode.Is(unicode.C, r) }) {
		fmt.Println(request.Prompt)
		prompt = ""
	}
	fmt.Print("\r")
	switch {
	case !request.Password:
		return t.read(prompt, t.editor.Prompt)
	case liner.TerminalSupported():
		return t.read(prompt, t.editor.PasswordPrompt)
	}
	return t.console.Password(prompt)
}

// complete answers the Tab key, which at the start of a line indents.
func (t *terminal) complete(above, line string, cursor int) (head string, words []string, tail string) {
	if strings.TrimSpace(line[:cursor]) == "" {
		// The editor cannot measure a tab, so it gets one only where spaces would change the meaning.
		if _, indent := syntax.Readiness(above + line); above != "" && indent == "" {
			return line[:cursor], []string{"\t"}, line[cursor:]
		}
		return line[:cursor], []string{"    "}, line[cursor:]
	}
	ctx, cancel := context.WithTimeout(context.Background(), completionTime)
	defer cancel()
	reply, err := t.worker.Query(ctx, wire.At(wire.Complete, above+line, len(above)+cursor))
	found := reply.Completion
	if err != nil || found.Start < len(above) {
		return "", nil, ""
	}
	for _, match := range found.Matches {
		words = append(words, match.Text)
	}
	return line[:found.Start-len(above)], words, line[found.End-len(above):]
}
