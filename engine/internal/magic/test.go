package magic

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"go/ast"
	"go/doc"
	"go/token"
	"io"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/basinbook/basinbook/engine/internal/live/livetest"
	"github.com/basinbook/basinbook/engine/internal/split"
)

func (c *call) test(ctx context.Context) error {
	if err := configureTesting(c.args); err != nil {
		return err
	}
	if _, err := c.run(ctx, inTier(c.measuredTier(), c.body)); err != nil {
		return err
	}
	var tests []testing.InternalTest
	var benchmarks []testing.InternalBenchmark
	var examples []testing.InternalExample
	benchmarksPassed := true
	files, functions := functionsOf(c.body.Source)
	for _, example := range doc.Examples(files...) {
		// As under go test, an example that states no output is only compiled.
		value, _ := c.value(ctx, "Example"+example.Name)
		if f, ok := value.(func()); ok && (example.Output != "" || example.EmptyOutput) {
			examples = append(examples, testing.InternalExample{Name: "Example" + example.Name, F: f, Output: example.Output, Unordered: example.Unordered})
		}
	}
	for _, name := range functions {
		value, _ := c.value(ctx, name)
		switch {
		case isTestName(name, "Fuzz") && reflect.TypeOf(value) == reflect.TypeFor[func(*testing.F)]():
			return fmt.Errorf("%s cannot run in a cell: fuzz tests need go test", name)
		case isTestName(name, "Test"):
			f, ok := value.(func(*testing.T))
			if !ok {
				return fmt.Errorf("%s must be func(t *testing.T)", name)
			}
			tests = append(tests, testing.InternalTest{Name: name, F: livetest.GuardTest(f)})
		case isTestName(name, "Benchmark"):
			f, ok := value.(func(*testing.B))
			if !ok {
				return fmt.Errorf("%s must be func(b *testing.B)", name)
			}
			benchmarks = append(benchmarks, testing.InternalBenchmark{Name: name, F: func(b *testing.B) {
				defer func() { benchmarksPassed = benchmarksPassed && !b.Failed() }()
				livetest.GuardTest(f)(b)
			}})
		}
	}
	if tests == nil && benchmarks == nil && examples == nil {
		return errors.New("the cell declares no Test or Benchmark function, and no Example with an Output comment")
	}

	var passed bool
	err := c.Session().Call(ctx, func() {
		passed = tests == nil || testing.RunTests(regexp.MatchString, tests)
		if passed = testing.RunExamples(regexp.MatchString, examples) && passed; passed {
			testing.RunBenchmarks(regexp.MatchString, benchmarks)
		}
	})
	if err != nil {
		return err
	}
	if !passed || !benchmarksPassed || ctx.Err() != nil {
		return errors.New("FAIL")
	}
	c.printf("PASS\n")
	return nil
}

// functionsOf returns the Go of a cell that has run, and the names of its plain functions.
func functionsOf(source string) (files []*ast.File, names []string) {
	for _, part := range separate(source, nil) {
		if cell, err := split.Parse(token.NewFileSet(), part.Body); err == nil && part.Magic == "" {
			files = append(files, cell.Syntax)
			for _, decl := range cell.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Type.TypeParams == nil {
					names = append(names, fn.Name.Name)
				}
			}
		}
	}
	return files, names
}

// isTestName applies the rule of go test, by which Testify is no test.
func isTestName(name, prefix string) bool {
	rest, ok := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return ok && !unicode.IsLower(next)
}

// configureTesting passes the options of %%test on to package testing.
func configureTesting(args string) error {
	options := flag.NewFlagSet("%%test", flag.ContinueOnError)
	options.SetOutput(io.Discard)
	run, bench := options.String("run", "", ""), options.String("bench", ".", "")
	options.String("benchtime", "1s", "")
	options.Bool("benchmem", true, "")
	options.Bool("short", false, "")
	options.Bool("v", true, "")
	words := strings.Fields(args)
	for i, word := range words {
		words[i] = unquote(word)
	}
	if err := options.Parse(words); err != nil || options.NArg() > 0 {
		return errUsage
	}
	// Package testing ends the process over a bad pattern, and takes each element of a path as one.
	for _, pattern := range strings.Split(*run+"/"+*bench, "/") {
		if _, err := regexp.Compile(pattern); err != nil {
			return err
		}
	}
	if !flag.Parsed() {
		_ = flag.CommandLine.Parse(nil) // testing.Verbose insists
	}
	var err error
	options.VisitAll(func(f *flag.Flag) {
		if invalid := testingFlags().Set("test."+f.Name, f.Value.String()); invalid != nil {
			err = fmt.Errorf("-%s: %w", f.Name, invalid)
		}
	})
	return err
}

// testingFlags readies package testing and returns its flags, which are kept from the user's.
//
// Only testing.Main does that under Go's promise of compatibility, and it ends in os.Exit.
// So it is left, ready, at the moment when it first matches a name.
var testingFlags = sync.OnceValue(func() *flag.FlagSet {
	users := flag.CommandLine
	defer func() { flag.CommandLine = users }()
	flags := flag.NewFlagSet("test", flag.ContinueOnError)
	flag.CommandLine = flags
	testing.Init()
	if flags.Lookup("test.run") == nil { // somebody has called Init before
		users.VisitAll(func(f *flag.Flag) { flags.Var(f.Value, f.Name, f.Usage) })
	}
	if flags.Parse([]string{"-test.run=."}) != nil {
		return flags
	}

	var ready sync.WaitGroup
	ready.Go(func() {
		testing.Main(func(_, _ string) (bool, error) {
			runtime.Goexit()
			return false, nil
		}, nil, nil, nil)
	})
	ready.Wait()
	return flags
})
