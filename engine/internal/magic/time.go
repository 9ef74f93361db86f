package magic

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"math"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/basinbook/basinbook/engine"
	"gonum.org/v1/gonum/stat"
)

const (
	// runTime is the least that one run of %timeit lasts, unless -n says otherwise.
	runTime = 100 * time.Millisecond
	// Without -r, %timeit makes defaultRuns runs, or as many as begin within timeBudget.
	defaultRuns = 7
	timeBudget  = 5 * time.Second
	maxLoops    = 1_000_000_000
)

func (c *call) time(ctx context.Context) (err error) {
	start, cpu := time.Now(), cpuTime()
	if c.values, err = c.run(ctx, inTier(c.tier, c.body)); err == nil {
		c.printf("Wall time: %s, CPU time: %s\n", formatSeconds(time.Since(start).Seconds()), formatSeconds((cpuTime() - cpu).Seconds()))
	}
	return err
}

// repeats are the options of %timeit. Zero leaves the choice to it.
type repeats struct{ loops, runs int }

// cutRepeats reads the options with which text starts, and blanks them out of it.
func cutRepeats(text string) (r repeats, rest string, ok bool) {
	for rest = text; ; {
		option := strings.TrimLeft(rest, " \t")
		var count *int
		switch {
		case strings.HasPrefix(option, "-n"):
			count = &r.loops
		case strings.HasPrefix(option, "-r"):
			count = &r.runs
		default:
			return r, strings.Repeat(" ", len(text)-len(rest)) + rest, true
		}
		number := strings.TrimLeft(option[2:], " =")
		rest = strings.TrimLeft(number, "0123456789")
		var err error
		if *count, err = strconv.Atoi(number[:len(number)-len(rest)]); err != nil || *count == 0 {
			return r, "", false
		}
	}
}

func (c *call) timeit(ctx context.Context) error {
	r, statement, ok := cutRepeats(c.body.Source)
	if !ok || isBlank(statement) {
		return errUsage
	}
	c.body.Source = statement
	return c.repeat(ctx, r)
}

func (c *call) timeitCell(ctx context.Context) error {
	r, rest, ok := cutRepeats(c.args)
	if !ok || !isBlank(rest) || isBlank(c.body.Source) {
		return errUsage
	}
	return c.repeat(ctx, r)
}

func (c *call) repeat(ctx context.Context, r repeats) error {
	tier := c.measuredTier()
	if forced := tierOf(c.body); forced != "" {
		tier = forced
		c.body.Source = strings.Replace(c.body.Source, forced, "", 1)
	}
	loop, err := c.loop(ctx, tier)
	if err != nil {
		return err
	}
	var result timing
	if err := c.Session().Call(ctx, func() { result = measure(ctx, loop, r) }); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if tier != "%%compile" {
		c.printf("%s, interpreted\n", result)
	} else {
		c.printf("%s, %.0f B and %.0f allocs per loop\n", result, result.bytes, result.allocs)
	}
	return nil
}

// loop returns a function that runs the body a number of times.
func (c *call) loop(ctx context.Context, tier string) (func(int), error) {
	wrap := func(before, body, after string) (func(int), error) {
		cell := c.body
		cell.Source = body + after + "}}"
		values, err := c.Session().Run(ctx, inTier(tier, below("func(timeitLoops int) { for range timeitLoops {"+before, cell)))
		if err != nil {
			return nil, err
		}
		if len(values) == 1 {
			if loop, ok := values[0].(func(int)); ok {
				return loop, nil
			}
		}
		return nil, errors.New("only statements can be timed")
	}
	if expr, err := parser.ParseExpr(c.body.Source); err == nil {
		// Go rejects an unused value, or drops the work behind it. Calls without one value don't fit, and go on below.
		loop, err := wrap(" runtime.KeepAlive(", c.body.Source[:expr.End()-1], ")")
		if failed, ok := errors.AsType[*engine.Error](err); !ok || failed.Kind != engine.CompileError {
			return loop, err
		}
	}
	return wrap("", c.body.Source, "\n")
}

// A timing gives its figures for one loop.
type timing struct {
	loops         int
	seconds       []float64 // of each run
	bytes, allocs float64
}

func measure(ctx context.Context, loop func(int), r repeats) timing {
	t := timing{loops: max(r.loops, 1)}
	run := func() time.Duration {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		start := time.Now()
		loop(t.loops)
		elapsed := time.Since(start)
		runtime.ReadMemStats(&after)
		n := float64(t.loops)
		t.seconds = append(t.seconds, elapsed.Seconds()/n)
		t.bytes, t.allocs = float64(after.TotalAlloc-before.TotalAlloc)/n, float64(after.Mallocs-before.Mallocs)/n
		return elapsed
	}
	elapsed := run()
	for r.loops == 0 && elapsed < runTime && t.loops < maxLoops && ctx.Err() == nil {
		// The counts go 1, 2, 5, 10, 20...
		if strconv.Itoa(t.loops)[0] == '2' {
			t.loops += t.loops / 2 * 3
		} else {
			t.loops *= 2
		}
		t.seconds = nil
		elapsed = run()
	}
	for ctx.Err() == nil && (len(t.seconds) < r.runs || r.runs == 0 && len(t.seconds) < defaultRuns && elapsed < timeBudget) {
		elapsed += run()
	}
	return t
}

func (t timing) String() string {
	if len(t.seconds) == 1 {
		return fmt.Sprintf("%s per loop (1 run of %s)", formatSeconds(t.seconds[0]), count(t.loops, "loop"))
	}
	mean, deviation := stat.MeanStdDev(t.seconds, nil)
	return fmt.Sprintf("%s ± %s per loop (%d runs of %s)", formatSeconds(mean), formatSeconds(deviation), len(t.seconds), count(t.loops, "loop"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// formatSeconds gives three digits, in the unit that suits them.
func formatSeconds(s float64) string {
	if s >= 100 || s == 0 {
		return fmt.Sprintf("%.0f s", s)
	}
	units := []string{"s", "ms", "µs", "ns"}
	for len(units) > 1 && math.Round(s*1000) < 1000 {
		s, units = s*1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", s, units[0])
}
