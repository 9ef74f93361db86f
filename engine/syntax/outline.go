package syntax

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/internal/split"
)

// An Outline says what a cell refers to.
type Outline struct {
	// Imports holds the paths of its imports, and Qualifiers the names that stand before a dot.
	Imports, Qualifiers []string
	Magics              []Magic
	// Code holds its top-level declarations and statements, as far as they can be parsed.
	Code []ast.Node

	mentions, declares, variables map[string]bool
	// farReaching is set if the cell may affect others without a name that they share, as through a file.
	farReaching bool
}

// A Magic has a name such as "%get" or "!", and the rest of its line.
type Magic struct{ Name, Args string }

// Declared lists the top-level names of every kind.
func (o Outline) Declared() []string { return slices.Sorted(maps.Keys(o.declares)) }

// stateless holds names through which no cell can pass anything to another.
var stateless = strings.Fields(`ctx must bits bufio bytes chart cmp cmplx cnn context display errors filepath floats fmt gray graynet
	hopfield io iter json lbsb lp maps mat math path pattern progress rand regexp slices sort stat strconv strings sync trial unicode utf8 widget`)

// readOnly lists the magics that only report.
var readOnly = []string{"%who", "%pwd", "%ls", "%help", magic.Question}

// OutlineOf reads a cell, which need not be valid.
func OutlineOf(source string) Outline {
	o := Outline{mentions: map[string]bool{}, declares: map[string]bool{}, variables: map[string]bool{}}
	o.scan(source)
	c := read(source)
	o.Imports, o.farReaching = c.imports, o.farReaching || c.imports != nil
	for _, part := range c.parts {
		if part.Magic != "" {
			o.Magics = append(o.Magics, Magic{part.Magic, part.Args})
		}
		o.farReaching = o.farReaching || !part.HoldsGo() && !slices.Contains(readOnly, part.Magic)
		for _, node := range part.code {
			o.add(node)
		}
	}
	for name := range o.mentions {
		// A broken cell may be meant to declare any name, and its error is then the one to see.
		if c.broken && types.Universe.Lookup(name) == nil && !slices.Contains(stateless, name) {
			o.declares[name] = true
		}
	}
	return o
}

func (o *Outline) scan(source string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	writes := func(name string) bool { return strings.HasPrefix(name, "Save") || strings.HasSuffix(name, "File") }
	for previous, name := token.ILLEGAL, ""; previous != token.EOF; {
		_, tok, text := s.Scan()
		switch {
		case tok == token.PERIOD && name != "":
			o.Qualifiers = append(o.Qualifiers, name)
			o.farReaching = o.farReaching || name == "os"
		case tok == token.IDENT && previous == token.PERIOD:
			o.farReaching = o.farReaching || writes(text)
		}
		if name = ""; tok == token.IDENT && previous != token.PERIOD && text != "_" {
			name, o.mentions[text] = text, true
		}
		previous = tok
	}
}

// add notes a top-level node and its names. A method counts as a declaration of its type.
func (o *Outline) add(n ast.Node) {
	o.Code = append(o.Code, n)
	for _, id := range split.Declared(n) {
		o.declares[id.Name] = true
	}
	for _, name := range values(n) {
		o.variables[name] = true
	}
	if method, ok := n.(*ast.FuncDecl); ok && method.Recv.NumFields() > 0 {
		for part := range ast.Preorder(method.Recv.List[0].Type) {
			if id, ok := part.(*ast.Ident); ok {
				o.declares[id.Name] = true
			}
		}
	}
}

// values lists the variables and constants that a top-level node declares.
func values(n ast.Node) (names []string) {
	_, isFunc := n.(*ast.FuncDecl)
	if group, ok := n.(*ast.GenDecl); isFunc || ok && group.Tok == token.TYPE {
		return nil
	}
	for _, id := range split.Declared(n) {
		names = append(names, id.Name)
	}
	return names
}
