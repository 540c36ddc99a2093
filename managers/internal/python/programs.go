package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/internal/core"
)

// Starts returns name if the command starts the tool of that name with a version
// or an ending (pip3.12, pdm.pyz), or has Python run its module or its script.
func Starts(command *trace.Command, name string) string {
	program := command.Program()
	if code := command.Code; code != nil {
		if !isInterpreter(program) || code.Kind == trace.InlineCode {
			return ""
		}
		program = entryOf(code)
	}
	if rest, ok := strings.CutPrefix(program, name); ok && strings.Trim(strings.TrimSuffix(rest, ".pyz"), "-0123456789.") == "" {
		return name
	}
	return ""
}

// entryOf returns the name of the tool that a module or a script may belong to.
func entryOf(code *trace.Code) string {
	if code.Kind == trace.Module {
		module, _ := code.Text.Known()
		name, rest, _ := strings.Cut(module, ".")
		if rest == "" || rest == "__main__" || rest == "main" || strings.HasPrefix(rest, "_internal") {
			return name
		}
		return ""
	}
	switch name := code.Text.Program(); name {
	case "__main__.py", "__pip-runner__.py":
		return trace.ProgramName(path.Dir(strings.ReplaceAll(code.Text.Suffix(), `\`, "/")))
	default:
		return name
	}
}

func isInterpreter(program string) bool {
	return program == "py" || program == "pyw" || strings.HasPrefix(program, "python") || strings.HasPrefix(program, "pypy")
}

// MayStartAny reports whether Python runs a script or a module that is unknown,
// with a word among its first arguments that would make a manager install.
func MayStartAny(command *trace.Command) bool {
	code := command.Code
	if code == nil || code.Kind == trace.InlineCode || code.Text.Program() != "" || !isInterpreter(command.Program()) {
		return false
	}
	return slices.ContainsFunc(code.Args[:min(len(code.Args), 3)], func(arg trace.Word) bool {
		return arg.Is("install") || arg.Is("add") || arg.Is("inject")
	})
}

// Executable returns the name of the program that a requirement such as
// "black[d]==24.1" is run by.
func Executable(requirement trace.Word) trace.Word {
	text, known := requirement.Known()
	if !known {
		return requirement
	}
	return trace.Text(cmp.Or(Name(text), text)).At(requirement.Span)
}

// Pyproject returns the nearest pyproject.toml, and its directory or "".
func Pyproject(c *core.Call) (core.Tree, string) {
	dir := c.Nearest(c.WorkDir(), "pyproject.toml")
	if dir == "" {
		return core.Tree{}, ""
	}
	return c.TOML(c.Manifest(c.Host.Join(dir, "pyproject.toml"))), dir
}

// Move moves the call as an option or a variable says. Where the line leaves it
// open which of several values counts, the directory is unknown.
func Move(c *core.Call, paths core.Values) {
	switch possible := Filled(paths.Possible()); len(possible) {
	case 0:
	case 1:
		c.Chdir(c.ExpandHome(possible[0].Word))
	default:
		c.Chdir(trace.Unknown(trace.Hole{Span: possible[0].Span, Cause: "the variable " + possible[0].Setting.Name}))
	}
}

// UserFile returns the path of a file of settings where the platformdirs library
// puts it. On Windows that is under the directory that a variable names.
func UserFile(c *core.Call, name, windowsVariable string) string {
	switch dir := c.Host.Clean(c.Host.Getenv(windowsVariable)); {
	case c.Host.Windows() && dir != "":
		return c.Host.Join(dir, name)
	case c.Host.OS == "darwin":
		return c.Home("Library/Application Support/" + name)
	default:
		return c.ConfigHome(name)
	}
}

// SystemFiles returns the paths of a file of settings for all users, the one
// that takes precedence first.
func SystemFiles(c *core.Call, name string) []string {
	switch {
	case c.Host.Windows():
		return []string{c.Host.Join(c.Host.Clean(cmp.Or(c.Host.Getenv("PROGRAMDATA"), "C:/ProgramData")), name)}
	case c.Host.OS == "darwin":
		return []string{"/Library/Application Support/" + name}
	}
	var paths []string
	for dir := range strings.SplitSeq(cmp.Or(c.Host.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg"), ":") {
		paths = append(paths, c.Host.Join(c.Host.Join("/", dir), name))
	}
	return paths
}
