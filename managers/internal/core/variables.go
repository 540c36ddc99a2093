package core

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/intent"
)

// A Spelling says whether a tool reads the variable written for the one called name.
type Spelling func(written, name string) bool

// Exact is the spelling of a tool that reads a name only as it is documented.
func Exact(written, name string) bool { return written == name }

// AnyCase is the spelling of a tool that reads a name in any letter case, and
// with dashes for underscores.
func AnyCase(written, name string) bool {
	return len(written) == len(name) && fold(written) == fold(name)
}

func fold(name string) string { return strings.ReplaceAll(strings.ToLower(name), "-", "_") }

// Variable returns the values that a variable may have: those that the line gives
// it anywhere, exported or not, and then that of the host's environment. Where
// names have no case, as on Windows, every case counts.
func (c *Call) Variable(name string, spelling Spelling) Values {
	matches := func(written string) bool {
		return spelling(written, name) || c.caseless() && strings.EqualFold(written, name)
	}
	var values Values
	for _, set := range c.assignedTo(name) {
		written, known := set.Name.Known()
		unread := set.Origin.OnDisk && (!known || set.Value.Hole() != nil)
		switch {
		case unread: // what is unknown in a script on disk is not held against it
		case known && matches(written):
			values = values.with(lineValue(written, set.Value, set.Span))
		case !known && mayBe(set.Name, name):
			values = values.with(lineValue(name, trace.Unknown(*set.Name.Hole()), set.Span))
		}
	}
	var touched, certain bool
	if c.mayChange(name) {
		values, touched, certain = c.exported(values, name, matches)
	}
	if certain && len(values) > 0 {
		values[len(values)-1].Final = true
		return values
	}
	inherited := len(values)
	for _, entry := range c.Host.Env {
		if written, text, _ := strings.Cut(entry, "="); matches(written) {
			setting := intent.Setting{Name: written, Level: intent.Environment}
			values = append(values, Value{Word: trace.Text(text), Setting: setting})
		}
	}
	if len(values) > inherited && !touched && !dropsEnvironment(c.Command) {
		values[len(values)-1].Final = true
	}
	return values
}

// exported adds what the command's own environment holds under a name.
func (c *Call) exported(values Values, name string, matches func(string) bool) (all Values, touched, certain bool) {
	if c.Command.Env == nil {
		return values, false, false
	}
	if c.env == nil {
		c.env = slices.AppendSeq([]trace.Variable{}, c.Command.Env.Variables())
	}
	for _, variable := range c.env {
		if !matches(variable.Name) {
			continue
		}
		touched = true
		sure := variable.Certain && len(variable.Values) > 0
		for _, word := range variable.Values {
			if c.unreadOnDisk(name, word) {
				sure = false
			} else {
				values = values.with(lineValue(variable.Name, word, word.Span))
			}
		}
		certain = certain || sure
	}
	return values, touched, certain
}

func (c *Call) unreadOnDisk(name string, word trace.Word) bool {
	return word.Hole() != nil && slices.ContainsFunc(c.assignedTo(name), func(set trace.Assignment) bool {
		return set.Origin.OnDisk && set.Value.Equal(word)
	})
}

// maxValues bounds the values of one variable. Any further one is unknown.
const maxValues = 32

func (vs Values) with(value Value) Values {
	switch {
	case len(vs) > maxValues || slices.ContainsFunc(vs, func(old Value) bool { return old.Equal(value.Word) }):
		return vs
	case len(vs) == maxValues:
		value.Word = trace.Unknown(trace.Hole{Span: value.Span, Cause: "one of many values of " + value.Setting.Name})
	}
	return append(vs, value)
}

func lineValue(name string, word trace.Word, span trace.Span) Value {
	return Value{Word: word.At(span), Setting: intent.Setting{Name: name, Level: intent.Line, Span: span}}
}

// mayBe reports whether a name with holes may turn out to be name.
func mayBe(written trace.Word, name string) bool {
	return strings.HasPrefix(fold(name), fold(written.Prefix())) && strings.HasSuffix(fold(name), fold(written.Suffix()))
}

func (c *Call) caseless() bool {
	return c.Command.Backslashes() || c.Host.Windows()
}

// dropsEnvironment reports whether the host's variables may not reach a command.
func dropsEnvironment(command *trace.Command) bool {
	clears := func(arg trace.Word) bool {
		return arg.Is("-") || strings.HasPrefix(arg.Prefix(), "-i") || strings.HasPrefix(arg.Prefix(), "--i")
	}
	for parent := command.Parent; parent != nil; parent = parent.Parent {
		switch parent.Program() {
		case "sudo", "doas", "su", "runuser":
			return true
		case "env":
			if slices.ContainsFunc(parent.Args, clears) {
				return true
			}
		}
	}
	return command.Container
}

// assignedTo returns the line's assignments that may be to a name in any spelling.
func (l *Line) assignedTo(name string) []trace.Assignment {
	if l.Trace == nil {
		return nil
	}
	if l.assignments == nil {
		l.gather()
	}
	return slices.Concat(l.assignments[fold(name)], l.assignments[""])
}

// mayChange reports whether a command's environment can differ from the host's
// under a name. Listing an environment takes time, and mostly it cannot.
func (l *Line) mayChange(name string) bool {
	return l.Trace == nil || len(l.assignedTo(name)) > 0 || l.unsets
}

// gather files the assignments under their folded names, and under "" those whose
// names have holes. An interpreter's inline code is not read, so it may set any
// variable that it mentions.
func (l *Line) gather() {
	l.assignments = map[string][]trace.Assignment{}
	file := func(set trace.Assignment) {
		name, _ := set.Name.Known()
		l.assignments[fold(name)] = append(l.assignments[fold(name)], set)
	}
	for _, set := range l.Trace.Assignments {
		file(set)
	}
	mentioned := map[string]bool{}
	for _, command := range l.Trace.Commands {
		l.unsets = l.unsets || mayUnset(command)
		if command.Code == nil || command.Code.Kind != trace.InlineCode {
			continue
		}
		value := trace.Unknown(trace.Hole{Span: command.Span, Cause: "the code that " + command.Program() + " runs"})
		for name := range strings.FieldsFuncSeq(command.Code.Text.String(), endsName) {
			if !mentioned[name] && name != "HOME" && name != "PATH" && (strings.Contains(name, "_") || name == strings.ToUpper(name)) {
				mentioned[name] = true
				file(trace.Assignment{Name: trace.Text(name), Value: value, Span: command.Span, Origin: command.Origin})
			}
		}
	}
}

// mayUnset reports whether a command may take a variable out of an environment.
func mayUnset(command *trace.Command) bool {
	if program := command.Program(); program == "export" || program == "declare" || program == "typeset" {
		return slices.ContainsFunc(command.Args[1:], func(arg trace.Word) bool { return !strings.Contains(arg.Prefix(), "=") })
	}
	return command.Program() == "unset" || command.Parent != nil || command.Shell >= trace.PowerShell
}

func endsName(r rune) bool {
	return r != '_' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9')
}
