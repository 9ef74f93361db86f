package assist

import (
	"cmp"
	"go/token"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/basinbook/basinbook/engine/internal/lex"
	"github.com/basinbook/basinbook/engine/wire"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// Complete lists the ways to finish the name, import path or file name that ends at the cursor.
// Names match by prefix, in either case if none matches exactly.
func (a Assistant) Complete(source string, cursor int) wire.Completion {
	start := len(strings.TrimRightFunc(source[:cursor], isNamePart))
	prefix := source[start:cursor]
	if prefix != "" && unicode.IsDigit([]rune(prefix)[0]) {
		start, prefix = cursor, ""
	}
	// The blank identifier stands for the unfinished word, which may be empty or spell a keyword.
	t := scan(source[:start]+"_"+strings.TrimLeftFunc(source[cursor:], isNamePart), start)
	if l, ok := t.quoted(start); ok {
		if l.Kind != token.STRING {
			return wire.Completion{Start: cursor, End: cursor}
		}
		return wire.Completion{Start: l.Start + 1, End: cursor, Matches: a.completeString(t, l, source[l.Start+1:cursor])}
	}
	c := wire.Completion{Start: start, End: cursor}
	if d := t.draft(start); d != nil {
		analysis := analyse(d, a)
		c.Matches = analysis.candidates(func(name string) bool { return strings.HasPrefix(name, prefix) })
		if len(c.Matches) == 0 {
			c.Matches = analysis.candidates(func(name string) bool {
				return len(name) >= len(prefix) && strings.EqualFold(name[:len(prefix)], prefix)
			})
		}
	}
	return c
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func (a Assistant) completeString(t *text, l lex.Token, prefix string) []wire.Match {
	if t.inImport(l) {
		return a.importPaths(prefix)
	}
	if t.source[l.Start] == '`' {
		return Files(prefix)
	}
	prefix, err := strconv.Unquote(`"` + prefix + `"`)
	if err != nil {
		return nil
	}
	items := Files(prefix)
	for i, item := range items {
		quoted := strconv.Quote(item.Text)
		items[i].Text = quoted[1 : len(quoted)-1]
	}
	return items
}

func (t *text) inImport(l lex.Token) bool {
	return slices.ContainsFunc(t.pieces(), func(p piece) bool { return p.contains(l.Start) && p.tokens[0].Kind == token.IMPORT })
}

// importPaths lists the known paths that begin with prefix, then those whose last element does.
func (a Assistant) importPaths(prefix string) []wire.Match {
	paths := slices.AppendSeq(append(symbols.Paths(), "syscall", "unsafe"), maps.Values(a.session.Imports))
	slices.Sort(paths)
	var whole, last []wire.Match
	for _, p := range slices.Compact(paths) {
		if strings.HasPrefix(p, prefix) {
			whole = append(whole, wire.Match{Text: p, Kind: packageKind})
		} else if strings.HasPrefix(path.Base(strings.TrimSuffix(p, "/v2")), prefix) {
			last = append(last, wire.Match{Text: p, Kind: packageKind})
		}
	}
	return append(whole, last...)
}

// Files lists the file names that begin with prefix. A folder's ends in a slash.
// Hidden files appear once their dot is typed.
func Files(prefix string) (items []wire.Match) {
	folder, base := filepath.Split(prefix)
	entries, _ := os.ReadDir(cmp.Or(folder, ".")) // Most strings name no folder.
	for _, e := range entries {
		name := e.Name()
		if !strings.HasPrefix(name, base) || base == "" && name[0] == '.' {
			continue
		}
		if e.IsDir() || e.Type() == os.ModeSymlink && isFolder(filepath.Join(folder, name)) {
			name += "/"
		}
		items = append(items, wire.Match{Text: folder + name, Kind: fileKind})
	}
	return items
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
