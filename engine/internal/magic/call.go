package magic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/engine/internal/lex"
)

// A Host holds the session on which magics act, and does for them what a session cannot.
type Host interface {
	// Session returns the one that cells run in now.
	Session() *engine.Session
	// Summary returns the plain form in which a value is shown.
	Summary(ctx context.Context, value any) string
	// Describe returns the help on a name, or nothing if the name is unknown.
	Describe(ctx context.Context, name string) string
	// Page shows help.
	Page(text string)
	// Loaded is told of each file that %load has read, by its absolute path.
	Loaded(path string, data []byte)
	// Get adds a module to the notebook's requirements.
	Get(ctx context.Context, moduleAtVersion string) error
	// Reset forgets every name.
	Reset()
	// Moved is called when a magic has changed the working directory or the environment.
	Moved()
}

// A Shell runs cells that may hold magics.
type Shell struct {
	Host
	// Stdout takes what magics print. Stderr takes the errors of commands.
	Stdout, Stderr io.Writer
	// Ask returns a line that the user types, or io.EOF.
	Ask func(prompt string) (string, error)
}

// errUsage says that the arguments do not fit the magic. The user is shown how it is written.
var errUsage = errors.New("usage")

// A call is one use of a magic.
type call struct {
	*Shell
	// run runs a cell that may hold further magics.
	run  func(context.Context, engine.Cell) ([]any, error)
	args string
	body engine.Cell
	tier string // forced by a line above, if any
	// values are displayed if the magic ends the cell.
	values []any
}

// value returns the value of a variable, a constant or a function.
func (s *Shell) value(ctx context.Context, name string) (any, bool) {
	if value, isVariable := s.Session().Value(name); isVariable {
		return value, true
	}
	values, err := s.Session().Run(ctx, engine.Cell{Source: name})
	if err != nil || len(values) != 1 {
		return nil, false
	}
	return values[0], true
}

func (s *Shell) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Stdout, format, args...)
}

// failure places an error on a line of a cell, counted from zero.
func failure(kind engine.Kind, cell engine.Cell, line int, err error) *engine.Error {
	message := fmt.Sprintf("%s:%d: %v", cell.Name, cell.Line+line+1, err)
	source := strings.TrimSpace(strings.Split(cell.Source, "\n")[line])
	status := 1
	if kind == engine.Interrupted {
		status = 130
	}
	return &engine.Error{Kind: kind, Message: message, Trace: append(strings.Split(message, "\n"), "    "+source), Status: status}
}

// tierOf returns the cell's first line of code if that forces a tier.
func tierOf(cell engine.Cell) string {
	for t := range lex.Tokens(cell.Source) {
		if line := strings.TrimSpace(cell.Source[t.Start:lineEnd(cell.Source, t.Start)]); line != "%%" && isDirective(line) {
			return line
		}
		break
	}
	return ""
}

// inTier forces a tier on a cell that forces none.
func inTier(tier string, cell engine.Cell) engine.Cell {
	if tier == "" || tierOf(cell) != "" {
		return cell
	}
	return below(tier, cell)
}

// below puts a line above a cell, whose own lines keep their numbers.
func below(line string, cell engine.Cell) engine.Cell {
	return engine.Cell{Name: cell.Name, Line: cell.Line - 1, Source: line + "\n" + cell.Source}
}

// measuredTier is the tier for code whose speed is the question. Left to itself, it would change tier midway.
func (c *call) measuredTier() string {
	if c.tier == "" && c.Session().Toolchain().Available() == nil {
		return "%%compile"
	}
	return c.tier
}

// printTable aligns rows whose columns are separated by tabs.
func (s *Shell) printTable(rows []string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, err := fmt.Fprintln(table, strings.Join(rows, "\n"))
	err = cmp.Or(err, table.Flush())
	for line := range strings.Lines(text.String()) {
		s.printf("%s\n", strings.TrimRight(line, " \n"))
	}
	return err
}

func (s *Shell) declared(name string) bool {
	return slices.ContainsFunc(s.Session().Names(), func(n engine.Name) bool { return n.Name == name })
}
