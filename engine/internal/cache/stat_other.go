//go:build !unix

package cache

import (
	"io/fs"
	"os"
	"time"
)

// Changed returns the time of a file's last change.
func Changed(path string) time.Time {
	if info, err := os.Stat(path); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// private trusts the access list that a folder inherits, which under %LocalAppData% admits only its user.
func private(fs.FileInfo) bool { return true }
