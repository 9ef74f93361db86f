package loader

import (
	"context"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/basinbook/basinbook/engine/internal/gotool"
)

// BenchmarkPlugin builds and loads a new package in each iteration. Loading slows as plugins accumulate,
// so run one import at a time with a fixed count, such as -bench=Plugin/cell -benchtime=200x.
func BenchmarkPlugin(b *testing.B) {
	for _, use := range []struct{ name, body string }{
		{"cell", "import _ \"" + gotool.OwnModule + "/engine/internal/link\""},
		{"fmt", `import _ "fmt"`},
	} {
		b.Run(use.name, func(b *testing.B) {
			l := open(b, b.TempDir())
			var build, cached, load, last time.Duration
			timed := func(total *time.Duration, step func() error) {
				start := time.Now()
				if err := step(); err != nil {
					b.Fatal(err)
				}
				last = time.Since(start)
				*total += last
			}
			timed(new(time.Duration), func() error { return l.Build(b.Context(), bare(use.body)) })
			resident, own := memory(b, "VmRSS"), memory(b, "RssAnon")
			for b.Loop() {
				p := bare(use.body)
				timed(&build, func() error { return l.Build(b.Context(), p) })
				timed(&cached, func() error { l.Cached(p); return nil })
				timed(&load, func() error { _, err := l.Load(b.Context(), p); return err })
			}
			n := float64(b.N)
			b.ReportMetric(build.Seconds()*1e3/n, "ms/build")
			b.ReportMetric(cached.Seconds()*1e3/n, "ms/cached")
			b.ReportMetric(load.Seconds()*1e3/n, "ms/load")
			b.ReportMetric(last.Seconds()*1e3, "ms/last-load")
			b.ReportMetric((memory(b, "VmRSS")-resident)/n, "MiB-resident/op")
			b.ReportMetric((memory(b, "RssAnon")-own)/n, "MiB-private/op")
		})
	}
}

// BenchmarkCancel measures how long Build outlasts its context.
func BenchmarkCancel(b *testing.B) {
	l := open(b, b.TempDir())
	var worst time.Duration
	for i := 0; b.Loop(); i++ {
		deadline := time.Now().Add(time.Duration(1+i*7%80) * time.Millisecond)
		ctx, cancel := context.WithDeadline(b.Context(), deadline)
		_ = l.Build(ctx, cell(""))
		worst = max(worst, time.Since(deadline))
		cancel()
	}
	b.ReportMetric(worst.Seconds()*1e3, "ms-worst-delay")
}

// memory returns a figure of the process's status in MiB.
func memory(b *testing.B, name string) float64 {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		b.Fatal(err)
	}
	kB, _ := strconv.ParseFloat(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]), 64)
	return kB / 1024
}
