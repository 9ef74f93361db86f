package export

import "os"

// helper returns one of the declarations that give a program what a session provides.
func (p *program) helper(name string) *entity {
	e := p.keyed(helperKind, name)
	if e.text == "" {
		e.text = "// " // A helper may mention itself.
		e.text = os.Expand(helperSources[name], func(name string) string {
			if helperSources[name] != "" {
				return p.helper(name).String()
			}
			return p.library(name).String()
		})
	}
	return e
}

// helperSources holds the declaration of each helper, in which ${name} is a helper or a package.
var helperSources = map[string]string{
	"ctx": `var ${ctx} = ${context}.Background()`,
	"rng": `// ${rng} has the seed that every notebook starts with.
var ${rng} = ${math/rand/v2}.New(${math/rand/v2}.NewPCG(1, 2))`,
	"must": `// ${must} returns v, or panics if err is not nil.
func ${must}[T any](v T, err error) T {
	${check}(err)
	return v
}`,
	"check": `// ${check} panics if err is not nil.
func ${check}(err error) {
	if err != nil {
		panic(err)
	}
}`,
	"attempt": `// ${attempt} runs a cell that is meant to fail, and reports how it did.
func ${attempt}(cell func()) {
	defer func() {
		if failure := recover(); failure != nil {
			${fmt}.Fprintln(${os}.Stderr, failure)
		}
	}()
	cell()
}`,
	"shown": `// ${shown} holds a cell's result until its deferred calls have run.
var ${shown} []any`,
	"values": `func ${values}(list ...any) []any { return list }`,
}
