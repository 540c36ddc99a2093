package core

import (
	"errors"
	"io/fs"
	"slices"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers/intent"
)

// MaxFile is the size of the largest settings file or manifest that is read.
const MaxFile = 1 << 20

// A File is a settings file or a manifest. The zero File is one that is missing
// or unreadable, and holds nothing.
type File struct {
	Path  string
	Text  string
	Level intent.Level
}

// Found reports whether the file was read.
func (f File) Found() bool { return f.Path != "" }

// Value returns a setting that stands in the file.
func (f File) Value(key string, word trace.Word) Value {
	return Value{Word: word, Setting: intent.Setting{Name: key, Level: f.Level, File: f.Path}, Final: true}
}

// Files returns the file system as the command finds it.
func (c *Call) Files() host.FS {
	command := c.Command
	for command.Container && command.Parent != nil {
		command = command.Parent
	}
	if command.Files == nil {
		return c.Host.Files
	}
	return command.Files
}

// Manifest reads a file of the project that the line is free to write. One that
// exists and cannot be read is recorded.
func (c *Call) Manifest(path string) File {
	text, err := c.Files().ReadText(path, MaxFile)
	if err != nil {
		c.failed(path, err)
		return File{}
	}
	return File{Path: path, Text: text, Level: intent.Project}
}

// Settings reads a settings file. One that exists and cannot be read is recorded.
// So is one that the line has written or removed, which is then no longer the user's.
func (c *Call) Settings(path string, level intent.Level) File {
	if path == "" {
		return File{}
	}
	text, err := c.Files().ReadText(path, MaxFile)
	before, errBefore := c.Host.Files.ReadText(path, MaxFile)
	_, unknown := errors.AsType[*trace.UnknownFileError](err)
	if unknown || text != before || err != nil && errBefore == nil {
		level = intent.Project
		change := intent.Change{Span: c.Command.Span, What: "a write to " + path}
		if !slices.Contains(c.Changes, change) {
			c.Changes = append(c.Changes, change)
		}
	}
	if err != nil {
		c.failed(path, err)
		return File{}
	}
	return File{Path: path, Text: text, Level: level}
}

// SettingsAt reads the settings files that an option or a variable may point to,
// with fallback for the default. A file that the line points to is not the user's.
func (c *Call) SettingsAt(paths Values, fallback string, level intent.Level) []File {
	var files []File
	for _, value := range paths.Possible() {
		path, known := c.Resolve(c.ExpandHome(value.Word)).Known()
		own := level
		switch {
		case value.IsDefault() || value.Is(""):
			path = fallback
		case !known:
			file := "the file that " + value.Setting.String() + " names"
			c.unread(intent.Unread{File: file, Cause: "its path is not known", Span: value.Setting.Span})
			continue
		case value.Setting.Level != intent.Environment && value.Setting.Level > intent.User && path != fallback:
			own = intent.Project
		}
		if file := c.Settings(path, own); file.Found() {
			files = append(files, file)
		}
	}
	return files
}

// UserSettings is [Call.SettingsAt] for a file under the home directory, which the
// line may move as well.
func (c *Call) UserSettings(paths Values, name string) []File {
	for _, home := range c.Variable("HOME", Exact) {
		if home.Setting.Level == intent.Line {
			home.Word = trace.Concat(home.Word, trace.Text("/"+name))
			paths = append(slices.Clip(paths), home)
		}
	}
	return c.SettingsAt(paths, c.Home(name), intent.User)
}

func (c *Call) failed(path string, err error) {
	if unknown, ok := errors.AsType[*trace.UnknownFileError](err); ok {
		if !c.DoubtDownload(err) {
			c.unread(intent.Unread{File: path, Cause: "the command writes it with " + unknown.Hole.Cause, Written: true})
		}
	} else if inner, ok := errors.AsType[*fs.PathError](err); ok && !errors.Is(err, fs.ErrNotExist) {
		c.Unreadable(path, inner.Err.Error())
	} else if !errors.Is(err, fs.ErrNotExist) {
		c.Unreadable(path, err.Error())
	}
}

// DoubtDownload reports whether a file could not be read because the line downloads
// it, and records that.
func (c *Call) DoubtDownload(err error) bool {
	unknown, ok := errors.AsType[*trace.UnknownFileError](err)
	if ok = ok && unknown.Hole.Source == trace.Download; ok {
		c.Doubt(unknown.Hole.Span, "the text of "+unknown.Path, unknown.Hole.Cause)
	}
	return ok
}

// Unreadable records a file that cannot be read. The cause must quote nothing of
// it, since settings hold credentials.
func (c *Call) Unreadable(path, cause string) { c.unread(intent.Unread{File: path, Cause: cause}) }

func (c *Call) unread(unread intent.Unread) {
	if !slices.ContainsFunc(c.Unread, func(u intent.Unread) bool { return u.File == unread.File }) {
		c.Unread = append(c.Unread, unread)
	}
}

// Exists reports whether a path leads to anything.
func (c *Call) Exists(path string) bool { return c.Files().Kind(path) != host.Missing }

// Nearest returns the first directory from dir upward that holds one of the
// names, or "".
func (c *Call) Nearest(dir string, names ...string) string {
	for at := range host.Upward(dir) {
		if slices.ContainsFunc(names, func(name string) bool { return c.Exists(c.Host.Join(at, name)) }) {
			return at
		}
	}
	return ""
}

// Home returns the path of a file under the user's home, or "" if there is no home.
func (c *Call) Home(name string) string {
	if home := c.Host.Home(); home != "" {
		return c.Host.Join(home, name)
	}
	return ""
}

// ConfigHome returns the path of a file under XDG_CONFIG_HOME or ~/.config.
func (c *Call) ConfigHome(name string) string {
	if dir := c.Host.Clean(c.Host.Getenv("XDG_CONFIG_HOME")); host.IsAbs(dir) {
		return c.Host.Join(dir, name)
	}
	return c.Home(".config/" + name)
}

// ExpandHome replaces the "~/" that starts a path, as many tools do themselves.
func (c *Call) ExpandHome(path trace.Word) trace.Word {
	if before, rest, ok := path.Cut("~/"); ok && before == "" && c.Host.Home() != "" {
		return trace.Concat(trace.Text(c.Host.Home()+"/"), rest).At(path.Span)
	}
	return path
}
