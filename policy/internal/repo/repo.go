// Package repo looks into a git repository without trusting it: whatever the
// repository's own settings say, no program but git is started.
package repo

import (
	"strings"

	"curfew/expand/host"
)

// A Repository is one working tree and its git directory. It is not safe for
// concurrent use.
type Repository struct {
	Host   host.Host
	Top    string // the root of the working tree
	GitDir string // "" for a place outside any repository, which only has the user's settings

	settings map[string]string
	answers  map[string]answer
}

// Find returns the repository that holds a directory, or nil. A directory that
// does not exist yet is in none, since a clone may be what makes it.
func Find(h host.Host, dir string) *Repository {
	if h.Files.Kind(dir) != host.Dir {
		return nil
	}
	for top := range host.Upward(dir) {
		r := &Repository{Host: h, Top: top, GitDir: h.Join(top, ".git")}
		if h.Files.Kind(r.GitDir) == host.Dir {
			return r
		}
		if linked, ok := strings.CutPrefix(r.line(r.GitDir), "gitdir: "); ok {
			r.GitDir = h.Join(top, linked)
			return r
		}
	}
	return nil
}

// line returns the text of a file of one line, or "" if it cannot be read.
func (r *Repository) line(path string) string {
	text, _ := r.Host.Files.ReadText(path, 4096)
	return strings.TrimSpace(text)
}

// Branch returns the branch that is checked out, or "" if none is.
func (r *Repository) Branch() string {
	if branch, ok := strings.CutPrefix(r.line(r.GitDir+"/HEAD"), "ref: refs/heads/"); ok {
		return branch
	}
	return ""
}

// Worktrees returns the roots of the repository's linked working trees.
func (r *Repository) Worktrees() (roots []string) {
	list := r.Host.Join(r.GitDir, r.line(r.GitDir+"/commondir")) + "/worktrees"
	names, _ := r.Host.Files.ReadDir(list) // most repositories have none
	for _, name := range names {
		// An entry counts only while its working tree still has its link.
		if link := r.Host.Join(list+"/"+name, r.line(list+"/"+name+"/gitdir")); strings.HasPrefix(r.line(link), "gitdir: ") {
			roots = append(roots, host.Parent(link))
		}
	}
	return roots
}
