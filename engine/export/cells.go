package export

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/magic"
	"github.com/basinbook/basinbook/engine/internal/split"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

func (p *program) addCell(cell Cell) error {
	p.steps = append(p.steps, &step{Cell: Cell{Headings: cell.Headings}})
	cell.Headings = nil
	return p.addParts(cell, true)
}

// addParts translates Go and magics in order. Only the last part's value is displayed, and only if shows is set.
func (p *program) addParts(cell Cell, shows bool) error {
	parts, err := magic.Split(cell.Source, func(name string) bool { return p.table.Lookup(name) != nil })
	if unknown, ok := errors.AsType[*magic.UnknownError](err); ok {
		return fmt.Errorf("%s: %w", place{cell.Cell, unknown.Line + 1}, err)
	}
	if cell.MayFail && len(parts) > 1 {
		return place{cell.Cell, 1}.refuse("a cell that may fail holds a magic; split it in two")
	}
	for i, part := range parts {
		body := cell
		body.Cell = engine.Cell{Name: cell.Name, Line: cell.Line + part.Line, Source: part.Body}
		if err := p.addPart(part, body, shows && i == len(parts)-1); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) addPart(part magic.Part, body Cell, shows bool) error {
	at := place{body.Cell, 1}
	switch part.Magic {
	case "":
		return p.addCode(body, shows)
	case "%%time":
		body.Line++
		return p.addParts(body, shows)
	case "%time":
		return p.addParts(body, shows)
	case "%%sql":
		var err error
		if body.Source, err = p.sqlAsGo(part.Args, body, shows); err != nil {
			return err
		}
		return p.addCode(body, shows)
	case "%get":
		for module := range strings.FieldsSeq(part.Args) {
			if err := p.toolchain.Get(p.ctx, module); err != nil {
				return fmt.Errorf("%s: %%get %s: %w", at, module, err)
			}
		}
		return nil
	case "%env":
		if name, value, ok := magic.Setting(part.Args); ok {
			p.addLine("%s(%s.Setenv(%q, %q))", p.helper("check"), p.library("os"), name, value)
			return nil
		}
	}
	return at.refuse("%s has no counterpart in a Go program; remove it, or tag its cell skip-execution", part.Magic)
}

func (p *program) addLine(format string, args ...any) {
	p.steps = append(p.steps, &step{statements: []statement{{code: code{text: fmt.Sprintf(format, args...)}}}})
}

func (p *program) addCode(cell Cell, shows bool) error {
	change, err := p.table.Check(cell.Source, p.importer)
	if faults, ok := errors.AsType[split.Errors](err); ok {
		first := faults[0]
		if cell.MayFail && !strings.HasPrefix(first.Message, "could not import") {
			p.addLine("// %s is left out: it is meant not to compile.", printable(cell.Name))
			return nil
		}
		return fmt.Errorf("%s:%d: %s", place{cell.Cell, first.Position.Line}, first.Position.Column, first.Message)
	}
	if err := cmp.Or(p.checkRedefinitions(cell, change), checkOrder(cell.Cell, change), p.checkMoves(cell.Cell, change)); err != nil {
		return err
	}
	change.Commit()
	for _, path := range change.Imports {
		// A session would notice the initialisation of these, even if nothing uses them.
		if slices.Contains(change.Blanks, path) || symbols.Values(path) == nil && path != "unsafe" {
			p.linked[path] = true
		}
	}
	if err := p.declare(cell.Cell, change); err != nil {
		return err
	}
	s := p.translate(cell, change.Cell, shows)
	p.steps = append(p.steps, s)
	p.run(s)
	if cell.MayFail && p.mayExit() {
		return place{cell.Cell, 1}.refuse("a program cannot go on after os.Exit or log.Fatal, as a cell that may fail does")
	}
	return nil
}
