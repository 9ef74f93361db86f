//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/basinbook/basinbook/internal/need"
)

// WebDriver's codes for keys that have no character. releaseKeys lets go of Shift.
const (
	tabKey      = "\ue004"
	enterKey    = "\ue007"
	shiftKey    = "\ue008"
	endKey      = "\ue010"
	releaseKeys = "\ue000"
)

// A browser is a headless Chromium, driven through WebDriver.
type browser struct {
	t   testing.TB
	url string
	// dir is the folder of the notebook that JupyterLab shows.
	dir string
}

func openBrowser(t testing.TB) *browser {
	t.Helper()
	chromium := need.Program(t, "chromium", "Debian's chromium")
	need.Program(t, "chromedriver", "Debian's chromium-driver")
	port := freePort(t)
	b := &browser{t: t, url: fmt.Sprint("http://127.0.0.1:", port)}
	driver := command(t, "chromedriver", fmt.Sprint("--port=", port))
	driver.Cancel, driver.WaitDelay = nil, 0 // it has to outlive the test, to close the browser
	serve(t, driver, b.url+"/status")
	t.Cleanup(func() { _ = driver.Process.Kill() })

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--disable-dev-shm-usage", "--window-size=1200,1800", "--user-data-dir=" + driver.Dir,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	var session struct{ SessionID string }
	b.call("POST", "/session", object{"capabilities": object{"alwaysMatch": object{"goog:chromeOptions": object{"binary": chromium, "args": args}}}}, &session)
	b.url += "/session/" + session.SessionID
	t.Cleanup(func() { b.call("DELETE", "", nil, nil) })
	return b
}

func (b *browser) call(method, path string, body object, value any) {
	b.t.Helper()
	var text bytes.Buffer
	if body != nil {
		check(b.t, json.NewEncoder(&text).Encode(body))
	}
	request, err := http.NewRequest(method, b.url+path, &text)
	check(b.t, err)
	response, err := http.DefaultClient.Do(request)
	check(b.t, err)
	var answer struct{ Value json.RawMessage }
	check(b.t, errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close()))
	if response.StatusCode != http.StatusOK {
		b.t.Fatalf("%s %v: %.500s", path, body, answer.Value)
	}
	if value != nil {
		check(b.t, json.Unmarshal(answer.Value, value))
	}
}

// eval returns the value of a JavaScript expression, in which $ finds an element and $$ all such.
func (b *browser) eval(expression string) (value any) {
	b.t.Helper()
	const prelude = "const $ = s => document.querySelector(s), $$ = s => [...document.querySelectorAll(s)]; return "
	b.call("POST", "/execute/sync", object{"script": prelude + expression, "args": []any{}}, &value)
	return value
}

func (b *browser) await(condition string) {
	b.t.Helper()
	eventually(b.t, condition, func() bool { return b.eval("!!("+condition+")") == true })
}

// element waits for a CSS selector to match, and returns the element's path in WebDriver.
func (b *browser) element(selector string) string {
	b.t.Helper()
	find := fmt.Sprintf("$(%q)", selector)
	b.await(find)
	return fmt.Sprint("/element/", b.eval(find).(object)["element-6066-11e4-a52e-4f735466cecf"])
}

func (b *browser) click(selector string) {
	b.t.Helper()
	b.call("POST", b.element(selector)+"/click", object{}, nil)
}

func (b *browser) press(selector, keys string) {
	b.t.Helper()
	b.call("POST", b.element(selector)+"/value", object{"text": keys}, nil)
}

func (b *browser) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("BASINBOOK_TEST_SCREENSHOTS"); dir != "" {
		var picture []byte
		b.call("GET", "/screenshot", nil, &picture)
		check(b.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o644))
	}
}
