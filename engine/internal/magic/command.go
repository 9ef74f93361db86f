package magic

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/basinbook/basinbook/engine/internal/process"
)

func (c *call) command(ctx context.Context) error {
	if rest, ok := strings.CutPrefix(c.args, "*"); ok {
		return fmt.Errorf("!* is gonb's, and a shell would take * for the first file here: write !%s, or %%get MODULE@VERSION to choose a module", rest)
	}
	return c.execute(shellCommand(ctx, c.args))
}

func (c *call) execute(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = c.Stdout, c.Stderr
	if err := process.Run(cmd); err != nil {
		return fmt.Errorf("the command failed: %w", err)
	}
	return nil
}

func (c *call) ls(ctx context.Context) error {
	program := "ls -F "
	if runtime.GOOS == "windows" {
		program = "dir "
	}
	return c.execute(shellCommand(ctx, program+c.args))
}

func (c *call) bash(ctx context.Context) error { return c.interpret(ctx, "bash") }
func (c *call) sh(ctx context.Context) error   { return c.interpret(ctx, "sh") }

// interpret names the script to a shell. On standard input, a command that reads would swallow the lines below it.
func (c *call) interpret(ctx context.Context, shell string) error {
	return c.withBody(func(script *os.File) error {
		return c.execute(shellCommand(ctx, fmt.Sprintf(`%s "%s" %s`, shell, script.Name(), c.args)))
	})
}

func (c *call) script(ctx context.Context) error {
	return c.withBody(func(script *os.File) error {
		cmd := shellCommand(ctx, c.args)
		cmd.Stdin = script
		return c.execute(cmd)
	})
}

// withBody calls f with a temporary file that holds the cell's lines.
func (c *call) withBody(f func(*os.File) error) error {
	file, err := os.CreateTemp("", "cell")
	if err != nil {
		return err
	}
	defer func() { _ = errors.Join(file.Close(), os.Remove(file.Name())) }()
	if _, err := file.WriteAt([]byte(endLine(strings.ReplaceAll(c.body.Source, "\r\n", "\n"))), 0); err != nil {
		return err
	}
	return f(file)
}

func endLine(text string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}
