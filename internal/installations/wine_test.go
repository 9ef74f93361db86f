//go:build linux && amd64

package installations

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/kernel"
	"github.com/basinbook/basinbook/kernel/kerneltest"
	"github.com/basinbook/basinbook/notebooks/notebook"
)

// windows is a shell with a Wine of its own, and the Windows build of the program.
type windows struct {
	shell
	wine, program string
}

// forWindows leaves paths out of the compiled packages, so that the Go under Wine finds them in the same cache.
var forWindows = []string{"GOOS=windows", "GOFLAGS=-trimpath -buildvcs=false"}

func newWindows(t *testing.T) windows {
	s := newShell(t)
	wine, server := need.Program(t, "wine", "wine and wine64"), need.Program(t, "wineserver", "wine")
	mingw := need.Program(t, "x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64-win32")
	w := windows{s.with("WINEPREFIX="+s.path("wine"), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="), wine, s.with(forWindows...).build("basinbook.exe")}

	// Wine's services must not hold the pipes of the command that happens to start them.
	must(t, os.Mkdir(s.path("wine"), 0o755))
	must(t, w.command(server, "--persistent").Run())
	t.Cleanup(func() { w.run(server, "--kill"); w.run(server, "--wait") })
	must(t, w.command(w.underWine("wineboot", "--init")...).Run())
	source, err := filepath.Abs("testdata/bcryptprimitives.c")
	must(t, err)
	w.run(mingw, "-shared", "-o", "wine/drive_c/windows/system32/bcryptprimitives.dll", source, "-ladvapi32")
	return w
}

// underWine returns the command line for a Windows program. Debian's Wine has no preloader to reserve the address of
// Windows' shared data. With a heap at a random address, one process in about 4,000 fails to start, with "Internal error".
func (w windows) underWine(args ...string) []string {
	if w.command("setarch", "--addr-no-randomize", "true").Run() != nil { // Docker does not allow it by default
		return append([]string{w.wine}, args...)
	}
	return append([]string{"setarch", "--addr-no-randomize", w.wine}, args...)
}

func (w windows) step(name string, test func(windows)) {
	w.shell.step(name, func(s shell) { test(windows{s, w.wine, w.program}) })
}

func TestWindows(t *testing.T) {
	w := newWindows(t)
	w.step("cases", windows.runCases)
	w.step("kernel", windows.driveKernel)
	w.step("modules", windows.importModules)
}

// withGo builds the go command and its tools for Windows, from the source of the Go at hand.
func (w windows) withGo() windows {
	goEnv := func(name string) string { return strings.TrimSpace(w.run("go", "env", name)) }
	mend, err := filepath.Abs("testdata/wine_delete.go")
	must(w.T, err)
	w.writeJSON("overlay.json", map[string]map[string]string{"Replace": {filepath.Join(goEnv("GOROOT"), "src/cmd/go/delete.go"): mend}})
	w.with(forWindows...).run("go", "build", "-ldflags=-w", "-overlay=overlay.json", "-o", "goroot/bin/", "cmd/go")
	w.with(forWindows...).run("go", "build", "-ldflags=-w", "-pgo=off", "-o", "goroot/pkg/tool/windows_amd64/", "cmd/asm", "cmd/compile", "cmd/link")
	for _, name := range []string{"VERSION", "go.env", "lib", "pkg/include", "src"} {
		w.run("cp", "--recursive", filepath.Join(goEnv("GOROOT"), name), filepath.Join("goroot", name))
	}
	drive := func(path string) string { return "Z:" + strings.ReplaceAll(path, "/", `\`) }
	w.shell = w.with("WINEPATH="+drive(w.path("goroot/bin")), "GOROOT=", "GOCACHE="+drive(goEnv("GOCACHE")), "GOMODCACHE="+drive(goEnv("GOMODCACHE")),
		"GOPATH=", "GOPROXY=off", "GOSUMDB=off")
	return w
}

func (w windows) importModules() {
	w.write(withModules)
	w.run("go", "mod", "download", publishedModule)
	if got := strings.ReplaceAll(w.withGo().run(w.underWine(w.program, "run", "study/notes.go")...), "\r", ""); got != withModulesOutput {
		w.Errorf("printed\n%s\nwant\n%s", got, withModulesOutput)
	}
}

var cellSeparator = regexp.MustCompile(`(?m)^-- cell( fails.*)? --\n`)

// runCases runs each of the engine's cases as a notebook, in place, and compares the outputs that are saved.
func (w windows) runCases() {
	paths, err := filepath.Glob(repository + "/engine/testdata/cases/*.txt")
	if err != nil || len(paths) == 0 {
		w.Fatal("no cases: ", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txt") + ".ipynb"
		w.step(name, func(w windows) {
			w.Parallel()
			text, err := os.ReadFile(path)
			must(w.T, err)
			source, want, _ := strings.Cut(string(text), "-- stdout --\n")
			separators := append([][]string{{"", ""}}, cellSeparator.FindAllStringSubmatch(source, -1)...)
			var cells []kerneltest.Object
			for i, code := range cellSeparator.Split(source, -1) {
				metadata := kerneltest.Object{}
				if separators[i][1] != "" {
					metadata["tags"] = []string{notebook.TagRaises}
				}
				cells = append(cells, kerneltest.Object{"cell_type": "code", "source": code, "metadata": metadata, "outputs": []any{}})
			}
			w.writeJSON(name, kerneltest.Object{"nbformat": 4, "nbformat_minor": 4, "metadata": kerneltest.Object{}, "cells": cells})
			w.run(w.underWine(w.program, "run", name, "-o", name)...)
			if got := w.savedStdout(name); got != want {
				w.Errorf("printed\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func (s shell) writeJSON(name string, value any) {
	text, err := json.Marshal(value)
	must(s.T, err)
	must(s.T, os.WriteFile(s.path(name), text, 0o600))
}

func (s shell) savedStdout(name string) (printed string) {
	nb, err := notebook.Read(s.path(name))
	must(s.T, err)
	for _, cell := range nb.Cells {
		for _, output := range cell.Outputs {
			if output.Name == "stdout" {
				printed += output.Text
			} else if text, ok := output.Data.Text("text/plain"); ok && output.Type == notebook.Display {
				printed += text + "\n" // as display.Show prints it where there is no front end
			}
		}
	}
	return printed
}

func freePort(t *testing.T) (port int, release func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return listener.Addr().(*net.TCPAddr).Port, func() { must(t, listener.Close()) }
}

func (w windows) driveKernel() {
	c := kernel.Connection{Transport: "tcp", IP: "127.0.0.1", Key: "key", SignatureScheme: "hmac-sha256"}
	func() {
		for _, port := range []*int{&c.ShellPort, &c.ControlPort, &c.StdinPort, &c.IOPubPort, &c.HeartbeatPort} {
			var release func()
			*port, release = freePort(w.T)
			defer release()
		}
	}()
	w.writeJSON("connection.json", c)
	w.start(w.command(w.underWine(w.program, "kernel", "connection.json")...))
	client := kerneltest.Connect(w, c, "test")
	defer client.Close()
	expect := func(code, want string) {
		w.Helper()
		if _, outputs := client.Execute(code); !strings.Contains(outputs.Text(), want) {
			w.Errorf("%s\ngave %q, want %q", code, outputs.Text(), want)
		}
	}
	interrupt := func(code string) {
		w.Helper()
		id := client.Start(code)
		for client.Next(id).Type() != "stream" {
			continue
		}
		client.Interrupt()
		if reply, outputs := client.Wait(client.Shell, id); reply["ename"] != "Interrupted" {
			w.Errorf("%s\nended with %s", code, outputs.Text())
		}
	}

	expect("func twice(n int) int { return 2 * n }\nkept := twice(21)\nruntime.GOOS", "windows")
	interrupt("fmt.Println(kept)\nfor {}")
	expect("kept", "42")

	// The command's grandchild holds a port for as long as it lives.
	port, release := freePort(w.T)
	release()
	address := fmt.Sprint("127.0.0.1:", port)
	w.write(fmt.Sprintf("-- serve.go --\nl := must(net.Listen(`tcp`, %q))\nfmt.Println(`listening`)\nhttp.Serve(l, nil)", address))
	interrupt("!basinbook.exe run serve.go")
	w.await("the end of the command's children", func() bool {
		conn, err := net.Dial("tcp", address)
		return err != nil || conn.Close() != nil
	})

	expect("must(os.FindProcess(os.Getpid())).Kill()\nselect {}", "worker")
	expect("twice(4)", "8")
}
