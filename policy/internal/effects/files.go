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
	Kind ChangeKind
	// Written is the path as the command has it, with slashes for separators.
	Written trace.Word
	// Path is absolute and clean where it is known. Its links are not followed.
	Path trace.Word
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
	MoveAway                     // it is gone from here, to another name or the trash
	Attributes                   // its mode or owner changes
)

// Files returns the changes that a command makes to files by itself, those of its
// redirections included. What a wrapper starts is a command of its own.
func Files(h host.Host, command *trace.Command) []Change {
	r := reading{host: h, Command: command}
	for _, redirect := range command.Redirects {
		if redirect.Mode != trace.Read {
			r.add(Change{Kind: Write}, redirect.Path)
		}
	}
	if len(command.Args) > 0 && !r.cmdlet() && !r.batch() {
		r.posix()
	}
	return r.changes
}

// A reading gathers the changes of one command.
type reading struct {
	*trace.Command
	host    host.Host
	changes []Change
}

// add records a change like the model for each of the paths.
func (r *reading) add(model Change, paths ...trace.Word) {
	for _, word := range paths {
		if word.Is("") || isStream(word) {
			continue
		}
		if word.Hole() != nil && word.Pattern != "" && !strings.Contains(word.Pattern, "…") && word.Prefix() != "" {
			word = respell(word, word.Pattern) // an item of a listing
		}
		model.Written = slashed(r.Command, word)
		model.Path = Resolve(r.host, r.Command, word)
		model.Wild = strings.ContainsAny(word.String(), "*?[") && word.Pattern == word.String()
		r.changes = append(r.changes, model)
	}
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

// Resolve returns the absolute path that a command means by a word. A word that
// starts with a hole may be absolute, and is left as it is.
func Resolve(h host.Host, command *trace.Command, word trace.Word) trace.Word {
	joined := absolute(h, command, slashed(command, word))
	if text, known := joined.Known(); known && !strings.HasPrefix(text, "//./") {
		return trace.Text(h.Clean(text)).At(word.Span)
	}
	return joined.At(word.Span)
}

func absolute(h host.Host, command *trace.Command, word trace.Word) trace.Word {
	// Git Bash calls C:/x /c/x.
	if text := word.Prefix(); h.Windows() && len(text) > 2 && text[0] == '/' && text[2] == '/' && command.Shell < trace.PowerShell {
		return trace.Concat(trace.Text(text[1:2]+":"), word.Skip(2))
	}
	if host.IsAbs(word.Prefix()) || word.Prefix() == "" && word.Hole() != nil {
		return word
	}
	return trace.Concat(command.Dir, trace.Text("/"), word)
}

// slashed turns the separators of a Windows path into slashes, on any host.
func slashed(command *trace.Command, word trace.Word) trace.Word {
	text := word.Prefix()
	drive := len(text) > 1 && text[1] == ':' && (len(text) == 2 || text[2] == '\\')
	if !drive && command.Shell != trace.Cmd && command.Shell != trace.PowerShell {
		return word
	}
	var b trace.Builder
	for piece, hole := range word.Pieces() {
		if b.AddText(strings.ReplaceAll(strings.TrimPrefix(piece, `\\?\`), `\`, "/")); hole != nil {
			b.AddHole(hole)
		}
	}
	if drive && word.Size() == 2 {
		b.AddText("/")
	}
	result := b.Word().At(word.Span)
	result.Pattern = strings.ReplaceAll(word.Pattern, `\`, "/")
	return result
}

// respell gives a word another text, and keeps its place and its pattern.
func respell(word trace.Word, text string) trace.Word {
	result := trace.Text(text).At(word.Span)
	result.Pattern = word.Pattern
	return result
}

// Real returns the path that the change would really reach. A write goes through
// a link; a delete or a move takes the link itself, unless a slash follows it.
func (c Change) Real(h host.Host, command *trace.Command) (reached string, known bool) {
	text, known := absolute(h, command, c.Written).Known()
	if !known {
		return "", false
	}
	dir, last := path.Split(text)
	if c.Kind == Write || c.Kind == Attributes || last == "" || last == "." || last == ".." {
		return Follow(h, command.Files, text), true
	}
	return h.Join(Follow(h, command.Files, dir), last), true
}

// Follow returns where an absolute path leads, even if its last parts do not
// exist. As in the kernel, ".." leaves the directory that a link leads to.
func Follow(h host.Host, files host.FS, name string) string {
	if name == "" {
		return ""
	}
	if before, after, found := strings.Cut(name+"/", "/../"); found {
		at := host.Parent(Follow(h, files, before+"/"))
		for part := range strings.SplitSeq(after, "/") {
			if part == ".." {
				at = Follow(h, files, at)
			}
			at = h.Join(at, part)
		}
		name = at
	}
	name = h.Clean(name)
	for at := range host.Upward(name) {
		if resolved, err := files.RealPath(at); err == nil {
			return h.Join(h.Clean(resolved), strings.TrimPrefix(name[len(at):], "/"))
		}
	}
	return name
}

// Sweeps reports whether the path is one of all that a directory holds, as with dir/*.
func (c Change) Sweeps() bool {
	return c.Written.Pattern != "" && matchesAll(path.Base(c.Written.Pattern))
}

func matchesAll(pattern string) bool {
	return strings.Contains(pattern, "*") && strings.Trim(pattern, "*?") == ""
}

// Under returns the parts of target that lie below the path reached, which is a
// result of [Change.Real], and whether target is that path or lies under it.
func (c Change) Under(h host.Host, reached, target string) (below []string, ok bool) {
	if h.Windows() || h.OS == "darwin" || !strings.HasPrefix(target, "/") {
		reached, target = strings.ToLower(reached), strings.ToLower(target)
	}
	upper, parts := strings.Split(strings.TrimSuffix(reached, "/"), "/"), strings.Split(strings.TrimSuffix(target, "/"), "/")
	if len(upper) > len(parts) {
		return nil, false
	}
	for i, part := range upper {
		if part != parts[i] && (!c.Wild || !nameMatches(part, parts[i])) {
			return nil, false
		}
	}
	return parts[len(upper):], true
}

// Touches reports whether the change may alter the file or directory at target.
// reached is a result of [Change.Real].
func (c Change) Touches(h host.Host, reached, target string) bool {
	below, ok := c.Under(h, reached, target)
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
