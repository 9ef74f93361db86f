//go:build unix

package e2e

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/basinbook/basinbook/internal/need"
)

func TestClients(t *testing.T) {
	t.Parallel()
	for name, modules := range map[string][]string{
		"captures.py":      {"nbclient"},
		"conformance.py":   {"jupyter_kernel_test"},
		"console.py":       {"jupyter_console", "pexpect"},
		"run_papermill.py": {"papermill"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Python(t, modules...)
			run(t, script(t, name))
		})
	}
}

func TestPapersUnderNbclient(t *testing.T) {
	need.All(t, "runs both papers with no compiler")
	t.Parallel()
	for _, name := range []string{"lbsb-grey-images", "cnn-linear-programming"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			need.Python(t, "nbclient")
			path, err := filepath.Abs(filepath.Join(moduleRoot, "notebooks", name+".ipynb"))
			check(t, err)
			cmd := script(t, "run_nbclient.py", path)
			cmd.Env = append(cmd.Env, compilerOff)
			run(t, cmd)
		})
	}
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}

// serve starts a web server and waits until it answers.
func serve(t testing.TB, cmd *exec.Cmd, url string) {
	t.Helper()
	logTo(t, cmd)
	check(t, cmd.Start())
	eventually(t, url, func() bool {
		response, err := http.Get(url)
		return err == nil && response.Body.Close() == nil
	})
}

// serveJupyter starts a Jupyter server on loopback, with its default rate limits.
func serveJupyter(t testing.TB, cmd *exec.Cmd) (url, token string) {
	t.Helper()
	port, token := freePort(t), rand.Text()
	cmd.Args = append(cmd.Args, "--no-browser", "--allow-root", "--ip=127.0.0.1", fmt.Sprint("--port=", port), "--port-retries=0")
	cmd.Env = append(cmd.Env, "JUPYTER_TOKEN="+token)
	url = fmt.Sprint("http://127.0.0.1:", port)
	serve(t, cmd, url+"/api")
	return url, token
}

func TestJupyterServer(t *testing.T) {
	t.Parallel()
	need.Python(t, "jupyter_server", "websocket")
	url, token := serveJupyter(t, command(t, "python3", "-m", "jupyter_server"))
	run(t, script(t, "server.py", url, token))
}

func TestREPLOnATerminal(t *testing.T) {
	t.Parallel()
	need.Python(t, "pexpect")
	program, err := build()
	check(t, err)
	run(t, script(t, "repl.py", program))
}
