package effects

import (
	"slices"
	"sort"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
)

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
	if text := word.Prefix(); h.Windows() && len(text) > 2 && text[0] == '/' && text[2] == '/' && !command.Shell.Backslashes() {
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
	if !drive && !command.Shell.Backslashes() {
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

// Follow returns where an absolute path leads, even if its last parts do not
// exist. As in the kernel, ".." leaves the directory that a link leads to.
func Follow(h host.Host, files host.FS, name string) string {
	if name == "" {
		return ""
	}
	if host.TooLong(name) {
		return h.Clean(name)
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
	above := slices.Collect(host.Upward(name))
	i := sort.Search(len(above), func(i int) bool { return files.Kind(above[i]) != host.Missing })
	for _, at := range above[i:] {
		if resolved, err := files.RealPath(at); err == nil {
			return h.Join(h.Clean(resolved), strings.TrimPrefix(name[len(at):], "/"))
		}
	}
	return name
}
