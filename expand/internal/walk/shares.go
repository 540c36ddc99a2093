package walk

import (
	"io/fs"
	"strings"

	"curfew/expand/host"
)

// A localFS finds nothing on a network share. Merely looking at \\host\share
// makes Windows log in to that host, and reading a command must do no such thing.
type localFS struct {
	host.FS
	own [2]string // the hosts of the shares that are in use already
}

// withoutOtherShares returns a host's files, less the network shares that hold
// neither the working directory nor the home directory.
func withoutOtherShares(h host.Host, dir string) host.FS {
	if !h.Windows() {
		return h.Files
	}
	return localFS{h.Files, [2]string{serverOf(h.Clean(dir)), serverOf(h.Home())}}
}

func serverOf(path string) string {
	rest, isShare := strings.CutPrefix(strings.ReplaceAll(path, `\`, "/"), "//")
	if !isShare {
		// /??/UNC/host leads to a share as well.
		rest, isShare = strings.CutPrefix(path, "/??")
	}
	if server, _, _ := strings.Cut(rest, "/"); isShare {
		return "//" + strings.ToLower(server)
	}
	return ""
}

func (l localFS) hides(path string) bool {
	server := serverOf(path)
	return server != "" && server != l.own[0] && server != l.own[1]
}

func (l localFS) Kind(path string) host.Kind {
	if l.hides(path) {
		return host.Missing
	}
	return l.FS.Kind(path)
}

func (l localFS) ReadText(path string, limit int) (string, error) {
	if l.hides(path) {
		return "", fs.ErrNotExist
	}
	return l.FS.ReadText(path, limit)
}

func (l localFS) ReadDir(path string) ([]string, error) {
	if l.hides(path) {
		return nil, fs.ErrNotExist
	}
	return l.FS.ReadDir(path)
}

func (l localFS) RealPath(path string) (string, error) {
	if l.hides(path) {
		return "", fs.ErrNotExist
	}
	return l.FS.RealPath(path)
}
