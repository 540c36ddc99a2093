// Package trace is the result of reading a command line: every command that
// may run, with each value either known or marked unknown with the cause.
//
// Whoever judges a command reads its trace, and never its shell text.
package trace

import (
	"curfew/ast"
)

// A Span is a range of bytes in the command as given.
type Span = ast.Span

// A Shell is a way of reading a command line.
type Shell uint8

// The shells whose command lines can be read.
const (
	Bash  Shell = iota
	POSIX       // dash and its kin: no bash extensions
	AnySh       // sh, which may be either of the above: both readings count
	Zsh         // read as bash, with the few forms of zsh that start or set something
	PowerShell
	Cmd
)

// Backslashes reports whether a backslash separates the parts of a path in the
// shell's commands, whatever the host.
func (s Shell) Backslashes() bool { return s == PowerShell || s == Cmd }

// A Trace holds all that a command line may do.
type Trace struct {
	// Commands are in the order in which they would start. A command whose
	// words or directory have several possible values appears once for each.
	Commands []*Command
	// Assignments are all the variables that the line may set, anywhere and by
	// any means, exported or not.
	Assignments []Assignment
	// Gaps are the places where code may run that could not be read.
	Gaps []Gap
	// ForkBombs are the places where code starts more of itself without end.
	ForkBombs []Span
}

// An Origin says where a piece of code stands. The zero Origin is the line itself.
type Origin struct {
	File   string // the script or manifest that holds the code, or ""
	OnDisk bool   // the file was there before the line, which did not write it
}

// An Assignment gives a variable a value.
type Assignment struct {
	Name   Word // has a hole where the shell builds the name
	Value  Word
	Span   Span
	Origin Origin
}

// A Gap is a place where code may run that could not be read.
type Gap struct {
	Kind   GapKind
	Span   Span
	Cause  string // a clause, such as "the program is the output of jq"
	Origin Origin
	// Names are the words of the unread text, as [ProgramName] gives them. Only
	// a SyntaxError has them.
	Names []string
	// Download is set when the unread code comes from the network.
	Download bool
	// Container is set when the code would run in a container.
	Container bool
}

// A GapKind says why code could not be read.
type GapKind uint8

// The reasons why code could not be read.
const (
	UnknownProgram GapKind = iota // "$PM" install x
	UnknownScript                 // eval "$CODE"
	PipedScript                   // curl … | sh, or a script that the line downloaded
	SyntaxError                   // also syntax of a shell for which there is no grammar
	LimitReached                  // too long, too deep or too much work
)
