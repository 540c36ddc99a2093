// Package programs knows what common programs do, as far as that decides what
// else a command line runs: the wrappers that start another command, the shells
// and interpreters that run code, and the utilities that carry text and files
// from one command to the next.
package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// A Plan says what a command starts.
type Plan struct {
	Launches []Launch
	Shell    *Shell      // if the program is a shell with something to run
	Code     *trace.Code // if it is another interpreter
	// FromStdin is set when Code is the text on standard input.
	FromStdin bool
	// Transparent is set when the program prints and changes nothing itself.
	Transparent bool
}

// A Launch is a [trace.Launch] with the further controls that wrappers have.
type Launch struct {
	trace.Launch
	Inherits   Inheritance
	Unset      []string // variables to take out of the environment
	NoInput    bool     // the wrapper keeps standard input for itself
	Background bool
}

// An Inheritance says how much of the environment a launched command gets.
type Inheritance uint8

// The amounts of the environment.
const (
	AllVariables  Inheritance = iota
	SomeVariables             // as under sudo, whose settings decide
	NoVariables
)

// Read returns what a command starts.
func Read(command *trace.Command) Plan {
	name := command.Program()
	if name == "" {
		return Plan{}
	}
	if shell, ok := shellNamed(name); ok {
		return Plan{Shell: readShell(shell, command.Args)}
	}
	if interpreter := interpreterNamed(name); interpreter != nil {
		return interpreter.read(command)
	}
	if plan, ok := readWindowsProgram(command); ok {
		return plan
	}
	if wrapper := wrapperNamed(name); wrapper != nil {
		return wrapper.plan(command)
	}
	return Plan{}
}

func run(args []trace.Word) Launch { return Launch{Launch: trace.Launch{Args: args}} }

// runScript returns the launch of a command line by the system's shell.
func runScript(script trace.Word) Launch {
	return Launch{Launch: trace.Launch{Script: &script, Shell: trace.AnySh}}
}

// Joined returns words as one command line, which covers all their spans.
func Joined(words []trace.Word) trace.Word {
	line := trace.Join(words, " ")
	if len(words) > 0 {
		line.Span.End = max(line.Span.End, words[len(words)-1].Span.End)
	}
	return line
}

// Replace returns a word with each old in its known text replaced.
func Replace(word trace.Word, old string, with trace.Word) trace.Word {
	var b trace.Builder
	for text, hole := range word.Pieces() {
		for i, piece := range strings.Split(text, old) {
			if i > 0 {
				b.AddWord(with)
			}
			b.AddText(piece)
		}
		if hole != nil {
			b.AddHole(hole)
		}
	}
	return b.Word().At(word.Span)
}

// replaceAll is Replace for each word, if that gives text of a bounded size.
func replaceAll(words []trace.Word, old string, with trace.Word) []trace.Word {
	const maxReplaced = 4096
	replaced := make([]trace.Word, len(words))
	for i, word := range words {
		if strings.Count(word.String(), old)*with.Size() > maxReplaced {
			with = derived(with.Span, "a very long argument", with)
		}
		replaced[i] = Replace(word, old, with)
	}
	return replaced
}

// derived returns unknown text that a program makes from other text.
func derived(span trace.Span, cause string, from ...trace.Word) trace.Word {
	hole := trace.Hole{Span: span, Cause: cause, Source: trace.Output}
	if slices.ContainsFunc(from, func(w trace.Word) bool { return w.From(trace.Download) }) {
		hole.Source = trace.Download
	}
	return trace.Unknown(hole)
}

// anyWords returns the same hole as any number of words.
func anyWords(unknown trace.Word) trace.Word {
	hole := *unknown.Hole()
	hole.Splits = true
	return trace.Unknown(hole)
}

// hasName reports whether a list of names with blanks between them holds one.
func hasName(names, name string) bool {
	for listed := range strings.FieldsSeq(names) {
		if listed == name {
			return true
		}
	}
	return false
}
