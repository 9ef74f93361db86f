//go:build unix

package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/basinbook/basinbook/internal/need"
	"github.com/basinbook/basinbook/notebooks"
	ipynb "github.com/basinbook/basinbook/notebooks/notebook"
	"golang.org/x/tools/txtar"
)

var (
	published     = flag.Bool("published", false, "test published pages, which takes builds for js/wasm and some minutes")
	publishedLong = flag.Bool("published-long", false, "with -published, also run the tutorials that design large networks")
)

// A site is published notebooks behind a plain static server.
type site struct {
	dir, url, printed string
	sent              atomic.Int64
}

// publishAll publishes the notebooks and scripts at the top of some files.
func publishAll(t *testing.T, files fs.FS) *site {
	t.Helper()
	if !*published {
		t.Skip("needs -published")
	}
	names, err := fs.Glob(files, "*.ipynb")
	check(t, err)
	scripts, err := fs.Glob(files, "*.go")
	check(t, err)
	cmd := command(t, "basinbook", slices.Concat([]string{"publish", "-o", "site"}, names, scripts)...)
	check(t, os.CopyFS(cmd.Dir, files))
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	s := &site{dir: cmd.Dir, printed: string(output)}
	static := http.FileServer(http.Dir(cmd.Dir))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { static.ServeHTTP(counter{w, &s.sent}, r) }))
	t.Cleanup(server.Close)
	s.url = server.URL + "/site/"
	return s
}

type counter struct {
	http.ResponseWriter
	bytes *atomic.Int64
}

func (c counter) Write(p []byte) (int, error) {
	c.bytes.Add(int64(len(p)))
	return c.ResponseWriter.Write(p)
}

func publishSamples(t *testing.T) *site {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/published.txtar")
	check(t, err)
	files, err := txtar.FS(archive)
	check(t, err)
	return publishAll(t, files)
}

// A reader uses a published page. Code cells count from 0.
type reader struct{ *browser }

func codeCell(i int) string { return fmt.Sprintf("$$('section.cell')[%d]", i) }

func (r reader) open(url string) {
	r.t.Helper()
	r.call("POST", "/url", object{"url": url}, nil)
	r.await("$('.toolbar')")
}

// find returns the path in WebDriver of the element that an expression gives.
func (r reader) find(expression string) string {
	r.t.Helper()
	r.await(expression)
	r.eval("(" + expression + ").scrollIntoView({block: 'center'})")
	return fmt.Sprint("/element/", r.eval(expression).(object)["element-6066-11e4-a52e-4f735466cecf"])
}

func (r reader) push(within, name string) {
	r.t.Helper()
	r.call("POST", r.find(fmt.Sprintf("[...%s.querySelectorAll('button')].find(b => b.textContent == %q)", within, name))+"/click", object{}, nil)
}

func (r reader) keys(expression, keys string) {
	r.t.Helper()
	r.call("POST", r.find(expression)+"/value", object{"text": keys}, nil)
}

func (r reader) edit(i int, source string) {
	r.t.Helper()
	const selectAll = "\ue009a"
	editor := codeCell(i) + ".querySelector('[role=textbox]')"
	r.keys(editor, selectAll)
	r.keys(editor, source)
}

func (r reader) awaitIdle() {
	r.t.Helper()
	for start := time.Now(); r.eval("!!$('.toolbar.busy')") == true; time.Sleep(20*time.Millisecond + time.Since(start)/50) {
		if time.Since(start) > 20*time.Minute {
			r.t.Fatal("the page is still running")
		}
	}
}

func (r reader) run(i int) {
	r.t.Helper()
	r.push(codeCell(i), "Run")
	r.awaitIdle()
}

// shown returns the text below a cell's editor.
func (r reader) shown(i int) string {
	return strings.TrimSpace(r.eval("[..." + codeCell(i) + ".children].slice(1).map(e => e.innerText).join('')").(string))
}

func (r reader) expect(i int, want string) {
	r.t.Helper()
	if got := r.shown(i); !strings.Contains(got, want) || want == "" && got != "" {
		r.t.Errorf("cell %d shows %.500q, want %q", i, got, want)
	}
}

func (r reader) download() *ipynb.Notebook {
	r.t.Helper()
	r.eval("HTMLAnchorElement.prototype.click = () => {}, URL.createObjectURL = blob => blob.text().then(text => window.saved = text), null")
	r.push("document", "Download")
	r.await("window.saved")
	nb, err := ipynb.Parse("saved.ipynb", []byte(r.eval("window.saved").(string)))
	check(r.t, err)
	return nb
}

