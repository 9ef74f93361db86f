//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/basinbook/basinbook/internal/need"
)

const (
	editor = ".jp-Cell.jp-mod-active .cm-content"
	// output is the JavaScript for the outputs of the cell that was run last, which is above the active one.
	output = "$$('.jp-CodeCell .jp-OutputArea').at(-2)"
	// storedOutputs is the same as the notebook would save them.
	storedOutputs = "jupyterapp.shell.currentWidget.model.toJSON().cells.at(-2).outputs"
	idle          = "$('.jp-Notebook-ExecutionIndicator[data-status=idle]')"
)

// runCell types code in the notebook's last cell and presses Shift-Enter, which adds another.
func (b *browser) runCell(code string) {
	b.t.Helper()
	cells := b.eval("$$('.jp-CodeCell').length")
	b.click(editor)
	b.press(editor, code+shiftKey+enterKey+releaseKeys)
	b.await(fmt.Sprint("$$('.jp-CodeCell').length > ", cells))
}

func (b *browser) awaitOutput(text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("%s.innerText.includes(%q)", output, text))
}

// openLab runs `basinbook lab` and opens a new notebook in it.
func openLab(t testing.TB) *browser {
	t.Helper()
	need.All(t, "starts JupyterLab and a browser")
	need.Python(t, "jupyterlab", "jupyterlab_widgets")
	b := openBrowser(t)
	lab := command(t, "basinbook", "lab", "--expose-app-in-browser", "--LabApp.extension_manager=readonly",
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
	lab.Env = append(lab.Env, compilerOff, "TMPDIR="+lab.Dir)
	notebook, err := json.Marshal(object{
		"nbformat": 4, "nbformat_minor": 4, "cells": []object{{"cell_type": "code", "source": "", "metadata": object{}, "outputs": []any{}, "execution_count": nil}},
		"metadata": object{"kernelspec": object{"name": "basinbook", "display_name": "Go (basinbook)", "language": "go"}},
	})
	check(t, err)
	check(t, os.WriteFile(filepath.Join(lab.Dir, "new.ipynb"), notebook, 0o644))
	b.dir = lab.Dir
	url, token := serveJupyter(t, lab)
	b.call("POST", "/url", object{"url": url + "/doc/tree/new.ipynb?token=" + token}, nil)
	b.await(idle + " && !$('#jupyterlab-splash') && /Idle/.test($('#jp-main-statusbar').innerText)")
	return b
}

func TestJupyterLab(t *testing.T) {
	t.Parallel()
	b := openLab(t)
	defer b.screenshot("dark") // or whatever went wrong

	b.runCell("answer := 6 * 7; answer")
	b.awaitOutput("42")

	b.click(editor)
	b.press(editor, "strings.ToUp"+tabKey)
	b.await("$$('.jp-Completer-item').some(item => item.innerText.includes('ToUpperSpecial'))")
	b.screenshot("completion")
	b.press(editor, enterKey)
	b.runCell(`("go")`)
	b.awaitOutput("GO")

	b.runCell(`chart.Line([]int{1, 2, 3}, []int{1, 4, 9}, chart.Title("Squares"))`)
	b.await(output + ".querySelector('img')?.naturalWidth > 100")

	b.runCell(`fmt.Println("spinning"); for {}`)
	b.awaitOutput("spinning")
	b.click("[data-command='notebook:interrupt-kernel']")
	b.await(idle + " && /interrupted/i.test(" + output + ".innerText)")

	b.runCell(`widget.Interact(func(n int) pattern.Grid { return pattern.Letters()[n] }, widget.NewIntSlider("letter", 0, 5, answer-42))`)
	const picture = "$('.widget-output img')?.src"
	b.await(picture)
	before := b.eval(picture)
	b.press(".noUi-handle", endKey)
	b.await(fmt.Sprintf("%s && %[1]s != %q", picture, before))
	b.screenshot("light")

	b.eval("void jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
	b.await("document.body.dataset.jpThemeLight == 'false' && !$('#jupyterlab-splash')")
}

// stopFloods starts each kind of endless output, calls wait, and clicks on Stop. It returns how long each took to end.
func (b *browser) stopFloods(wait func()) map[string]time.Duration {
	took := map[string]time.Duration{}
	for n, flood := range []string{`fmt.Println("line", i)`, `fmt.Println("line", i); log.Print(i)`, `fmt.Print(i, " ")`, `display.Show(i)`} {
		b.runCell("for i := 0; ; i++ { " + flood + " }")
		wait()
		start := time.Now()
		b.click("[data-command='notebook:interrupt-kernel']")
		b.await(idle + " && !$$('.jp-InputPrompt').some(p => p.textContent.includes('*'))")
		took[flood] = time.Since(start)
		b.screenshot(fmt.Sprint("flood", n))
		b.await("/Interrupted/.test(JSON.stringify(" + storedOutputs + ".at(-1)))")
		b.eval("void jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
	}
	return took
}

func TestStopEndsAFloodInJupyterLab(t *testing.T) {
	t.Parallel()
	b := openLab(t)
	b.stopFloods(func() {
		// The flood is past what the kernel shows, or past the messages that jupyter_server would take at once.
		b.await("(all => all.length > 3000 || /too much text/.test(JSON.stringify(all.at(-1))))(" + storedOutputs + ")")
	})
}

// BenchmarkStopInJupyterLab needs the machine to itself.
func BenchmarkStopInJupyterLab(b *testing.B) {
	const floodTime, limit = 10 * time.Second, 2 * time.Second
	lab := openLab(b)
	for b.Loop() {
		for flood, took := range lab.stopFloods(func() { time.Sleep(floodTime) }) {
			if b.Logf("%v to stop %s", took, flood); took > limit {
				b.Error("that is too long")
			}
		}
	}
}

func TestASliderSteersARunningCellInJupyterLab(t *testing.T) {
	t.Parallel()
	b := openLab(t)
	defer b.screenshot("steering")
	b.runCell(`speed := widget.NewIntSlider("speed", 0, 9, 0); speed.OnChange(func(n int) { fmt.Println("callback", n) }); speed`)
	b.runCell(`fmt.Println("looping"); for speed.Value() < 9 { time.Sleep(time.Millisecond) }; fmt.Println("steered")`)
	b.awaitOutput("looping")

	b.click(editor)
	b.press(editor, "strings.ToUp"+tabKey)
	b.await("$$('.jp-Completer-item').some(item => item.innerText.includes('ToUpperSpecial'))")
	b.press(editor, enterKey)
	b.await("$('.jp-Notebook-ExecutionIndicator[data-status=busy]')")

	b.press(".noUi-handle", endKey)
	b.awaitOutput("steered\ncallback 9")
}
