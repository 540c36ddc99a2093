// Package effects says what the programs of a trace do: which paths they write
// or delete, and which SQL they hand to a database.
package effects

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

// A Change is something that a command does to one path.
type Change struct {
	Command *trace.Command
	Kind    ChangeKind
	// Written is the path as the command has it, with slashes for separators.
	Written trace.Word
	// Path is absolute and clean where it is known. Its links are not followed.
	Path trace.Word
	// Reached is where the change really takes place, or "" if that is unknown.
	Reached string
	// Wild is set when Path still holds the wildcards of a pattern.
	Wild bool
	// Recursive is set when all that lies under Path is changed too.
	Recursive bool
	// Filtered is set when only some of what lies under Path is changed, and not
	// Path itself. Names are the patterns that pick it, if names alone decide.
	Filtered bool
	Names    []string
	// From is the path, as absolute as Path, that a copy or a move takes its content from.
	From *trace.Word
}

// A ChangeKind says what happens to a path.
type ChangeKind uint8

const (
	Write      ChangeKind = iota // it is made, replaced, edited or added to
	Delete                       // it is gone for good
	Trash                        // it is gone, and the trash or git's history keeps it
	MoveAway                     // it goes to another name
	Attributes                   // its mode, owner or time changes
)

// Files returns the changes that commands make to files, in order, those of their
// redirections included. What a wrapper starts is a command of its own.
func Files(h host.Host, commands []*trace.Command) []Change {
	r := reading{host: h, changes: []Change{}}
	for _, r.Command = range commands {
		for _, redirect := range r.Redirects {
			if redirect.Mode != trace.Read {
				r.add(Change{Kind: Write}, redirect.Path)
			}
		}
		if len(r.Args) > 0 && !r.cmdlet() && !r.batch() {
			r.posix()
		}
	}
	return r.changes
}

// A reading gathers changes, from one command after another.
type reading struct {
	*trace.Command
	host    host.Host
	changes []Change
	// search is that of the latest find, whose paths a later command may be given.
	search *search
	// lastDir spares the disk where a pattern gives many files of one directory.
	lastDir followed
}

type followed struct {
	by               *trace.Command
	written, reached string
}

// add records a change like the model for each of the paths.
func (r *reading) add(model Change, paths ...trace.Word) {
	for _, word := range paths {
		if picked, ok := r.search.gives(r.Command, word); ok {
			r.addFound(model, picked)
			continue
		}
		if word.Hole() != nil && word.Pattern != "" && !strings.Contains(word.Pattern, "…") && word.Prefix() != "" {
			word = respell(word, word.Pattern) // an item of a listing
		}
		r.record(model, r.Command, word)
	}
}

// record adds a change of one path, which is meant as the command by means it.
func (r *reading) record(change Change, by *trace.Command, word trace.Word) {
	if word.Is("") || isStream(word) {
		return
	}
	change.Command, change.Written, change.Path = r.Command, slashed(by, word), Resolve(r.host, by, word)
	change.Wild = strings.ContainsAny(word.String(), "*?[") && word.Pattern == word.String()
	if text, known := absolute(r.host, by, change.Written).Known(); known {
		change.Reached = r.reach(change.Kind, text)
	}
	r.changes = append(r.changes, change)
}

// reach follows the links of a path. A write goes through a link; a delete or a
// move takes the link itself, unless a slash follows it.
func (r *reading) reach(kind ChangeKind, name string) string {
	dir, last := path.Split(name)
	if kind == Write || kind == Attributes || last == "" || last == "." || last == ".." {
		return Follow(r.host, r.Files, name)
	}
	if r.lastDir.by != r.Command || r.lastDir.written != dir {
		r.lastDir = followed{r.Command, dir, Follow(r.host, r.Files, dir)}
	}
	return r.host.Join(r.lastDir.reached, last)
}

// transfer records copies or moves to a target, which may be a directory to put them in.
func (r *reading) transfer(sources []trace.Word, target trace.Word, how transferring) {
	if !how.into && !how.onto {
		dir, known := Resolve(r.host, r.Command, target).Known()
		how.into = len(sources) > 1 || strings.HasSuffix(slashed(r.Command, target).Suffix(), "/") ||
			known && r.Files.Kind(dir) == host.Dir
	}
	for _, source := range sources {
		name := target
		if how.into {
			name = trace.Concat(target, trace.Text("/"), baseName(slashed(r.Command, source)))
			if source.Pattern == source.String() {
				name.Pattern = name.String()
			}
		}
		r.add(Change{Kind: Write, Recursive: how.trees, From: new(Resolve(r.host, r.Command, source))}, name)
		if how.moves {
			r.add(Change{Kind: MoveAway, Recursive: true}, source)
		}
	}
}

type transferring struct {
	into, onto bool // the target is sure to be a directory to fill, or sure to be the new name
	trees      bool // directories are taken whole
	moves      bool
}

func baseName(word trace.Word) trace.Word {
	if word.Hole() != nil && !strings.Contains(strings.TrimRight(word.Suffix(), "/"), "/") {
		return trace.Unknown(*word.Hole())
	}
	return trace.Text(path.Base(word.Suffix()))
}

// isStream reports whether a path stands for no file, as /dev/null does.
func isStream(word trace.Word) bool {
	name := word.Prefix()
	return slices.Contains([]string{"/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty"}, name) ||
		strings.HasPrefix(name, "/dev/fd/") || strings.EqualFold(word.String(), "nul")
}

// Sweeps reports whether the path is one of all that a directory holds, as with dir/*.
func (c Change) Sweeps() bool {
	return c.Written.Pattern != "" && matchesAll(path.Base(c.Written.Pattern))
}

func matchesAll(pattern string) bool {
	return strings.Contains(pattern, "*") && strings.Trim(pattern, "*?") == ""
}

// Under returns the parts of target that lie below the path reached, which has the
// change's wildcards, and whether target is that path or lies under it.
func (c Change) Under(h host.Host, reached, target string) (below []string, ok bool) {
	if h.Windows() || h.OS == "darwin" || !strings.HasPrefix(target, "/") {
		reached, target = strings.ToLower(reached), strings.ToLower(target)
	}
	reached, target = strings.TrimSuffix(reached, "/"), strings.TrimSuffix(target, "/")
	if strings.Count(reached, "/") > strings.Count(target, "/") || !c.Wild && !strings.HasPrefix(target, reached) {
		return nil, false
	}
	upper, parts := strings.Split(reached, "/"), strings.Split(target, "/")
	for i, part := range upper {
		if part != parts[i] && (!c.Wild || !nameMatches(part, parts[i])) {
			return nil, false
		}
	}
	return parts[len(upper):], true
}

// Touches reports whether the change may alter the file or directory at target.
func (c Change) Touches(h host.Host, target string) bool {
	below, ok := c.Under(h, c.Reached, target)
	switch {
	case !ok || len(below) > 0 && !c.Recursive:
		return false
	case len(c.Names) == 0:
		return true
	}
	return slices.ContainsFunc(c.Names, func(pattern string) bool {
		return slices.ContainsFunc(append(below, path.Base(target)), func(name string) bool {
			return nameMatches(strings.ToLower(pattern), strings.ToLower(name))
		})
	})
}

func nameMatches(pattern, name string) bool {
	matches, err := path.Match(pattern, name)
	return matches && err == nil
}
