package magic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/internal/atomicfile"
)

func (c *call) stale(ctx context.Context) error {
	if err := c.Session().Reload(ctx); err != nil {
		c.printf("%v\n", err)
	}
	rows := c.staleRows()
	if rows == nil {
		rows = []string{"Nothing is stale."}
	}
	return c.printTable(append(rows, "Changes through a pointer, by an assignment or in a file are not seen."))
}

func (c *call) staleRows() (rows []string) {
	for _, stale := range c.Session().Stale() {
		rows = append(rows, stale.Name+"\t"+stale.Cell+"\t"+stale.Why)
	}
	return rows
}

// rerunning marks the context of cells that are run again.
type rerunning struct{}

func (c *call) rerun(ctx context.Context) error {
	if ctx.Value(rerunning{}) != nil {
		return nil
	}
	if err := c.Session().Reload(ctx); err != nil {
		return err
	}
	cells := c.Session().Reruns()
	for _, cell := range cells {
		c.printf("Running %s again.\n", cell.Name)
		_, err := c.run(engine.WithOrigin(context.WithValue(ctx, rerunning{}, true), cell.ID, cell.Cell), cell.Cell)
		if err != nil && (!cell.Failed || ctx.Err() != nil) {
			return err
		} else if err != nil {
			c.printf("It failed as before: %v\n", err)
		}
	}
	if rows := c.staleRows(); rows != nil {
		c.printf("Still stale:\n")
		return c.printTable(rows)
	} else if cells == nil {
		c.printf("Nothing is stale.\n")
	}
	return nil
}

func (c *call) forget(context.Context) error {
	names := strings.Fields(strings.ReplaceAll(c.args, ",", " "))
	if len(names) == 0 {
		return errUsage
	}
	return c.Session().Forget(names...)
}

func (c *call) save(ctx context.Context) error {
	var saved engine.Manifest
	err := atomicfile.Write(filePath(c.args), func(w io.Writer) (err error) {
		saved, err = c.Session().Save(ctx, w)
		return err
	}, atomicfile.Private())
	if err != nil {
		return err
	}
	return c.printManifest(saved, "Saved", "to")
}

func (c *call) restore(ctx context.Context) error {
	file, err := os.Open(filePath(c.args))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a file")
	}
	var restored engine.Manifest
	if err == nil {
		restored, err = c.Session().Load(ctx, file, info.Size())
	}
	if err != nil {
		return fmt.Errorf("cannot restore %s: %w", file.Name(), err)
	}
	return c.printManifest(restored, "Restored", "from")
}

func (c *call) printManifest(m engine.Manifest, verb, preposition string) error {
	c.printf("%s %s and %s %s %s.\n", verb, count(m.Variables, "variable"), count(m.Declarations, "declaration"), preposition, filePath(c.args))
	left := slices.Concat(m.Omitted, m.Unfit)
	if len(left) == 0 {
		return nil
	}
	rows := []string{"Not carried:"}
	for _, omitted := range left {
		rows = append(rows, "  "+omitted.Name+"\t"+omitted.Why)
	}
	return c.printTable(rows)
}
