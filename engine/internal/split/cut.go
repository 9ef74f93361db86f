package split

import (
	"cmp"
	"fmt"
	"go/token"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/lex"
)

type partKind int

const (
	statements partKind = iota
	imports
	declaration
	variables
	ignored
)

// A part is a stretch of the source, with the comments before it.
type part struct {
	kind       partKind
	start, end int
}

// A cut is a cell's source divided into parts.
type cut struct {
	name, source string
	lines        *token.File
	parts        []part
	tier         Tier
	// mainFrom is the offset of gonb's %% line, before which variables belong to the package, or -1.
	mainFrom                                                   int
	isProgram, hasStatements, endsInSemicolon, endsInStatement bool
}

func cutUp(name, source string) (*cut, error) {
	// A byte order mark becomes blanks, so that offsets stay.
	if rest, ok := strings.CutPrefix(source, "\uFEFF"); ok {
		source = "   " + rest
	}
	// The cell's own line directives would move its errors to files that it does not have.
	source = withoutLineDirectives(source)
	c := &cut{name: name, source: source, mainFrom: -1, lines: token.NewFileSet().AddFile(name, -1, len(source))}
	c.lines.SetLinesForContent([]byte(source))
	var failure error
	s := lex.Scanner{Fault: func(offset int, message string) { failure = cmp.Or(failure, c.errorAt(offset, message)) }}
	var tokens []lex.Token
	for t := range s.Tokens(source) {
		if tokens = append(tokens, t); t.Last && failure == nil {
			failure, tokens = c.take(tokens), tokens[:0]
		}
		if failure != nil {
			return nil, failure
		}
	}
	switch bracket, unclosed := s.Unclosed(); {
	case failure != nil:
		return nil, failure
	case unclosed:
		return nil, c.errorAt(bracket.Start, fmt.Sprintf("this %s is never closed", bracket.Kind))
	case len(tokens) > 0:
		return nil, c.errorAt(tokens[len(tokens)-1].Start, "unexpected end of the cell")
	}
	return c, nil
}

func withoutLineDirectives(source string) string {
	if !strings.Contains(source, "line ") {
		return source
	}
	text := []byte(source)
	for t := range (&lex.Scanner{Comments: true}).Tokens(source) {
		if t.Kind == token.COMMENT && strings.HasPrefix(t.In(source)[2:], "line ") {
			text[t.Start+2] = ' '
		}
	}
	return string(text)
}

// take adds the next statement or declaration. A run of statements makes one part.
func (c *cut) take(tokens []lex.Token) error {
	kind, err := c.kindOf(tokens)
	last := tokens[len(tokens)-1]
	switch n := len(c.parts); {
	case n == 0:
		c.parts = []part{{kind, 0, last.End}}
	case kind == statements && c.parts[n-1].kind == statements:
		c.parts[n-1].end = last.End
	default:
		c.parts = append(c.parts, part{kind, c.parts[n-1].end, last.End})
	}
	if len(tokens) > 1 { // more than a semicolon
		c.endsInStatement, c.endsInSemicolon = kind == statements, !last.Implied()
		c.hasStatements = c.hasStatements || kind == statements
	}
	return err
}

func (c *cut) kindOf(tokens []lex.Token) (partKind, error) {
	switch tokens[0].Kind {
	case token.PACKAGE:
		if len(tokens) != 3 || tokens[1].Kind != token.IDENT {
			return 0, c.errorAt(tokens[0].Start, "expected a package name")
		}
		c.isProgram = true
		return ignored, nil
	case token.IMPORT:
		return imports, nil
	case token.CONST, token.TYPE:
		return declaration, nil
	case token.VAR:
		return variables, nil
	case token.FUNC:
		if lex.DeclaresFunc(tokens) {
			return declaration, nil
		}
	case token.REM:
		return ignored, c.directive(tokens)
	}
	return statements, nil
}

func (c *cut) directive(tokens []lex.Token) error {
	first, last := tokens[0], tokens[len(tokens)-1]
	if len(tokens) == 3 && tokens[1].Kind == token.REM && last.Implied() {
		c.mainFrom = first.Start
		return nil
	}
	switch word := strings.Fields(c.source[first.Start:last.Start])[0]; {
	case word == "%%compile" && len(tokens) == 4:
		c.tier = Compile
	case word == "%%interpret" && len(tokens) == 4:
		c.tier = Interpret
	default:
		return c.errorAt(first.Start, "unexpected "+word)
	}
	return nil
}

// assemble returns the Go file that holds the parts.
func (c *cut) assemble(inOrder bool) string {
	inOrder = inOrder || c.mainFrom >= 0 || c.hasStatements
	var head, decls, body strings.Builder
	for _, p := range c.parts {
		to := &body
		switch {
		case p.kind == ignored:
			continue
		case p.kind == imports:
			to = &head
		case p.kind == declaration, p.kind == variables && (!inOrder || p.end <= c.mainFrom):
			to = &decls
		}
		at := c.position(p.start)
		fmt.Fprintf(to, "\n//line %s:%d:%d\n%s\n", c.name, at.Line, at.Column, c.source[p.start:p.end])
	}
	return "package main\n" + head.String() + decls.String() + "func _() {" + body.String() + "}\n"
}

func (c *cut) position(offset int) token.Position {
	return c.lines.PositionFor(c.lines.Pos(offset), false)
}

// clamp brings a position in the assembled file's own text back to the end of the cell.
func (c *cut) clamp(at token.Position) token.Position {
	if end := c.position(len(strings.TrimRight(c.source, " \t\r\n"))); at.Filename != c.name || at.Line > end.Line {
		return end
	}
	return at
}

func (c *cut) errorAt(offset int, message string) error {
	return Errors{{c.position(offset), "syntax error: " + message}}
}
