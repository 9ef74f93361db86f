// Package magic runs the lines of a cell that are not Go: %time and its like, !command and name?.
package magic

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/basinbook/basinbook/engine"
)

// Run runs the parts of a cell in order until one fails, and returns the values of the last.
// Its error is, or wraps, an *engine.Error.
func (s *Shell) Run(ctx context.Context, cell engine.Cell) (values []any, err error) {
	parts, err := Split(cell.Source, s.declared)
	if unknown, ok := errors.AsType[*UnknownError](err); ok {
		return nil, failure(engine.CompileError, cell, unknown.Line, err)
	}
	var tier string
	for _, part := range parts {
		body := engine.Cell{Name: cell.Name, Line: cell.Line + part.BodyLine(), Source: part.Body}
		if part.Magic == "" {
			if len(parts) > 1 {
				tier = cmp.Or(tierOf(body), tier)
			}
			values, err = s.runGo(ctx, inTier(tier, body))
		} else {
			c := call{Shell: s, run: s.Run, args: part.Args, body: body, tier: tier}
			err = find(part.Magic).call(ctx, &c)
			values = c.values
		}
		if _, located := errors.AsType[*engine.Error](err); located {
			return nil, stop(err, cell, part.Line, tier)
		}
		if err != nil && ctx.Err() != nil {
			return nil, failure(engine.Interrupted, cell, part.Line, errors.New("interrupted"))
		}
		if err != nil {
			return nil, failure(engine.Failed, cell, part.Line, err)
		}
	}
	return values, nil
}

// A Stop is the failure of the Go code in one part of a cell.
type Stop struct {
	error
	// Rest is that part and those after it.
	Rest engine.Cell
	// Partway says that the part has parts of its own, as %load does, of which some may have run.
	Partway bool
}

func (s *Stop) Unwrap() error { return s.error }

func stop(err error, cell engine.Cell, line int, tier string) *Stop {
	cell.Line, cell.Source = cell.Line+line, strings.Join(strings.SplitAfter(cell.Source, "\n")[line:], "")
	_, partway := errors.AsType[*Stop](err)
	return &Stop{err, inTier(tier, cell), partway}
}

func (s *Shell) runGo(ctx context.Context, cell engine.Cell) ([]any, error) {
	if err := refuseGonb(cell); err != nil {
		return nil, err
	}
	values, err := s.Session().Run(ctx, cell)
	return values, advise(err)
}
