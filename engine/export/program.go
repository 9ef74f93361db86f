package export

import (
	"context"
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/check"
	"github.com/basinbook/basinbook/engine/internal/library"
	"github.com/basinbook/basinbook/engine/toolchain"
	"github.com/basinbook/basinbook/internal/query"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// A program is the translation of the cells so far.
type program struct {
	ctx       context.Context
	dir       string
	toolchain *toolchain.Toolchain
	importer  types.Importer
	// preloaded holds the packages that importer has read.
	preloaded *symbols.Importer
	table     *check.Table

	entities []*entity
	// byKey finds an entity by its meaning, and newestFunc the function that a name means now.
	byKey, newestFunc map[string]*entity
	inits             map[types.Object]*entity
	steps             []*step
	// linked holds the packages that are imported for their initialisation alone.
	linked map[string]bool
	// moved holds the variables that have followed their types since they were declared.
	moved map[string]bool
	// queries holds the cells of SQL that have not been rehearsed.
	queries []query.Query
	survey
}

func newProgram(ctx context.Context, dir string) *program {
	table, tools := check.NewTable(), toolchain.Open(dir)
	packages := library.New(table, tools)
	return &program{
		ctx: ctx, dir: dir, toolchain: tools, importer: packages.Importer(ctx), preloaded: packages.Preloaded, table: table,
		byKey: map[string]*entity{}, newestFunc: map[string]*entity{}, inits: map[types.Object]*entity{},
		linked: map[string]bool{}, moved: map[string]bool{}, survey: newSurvey(),
	}
}

// resolve replaces each mark in text.
func (p *program) resolve(text string, spell func(*entity) string) string {
	pieces := strings.Split(text, markEdge)
	for i := 1; i < len(pieces); i += 2 {
		id, _ := strconv.Atoi(pieces[i])
		pieces[i] = spell(p.entities[id])
	}
	return strings.Join(pieces, "")
}

func (p *program) mentionedIn(text string) (list []*entity) {
	p.resolve(text, func(e *entity) string {
		list = append(list, e)
		return ""
	})
	return list
}

// reach returns the roots and all that their declarations mention, with or without the methods of each type.
func (p *program) reach(roots []*entity, withMethods bool) (reached []*entity) {
	seen := map[*entity]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if e := pending[0]; !seen[e] {
			seen[e] = true
			reached = append(reached, e)
			pending = append(pending, p.mentionedIn(e.text+e.initial)...)
			if withMethods {
				pending = append(pending, e.methods...)
			}
		}
	}
	return reached
}

func (p *program) newEntity(kind kind, written string) *entity {
	e := &entity{id: len(p.entities), kind: kind, written: written}
	p.entities = append(p.entities, e)
	return e
}

// keyed returns the entity of a name that has the given meaning.
func (p *program) keyed(kind kind, written string, meaning ...any) *entity {
	key := fmt.Sprintln(kind, written, meaning)
	if p.byKey[key] == nil {
		p.byKey[key] = p.newEntity(kind, written)
	}
	return p.byKey[key]
}

func (p *program) packageAs(name, path string) *entity {
	e := p.keyed(packageKind, name, path)
	e.path = path
	return e
}

// library returns a preloaded package under its own name.
func (p *program) library(path string) *entity {
	pkg, _ := p.preloaded.Import(path)
	return p.packageAs(pkg.Name(), path)
}

// A reader turns the syntax of one check of one cell into code.
type reader struct {
	*program
	*check.Decl
}

// A translator turns a cell's code into a step.
type translator struct {
	reader
	step *step
}

func (t translator) emit(c code) { t.step.statements = append(t.step.statements, statement{code: c}) }
