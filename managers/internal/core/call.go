// Package core holds what all managers share: the call that is being read, and
// the ways to its variables, settings files, delays and registries.
//
// A setting is read as [Values]: every value that it may have, from the option
// down to the default. Protections count only if each of them protects, and
// whatever weakens or redirects counts if any of them does.
package core

import (
	"strings"
	"time"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
)

// A Manager reads the commands of one package manager.
type Manager struct {
	intent.Entry
	// Tables are the options of its commands, for the catalogue.
	Tables []Table
	// Commands takes the place of Tables where each command has options of its own.
	Commands *Commands
	// Starts recognises the manager under a name that Programs does not list, as
	// with pip3.12 or python -m pip, and returns the one of Programs that it
	// stands for, or "". The arguments are then those of the command's Code, if
	// it has any. It is tried on every command, so it must be quick. It may be nil.
	Starts func(*trace.Command) string
	// Read fills in the call's Intent. It empties the Intent's Manager if the
	// command turns out to be another program's.
	Read func(*Call)
	// Launch returns the commands that the call starts. It runs while the line is
	// still being expanded, on a call of its own. It may be nil.
	Launch func(*Call) []trace.Launch
}

// A Table holds the options of one command, or with no Verb those of all others.
type Table struct {
	Verb    string
	Options *argv.Table
}

// A Line is what the calls of one command line share.
type Line struct {
	Host  host.Host
	Start string // the directory in which the line starts
	Now   time.Time
	Trace *trace.Trace // nil while the line is being expanded
	// Bare is set when only the packages that a command names are wanted.
	Bare bool
	// NPMRegistry returns the address of npm's default registry. It may be nil.
	NPMRegistry func() string

	assignments map[string][]trace.Assignment // see Line.gather
	unsets      bool
}

// A Call is one command of a manager, and what has been found out about it.
type Call struct {
	intent.Intent
	*Line
	// Program is the one of the manager's Programs that the command stands for.
	Program string
	// Args are all of the command's words. The manager's own start at From.
	Args []trace.Word
	From int
	// Edits are the changes of settings that this command makes.
	Edits []Edit
	// Members are the directories of the workspace members that the command adds
	// its packages to. Its Intent is given once for each, in place of Dir.
	Members []string
	// Inputs are the files of requirements that the command names, as resolved
	// paths, whether or not they exist.
	Inputs []trace.Word

	env []trace.Variable // the command's, once they have been listed
}

// An Edit is a change of settings by one of a manager's commands.
type Edit struct {
	intent.Change
	// Alone is set when the change matters without any other command.
	Alone bool
	// Affects says which other commands of the line it bears on. If it is nil,
	// those are the same manager's, except the ones that only handle settings.
	Affects func(*intent.Intent) bool
}

// Call returns the call of a command that starts the manager, or nil.
func (m *Manager) Call(line *Line, command *trace.Command) *Call {
	program, from := m.match(command)
	if program == "" {
		return nil
	}
	call := line.Call(command)
	call.Manager, call.Program, call.From = m.Manager, program, from
	return call
}

// Call returns the call of a command, whatever its program.
func (l *Line) Call(command *trace.Command) *Call {
	return &Call{Intent: intent.Intent{Command: command, Dir: l.dirOf(command)}, Line: l, Args: command.Args, From: 1}
}

func (m *Manager) match(command *trace.Command) (program string, from int) {
	name := command.Program()
	for _, own := range m.Programs {
		if own == name {
			return own, 1
		}
	}
	if m.Starts == nil {
		return "", 0
	}
	if command.Code != nil {
		return m.Starts(command), len(command.Args) - len(command.Code.Args)
	}
	return m.Starts(command), 1
}

// dirOf gives a command in a container the directory from which it was entered.
func (l *Line) dirOf(command *trace.Command) trace.Word {
	for command.Container && command.Parent != nil {
		command = command.Parent
	}
	return command.Dir
}

