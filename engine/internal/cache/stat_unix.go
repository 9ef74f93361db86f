//go:build unix

package cache

import (
	"io/fs"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Changed returns the time of a file's last change, which no copying tool can set back.
func Changed(path string) time.Time {
	var stat unix.Stat_t
	_ = unix.Stat(path, &stat) // a file that is gone counts as old
	return time.Unix(stat.Ctim.Unix())
}

// private reports whether only the current user can write to a file.
func private(info fs.FileInfo) bool {
	return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() && info.Mode().Perm()&0o022 == 0
}
