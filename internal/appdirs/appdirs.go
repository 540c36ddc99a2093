// Package appdirs says where curfew keeps its files for one user.
package appdirs

import (
	"cmp"
	"path"
	"strings"
)

// Dirs are curfew's own directories, separated by slashes on every system. One
// is "" if the environment names no place for it. They may not exist yet.
type Dirs struct {
	Cache  string // registry facts and malware data
	State  string // approvals and the log
	Config string // the user's policy
}

// For returns the directories of the user whose environment getenv reads, on
// the system goos. An absolute XDG variable counts on every system.
func For(getenv func(name string) string, goos string) Dirs {
	dir := func(variable string, below ...string) string {
		base := getenv(variable)
		if goos == "windows" {
			base = strings.ReplaceAll(base, `\`, "/")
		}
		hasDrive := goos == "windows" && len(base) > 2 && base[1:3] == ":/"
		if !hasDrive && !path.IsAbs(base) {
			return ""
		}
		joined := path.Join(base, path.Join(below...))
		if goos == "windows" && strings.HasPrefix(base, "//") {
			return "/" + joined // a network share
		}
		return joined
	}
	d := Dirs{
		Cache:  dir("HOME", ".cache", app),
		State:  dir("HOME", ".local/state", app),
		Config: dir("HOME", ".config", app),
	}
	switch goos {
	case "darwin":
		d.Cache = dir("HOME", "Library/Caches", app)
		d.State = dir("HOME", "Library/Application Support", app)
	case "windows":
		local := cmp.Or(dir("LOCALAPPDATA", app), dir("USERPROFILE", "AppData/Local", app))
		if local != "" {
			d.Cache, d.State = local+"/cache", local+"/state"
		}
		d.Config = cmp.Or(dir("APPDATA", app), dir("USERPROFILE", "AppData/Roaming", app), d.Config)
	}
	return Dirs{
		Cache:  cmp.Or(dir("XDG_CACHE_HOME", app), d.Cache),
		State:  cmp.Or(dir("XDG_STATE_HOME", app), d.State),
		Config: cmp.Or(dir("XDG_CONFIG_HOME", app), d.Config),
	}
}

const app = "curfew"
