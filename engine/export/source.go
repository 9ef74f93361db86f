package export

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
)

// source returns main.go and the paths that it imports.
func (p *program) source(file string) (source []byte, imports []string, err error) {
	needed := p.needed()
	declarations := slices.DeleteFunc(slices.Clone(needed), func(e *entity) bool {
		return e.kind == packageKind || e.kind == constKind || e.kind == varKind || e.kind == helperKind
	})
	p.placeVariables(declarations)

	text, err := globals(needed)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range declarations {
		text += "\n" + e.commented(e.text) + "\n"
	}
	text = p.throughPointers(text + "\nfunc main() {\n" + p.body() + "\n}\n")
	for _, e := range p.reach(p.mentionedIn(text), false) {
		if e.kind == helperKind {
			text += "\n" + e.text + "\n"
		}
	}

	named := slices.Compact(slices.SortedFunc(slices.Values(p.mentionedIn(text)), byClaim))
	if err := p.chooseNames(named); err != nil {
		return nil, nil, err
	}
	imports, header := p.header(file, named)
	source, err = p.tidy(header + p.resolve(text, func(e *entity) string { return e.name }))
	return source, imports, err
}

// needed returns, in the order of the cells, what the statements reach and what the names mean at the end.
func (p *program) needed() []*entity {
	var roots []*entity
	for _, s := range p.steps {
		for _, statement := range s.statements {
			roots = append(append(roots, p.mentionedIn(statement.text)...), statement.variables...)
		}
	}
	for _, d := range p.table.Decls() {
		if d.Kind != check.Var && d.Object != nil && d.Broken == "" {
			roots = append(roots, p.entityOf(d.Object, nil))
		}
	}
	return slices.SortedStableFunc(slices.Values(p.reach(roots, true)), func(a, b *entity) int { return cmp.Compare(a.order, b.order) })
}

func globals(needed []*entity) (string, error) {
	var specs []string
	for _, e := range needed {
		if e.global {
			spec, err := e.declaration()
			if err != nil {
				return "", err
			}
			specs = append(specs, spec)
		}
	}
	switch {
	case specs == nil:
		return "", nil
	case len(specs) == 1 && strings.HasPrefix(specs[0], markEdge):
		return "var " + specs[0] + "\n", nil
	}
	return "var (\n" + strings.Join(specs, "\n") + "\n)\n", nil
}

func (p *program) body() string {
	var paragraphs []string
	display := p.library(displayPath)
	if p.usesAny(displayPath) {
		paragraphs = append(paragraphs, fmt.Sprintf(`%s.SaveIn("pictures")`, p.packageAs("pictures", picturesPath)))
	}
	for _, s := range p.steps {
		var lines []string
		for _, heading := range s.Headings {
			lines = append(lines, "// "+printable(heading))
		}
		for _, statement := range s.statements {
			if statement.text != "" {
				lines = append(lines, statement.commented(statement.text))
			}
		}
		text := strings.TrimSpace(strings.Join(lines, "\n"))
		switch {
		case text == "":
			continue
		case s.MayFail:
			text = fmt.Sprintf("%s(func() {\n%s\n})", p.helper("attempt"), text)
		case s.enclosed:
			text = "func() {\n" + text + "\n}()"
		}
		if s.showsAfter {
			text += fmt.Sprintf("\n%s.Show(%s...)\n%[2]s = nil", display, p.helper("shown"))
		}
		paragraphs = append(paragraphs, text)
	}
	return strings.Join(paragraphs, "\n\n")
}

// byClaim orders entities by their claim to a name: packages, then what the cells declare, then helpers.
func byClaim(a, b *entity) int {
	rank := func(e *entity) int { return map[kind]int{packageKind: -1, helperKind: 1}[e.kind] }
	return cmp.Or(rank(a)-rank(b), a.id-b.id)
}

// chooseNames gives each entity the name that it has in the cells or, if that is taken, one that appears nowhere in them.
func (p *program) chooseNames(entities []*entity) error {
	taken := map[string]bool{"nil": true, "new": true, "panic": true, "recover": true, "false": true}
	for _, name := range types.Universe.Names() {
		_, isType := types.Universe.Lookup(name).(*types.TypeName)
		taken[name] = taken[name] || isType || p.usesAny("."+name)
	}
	for _, e := range entities {
		if e.name = e.written; e.kind == methodKind {
			continue
		}
		stem, ok := map[string]string{"main": "run", "init": "setUp"}[e.written]
		if !ok {
			stem = e.written
		}
		e.name = stem
		for n := 2; taken[e.name] || p.identifiers[e.name] && (e.name != e.written || e.unshadowed); n++ {
			e.name = fmt.Sprint(stem, n)
		}
		taken[e.name] = true
		if e.kind == typeKind && e.name != e.written && (e.embedded || e.boxed && p.mayPrintTypeNames()) {
			return e.at.refuse("type %s would have to be renamed, which could change what is printed; give it another name", e.written)
		}
	}
	return nil
}

// registries lists, for what consults a registry, the packages that fill it. A session has them all linked.
var registries = map[string][]string{
	"image.Decode":       {"image/gif", "image/jpeg", "image/png"},
	"image.DecodeConfig": {"image/gif", "image/jpeg", "image/png"},
	"crypto":             {"crypto/md5", "crypto/sha1", "crypto/sha256", "crypto/sha3", "crypto/sha512"},
}

func (p *program) header(file string, entities []*entity) (paths []string, text string) {
	for user := range p.imported {
		for _, path := range registries[user] {
			p.linked[path] = true
		}
	}
	groups := map[bool]string{} // of the standard packages and of the others, which formatting sorts
	add := func(name, path string) {
		paths = append(paths, path)
		groups[isStandard(path)] += fmt.Sprintf("%s %q\n", name, path)
		delete(p.linked, path)
	}
	for _, e := range entities {
		if known := p.preloaded.Packages[e.path]; known != nil && e.name == known.Name() {
			add("", e.path)
		} else if e.kind == packageKind {
			add(e.name, e.path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(p.linked)) {
		add("_", path)
	}
	text = fmt.Sprintf("// This program was exported from %s by basinbook.\npackage main\n\n", printable(file))
	if len(paths) > 0 {
		text += "import (\n" + groups[true] + "\n" + groups[false] + ")\n\n"
	}
	return paths, text
}
