package cache

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestTrimKeepsWhatWasUsedLast(t *testing.T) {
	c := Cache(t.TempDir())
	for i := range 5 {
		name := strconv.Itoa(i)
		if err := c.Store(name, strings.Repeat("x", 8000)); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(c.Path(name), time.Time{}, time.Now().Add(time.Duration(i-10)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	c.Load("0", new(string))
	c.trim(3 * 8192)
	var kept string
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		kept += entry.Name()
	}
	if kept != "034" {
		t.Errorf("kept %q", kept)
	}
}

func TestDamagedFolderIsMadeAgain(t *testing.T) {
	const content = "the whole file"
	for name, damage := range map[string]func(file string) error{
		"truncated":   func(file string) error { return os.Truncate(file, 5) },
		"overwritten": func(file string) error { return os.WriteFile(file, make([]byte, len(content)), 0o600) },
		"removed":     os.Remove,
	} {
		c, made := Cache(t.TempDir()), 0
		ensure := func() error {
			return c.Ensure("entry", func(dir string) error {
				made++
				return WriteFiles(dir, Files{"sub/file": content})
			})
		}
		file := c.Path("entry", "sub", "file")
		for _, err := range []error{ensure(), ensure(), damage(file), ensure()} {
			if err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(file); string(got) != content || made != 2 {
			t.Errorf("%s: holds %q, and was made %d times", name, got, made)
		}
	}
}
