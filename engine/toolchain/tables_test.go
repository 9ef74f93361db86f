package toolchain

import (
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unsafe"

	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

const shapes = `
-- go.mod --
module SITE/shapes
go 1.24
-- shapes.go --
package shapes
import "SITE/shapes/internal/units"
type Square struct{ Side units.Length }
func (s Square) String() string { Calls++; return "square" }
func New() any { return Square{2} }
func Generic[T any](T) { zero++; sizes["x"]++ }
var zero, seven, sizes, nothing = 0, 7, map[string]int{"x": 3}, struct{}{}
func Sum() int { return zero + seven + sizes["x"] }
type Number interface{ ~int }
var Calls int
-- internal/units/units.go --
package units
type Length float64
-- driver/driver.go --
package driver
import "SITE/shapes"
func init() { shapes.Calls += 10 }
`

func TestTablesServeAModule(t *testing.T) {
	p := newProject(t, shapes)
	tc, path := p.open("."), p.Expand("SITE/shapes")
	if err := tc.LoadTables(t.Context(), "fmt", path, path+"/driver", "syscall"); err != nil {
		t.Fatal(err)
	}
	values := symbols.Values(path)
	square := values["New"].Interface().(func() any)()
	if got := fmt.Sprint(square, len(values)); got != "square 8" || values["Calls"].Int() != 11 {
		t.Errorf("got %s after %v calls", got, values["Calls"])
	}
	at := func(name string) unsafe.Pointer { return values[name].Addr().UnsafePointer() }
	*(*int)(at("zero")) += 100
	*(*int)(at("seven")) *= 10
	(*(*map[string]int)(at("sizes")))["x"]++
	if got := values["Sum"].Call(nil)[0].Int(); got != 174 {
		t.Errorf("the unexported variables add up to %d", got)
	}
	if got, _ := symbols.Type(path, "Square"); got != reflect.TypeOf(square) {
		t.Errorf("Square is %v", got)
	}
	if got, _ := symbols.Type(path+"/internal/units", "Length"); got != reflect.TypeOf(square).Field(0).Type {
		t.Errorf("Length is %v", got)
	}
	if !symbols.Values("syscall")["Getpid"].IsValid() || symbols.Preloaded(path) {
		t.Error("syscall has no table, or a module counts as preloaded")
	}
	p.expect(tc, "SITE/shapes", "lib.Calls, lib.New() == any(lib.Square{Side: 2})", "11 true")

	sources, language, err := tc.Generics(t.Context(), path)
	if !strings.Contains(sources[filepath.Join(p.Dir, "shapes.go")], "func Generic[") || language != "go1.24" {
		t.Errorf("the generic code is %q in %s: %v", sources, language, err)
	}
}

func TestNewSessionNeverGetsTheOldCode(t *testing.T) {
	p := newProject(t, shapes)
	if err := p.open(".").LoadTables(t.Context(), p.Expand("SITE/shapes")); err != nil {
		t.Fatal(err)
	}
	p.Write(strings.Replace(shapes, "Square{2}", "Square{3}", 1))
	p.wantRestart(p.open(".").LoadTables(t.Context(), p.Expand("SITE/shapes")))
}

func TestBuiltInTablesReachInternalPackages(t *testing.T) {
	p := newProject(t, `
-- lib@v1.0.0/go.mod --
module SITE/lib
go 1.23
-- lib@v1.0.0/lib.go --
package lib
import "SITE/lib/internal/outer"
var calls int
func Tag[T any](v T) { calls++; outer.Tag(v) }
-- lib@v1.0.0/internal/outer/outer.go --
package outer
import "SITE/lib/internal/outer/internal/inner"
func Tag[T any](v T) { inner.Last = v }
-- lib@v1.0.0/internal/outer/internal/inner/inner.go --
package inner
var Last any
-- notebooks/a.ipynb --
`)
	p.Publish("lib@v1.0.0")
	tc, path := p.open("notebooks"), p.Expand("SITE/lib")
	listing, err := tc.resolve(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	w := tc.current.Load().Imports.Workspace()
	p.Must(program{w, "tables", map[string]*modules.Listing{path: listing}}.addTables())
	// Listing applies the rule for internal packages, and takes less time than linking a worker.
	out, err := w.Go(t.Context(), "list", "-deps", "-f={{.Name}} {{.Imports}}", "./tables")
	if want := "table [" + path + "/internal/outer/internal/inner unsafe]"; err != nil || !strings.Contains(string(out), want) {
		t.Errorf("no %s: %v", want, err)
	}
}