func TestPublishedPage(t *testing.T) {
	s := publishSamples(t)
	b := openBrowser(t)
	test := func(name, page string, body func(*testing.T, reader)) {
		t.Run(name, func(t *testing.T) {
			r := reader{&browser{t: t, url: b.url}}
			r.open(s.url + page + ".html")
			defer r.eval("localStorage.clear()")
			body(t, r)
		})
	}
	test("an edited cell", "basics", func(t *testing.T, r reader) {
		editAndRun(r)
		if sent := s.sent.Swap(0); sent > 15e6 {
			t.Errorf("the first visit took %d bytes", sent)
		}
		r.open(s.url + "basics.html")
		r.run(2)
		r.expect(2, "420")
		if sent := s.sent.Load(); sent > 1e6 {
			t.Errorf("the second visit took %d bytes", sent)
		}
		if cell := r.download().Cells[3]; cell.Source != "x * 20" || len(cell.Outputs) != 1 || cell.Outputs[0].Data["text/plain"] != "420" {
			t.Errorf("the download has %+v", cell)
		}
		r.edit(0, "x := 1")
		r.run(2)
		r.expect(2, "20")
		r.push("document", "Reset")
		r.open(s.url + "basics.html")
		r.run(2)
		r.expect(2, "42")
	})
	test("completion", "basics", func(t *testing.T, r reader) {
		r.edit(1, `"é" + strings.ToUpp`)
		r.await("$('[role=option]')?.textContent.startsWith('ToUpper')")
		eventually(t, "the completion to be taken", func() bool { // not in the first moments of the list
			r.click("[role=option]")
			return r.eval("!$('[role=option]')") == true
		})
		r.keys("document.activeElement", `("a")`+shiftKey+enterKey+releaseKeys)
		r.awaitIdle()
		r.expect(1, "éA")
	})
	test("stop", "busy", func(t *testing.T, r reader) {
		for i := 1; i <= 4; i++ {
			stopBusyCell(r, i)
			r.expect(i, "nterrupted")
		}
		r.run(6)
		r.expect(6, "stopped 4 times")
		stopBusyCell(r, 5)
		r.expect(5, "starting Go again")
		r.edit(1, "1")
		r.run(1)
		r.expect(1, "1")
	})
	test("memory", "memory", func(t *testing.T, r reader) {
		for i, want := range []string{"7 degrees true", "stack overflow", "7 degrees", "-rw"} {
			r.run(i)
			r.expect(i, want)
		}
	})
	test("files and modules", "data", func(t *testing.T, r reader) {
		r.push("document", "Run all")
		r.awaitIdle()
		for i, want := range []string{"1,2", "[parts/a.txt]", "ac true", "HELLO, YOU", "[2 4]", "cannot run in a browser", "it runs a shell command", "No such file"} {
			r.expect(i, want)
		}
		r.edit(0, `zlib.NewWriter(nil)`)
		r.run(0)
		r.expect(0, "published without the package compress/zlib")
		if want := "  with numbers.csv\n  with parts/a.txt\n"; !strings.Contains(s.printed, want) || !strings.Contains(s.printed, ".secret is not published") {
			t.Errorf("publish printed %s", s.printed)
		}
	})
	test("outputs", "outputs", func(t *testing.T, r reader) {
		r.run(0)
		r.expect(0, "<img src=x>")
		if r.eval("!window.ran && !$('main img[src=x]') && !!$('main b') && !!$('.output .katex')") != true {
			t.Errorf("the cell shows %s", r.eval(codeCell(0)+".innerHTML"))
		}
		r.push(codeCell(1), "Run")
		r.keys("$('input')", "Ada"+enterKey)
		r.awaitIdle()
		r.expect(1, "hello Ada")
		r.run(2)
		r.expect(2, "100000")
		r.push(codeCell(3), "Run")
		r.await("$('progress')")
		r.call("POST", r.find("$('input[type=checkbox]')")+"/click", object{}, nil)
		r.awaitIdle()
		r.expect(3, "steered")
		r.run(4)
		r.push(codeCell(4), "More")
		r.awaitIdle()
		r.expect(4, "clicks: 1")
	})
	test("links", "basics", func(t *testing.T, r reader) {
		r.click("main a")
		r.await("location.href.endsWith('data.html#top')")
		r.click("nav a")
		r.await("$$('main a').length == 5")
	})
}

func editAndRun(r reader) {
	r.t.Helper()
	r.edit(2, "x * 20")
	r.run(2)
	r.expect(2, "420")
	r.expect(1, "")
}

func stopBusyCell(r reader, i int) {
	r.t.Helper()
	r.push(codeCell(i), "Run")
	r.await(codeCell(i) + ".querySelector('.outputs').textContent.includes('busy')")
	r.push("document", "Stop")
	r.awaitIdle()
}

