package magic

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/internal/query"
	"github.com/basinbook/basinbook/stdlib/display"
	"github.com/basinbook/basinbook/stdlib/sqlcell"
	"github.com/rivo/uniseg"
)

// sql runs the query itself, and then the Go that the cell stands for, which takes the rows that are already there.
// So the variable is declared, and depends on what it was made from, like any other.
func (c *call) sql(ctx context.Context) error {
	cell, ok := query.ParseCell(c.args, c.body.Source, c.role)
	if !ok {
		return errUsage
	}
	q := query.Query{Text: cell.Text, Vars: map[string]any{}}
	for _, name := range cell.Vars {
		if value, ok := c.value(ctx, name); ok {
			q.Vars[name] = value
		}
	}
	if cell.DB != "" {
		db, _ := c.Session().Value(cell.DB)
		if q.DB = db.(*sql.DB); q.DB == nil {
			return fmt.Errorf("%s is nil", cell.DB)
		}
	} else if err := c.loadDuckDB(ctx); err != nil {
		return err
	}

	var result *query.Result
	var table display.Bundle
	var failed error
	if err := c.Session().Call(ctx, func() {
		if cell.Name == "" {
			table, failed = sqlcell.Table(ctx, q.DB, q.Text, q.Vars)
		} else {
			result, failed = q.Run(ctx)
		}
	}); err != nil {
		return err
	}
	switch fault, located := errors.AsType[*query.Error](failed); {
	case located:
		return c.pointAt(fault)
	case failed != nil || cell.Name == "":
		c.values = []any{table}
		return failed
	case len(result.Columns) == 0:
		return fmt.Errorf("the last statement gives no rows for %s", cell.Name)
	}
	defer q.Hold(result)()
	return c.declareRows(ctx, cell, cmp.Or(cell.Row, result.RowType().String()))
}

func (c *call) role(name string) query.Role {
	value, _ := c.Session().Value(name)
	switch _, isDatabase := value.(*sql.DB); {
	case isDatabase:
		return query.Database
	case query.IsTable(value):
		return query.Table
	case c.declared(name):
		return query.Other
	}
	return query.Undeclared
}

// runHidden runs code on behalf of the magic's line. An error shows that line, and not the code.
func (c *call) runHidden(ctx context.Context, source, explanation string) error {
	_, err := c.Session().Run(ctx, engine.Cell{Name: c.body.Name, Line: c.body.Line - 1, Source: source})
	if e, ok := errors.AsType[*engine.Error](err); ok && e.Kind != engine.Interrupted {
		e.Message = fmt.Sprintf("%s:%d: %s%s", c.body.Name, c.body.Line, explanation, position.ReplaceAllString(e.Message, ""))
		e.Trace = append(strings.Split(e.Message, "\n"), "    "+strings.TrimSpace("%%sql "+c.args))
	}
	return err
}

var position = regexp.MustCompile(`^\S+:\d+: `)

func (c *call) loadDuckDB(ctx context.Context) error {
	if slices.Contains(sql.Drivers(), "duckdb") {
		return nil
	}
	return c.runHidden(ctx, query.ImportDuckDB, "%%sql runs on DuckDB, which cannot be loaded: ")
}

func (c *call) declareRows(ctx context.Context, cell query.Cell, row string) error {
	if err := c.runHidden(ctx, cell.Go(row, c.role), ""); err != nil {
		return err
	}
	rows, _ := c.Session().Value(cell.Name)
	var table display.Bundle
	if err := c.Session().Call(ctx, func() { table = display.Render(rows) }); err != nil {
		return err
	}
	if cell.Row == "" {
		table.Metadata[query.RowsKey] = row
	}
	c.values = []any{table}
	return nil
}

// pointAt reports an error with its line of SQL and a caret.
func (c *call) pointAt(fault *query.Error) error {
	before := c.body.Source[:fault.Offset]
	start := strings.LastIndexByte(before, '\n') + 1
	e := failure(engine.Failed, c.body, strings.Count(before, "\n"), fault)
	e.Trace = append(e.Trace, "    "+strings.Repeat(" ", uniseg.StringWidth(strings.TrimLeft(before[start:], " \t")))+"^")
	return e
}
