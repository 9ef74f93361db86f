package toolchain

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basinbook/basinbook/internal/testproject"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

const shop = `
-- go.mod --
module SITE/shop
go 1.26
-- shop.go --
package shop
import "SITE/shop/tax.v2"
func Total(net int) any { return []any{net + tax.On(net), tax.Calls(), tax.Name} }
-- tax.v2/tax.go --
package tax
import _ "embed"
var calls, rate = 0, 0
var percent = 10
//go:embed name.txt
var Name string
//go:noinline
func On(net int) int { calls++; return net * percent / 100 }
func Calls() int { return calls }
-- tax.v2/name.txt --
vat
-- late/late.go --
package late
import "SITE/shop/tax.v2"
func Calls() int { return tax.Calls() }
`

// call runs a function of the newest version of a package.
func (p project) call(tc *Toolchain, path, name string) string {
	p.Helper()
	pkg, err := p.imports(tc, path)
	if err == nil {
		err = tc.LoadTables(p.Context(), p.Expand(path))
	}
	if err != nil {
		p.Fatal(err)
	}
	if f, ok := symbols.Values(pkg.Path())[name].Interface().(func(int) any); ok {
		return strings.ReplaceAll(fmt.Sprint(f(100)), "\n", "")
	}
	return fmt.Sprint(symbols.Values(pkg.Path())[name].Call(nil)[0])
}

// reload edits the project, carries the variables over, and describes what was reloaded.
func (p project) reload(tc *Toolchain, files string) (summary string) {
	p.Helper()
	p.Write(files)
	reloaded, err := tc.Reload(p.Context())
	if err != nil {
		p.Fatal(err)
	}
	for _, r := range reloaded {
		summary += fmt.Sprint(filepath.Base(r.Import), ":", r.Edited, " ")
		for _, v := range r.Variables {
			v.New.Set(v.Old)
			summary += "." + v.Name + " "
		}
	}
	return summary
}

func TestReload(t *testing.T) {
	p := newProject(t, shop)
	tc := p.open(".")
	same := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	same(p.call(tc, "SITE/shop", "Total"), "[110 1 vat]")
	same(p.reload(tc, strings.Replace(shop, "return calls }", "return calls } // so far", 1)), "")

	same(p.reload(tc, strings.NewReplacer("= 10", "= 20", "vat", "gst").Replace(shop)), "shop:false tax.v2:true .calls .rate ")
	same(p.call(tc, "SITE/shop", "Total"), "[120 2 gst]")
	same(p.call(tc, "SITE/shop/late", "Calls"), "2")
	pkg, _ := p.imports(tc, "SITE/shop/late")
	p.expect(tc, pkg.Path(), "lib.Calls()", "2")

	for edit, want := range map[string]string{
		"var percent = nothing": filepath.Join(p.Dir, "tax.v2", "tax.go") + ":4:15: undefined: nothing",
		"var percent = (":       filepath.Join(p.Dir, "tax.v2", "tax.go") + ":",
		"var percent = 1/rate":  "panicked while it was initialised",
	} {
		p.Write(strings.Replace(shop, "var percent = 10", edit, 1))
		_, err := tc.Reload(t.Context())
		p.WantError(err, want)
	}
	same(p.call(tc, "SITE/shop", "Total"), "[120 3 gst]")

	p.reload(tc, shop)
	same(p.call(tc, "SITE/shop", "Total"), "[110 4 vat]")
	same(p.call(tc, "SITE/shop/late", "Calls"), "4")
	if err := tc.Stale(); err != nil {
		t.Error(err)
	}
}

func TestReloadOfAnotherVersion(t *testing.T) {
	p := newProject(t, strings.ReplaceAll(testproject.Versions, "Tag[T any](v T) []any", "Tag(v int) any"))
	p.Publish("lib@v1.0.0", "lib@v1.1.0")
	tc := p.open("notebooks")
	before := p.call(tc, "SITE/lib", "Tag")
	p.wantRestart(tc.Get(t.Context(), p.Expand("SITE/lib@v1.0.0")))
	if got := before + p.reload(tc, "") + p.call(tc, "SITE/lib", "Tag"); got != "[new 100]lib:true [old 100]" {
		t.Errorf("got %s", got)
	}
}

func TestCIsNotReloaded(t *testing.T) {
	const files = "-- go.mod --\nmodule SITE/lib\n-- lib.go --\npackage lib\n// int one(void) { return 1; }\nimport \"C\"\nfunc One() int { return int(C.one()) }"
	p := newProject(t, files)
	tc := p.open(".")
	p.call(tc, "SITE/lib", "One")
	p.Write(strings.Replace(files, "1;", "2;", 1))
	_, err := tc.Reload(t.Context())
	p.wantRestart(err)
}

func TestReloadEmbedsWhatTheGoCommandDoes(t *testing.T) {
	p := newProject(t, `
-- go.mod --
module SITE/lib
go 1.26
-- lib.go --
package lib
import ("embed"; "io/fs")
//go:embed data
var plain embed.FS
//go:embed all:data
var all embed.FS
func Names() any { a, _ := fs.Glob(plain, "*/*"); b, _ := fs.Glob(all, "*/*"); return []any{a, b} }
-- data/a --
-- data/_b --
`)
	tc := p.open(".")
	want := p.call(tc, "SITE/lib", "Names")
	if p.reload(tc, "-- data/a --\nedited") == "" || p.call(tc, "SITE/lib", "Names") != want {
		t.Errorf("after a reload it embeds %s, want %s", p.call(tc, "SITE/lib", "Names"), want)
	}
}
