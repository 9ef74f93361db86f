package testproject

import (
	"crypto/rand"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// A Package has the fields of one that the engine builds as a plugin.
type Package = struct {
	Path    string
	Source  []byte
	Imports []string
}

var importLine = regexp.MustCompile(`(?m)^import (?:\S+ )?"(.*)"`)

// Bare makes a package of body. No two calls give the same package.
func Bare(body string) Package {
	p := Package{Path: "cell/" + strings.ToLower(rand.Text())}
	for _, match := range importLine.FindAllStringSubmatch(body, -1) {
		p.Imports = append(p.Imports, match[1])
	}
	p.Source = fmt.Appendf(nil, "package main // %s\n%s\nfunc main() {}\n", p.Path, body)
	return p
}

// Cell is Bare for a body in which report is how the test gets its answers.
func Cell(body string) Package {
	return Bare("import \"fmt\"\nimport \"os\"\n" + body + `
func report(values ...any) { os.Setenv("REPORT", os.Getenv("REPORT")+fmt.Sprintln(values...)) }`)
}

// Reporting returns the body of a Cell that reports an expression, in which lib is the imported package.
func (p Project) Reporting(path, expression string) string {
	return p.Expand("import lib \"" + path + "\"\nfunc init() { report(" + expression + ") }")
}

// Expect compares what a Cell reports while load runs.
func Expect(t *testing.T, want string, load func() error) {
	t.Helper()
	t.Setenv("REPORT", "")
	if err := load(); err != nil {
		t.Fatal(err)
	}
	if got := strings.TrimSpace(os.Getenv("REPORT")); got != want {
		t.Errorf("reported\n%s\nwant\n%s", got, want)
	}
}
