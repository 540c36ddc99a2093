// Package host describes the machine on which a command would run: its files,
// its environment and its rules for paths.
//
// Paths are absolute, clean and separated by slashes on every system, as in
// "/home/ada" and "C:/Users/Ada". [Host.Clean] turns a native path into that form.
package host

import (
	"os"
	"runtime"
	"strings"
)

// A Host is the machine on which a command would run.
type Host struct {
	Files FS
	Env   []string // NAME=value, as from os.Environ
	OS    string   // a value of GOOS
}

// Local returns the machine that this process runs on.
func Local() Host {
	return Host{Files: Disk{}, Env: os.Environ(), OS: runtime.GOOS}
}

// Windows reports whether the host follows the rules of Windows.
func (h Host) Windows() bool { return h.OS == "windows" }

// Getenv returns a variable of the host's environment, or "" if it has none.
// Names count in any case on Windows.
func (h Host) Getenv(name string) string {
	for _, entry := range h.Env {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || h.Windows() && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home returns the user's home directory, or "" if the host names none.
func (h Host) Home() string {
	if profile := h.Getenv("USERPROFILE"); h.Windows() && profile != "" {
		return h.Clean(profile)
	}
	return h.Clean(h.Getenv("HOME"))
}
