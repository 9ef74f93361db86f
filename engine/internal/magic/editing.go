package magic

import (
	"errors"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/assist"
	"github.com/basinbook/basinbook/engine/wire"
)

// Readiness says whether a cell is ready to run and, if it is not, how to indent its next line.
// A cell under a %% line ends with an empty line.
func Readiness(source string) (status assist.Status, indent string) {
	parts, err := Split(source, nil)
	ended := strings.HasSuffix(strings.TrimRight(source, " \t"), "\n")
	// The lines below a mistyped %% magic are its own, and must not run as further cells.
	if unknown, ok := errors.AsType[*UnknownError](err); ok && strings.HasPrefix(unknown.Magic, "%%") && !ended {
		return assist.Incomplete, ""
	}
	if err != nil {
		return assist.Invalid, ""
	}
	if len(parts) == 0 {
		return assist.Complete, ""
	}
	last := parts[len(parts)-1]
	code := last.Body
	switch {
	case !last.HoldsGo():
		code = ""
	case last.Magic == "%timeit":
		_, code, _ = cutRepeats(code)
	}
	status, indent = assist.Readiness(code)
	isBlock := strings.HasPrefix(last.Magic, "%%") || tierOf(engine.Cell{Source: source}) != "" || strings.HasPrefix(source, "%%")
	if isBlock && !ended || last.Magic == Command && strings.HasSuffix(last.Args, `\`) {
		return assist.Incomplete, indent
	}
	return status, indent
}

// Complete completes the name of a magic or a file among its arguments. It reports false if the cursor is in Go code.
func Complete(source string, cursor int, declared func(name string) bool) (c wire.Completion, ok bool) {
	part, line, ok := at(source[:cursor], declared)
	if !ok {
		return c, false
	}
	word := line[strings.LastIndexAny(line, " \t<>|=\"'")+1:]
	entry := find(part.Magic)
	switch {
	case line[0] == '%' && word == line:
		for _, e := range entries() {
			if strings.HasPrefix(e.name, word) {
				c.Matches = append(c.Matches, wire.Match{Text: e.name, Kind: "magic", Signature: e.usage})
			}
		}
	case entry != nil && entry.takes&paths != 0:
		word = strings.TrimPrefix(word, Command)
		c.Matches = assist.Files(word)
	default:
		return c, false
	}
	c.Start, c.End = cursor-len(word), cursor
	return c, true
}

// Help describes the magic whose name the cursor is in, if there is one.
func Help(source string, cursor int) string {
	end := cursor + strings.IndexAny(source[cursor:]+"\n", " \t\r\n")
	if part, line, ok := at(source[:end], nil); ok && line == part.Magic {
		return describe(part.Magic)
	}
	return ""
}

// at returns the magic on the last line of source, and that line.
func at(source string, declared func(string) bool) (part Part, line string, ok bool) {
	start := strings.LastIndexByte(source, '\n') + 1
	line = strings.TrimLeft(source[start:], " \t")
	if line == "" || line[0] != '%' && line[0] != '!' {
		return Part{}, "", false
	}
	f := newFinder(source, declared)
	for offset := 0; ; offset = lineEnd(source, offset) {
		if offset, part, ok = f.next(offset); !ok || offset == start {
			return part, line, ok
		}
	}
}