// Chdir moves the call, as an option such as --prefix does. In a container the
// path is none of the host's, so nothing moves.
func (c *Call) Chdir(path trace.Word) {
	if !c.Command.Container {
		c.Dir = c.Resolve(path)
	}
}

// Resolve returns where a path leads from the call's directory.
func (c *Call) Resolve(path trace.Word) trace.Word {
	name, known := path.Known()
	if !known {
		return path
	}
	if c.Command.Backslashes() {
		name = strings.ReplaceAll(name, `\`, "/")
	}
	dir, known := c.Dir.Known()
	if !known && !host.IsAbs(c.Host.Clean(name)) {
		return c.Dir
	}
	if name = c.Host.Join(dir, name); host.TooLong(name) {
		return trace.Unknown(trace.Hole{Span: path.Span, Cause: "a very long path"})
	}
	return trace.Text(name).At(path.Span)
}

// WorkDir returns the directory whose settings count: the call's, or the one in
// which the line starts if that is unknown.
func (c *Call) WorkDir() string {
	if dir, known := c.Dir.Known(); known && dir != "" {
		return dir
	}
	return c.Start
}

// ReadsProject reports whether the project's manifest and lockfile are to be read.
func (c *Call) ReadsProject() bool {
	return c.Project != intent.Untouched && !c.Global && !c.Bare && !c.Command.Container && c.Dir.Hole() == nil
}

// Remove records that the command takes dependencies out of its project. It then
// brings what is left up to date, as an install does.
func (c *Call) Remove(targets []trace.Word) {
	c.Op, c.Project, c.Targets = intent.Remove, intent.Resolved, targets
}

// Unknown records that a word with a hole decides what is installed. What is a
// noun phrase for the word. A word that is known is ignored.
func (c *Call) Unknown(what string, word trace.Word) {
	hole := word.Hole()
	if hole == nil {
		return
	}
	c.Doubt(word.Span, what, hole.Cause)
}

// MaxListed is the number of dependencies that the files of one call may list.
const MaxListed = 5000

// TooMany reports whether a number of dependencies is past [MaxListed], and records that.
func (c *Call) TooMany(dependencies int) bool {
	if dependencies > MaxListed {
		c.Doubt(trace.Span{}, "the list of dependencies", "more entries than are read")
	}
	return dependencies > MaxListed
}

// maxNotes bounds the unknowns and the overrides of one call. Past it, it is asked about.
const maxNotes = 64

// Doubt records that something which decides what is installed cannot be known.
func (c *Call) Doubt(span trace.Span, what, cause string) {
	if span == (trace.Span{}) {
		span = c.Command.Span
	}
	if len(c.Unknowns) >= maxNotes {
		return
	}
	for _, known := range c.Unknowns {
		if known.Span == span && known.Cause == cause {
			return
		}
	}
	c.Unknowns = append(c.Unknowns, intent.Unknown{Span: span, What: what, Cause: cause})
}

// UnknownArguments records each of the words that has a hole. What a command removes
// decides nothing.
func (c *Call) UnknownArguments(words ...trace.Word) {
	for _, word := range words {
		if word.Hole() != nil && c.Op != intent.Remove {
			c.Unknown("an argument of "+string(c.Manager)+" "+c.Verb, word)
		}
	}
}

// Configure records that the command changes settings. What is a noun phrase
// that holds no value, such as "npm config set registry".
func (c *Call) Configure(what string) *Edit {
	c.Op = intent.Configure
	c.Edits = append(c.Edits, Edit{Change: intent.Change{Span: c.Command.Span, What: what}})
	return &c.Edits[len(c.Edits)-1]
}

// Remedy returns the advice to add text to the command, and to drop the options
// that would undo it. Grouped letters are left alone.
func Remedy(text string, undoing ...argv.Option) intent.Remedy {
	remedy := intent.Remedy{Text: text}
	for _, option := range undoing {
		for i := option.Start; i < option.End && len(option.Name) > 1; i++ {
			remedy.Drop = append(remedy.Drop, i)
		}
	}
	return remedy
}
