// Package compile writes routines as a Go package, for the compiled tier.
//
// A unit stands alone: it holds the routines that were asked for and all that they call by name. It declares none
// of the user's types, only nameless ones with their layouts, and finds variables, descriptors and libraries'
// functions at addresses that Link fills in. So there is nothing in a plugin that could give a type a second identity.
package compile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/abi"
	"github.com/basinbook/basinbook/engine/internal/ir"
)

const linkPath = "github.com/basinbook/basinbook/engine/internal/link"

// A Request lists what a unit must have.
type Request struct {
	// Funcs get compiled code in their slots.
	Funcs []*ir.Func
	// Running holds routines that are being interpreted, whose loops and closures are to go on in the unit.
	Running []*ir.Routine
}

// A generator is the work on one unit.
type generator struct {
	*names
	// offered holds the expression of each value that the package offers, and entries what takes it.
	offered []string
	entries []func(entry any, l *Linked)
}

// Generate writes the unit for a request.
func Generate(request Request) *Unit {
	g := &generator{names: &names{
		survey: newSurvey(request.Funcs, request.Running), erasure: newErasure(),
		imports: map[string]string{}, variables: map[unsafe.Pointer]string{}, named: map[string]bool{},
	}}
	for _, fn := range g.funcs {
		if r := fn.Routine(); !needsInterpreter(r) {
			g.offer(g.function(plain, r, nil), func(entry any, l *Linked) { l.Slots[fn] = abi.FuncValue(entry) })
		}
	}
	for _, running := range request.Running {
		for _, r := range running.WithLiterals() {
			g.offerParts(r, r != running)
		}
	}
	var body strings.Builder
	for i := 0; i < len(g.functions); i++ { // writing one may name more
		body.WriteString(generatedLine + g.write(g.functions[i]) + "\n")
	}
	return g.assemble(body.String())
}

func (g *generator) offer(entry string, take func(entry any, l *Linked)) {
	g.offered, g.entries = append(g.offered, entry), append(g.entries, take)
}

// offerParts offers the loops of a routine and, for a literal, the means to make its closures.
func (g *generator) offerParts(r *ir.Routine, isLiteral bool) {
	g.offer("nil", func(_ any, l *Linked) { l.compiled(r) })
	for _, in := range r.Code {
		if in.Op == ir.Loop {
			g.offer(g.function(resumption, r, in), func(entry any, l *Linked) { l.compiled(r).Resume[in] = entry.(func([]unsafe.Pointer) int) })
		}
	}
	if isLiteral && !needsInterpreter(r) {
		var captures []string
		for i, c := range r.Captures {
			captures = append(captures, g.cast(fmt.Sprintf("c[%d]", i), pointer, g.typeOf(c)))
		}
		g.offer(fmt.Sprintf("func(c []unsafe.Pointer) unsafe.Pointer { return link.Cast[unsafe.Pointer](%s(%s)) }", g.function(maker, r, nil), strings.Join(captures, ", ")),
			func(entry any, l *Linked) { l.compiled(r).Close = entry.(func([]unsafe.Pointer) unsafe.Pointer) })
	}
}

func (g *generator) assemble(body string) *Unit {
	var text strings.Builder
	fmt.Fprintf(&text, "package main\nimport (%q; \"sync/atomic\"; \"unsafe\")\n", linkPath)
	imports := []string{linkPath, "sync/atomic", "unsafe"}
	for _, path := range slices.Sorted(maps.Keys(g.imports)) {
		fmt.Fprintf(&text, "import %s %q\n", g.imports[path], path)
		imports = append(imports, path)
	}
	text.WriteString(g.declarations.String() + body + generatedLine + "func main() {}\nvar stale atomic.Bool\n")
	var addresses []string
	for i := range g.addresses {
		fmt.Fprintf(&text, "var a%d unsafe.Pointer\n", i)
		addresses = append(addresses, fmt.Sprint("&a", i))
	}
	fmt.Fprintf(&text, "var unit = link.Unit{Stale: &stale, Addresses: []*unsafe.Pointer{%s}, Entries: []any{\n%s}}\n",
		strings.Join(addresses, ", "), strings.Join(g.offered, ",\n"))
	return &Unit{Imports: imports, Funcs: g.funcs, Addresses: g.addresses, text: text.String(), entries: g.entries, routines: g.routines}
}
