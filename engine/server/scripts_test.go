package server

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/internal/atomicfile"
	"github.com/basinbook/basinbook/internal/need"
)

var update = flag.Bool("update", false, "write what the scripts print into them")

// A script is sections, each under a line that begins with ">>":
//
//	>> cell [ID]      a cell, and then, each line after "| ", all that it prints and shows
//	>> write PATH     a file
//	>> delete ID      the user deletes a cell
//	>> crash          a new server takes over from the journal
//	>> restart        a new server begins with nothing
//
// Those whose names begin with "package" need the compiler.
var heading = regexp.MustCompile(`(?m)^>> (\w+) ?(.*)\n`)

type script struct {
	*testing.T
	dir     string
	output  *os.File
	server  *Server
	journal wire.Journal
	deleted []string
	count   int
}

func TestScripts(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*.txt"))
	for _, path := range paths {
		path, _ := filepath.Abs(path)
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if got := newScript(t).play(string(text)); *update {
				t.Log(atomicfile.WriteFile(path, []byte(got)))
			} else if got != string(text) {
				t.Errorf("the script gave\n%s", got)
			}
		})
	}
}

func newScript(t *testing.T) *script {
	s := &script{T: t, dir: t.TempDir()}
	if strings.Contains(t.Name(), "/package") {
		need.All(t, "builds plugins")
		t.Setenv("BASINBOOK_COMPILER", "")
	}
	t.Chdir(s.dir)
	stdout := os.Stdout
	s.output, _ = os.Create(filepath.Join(t.TempDir(), "output"))
	os.Stdout = s.output
	t.Cleanup(func() {
		os.Stdout = stdout
		s.server.host.Session().StopGoroutines()
		_ = s.output.Close()
	})
	return s
}

func (s *script) play(text string) string {
	bodies := heading.Split(text, -1)
	got := bodies[0]
	for i, match := range heading.FindAllStringSubmatch(text, -1) {
		body, _, _ := strings.Cut("\n"+bodies[i+1], "\n|")
		body = strings.TrimPrefix(strings.TrimSuffix(body, "\n")+"\n", "\n")
		got += match[0] + body
		switch verb, arg := match[1], match[2]; verb {
		case "cell":
			for line := range strings.Lines(strings.ReplaceAll(s.run(arg, body), s.dir+string(filepath.Separator), "")) {
				got += strings.TrimRight("| "+line, " \n") + "\n"
			}
		case "write":
			if err := cmp.Or(os.MkdirAll(filepath.Dir(arg), 0o777), os.WriteFile(arg, []byte(body), 0o666)); err != nil {
				s.Fatal(err)
			}
		case "delete":
			s.deleted = append(s.deleted, arg)
		case "crash":
			s.server, s.journal.Why = nil, "the worker was killed"
		case "restart":
			s.server, s.journal = nil, wire.Journal{}
		}
	}
	return got
}

func (s *script) run(id, source string) string {
	if s.server == nil {
		from, _ := roundTrip(s.journal)
		s.server = New(Config{Dir: s.dir, Restore: from, Stderr: s.output, Send: func(m wire.Message) error {
			if m.Entry != nil {
				s.journal.Apply(*m.Entry)
			} else if m.Result != nil {
				fmt.Println(m.Result.Text())
			}
			return nil
		}})
	}
	s.count++
	before, _ := os.ReadFile(s.output.Name())
	job := wire.Job{Cell: engine.Cell{Name: fmt.Sprintf("In[%d]", s.count), Source: source}, CellID: id, DeletedCells: s.deleted}
	if r := s.server.Do(s.Context(), wire.Request{Op: wire.Execute, Job: job}); r.Error != nil {
		fmt.Println("error:", strings.Join(r.Error.Trace, "\n"))
	}
	s.deleted = nil
	after, _ := os.ReadFile(s.output.Name())
	return string(after[len(before):])
}
