package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/basinbook/basinbook/engine/internal/cache"
	"github.com/basinbook/basinbook/engine/internal/gotool"
	"github.com/basinbook/basinbook/engine/internal/modules"
	"github.com/basinbook/basinbook/stdlib/symbols"
)

// contents says what a worker was built from, besides basinbook. It lies beside the executable.
type contents struct {
	// Local holds the files of the user's that stand for basinbook's libraries.
	Local modules.Sources
	// Tables holds the ID of the listing of each package that is linked in.
	Tables map[string]string
}

const contentsFile = "contents"

// built returns the contents of the running binary.
var built = sync.OnceValue(func() (c contents) {
	if path := gotool.Host().Path; cache.Holds(path) {
		cache.Cache(filepath.Dir(path)).Load(contentsFile, &c)
	}
	return c
})

// A Program, given the argument "worker", evaluates cells.
type Program struct {
	Path string
	// GoDebug holds the settings of the godebug lines in the notebook's go.mod, which go before those of GODEBUG.
	GoDebug string
}

// Worker returns the program for a notebook in dir.
// That is the running binary, unless a new build could load plugins that the running binary cannot: Go has
// been upgraded, say, or the notebook's go.mod picks another version of a module in the binary. Worker then
// makes that build, once, and tells log. If the build fails, it tells log why and returns the running binary.
func Worker(ctx context.Context, dir string, log io.Writer) Program {
	worker := Program{Path: gotool.Host().Path}
	x, err := modules.FindTools(ctx, dir)
	if err != nil {
		return worker
	}
	w := modules.Read(x, dir)
	if worker.GoDebug, err = w.GoDebug(ctx); err != nil && ctx.Err() == nil {
		fmt.Fprintf(log, "basinbook: going on without the module's godebug lines: %v\n", err)
	}
	if x.Plugins() != nil {
		return worker
	}
	if path, err := workerFor(ctx, w, log); err == nil {
		worker.Path = path
	} else if ctx.Err() == nil {
		fmt.Fprintf(log, "basinbook: going on without a new worker: %v\n", err)
	}
	return worker
}

// GoVersion returns the Go that [Worker] will have the cells of a notebook in dir run on. It waits for no download.
func GoVersion(dir string) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if x, err := modules.FindTools(ctx, absolute(dir)); err == nil && x.Plugins() == nil {
		return x.GOVERSION
	}
	return runtime.Version()
}

func workerFor(ctx context.Context, w *modules.Workspace, log io.Writer) (string, error) {
	shared, err := w.Shared(ctx)
	if err != nil { // an import will report the broken module, and other cells do not need it
		w = modules.Alone(w.Tools)
		shared, _ = w.Shared(ctx) // which runs nothing
	}
	reason := shared.Conflict
	if mismatch := w.Mismatch(); mismatch != "" {
		reason = "this binary was built " + mismatch
	}
	if reason == "" {
		return gotool.Host().Path, nil
	}
	return buildWorker(ctx, w, shared, nil, func() {
		fmt.Fprintf(log, "basinbook: %s; building a worker to match, which is done once and can take a few minutes\n", reason)
	})
}

// buildWorker returns a worker that has the symbols of some packages. It calls begin unless the cache has one.
func buildWorker(ctx context.Context, w *modules.Workspace, shared modules.Shared, tables map[string]*modules.Listing, begin func()) (string, error) {
	worker := program{w, ".", tables}
	name, file := "worker-"+worker.digest(shared), gotool.Executable("basinbook")
	return w.Cache.Path(name, file), w.Cache.Ensure(name, func(dir string) error {
		begin()
		c := contents{Local: shared.Local, Tables: map[string]string{}}
		for path, listing := range tables {
			c.Tables[path] = listing.ID
		}
		var flags []string
		if len(tables) > 0 {
			flags = append(flags, gotool.OwnModulesFlag())
		}
		return cmp.Or(worker.build(ctx, filepath.Join(dir, file), flags...), cache.Cache(dir).Store(contentsFile, c))
	})
}

// Warm does ahead of time what the first compiled cell and the first import would wait for: it builds a worker if one
// is needed, telling log, and compiles the standard library for plugins. It reports to progress how many packages are done.
func Warm(ctx context.Context, log io.Writer, progress func(done, total int)) error {
	x, err := gotool.Find(ctx)
	if err != nil {
		return err
	}
	if err := x.Plugins(); err != nil {
		return err
	}
	w := modules.Alone(x)
	if _, err := workerFor(ctx, w, log); err != nil {
		return err
	}
	standard := slices.DeleteFunc(symbols.Paths(), func(path string) bool { return strings.Contains(path, ".") })
	imports := (&Package{Imports: append(standard, gotool.OwnModule+"/engine/internal/link")}).LinkImports()
	const batch = 16 // enough for the go command to keep the processors busy
	done := 0
	progress(done, len(imports))
	for paths := range slices.Chunk(imports, batch) {
		if _, err := w.List(ctx, paths); err != nil {
			return err
		}
		done += len(paths)
		progress(done, len(imports))
	}
	return nil
}
