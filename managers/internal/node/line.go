package node

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/managers/internal/core"
)

// A Line is the arguments of a manager that has options before its command and
// after it, read in two steps.
type Line struct {
	// Line holds the options of all steps, and the operands of the last.
	argv.Line
	// Otherwise are the operands if an unknown option takes the word after it.
	Otherwise []trace.Word

	otherwiseAt []int
	steps       int
	args        []trace.Word
	next        int // the index of the first word that no step has read
}

// NewLine starts to read a call's arguments.
func NewLine(c *core.Call) Line { return Line{args: c.Args, next: c.From} }

// Command reads options with a table in the Leading style, and returns the word
// after them, which is empty if there is none. Where an unknown option leaves two
// candidates, it takes the second only if that one alone matters.
func (l *Line) Command(table *argv.Table, matters func(string) bool) trace.Word {
	const maxSteps = 16
	if l.steps++; l.steps > maxSteps {
		l.Operands = nil
		return trace.Unknown(trace.Hole{Span: l.args[0].Span, Cause: "more nested commands than are read"})
	}
	readings := table.Readings(l.args, l.next)
	line := readings[0]
	if other := readings[len(readings)-1]; !matters(line.Operand(0)) && matters(other.Operand(0)) {
		line = other
	}
	l.join(line)
	if l.next = len(l.args); len(line.Operands) == 0 {
		return trace.Word{}
	}
	l.next = line.OperandAt[0] + 1
	return line.Operands[0]
}

// Back undoes the taking of the last command, which turns out to be an operand.
func (l *Line) Back() { l.next-- }

// Next returns the index of the first word after the last command.
func (l *Line) Next() int { return l.next }

// Rest returns the words after the last command, as they stand.
func (l *Line) Rest() []trace.Word { return l.args[l.next:] }

// Finish reads the remaining words.
func (l *Line) Finish(table *argv.Table) {
	readings := table.Readings(l.args, l.next)
	l.join(readings[0])
	other := readings[len(readings)-1]
	l.Otherwise, l.otherwiseAt = other.Operands, other.OperandAt
}

func (l *Line) join(line argv.Line) {
	line.Options = slices.Concat(l.Options, line.Options)
	line.Opaque = slices.Concat(l.Opaque, line.Opaque)
	l.Line, l.Otherwise = line, line.Operands
}

// OnlyHelps reports whether the manager shows its help in place of the command.
func (l *Line) OnlyHelps() bool { return l.Has("help") && len(l.Opaque) == 0 }

// Wants returns the operands as packages. One that may be the value of an unknown
// option is checked all the same, but need not exist.
func (l *Line) Wants() []Want {
	wants := Wants(l.Operands...)
	for i := range wants {
		_, inBoth := slices.BinarySearch(l.otherwiseAt, l.OperandAt[i])
		wants[i].MayBeMissing = len(l.Otherwise) < len(l.Operands) && !inBoth
	}
	return wants
}

// Download returns the download that the operands of a Leading table stand for.
func (l *Line) Download(local bool) Download {
	d := Download{Packages: l.Values("package"), Words: l.Operands, Local: local}
	if len(l.Otherwise) < len(l.Operands) {
		d.Otherwise = l.Otherwise
	}
	return d
}

// Moving returns the operands of an update that take a package beyond the range in
// its manifest: those with a version, or all if latest is set.
func (l *Line) Moving(latest bool) []Want {
	return slices.DeleteFunc(l.Wants(), func(want Want) bool {
		text, known := want.Word.Known()
		return known && (isPattern(text) || !latest && !hasVersion(text))
	})
}

func isPattern(text string) bool { return strings.ContainsAny(NameOf(text), "*!{") }

func hasVersion(text string) bool { return !strings.HasSuffix(text, NameOf(text)) }

// ReadAbbreviations covers a short form that fits several options of nopt's table.
// The table joins many versions and commands, so the manager may find only one.
func ReadAbbreviations(c *core.Call, line *argv.Line) {
	deciding := strings.Fields(`registry dir prefix package tag before userconfig allow-build allow-scripts
		min-release-age minimum-release-age dangerously-allow-all-builds dangerously-allow-all-scripts`)
	for _, option := range line.Options {
		starts := func(name string) bool {
			return option.Unknown && len(option.Name) > 1 && strings.HasPrefix(name, option.Name)
		}
		if value := core.OptionValue(option); starts("ignore-scripts") {
			if option.Negated {
				value.Setting.Name = "--no-" + option.Name
			}
			c.OverrideIf(intent.ScriptsOn, core.Values{value}, NotTrue)
		} else if slices.ContainsFunc(deciding, func(name string) bool { return starts(name) && name != option.Name }) {
			c.Doubt(option.Span, "an option of "+string(c.Manager)+" "+c.Verb, "what "+option.Flag()+" is short for")
		}
	}
}
