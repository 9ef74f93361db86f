package interpret

import (
	"errors"
	"fmt"
	"go/parser"
	"io"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"unsafe"
	"weak"

	"github.com/traefik/yaegi/interp"
)

// yaegi compiles a function to a graph of nodes, each with a closure that carries it out on a frame and returns the next.
// Its public API calls a function on a new frame, and calls out of it through reflection: together some 2 µs for
// what takes 50 ns here. So this file reaches into the graph. It finds each field by name, and SelfTest checks its type.

type node struct{ at unsafe.Pointer }

var offsets struct{ root, children, start, whenTrue, whenFalse, step, generate, types uintptr }

// SelfTest returns an error if the program has a version of yaegi that this package does not know.
var SelfTest = sync.OnceValue(func() (err error) {
	field := func(of reflect.Type, name, want string) reflect.StructField {
		f, ok := of.FieldByName(name)
		if !ok || f.Type.String() != want {
			err = fmt.Errorf("this version of yaegi has no field %s of type %s; use the version in basinbook's go.mod", name, want)
		}
		return f
	}
	root := field(reflect.TypeFor[interp.Program](), "root", "*interp.node")
	if err != nil {
		return err
	}
	n := root.Type.Elem()
	exec := field(n, "exec", "interp.bltn")
	offsets.root, offsets.step = root.Offset, exec.Offset
	offsets.children, offsets.types = field(n, "child", "[]*interp.node").Offset, field(n, "types", "[]reflect.Type").Offset
	offsets.start, offsets.generate = field(n, "start", "*interp.node").Offset, field(n, "gen", "interp.bltnGenerator").Offset
	offsets.whenTrue, offsets.whenFalse = field(n, "tnext", "*interp.node").Offset, field(n, "fnext", "*interp.node").Offset
	if err == nil && field(exec.Type.In(0).Elem(), "data", "[]reflect.Value").Offset != unsafe.Offsetof(yaegiFrame{}.data) {
		err = errors.New("this version of yaegi lays out its frames in another way; use the version in basinbook's go.mod")
	}
	return err
})

func fieldOf[T any](n node, offset uintptr) *T { return (*T)(unsafe.Add(n.at, offset)) }

func (n node) children() []node { return *fieldOf[[]node](n, offsets.children) }

func (n node) step() step {
	if n.at == nil {
		return nil
	}
	return *fieldOf[step](n, offsets.step)
}

func (n node) generator() unsafe.Pointer { return *fieldOf[unsafe.Pointer](n, offsets.generate) }

// A graph is a function that yaegi has compiled. It reaches registers, constants and ops through a frame,
// so routines with the same script can share one, as the instances of a generic function mostly do.
type graph struct {
	function, body node
	// idle makes the steps of nodes that do nothing, such as blocks and gotos.
	idle unsafe.Pointer
}

// graphs holds a weak pointer to that of each script.
var graphs sync.Map

// graphOf returns that of the one function in source. The statements that have a maker get their steps from it.
func graphOf(source string, makers map[int]func(next step) step) (*graph, error) {
	if known, ok := graphs.Load(source); ok {
		if g := known.(weak.Pointer[graph]).Value(); g != nil {
			return g, nil
		}
	}
	g, err := compileGraph(source, makers)
	if err == nil {
		graphs.Store(source, weak.Make(g))
		runtime.AddCleanup(g, func(gone weak.Pointer[graph]) { graphs.CompareAndDelete(source, gone) }, weak.Make(g))
	}
	return g, err
}

func compileGraph(source string, makers map[int]func(next step) step) (*graph, error) {
	if err := SelfTest(); err != nil {
		return nil, err
	}
	// For what is not given it would read the variables of package os, which a cell may be assigning.
	yaegi := interp.New(interp.Options{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Args: []string{}})
	// Compile would parse the source twice, and resolve its names for nothing.
	file, err := parser.ParseFile(yaegi.FileSet(), "", "package p\n"+source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	program, err := yaegi.CompileAST(file)
	if err != nil {
		return nil, err
	}
	g := &graph{function: fieldOf[node](node{unsafe.Pointer(program)}, offsets.root).children()[1]}
	g.body = g.function.children()[3]
	g.idle = g.body.generator()
	for i, maker := range makers {
		*fieldOf[func(node)](g.body.children()[i], offsets.generate) = func(n node) {
			*fieldOf[step](n, offsets.step) = maker(fieldOf[node](n, offsets.whenTrue).step())
		}
	}
	g.skipIdle(g.body)
	_, err = yaegi.Execute(program)
	return g, err
}

// skipIdle has the nodes under n lead straight to those that do something.
func (g *graph) skipIdle(n node) {
	for _, offset := range []uintptr{offsets.start, offsets.whenTrue, offsets.whenFalse} {
		link := fieldOf[node](n, offset)
		for link.at != nil && link.generator() == g.idle {
			*link = *fieldOf[node](*link, offsets.whenTrue)
		}
	}
	for _, child := range n.children() {
		g.skipIdle(child)
	}
}

// entry returns the first step of the function.
func (g *graph) entry() step { return fieldOf[node](g.body, offsets.start).step() }

// statement returns the first step from the i-th statement on.
func (g *graph) statement(i int) step {
	return fieldOf[node](g.body.children()[i], offsets.start).step()
}

// slots returns the type of each value in the function's frame: its parameters, and then yaegi's own temporaries.
func (g *graph) slots() []reflect.Type { return *fieldOf[[]reflect.Type](g.function, offsets.types) }
