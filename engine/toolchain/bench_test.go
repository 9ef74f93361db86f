package toolchain

import (
	"fmt"
	"os/exec"
	"testing"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
)

// BenchmarkReload edits a function of a small package and loads it, beside `go build` of a program that uses it.
func BenchmarkReload(b *testing.B) {
	dir := b.TempDir()
	write := func(name, text string) {
		if err := cache.WriteFiles(dir, cache.Files{name: text}); err != nil {
			b.Fatal(err)
		}
	}
	edit := func() {
		write("lib/lib.go", fmt.Sprintf("package lib\nimport \"fmt\"\nfunc Answer() string { return fmt.Sprint(%d) }", time.Now().UnixNano()))
	}
	write("go.mod", "module example.com/reload\ngo 1.26")
	write("main.go", `package main; import "example.com/reload/lib"; func main() { println(lib.Answer()) }`)
	edit()
	tc := open(b, dir)
	if err := tc.LoadTables(b.Context(), "example.com/reload/lib"); err != nil {
		b.Fatal(err)
	}
	var reload, build time.Duration
	for b.Loop() {
		edit()
		start := time.Now()
		if reloaded, err := tc.Reload(b.Context()); len(reloaded) != 1 {
			b.Fatal(reloaded, err)
		}
		reload, start = reload+time.Since(start), time.Now()
		if out, err := exec.Command("go", "-C", dir, "build").CombinedOutput(); err != nil {
			b.Fatalf("%s", out)
		}
		build += time.Since(start)
	}
	b.ReportMetric(reload.Seconds()*1e3/float64(b.N), "ms/reload")
	b.ReportMetric(build.Seconds()*1e3/float64(b.N), "ms/go-build")
}
