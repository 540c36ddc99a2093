//go:build unix

package config

import (
	"os"
	"syscall"
)

// isPrivate reports whether the user owns a directory and others cannot write it.
func isPrivate(dir string) bool {
	const writableByOthers = 0o002
	info, err := os.Stat(dir)
	if err != nil {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid() && info.Mode()&writableByOthers == 0
}
