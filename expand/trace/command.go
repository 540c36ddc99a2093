package trace

import (
	"iter"
	"slices"
	"strings"

	"curfew/expand/host"
)

// A Command is one start of a program or a builtin. A wrapper and the command
// that it starts are two Commands. Calls of shell functions are not Commands:
// what their bodies run is.
//
// A PowerShell cmdlet is a Builtin under its full name, whatever alias called
// it, so Program gives "remove-item" for ri, rm and del. Read its arguments with
// [Command.Parameter]; Args spells them out, as in Remove-Item -Path x -Recurse.
// What is piped to a cmdlet that takes items counts as its Path. In a path,
// backslashes have become slashes and ~ is expanded. One with wildcards keeps
// them, and has its Pattern set; so has the unknown name of an item that
// Get-ChildItem lists. Items of the Env:, Alias:, Function: and Variable: drives
// keep that prefix, as do registry keys (HKLM:).
//
// A call of a .NET method is a Builtin too, with its arguments as they are. A
// static one is named by its type without "System.", so Program gives
// "[io.directory]::delete". Any other is named like ".delete", and its first
// argument is the object, which for a file or a directory is its path. $true is
// "True".
type Command struct {
	// Args holds the program and its arguments. It is empty for redirections
	// that stand alone or belong to a compound command.
	Args []Word
	// Parameters holds the bound arguments of a PowerShell cmdlet.
	Parameters []Parameter
	// Dir is the working directory, an absolute path where it is known. It may
	// be one that does not exist, since an earlier program may make it.
	Dir Word
	// Env holds the exported variables that the line has set or unset.
	Env Env
	// Files is the file system as the command would find it, with what the
	// line has written so far. See [UnknownFileError].
	Files host.FS
	// Stdin is the text on standard input, or nil if the line supplies none.
	Stdin     *Word
	Redirects []Redirect
	// Code says what the program runs, if it is an interpreter such as python.
	Code *Code
	// Parent is the wrapper, shell or manager that starts this command, or nil.
	Parent *Command

	Span       Span
	Origin     Origin
	Shell      Shell // of the nearest command line that holds the command
	Builtin    bool  // the shell does it itself
	Background bool
	Container  bool // it runs in a container, where Dir and Files are not its own
}

// Program returns the name of the command's program as [ProgramName] gives it,
// or "" if the last part of its path is unknown.
func (c *Command) Program() string {
	if len(c.Args) == 0 {
		return ""
	}
	return c.Args[0].Program()
}

// A Parameter is a parameter of a PowerShell cmdlet with what it is given.
type Parameter struct {
	// Name is spelled in full, as documented: "LiteralPath". For a cmdlet whose
	// parameters are not known it is as written, and "" for positional arguments.
	Name   string
	Values []Word // none for a switch, which is left out if it is turned off
}

// Parameter returns the values of a cmdlet's parameters that have one of the
// names, in any case, and whether any of those is given.
func (c *Command) Parameter(names ...string) (values []Word, given bool) {
	for _, parameter := range c.Parameters {
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, parameter.Name) }) {
			values, given = append(values, parameter.Values...), true
		}
	}
	return values, given
}

// Backslashes reports whether the command's paths may be written with
// backslashes whatever the host, because a shell of Windows leads to it.
func (c *Command) Backslashes() bool {
	return c.Shell.Backslashes() || c.Parent != nil && c.Parent.Backslashes()
}

// Via returns the programs that start the command, outermost first.
func (c *Command) Via() []string {
	var names []string
	for parent := c.Parent; parent != nil; parent = parent.Parent {
		names = append(names, parent.Program())
	}
	slices.Reverse(names)
	return names
}

// Program returns the name of the program that the word is a path to, as
// [ProgramName] gives it, or "" if the last part of the path is unknown.
func (w Word) Program() string {
	if w.Hole() != nil && !strings.ContainsAny(w.Suffix(), `/\`) {
		return ""
	}
	return ProgramName(w.Suffix())
}

// ProgramName returns the last part of a path in lower case and without a
// Windows ending: `C:\tools\NPM.CMD` gives "npm".
func ProgramName(path string) string {
	name := strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:])
	for _, ending := range [...]string{".exe", ".cmd", ".bat", ".ps1"} {
		if stem, ok := strings.CutSuffix(name, ending); ok {
			return stem
		}
	}
	return name
}

// An Env is a command's environment, as far as the line has changed it.
type Env interface {
	// Variables yields the changed variables, sorted by name.
	Variables() iter.Seq[Variable]
}

// A Variable is what a command may find under one name in its environment.
type Variable struct {
	Name   string
	Values []Word // one for each way that the line may have gone
	// Certain is set when the command is sure to get one of Values. Otherwise
	// the variable may also be unset, or be as the host has it.
	Certain bool
}

// A Redirect connects a command to a file.
type Redirect struct {
	Mode RedirectMode
	Path Word // as written, so it may be relative to the command's Dir
}

// A RedirectMode says what a [Redirect] does to its file.
type RedirectMode uint8

// The ways of opening a file.
const (
	Read RedirectMode = iota
	Write
	Append
)

// Code is what an interpreter other than a shell is told to run.
type Code struct {
	Kind CodeKind
	Text Word   // the code, the script's path or the module's name
	Args []Word // the arguments that the code gets
}

// A CodeKind says how an interpreter is given its code.
type CodeKind uint8

// The ways of giving an interpreter its code.
const (
	InlineCode CodeKind = iota // python -c CODE, or text on standard input
	ScriptFile                 // node cli.js
	Module                     // python -m pip
)

// An UnknownFileError is what reading through [Command.Files] gives for a file
// that the line has written with text that is not known.
type UnknownFileError struct {
	Path string
	Hole *Hole
}

func (e *UnknownFileError) Error() string {
	return "the command writes " + e.Path + " with " + e.Hole.Cause
}
