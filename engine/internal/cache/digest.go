package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
)

// Digest returns a short name that differs whenever the parts do.
func Digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Stamp describes a file well enough to notice that it was edited, replaced or removed.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano(), " ", Changed(path).UnixNano())
}
