package compile

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/ir"
	"github.com/basinbook/basinbook/engine/internal/live"
)

// A form is one of the ways to write a routine as a Go function. It begins the function's name.
type form string

const (
	// plain takes the captures and then the parameters.
	plain form = "f"
	// maker makes a closure of a literal, which captures its variables in order.
	maker form = "m"
	// inlined returns a small function as a closure. Lowering makes a body look twice its size to the compiler,
	// which inlines a function only up to a fixed size, but a closure that is called once up to ten times that.
	inlined form = "i"
	// resumption runs the rest of a loop.
	resumption form = "l"
)

// A function is one that a unit must declare.
type function struct {
	form    form
	name    string
	routine *ir.Routine
	loop    *ir.Instr
}

// names holds all that the code of one unit refers to.
type names struct {
	*survey
	erasure
	imports   map[string]string
	addresses []unsafe.Pointer
	variables map[unsafe.Pointer]string
	// functions lists those that have been named, each once.
	functions []function
	named     map[string]bool
}

// function returns the name of a routine in some form, which for a resumption is that of one loop.
func (n *names) function(f form, r *ir.Routine, loop *ir.Instr) string {
	unique := fmt.Sprintf("%s%d", f, n.numbers[r])
	if loop != nil {
		unique += fmt.Sprint("at", slices.Index(r.Code, loop))
	}
	name := live.CompiledName(unique, r.Name)
	if !n.named[name] {
		n.named[name], n.functions = true, append(n.functions, function{f, name, r, loop})
	}
	return name
}

// address returns the variable that holds an address of this process.
func (n *names) address(at unsafe.Pointer) string {
	if n.variables[at] == "" {
		n.variables[at], n.addresses = fmt.Sprint("a", len(n.addresses)), append(n.addresses, at)
	}
	return n.variables[at]
}

func (n *names) importName(path string) string {
	if n.imports[path] == "" {
		n.imports[path] = fmt.Sprint("p", len(n.imports))
	}
	return n.imports[path]
}
