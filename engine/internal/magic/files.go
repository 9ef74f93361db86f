package magic

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basinbook/basinbook/engine"
	"github.com/basinbook/basinbook/internal/atomicfile"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// unquote removes the quotes that a shell's user would put around an argument.
func unquote(arg string) string {
	if len(arg) >= 2 && arg[0] == arg[len(arg)-1] && strings.ContainsRune("\"'`", rune(arg[0])) {
		return arg[1 : len(arg)-1]
	}
	return arg
}

// filePath returns the file that an argument names, without quotes and with a leading ~ expanded.
func filePath(arg string) string {
	arg = unquote(arg)
	if home, err := os.UserHomeDir(); err == nil && (arg == "~" || strings.HasPrefix(arg, "~/")) {
		return home + arg[1:]
	}
	return arg
}

func (c *call) cd(context.Context) error {
	dir, err := os.Getwd()
	if c.args != "" {
		defer c.Moved()
		dir, err = changeDir(dir, c.args)
	}
	if err == nil {
		c.printf("%s\n", dir)
	}
	return err
}

// changeDir moves as a shell does, with - for the directory before.
func changeDir(from, arg string) (string, error) {
	if arg == "-" {
		arg = os.Getenv("OLDPWD")
	}
	if err := os.Chdir(filePath(arg)); err != nil {
		return "", err
	}
	dir, err := os.Getwd()
	return dir, errors.Join(err, os.Setenv("OLDPWD", from), os.Setenv("PWD", dir))
}

func (c *call) env(context.Context) error {
	if c.args == "" {
		// The list is saved with the notebook, and no rule can tell which values are secret.
		for _, setting := range slices.Sorted(slices.Values(os.Environ())) {
			name, _, _ := strings.Cut(setting, "=")
			c.printf("%s\n", name)
		}
		return nil
	}
	if name, value, ok := Setting(c.args); ok {
		defer c.Moved()
		return os.Setenv(name, value)
	}
	value, ok := os.LookupEnv(c.args)
	if !ok {
		return fmt.Errorf("%s is not set", c.args)
	}
	c.printf("%s\n", value)
	return nil
}

// Setting parses the arguments of a %env that sets a variable: NAME=VALUE or NAME VALUE.
func Setting(args string) (name, value string, ok bool) {
	end := strings.IndexAny(args, "= \t")
	if end <= 0 {
		return "", "", false
	}
	value = strings.TrimPrefix(strings.TrimSpace(args[end:]), "=")
	return args[:end], unquote(strings.TrimSpace(value)), true
}

// loading marks a context as that of a file being loaded.
type loading string

func (c *call) load(ctx context.Context) error {
	path := filePath(c.args)
	absolute, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	if ctx.Value(loading(absolute)) != nil {
		return fmt.Errorf("%s loads itself", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	c.Loaded(absolute, data)
	source, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if strings.HasPrefix(source, "#!") {
		source = "//" + source
	}
	c.values, err = c.run(context.WithValue(ctx, loading(absolute), true), engine.Cell{Name: path, Source: source})
	return err
}

func (c *call) writefile(context.Context) error {
	arg, write, verb := c.args, replaceFile, "Wrote"
	if option, rest, _ := strings.Cut(arg, " "); option == "-a" || option == "--append" {
		arg, write, verb = strings.TrimSpace(rest), appendToFile, "Appended to"
	}
	if arg == "" || arg[0] == '-' {
		return errUsage
	}
	path := filePath(arg)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := write(path, endLine(c.body.Source)); err != nil {
		return err
	}
	c.printf("%s %s\n", verb, path)
	return nil
}

func replaceFile(path, text string) error { return atomicfile.WriteFile(path, []byte(text)) }

func appendToFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
