package magic

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/basinbook/basinbook/engine/internal/lex"
)

// The names under which the two magics that have none appear in a [Part].
const (
	Command  = "!"
	Question = "?"
)

// A Part is a run of Go code or one magic.
type Part struct {
	// Magic is a name such as "%time" or "%%writefile", [Command], [Question], or empty for Go.
	Magic string
	// Args is the rest of the magic's line.
	Args string
	// Body is the Go code, the lines below a %% magic, or the statement of %time and %timeit
	// with blanks in place of the magic's name.
	Body string
	// Line is the number of lines of the cell that precede the part.
	Line int
}

// HoldsGo reports whether the part's Body is Go, which may hold further magics.
func (p Part) HoldsGo() bool {
	return slices.Contains([]string{"", "%time", "%timeit", "%%time", "%%timeit", "%%test", "%%profile"}, p.Magic)
}

// BodyLine is the number of lines of the cell that precede the part's Body.
func (p Part) BodyLine() int {
	if strings.HasPrefix(p.Magic, "%%") {
		return p.Line + 1
	}
	return p.Line
}

// separate is Split for magics of any name.
func separate(source string, declared func(name string) bool) (parts []Part) {
	if !strings.ContainsAny(source, "%!?") {
		return []Part{{Body: source}}
	}
	taken, line := 0, 0 // the offset up to which the source is in parts, and the lines before it
	take := func(part Part, end int) {
		if part.Line = line; part.Magic != "" || !isBlank(part.Body) {
			parts = append(parts, part)
		}
		taken, line = end, line+strings.Count(source[taken:end], "\n")
	}
	f := newFinder(source, declared)
	for offset := 0; ; {
		start, part, found := f.next(offset)
		if !found {
			break
		}
		if offset = lineEnd(source, start); !isDirective(part.Magic) {
			take(Part{Body: source[taken:start]}, start)
			offset = extend(&part, source, start)
			take(part, offset)
		}
	}
	if parts == nil {
		return []Part{{Body: source}}
	}
	take(Part{Body: source[taken:]}, len(source))
	return parts
}

func isDirective(name string) bool {
	return name == "%%" || name == "%%compile" || name == "%%interpret"
}

// A finder looks for the magics of a cell, from the top down.
type finder struct {
	source   string
	declared func(string) bool
	seen     map[string]bool // the identifiers of the Go code so far
}

func newFinder(source string, declared func(string) bool) *finder {
	return &finder{source: source, declared: declared, seen: map[string]bool{"true": true, "false": true}}
}

// next returns the first magic from an offset on, and the offset of its line.
func (f *finder) next(offset int) (start int, part Part, found bool) {
	rest := f.source[offset:]
	for t := range lex.Tokens(rest) {
		if t.First {
			before := strings.TrimRight(rest[:t.Start], " \t\uFEFF")
			if before == "" || strings.HasSuffix(before, "\n") {
				if part, found = f.parseLine(strings.TrimSpace(rest[t.Start:lineEnd(rest, t.Start)])); found {
					return offset + len(before), part, true
				}
			}
		}
		if t.Kind == token.IDENT {
			f.seen[t.In(rest)] = true
		}
	}
	return 0, Part{}, false
}

func (f *finder) parseLine(line string) (Part, bool) {
	subject := strings.Trim(line, "? \t")
	switch {
	case line == "":
	case subject != line && isSubject(subject):
		return Part{Magic: Question, Args: subject}, true
	case line[0] == '!' && !f.isNegation(line):
		return Part{Magic: Command, Args: strings.TrimSpace(line[1:])}, true
	case line[0] == '%':
		name := strings.Fields(line)[0]
		return Part{Magic: name, Args: strings.TrimSpace(line[len(name):])}, true
	}
	return Part{}, false
}

// extend fills in the magic whose line starts at an offset, and returns the offset at which it ends.
func extend(part *Part, source string, start int) (end int) {
	end = lineEnd(source, start)
	switch {
	case strings.HasPrefix(part.Magic, "%%"):
		part.Body = source[end:]
		return len(source)
	case part.Magic == "%time" || part.Magic == "%timeit":
		code := start + strings.Index(source[start:], part.Magic) + len(part.Magic)
		if part.Args != "" {
			end = code + statementEnd(source[code:])
		}
		part.Body = strings.Repeat(" ", code-start) + source[code:end]
	case part.Magic == Command:
		for strings.HasSuffix(part.Args, `\`) && end < len(source) {
			next := lineEnd(source, end)
			part.Args = strings.TrimSuffix(part.Args, `\`) + strings.TrimRight(source[end:next], "\r\n")
			end = next
		}
	}
	return end
}

// isNegation tells a line of Go that begins with ! from a shell command.
func (f *finder) isNegation(line string) bool {
	callee, _, isCall := strings.Cut(line[1:], "(")
	if isCall && isName(callee) {
		return true
	}
	expr, err := parser.ParseExpr(line)
	if err != nil || strings.HasPrefix(line, "! ") {
		return false
	}
	// "!ls -l" and "!bin/run" parse too, as arithmetic on a bool.
	if binary, ok := expr.(*ast.BinaryExpr); ok && binary.Op.Precedence() > token.EQL.Precedence() {
		return false
	}
	for t := range lex.Tokens(line) {
		if t.Kind == token.IDENT {
			return f.seen[t.In(line)] || f.declared != nil && f.declared(t.In(line))
		}
	}
	return false
}

// isSubject reports whether a question mark could ask about s. Alone, it asks for help.
func isSubject(s string) bool {
	return s == "" || isName(strings.TrimLeft(s, "%"))
}

// isName reports whether s consists of identifiers and dots.
func isName(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

// lineEnd returns the offset at which the line after an offset starts.
func lineEnd(source string, offset int) int {
	if n := strings.IndexByte(source[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(source)
}

// statementEnd returns the offset of the line after the first one that ends a statement.
func statementEnd(source string) int {
	lastLine := lineEnd(source, 0)
	for t := range lex.Tokens(source) {
		if t.Start >= lastLine {
			if t.First {
				break
			}
			lastLine = lineEnd(source, t.Start)
		}
	}
	return lastLine
}

// isBlank reports whether source holds nothing but comments.
func isBlank(source string) bool {
	for range lex.Tokens(source) {
		return false
	}
	return true
}
