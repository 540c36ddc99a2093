package python

import (
	"errors"
	"io/fs"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// Open returns a file that a word names, or the standard input for "-". One that
// cannot be read holds nothing, and matters only if it comes from the network.
func Open(c *core.Call, word trace.Word, what string) core.File {
	name, known := word.Known()
	if !known || c.Command.Container {
		return core.File{}
	}
	if IsURL(name) {
		c.Doubt(word.Span, what, "a download")
		return core.File{}
	}
	if name == "-" || name == "/dev/stdin" {
		if c.Command.Stdin == nil {
			return core.File{}
		}
		if path := redirected(c); path != "" {
			return Open(c, trace.Text(path).At(word.Span), what)
		}
		text, _ := c.Command.Stdin.Known()
		c.Unknown(what, c.Command.Stdin.At(word.Span))
		return core.File{Path: c.WorkDir() + "/-", Text: text}
	}
	path, known := c.Resolve(word).Known()
	if !known {
		return core.File{}
	}
	text, err := c.Files().ReadText(path, maxList)
	if unknown, ok := errors.AsType[*trace.UnknownFileError](err); ok && unknown.Hole.Source == trace.Download {
		c.Doubt(word.Span, what, unknown.Hole.Cause)
	} else if errors.Is(err, host.ErrTooLarge) {
		c.Doubt(word.Span, what, "a file that is too large")
	} else if failure, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) {
		c.Unreadable(path, failure.Err.Error())
	}
	if err != nil {
		return core.File{}
	}
	return core.File{Path: path, Text: text, Level: intent.Project}
}

// redirected returns the file that is the whole of the standard input, or "".
func redirected(c *core.Call) string {
	if input := c.Command.Stdin; input != nil && input.Hole() != nil && input.Size() == trace.Unknown(*input.Hole()).Size() {
		if hole := input.Hole(); hole.Source == trace.FileText && host.IsAbs(hole.Path) && hole.Path != "/dev/stdin" {
			return hole.Path
		}
	}
	return ""
}

// maxList is the size of the largest list of requirements, or script, that is read.
const maxList = 8 << 20

// IsURL reports whether text is the address of a download.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// Script returns the metadata of a script, which PEP 723 puts in a comment. One
// that a runner downloads is code that cannot be known.
func Script(c *core.Call, word trace.Word) core.Tree {
	if word.Is("-") && c.Command.Stdin != nil && c.Command.Stdin.Hole() != nil && redirected(c) == "" {
		return core.Tree{} // it is judged where the interpreter starts
	}
	file := Open(c, word, "the script of "+string(c.Manager)+" "+c.Verb)
	_, rest, found := strings.Cut("\n"+lineEnds().Replace(file.Text), "\n# /// script")
	_, rest, _ = strings.Cut(rest, "\n")
	var lines []string
	end := -1
	for line := range strings.Lines(rest) {
		if line = strings.TrimRight(line, " \t\n"); line == "# ///" {
			end = len(lines)
		} else if line != "#" && !strings.HasPrefix(line, "# ") {
			break
		}
		lines = append(lines, strings.TrimPrefix(line[1:], " "))
	}
	if !found || end < 0 {
		return core.Tree{}
	}
	file.Text = "dependencies = []" // so that an empty block exists too
	if block := strings.Join(lines[:end], "\n"); strings.TrimSpace(block) != "" {
		file.Text = block
	}
	return c.TOML(file)
}
