package magic

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/debug"
)

// maxFrames is the most calls that %debug lists at once.
const maxFrames = 20

// A postMortem looks at the calls of a panic, one of which is at hand.
type postMortem struct {
	*call
	*debug.Debugger
	stack debug.Stack
	at    int
}

func (c *call) debug(ctx context.Context) error {
	p := &postMortem{call: c, Debugger: c.Session().Debugger()}
	message, stack := p.PostMortem()
	if p.stack = stack; len(stack.Frames) == 0 {
		return errors.New("no cell has panicked")
	}
	for p.at < len(stack.Frames)-1 && stack.Frames[p.at].Source < 0 {
		p.at++
	}
	if c.args != "" {
		return p.evaluate(ctx, c.args)
	}
	c.printf("%s\n", message)
	for i := range min(len(stack.Frames), maxFrames) {
		p.show(i)
	}
	if more := len(stack.Frames) - maxFrames; more > 0 {
		c.printf("... and %s\n", count(more, "more call"))
	}
	c.printf("Type Go, up or down. An empty line ends.\n")
	return p.converse(ctx)
}

func (p *postMortem) converse(ctx context.Context) error {
	for {
		frame := p.stack.Frames[p.at]
		line, err := p.Ask(fmt.Sprintf("%s:%d> ", frame.File, frame.Line))
		switch line = strings.TrimSpace(line); {
		case errors.Is(err, io.EOF), err == nil && (line == "" || line == "quit" || line == "exit"):
			return nil
		case err != nil:
			return err
		case line == "up":
			p.at = min(p.at+1, len(p.stack.Frames)-1)
			p.show(p.at)
		case line == "down":
			p.at = max(p.at-1, 0)
			p.show(p.at)
		default:
			if err := p.evaluate(ctx, line); ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				p.printf("%v\n", err)
			}
		}
	}
}

func (p *postMortem) show(i int) {
	frame := p.stack.Frames[i]
	p.printf("at %s:%d, in %s\n", frame.File, frame.Line, frame.Function)
	if frame.Source >= 0 {
		lines := strings.Split(p.stack.Sources[frame.Source], "\n")
		p.printf("    %s\n", shorten(lines[min(frame.Line, len(lines))-1]))
	}
	if frame.Compiled {
		p.printf("        (compiled code keeps no variables)\n")
	}
	variables, _ := p.Variables(frame.ID) // a frame that has gone has none
	for _, v := range variables {
		p.printf("        %s = %s\n", v.Name, v.Value)
	}
}

func (p *postMortem) evaluate(ctx context.Context, source string) error {
	result, err := p.Evaluate(ctx, p.stack.Frames[p.at].ID, source)
	if len(result.Bundles) > 0 {
		p.printf("%s\n", strings.TrimRight(result.Value, "\n"))
	}
	return err
}