func TestPublishedPageInFirefox(t *testing.T) {
	s := publishSamples(t)
	firefox := need.Program(t, "firefox-esr", "Debian's firefox-esr")
	need.Program(t, "geckodriver", "conda-forge's geckodriver")
	port := freePort(t)
	r := reader{&browser{t: t, url: fmt.Sprint("http://127.0.0.1:", port)}}
	driver := command(t, "geckodriver", fmt.Sprint("--port=", port), "--websocket-port=0")
	driver.Cancel, driver.WaitDelay = nil, 0 // it has to outlive the test, to close the browser
	serve(t, driver, r.url+"/status")
	t.Cleanup(func() { _ = driver.Process.Kill() })
	var session struct{ SessionID string }
	options := object{"binary": firefox, "args": []string{"-headless"}, "prefs": object{"network.dns.disabled": true}}
	r.call("POST", "/session", object{"capabilities": object{"alwaysMatch": object{"moz:firefoxOptions": options}}}, &session)
	r.url += "/session/" + session.SessionID
	t.Cleanup(func() { r.call("DELETE", "", nil, nil) })

	r.open(s.url + "basics.html")
	editAndRun(r)
	r.screenshot("firefox")
	r.open(s.url + "busy.html")
	stopBusyCell(r, 1)
	r.expect(1, "nterrupted")
}

func TestPublishedPreview(t *testing.T) {
	s := publishSamples(t)
	cmd := command(t, "basinbook", "publish", "basics.go", "-o", ".", "--serve")
	cmd.Dir = s.dir
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	var root string
	for lines := bufio.NewScanner(stdout); root == "" && lines.Scan(); {
		if rest, ok := strings.CutPrefix(lines.Text(), "Serving "); ok {
			root, _, _ = strings.Cut(rest, "basics.html")
		}
	}
	for path, want := range map[string]string{"": "<title>Basics</title>", ".secret": "not found", "numbers.csv": "not found"} {
		response, err := http.Get(root + path)
		check(t, err)
		text, err := io.ReadAll(response.Body)
		check(t, err)
		if _ = response.Body.Close(); !strings.Contains(string(text), want) {
			t.Errorf("/%s gives %.200s", path, text)
		}
	}
}

var longTutorials = []string{"grey-memories-compared.ipynb", "kinds-of-damage.ipynb", "lbsb-grey-images.ipynb"}

// refusals holds what the cells that cannot run say that they need.
var refusals = map[string]string{"untidy-data.ipynb": " a database engine. days, from a cell above that cannot. a database engine. a database engine." +
	" days, from a cell above that cannot. figure, from a cell above that cannot."}

// What the browser shows is downloaded, and checked against a native run.
func TestPublishedTutorials(t *testing.T) {
	s := publishAll(t, notebooks.Tutorials)
	names, err := fs.Glob(notebooks.Tutorials, "*.ipynb")
	check(t, err)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			if slices.Contains(longTutorials, name) && !*publishedLong {
				t.Skip("takes minutes in a browser; run with -published-long")
			}
			t.Parallel()
			r := reader{openBrowser(t)}
			r.call("POST", "/goog/cdp/execute", object{"cmd": "Emulation.setDeviceMetricsOverride",
				"params": object{"width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": false}}, nil)
			r.open(s.url + strings.TrimSuffix(name, ".ipynb") + ".html")
			r.push("document", "Run all")
			r.awaitIdle()
			problems := r.eval("$$('.note, .failure').map(e => e.textContent).join('').replaceAll('This cell cannot run in a browser, and keeps its stored output: it needs', '')")
			if problems != refusals[name] {
				t.Error(problems)
			}
			if r.eval("document.documentElement.scrollWidth <= 390") != true {
				t.Error("the page is wider than a phone")
			}
			nb := r.download()
			if name == "recall-widgets.ipynb" {
				moveSliders(r)
			}
			for _, cell := range nb.Cells {
				if strings.Contains(cell.Source, "widget.") { // a run without a client shows text in their place
					cell.Metadata["tags"] = []any{ipynb.TagVaries}
				}
			}
			text, err := nb.Encode()
			check(t, err)
			check(t, os.WriteFile(filepath.Join(s.dir, name), text, 0o644))
			native := command(t, "basinbook", "check", filepath.Join(s.dir, name))
			if name == "cnn-linear-programming.ipynb" {
				// A few of its recalls turn on the last bit of a sum, and WebAssembly has no fused multiplication.
				native.Env = append(native.Env, "GODEBUG=cpu.avx2=off")
			}
			run(t, native)
		})
	}
}

func moveSliders(r reader) {
	r.t.Helper()
	const homeKey = "\ue011"
	for label, key := range map[string]string{"flipped cells": endKey, "sigma": homeKey} {
		slider := fmt.Sprintf("$('input[aria-label=%q]')", label)
		picture := slider + ".closest('.cell').querySelector('img').src"
		before := r.eval(picture)
		r.keys(slider, key)
		if r.awaitIdle(); r.eval(picture) == before {
			r.t.Errorf("the slider %q changes nothing", label)
		}
	}
}
