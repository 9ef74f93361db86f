package magic

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/live"
	"github.com/basinbook/basinbook/internal/atomicfile"
	"github.com/google/pprof/profile"
)

// profileRows is the number of functions that %%profile lists.
const profileRows = 15

func (c *call) profile(ctx context.Context) (err error) {
	var raw bytes.Buffer
	if err := pprof.StartCPUProfile(&raw); err != nil {
		return err
	}
	c.values, err = c.run(ctx, inTier(c.measuredTier(), c.body))
	pprof.StopCPUProfile()
	if err != nil {
		return err
	}
	if c.args != "" {
		if err := atomicfile.WriteFile(filePath(c.args), raw.Bytes()); err != nil {
			return err
		}
	}
	parsed, err := profile.ParseData(raw.Bytes())
	if err != nil {
		return err
	}
	return c.printTable(c.summarise(parsed))
}

// summarise returns the rows of a table of the costliest functions.
func (s *Shell) summarise(p *profile.Profile) []string {
	// The seconds spent in each function itself, and with what it calls.
	self, total := map[string]float64{}, map[string]float64{}
	var all float64
	for _, sample := range p.Sample {
		if slices.ContainsFunc(sample.Location, isInToolchain) {
			continue
		}
		seconds := float64(sample.Value[len(sample.Value)-1]) / 1e9
		all += seconds
		stack := s.userStack(sample)
		self[stack[0]] += seconds
		slices.Sort(stack)
		for _, name := range slices.Compact(stack) {
			total[name] += seconds
		}
	}
	if all == 0 {
		return []string{"The cell used too little processor time to be sampled."}
	}
	sorted := slices.SortedFunc(maps.Keys(total), func(a, b string) int {
		return cmp.Or(cmp.Compare(total[b], total[a]), cmp.Compare(self[a], self[b]), cmp.Compare(a, b))
	})
	rows := []string{"total\t\tself\t\tfunction"}
	for _, name := range sorted[:min(len(sorted), profileRows)] {
		rows = append(rows, fmt.Sprintf("%s\t%3.0f%%\t%s\t%3.0f%%\t%s", formatSeconds(total[name]), 100*total[name]/all, formatSeconds(self[name]), 100*self[name]/all, name))
	}
	return rows
}

// userStack names a sample's functions, innermost first; a cell's statements go by their lines.
// The frames of the engine and the runtime are left out, so their time counts as their caller's.
func (s *Shell) userStack(sample *profile.Sample) []string {
	var names []string
	// A profile keeps one file for each function, but inlining brings lines from other cells into it.
	var callers []uintptr
	for _, location := range sample.Location {
		callers = append(callers, uintptr(location.Address)+1)
	}
	for frames, more := runtime.CallersFrames(callers), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		place, function := s.Session().Locate(path.Base(frame.File), frame.Line)
		switch {
		case strings.HasSuffix(frame.Function, "/engine/internal/live.heed"): // what it calls is the engine's work too
			names = nil
		case place != "":
			names = append(names, cmp.Or(function, place))
		case !isMachinery(frame.Function):
			names = append(names, path.Base(typeArguments.ReplaceAllString(frame.Function, "")))
		}
	}
	if names == nil {
		return []string{"(interpreter and runtime)"}
	}
	return names
}

var typeArguments = regexp.MustCompile(`\[.*\]`)

// isInToolchain marks the time that went into building the cell.
func isInToolchain(location *profile.Location) bool {
	return slices.ContainsFunc(location.Line, func(line profile.Line) bool {
		return strings.Contains(line.Function.Name, "/engine/toolchain.")
	})
}

func isMachinery(function string) bool {
	return slices.ContainsFunc([]string{
		"runtime.", "runtime/", "internal/", "reflect.", "plugin.", "main.", live.CellPrefix, "github.com/traefik/yaegi/", "github.com/basinbook/basinbook/engine",
	}, func(prefix string) bool { return strings.HasPrefix(function, prefix) }) || !strings.Contains(function, ".")
}
