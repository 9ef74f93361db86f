package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// References is what code says about the world outside it. Any string may be a path, so most name no file.
type References struct {
	Imports []string
	// Named holds the strings, and the words of magics, with * for each part that only a run could tell.
	// Written holds those that are given to a function that writes.
	Named, Written []string
	// Loaded holds the arguments of %load.
	Loaded []string
}

// Refer reads cells or Go files. It passes over those that do not parse, and takes the values of some variables as unknown.
func Refer(sources, unknown []string) References {
	r := &referrer{values: map[string]string{}, unknown: unknown, named: map[string]bool{}}
	for _, source := range sources {
		r.read(source)
	}
	r.Named = slices.Sorted(maps.Keys(r.named))
	return r.References
}

type referrer struct {
	References
	named   map[string]bool
	values  map[string]string // of variables and constants, as last assigned
	unknown []string
}

var (
	verb    = regexp.MustCompile(`%[-+#0-9.\[\]]*[a-zA-Z]`)
	word    = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|[^\s"'<>|;()=,]+`)
	writing = regexp.MustCompile(`(^|\.)(WriteFile|Create|(Save|Mkdir|Remove)\w*)$`)
	// openToWrite is for the flags of os.OpenFile.
	openToWrite = regexp.MustCompile(`O_(WRONLY|RDWR|APPEND|CREATE)`)
)

func (r *referrer) read(source string) {
	c := read(source)
	r.Imports = append(r.Imports, c.imports...)
	for _, part := range c.parts {
		switch {
		case part.HoldsGo():
			for _, node := range part.code {
				ast.Inspect(node, r.visit)
			}
		case part.Magic == "%%writefile":
			r.Written = append(r.Written, words(part.Args)...)
		default:
			for _, w := range words(part.Args + "\n" + part.Body) {
				r.named[w] = true
			}
			if part.Magic == "%load" {
				r.Loaded = append(r.Loaded, strings.Trim(part.Args, `"'`))
			}
		}
	}
}

func words(text string) []string {
	all := word.FindAllString(text, -1)
	for i, w := range all {
		all[i] = strings.Trim(w, `"'`)
	}
	return all
}

func (r *referrer) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.AssignStmt:
		for i, left := range n.Lhs {
			if id, ok := left.(*ast.Ident); ok && len(n.Lhs) == len(n.Rhs) {
				r.assign(id.Name, n.Rhs[i])
			}
		}
	case *ast.ValueSpec:
		for i, value := range n.Values {
			r.assign(n.Names[min(i, len(n.Names)-1)].Name, value)
		}
	case *ast.CallExpr:
		callee := types.ExprString(n.Fun)
		if writing.MatchString(callee) || callee == "os.OpenFile" && openToWrite.MatchString(types.ExprString(n)) {
			for _, arg := range n.Args[:min(len(n.Args), 2)] {
				r.Written = append(r.Written, r.pattern(arg))
			}
		}
	}
	if e, ok := n.(ast.Expr); ok {
		r.named[r.pattern(e)] = true
	}
	return true
}

// assign forgets the value of a variable that has had two.
func (r *referrer) assign(name string, e ast.Expr) {
	value := r.pattern(e)
	if old, had := r.values[name]; had && old != value || slices.Contains(r.unknown, name) {
		value = "*"
	}
	r.values[name] = value
}

// maxPath bounds a pattern, and so the work on a long chain of additions.
const maxPath = 4096

func (r *referrer) pattern(e ast.Expr) string {
	text := r.spell(e, 0)
	if len(text) > maxPath {
		return "*"
	}
	return text
}

// spell returns what is known of a string's value.
func (r *referrer) spell(e ast.Expr, depth int) string {
	const maxDepth = 16
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(e.Value); err == nil && e.Kind == token.STRING {
			return verb.ReplaceAllString(text, "*")
		}
	case *ast.Ident:
		if value, ok := r.values[e.Name]; ok {
			return value
		}
	case *ast.BinaryExpr:
		if e.Op == token.ADD && depth < maxDepth {
			return r.spell(e.X, depth+1) + r.spell(e.Y, depth+1)
		}
	case *ast.CallExpr:
		switch callee := types.ExprString(e.Fun); {
		case len(e.Args) == 0:
		case callee == "fmt.Sprintf":
			return r.spell(e.Args[0], depth+1)
		case callee == "filepath.Join" || callee == "path.Join" || callee == "fmt.Sprint":
			var parts []string
			for _, arg := range e.Args {
				parts = append(parts, r.spell(arg, depth+1))
			}
			if callee == "fmt.Sprint" {
				return strings.Join(parts, "")
			}
			return strings.Join(parts, "/")
		}
	}
	return "*"
}
