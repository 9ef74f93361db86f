package cache

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// checksumFile lies in each entry that is a folder.
const checksumFile = ".checksum"

// limit is the number of bytes that a trim leaves in the cache.
const limit = 2 << 30

// Has reports whether a folder exists just as it was made, and marks it as used.
// It reads every byte, since the system's loader ends a process that maps half a plugin.
func (c Cache) Has(name string) bool {
	if !c.touch(name) {
		return false
	}
	want, _ := os.ReadFile(c.Path(name, checksumFile))
	if got, err := checksum(c.Path(name)); err != nil || got != string(want) {
		c.Remove(name)
		return false
	}
	return true
}

func checksum(dir string) (string, error) {
	hash := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == checksumFile {
			return err
		}
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		size, err := io.Copy(hash, file)
		fmt.Fprint(hash, entry.Name(), size)
		return err
	})
	return fmt.Sprint(hash.Sum32()), err
}

// Ensure makes a folder unless the cache has it, and then makes room for it. Create fills an empty one.
func (c Cache) Ensure(name string, create func(dir string) error) error {
	if c.Has(name) {
		return nil
	}
	defer c.trimWhenDue()
	return c.Scratch(nil, func(dir string) error {
		if err := create(dir); err != nil {
			return err
		}
		sum, err := checksum(dir)
		if err := cmp.Or(err, WriteFiles(dir, Files{checksumFile: sum})); err != nil {
			return err
		}
		if err := os.Rename(dir, c.Path(name)); err != nil && !c.Has(name) { // another process may have been quicker
			return err
		}
		return nil
	})
}

// trimWhenDue trims the cache unless some process did so in the last minute.
func (c Cache) trimWhenDue() {
	const marker = "trimmed"
	info, err := os.Stat(c.Path(marker))
	if (err != nil || time.Since(info.ModTime()).Abs() > time.Minute) && c.Store(marker, time.Now()) == nil {
		c.trim(limit)
	}
}

// trim keeps the most recently used entries that fit in room bytes.
func (c Cache) trim(room int64) {
	entries := list(string(c))
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, entry := range entries {
		if room -= diskUsage(c.Path(entry.Name()), entry); room < 0 {
			c.Remove(entry.Name())
		}
	}
}

func diskUsage(path string, info fs.FileInfo) int64 {
	const block = 4096
	size := (info.Size() + block - 1) / block * block
	if info.IsDir() {
		for _, entry := range list(path) {
			size += diskUsage(filepath.Join(path, entry.Name()), entry)
		}
	}
	return size
}

// list describes what is in a folder, passing over the files that vanish meanwhile.
func list(path string) []fs.FileInfo {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.Readdir(0)
	return entries
}
