package magic

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// valueWidth bounds the values that %who shows, in characters.
const valueWidth = 60

func (c *call) who(ctx context.Context) error {
	kinds := strings.Fields(c.args)
	for _, kind := range kinds {
		if !slices.Contains([]string{"var", "const", "func", "type"}, kind) {
			return errUsage
		}
	}
	var rows []string
	for _, name := range c.Session().Names() {
		if len(kinds) > 0 && !slices.Contains(kinds, name.Kind) {
			continue
		}
		var summary string
		if name.Kind == "var" || name.Kind == "const" {
			if value, ok := c.value(ctx, name.Name); ok {
				summary = c.Summary(ctx, value)
			}
		}
		rows = append(rows, strings.Join([]string{name.Kind, name.Name, shorten(name.Type), shorten(summary)}, "\t"))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if rows == nil {
		rows = []string{"Nothing is declared."}
	}
	return c.printTable(rows)
}

// shorten fits text on one line of a table.
func shorten(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > valueWidth {
		return string(runes[:valueWidth-1]) + "…"
	}
	return string(runes)
}

func (c *call) reset(context.Context) error {
	// IPython's users type -f to skip a question that is never asked here.
	if c.args != "" && c.args != "-f" {
		return errUsage
	}
	c.Reset()
	return nil
}

func (c *call) stop(context.Context) error {
	c.printf("%s\n", Stopped(c.Session().StopGoroutines()))
	return nil
}

// Stopped tells the user what stopping the goroutines of finished cells has done.
func Stopped(goroutines int) string { return "Stopped " + count(goroutines, "goroutine") + "." }

func (c *call) get(ctx context.Context) error {
	for module := range strings.FieldsSeq(c.args) {
		if err := c.Get(ctx, module); err != nil {
			return fmt.Errorf("%%get %s: %w", module, err)
		}
	}
	return nil
}
