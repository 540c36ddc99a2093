package core

import (
	"slices"
	"strings"

	"curfew/internal/argv"
	"curfew/managers/intent"
)

// A Command is one command of a manager whose commands each have options of
// their own, and are named word for word.
type Command struct {
	Verb    string // such as "pip install"
	Op      intent.Op
	Project intent.ProjectUse
	Global  bool
	// Options is nil if the options that all commands share are enough.
	Options *argv.Table
}

// Commands are a manager's commands, and the options that may stand before them.
type Commands struct {
	// Shared has the Leading style.
	Shared *argv.Table
	List   []Command
}

// Tables returns the options of the commands, for the catalogue.
func (cs *Commands) Tables() []Table {
	tables := []Table{{Options: cs.Shared}}
	for _, command := range cs.List {
		if command.Options != nil {
			tables = append(tables, Table{Verb: command.Verb, Options: command.Options})
		}
	}
	return tables
}

// Parse finds the call's command, and sets its Verb, Op, Project and Global. It
// returns the readings of the words after the command's name, each with the
// options that stood before. A command that is not listed has one reading, whose
// operands start with the word that was not recognised.
func (cs *Commands) Parse(c *Call) []argv.Line {
	var before argv.Line
	for from := c.From; ; {
		line, verb := cs.next(c, from)
		if verb == "" {
			c.unknownVerb(line)
			return []argv.Line{after(before, line)}
		}
		before.Options = append(before.Options, line.Options...)
		before.Opaque = append(before.Opaque, line.Opaque...)
		c.Verb, from = verb, line.OperandAt[0]+1
		if i := slices.IndexFunc(cs.List, func(command Command) bool { return command.Verb == verb }); i >= 0 {
			return cs.EnterAt(c, cs.List[i], before, from)
		}
	}
}

// next reads one more word of a command's name. The verb is "" if none starts so.
func (cs *Commands) next(c *Call, from int) (line argv.Line, verb string) {
	readings := cs.Shared.Readings(c.Args, from)
	for _, line := range readings {
		verb := strings.TrimPrefix(c.Verb+" "+line.Operand(0), " ")
		starts := func(command Command) bool { return command.Verb == verb || strings.HasPrefix(command.Verb, verb+" ") }
		if slices.ContainsFunc(cs.List, starts) {
			return line, verb
		}
	}
	return readings[0], ""
}

// Enter is [Commands.Parse] for a program that stands for one command.
func (cs *Commands) Enter(c *Call, command Command) []argv.Line {
	return cs.EnterAt(c, command, argv.Line{}, c.From)
}

// EnterAt is [Commands.Parse] for a command that has been found already. Its own
// words start at from, and before holds the options that precede its name.
func (cs *Commands) EnterAt(c *Call, command Command, before argv.Line, from int) []argv.Line {
	table := command.Options
	if table == nil {
		table = cs.Shared
	}
	lines := table.Readings(c.Args, from)
	for i := range lines {
		lines[i] = after(before, lines[i])
	}
	if !slices.ContainsFunc(lines, func(line argv.Line) bool { return !c.Spelled(&line, "help") }) {
		c.Verb = "help"
		return lines
	}
	c.Verb, c.Advice.At = command.Verb, from
	c.Op, c.Project, c.Global = command.Op, command.Project, command.Global
	return lines
}

// Spelled reports whether an option stands alone and in full. Several tools look
// for such a word before they parse anything, so that -qh or --isol has no effect.
func (c *Call) Spelled(line *argv.Line, name string) bool {
	return slices.ContainsFunc(line.All(name), func(option argv.Option) bool {
		word, _ := c.Args[option.Start].Known()
		return word == "--"+name || len(word) == len("-x")
	})
}

func (c *Call) unknownVerb(line argv.Line) {
	if len(line.Operands) > 0 {
		c.Unknown("the command of "+string(c.Manager), line.Operands[0])
	}
	c.Verb = strings.TrimSpace(c.Verb + " " + line.Operand(0))
}

// after returns a line with the options of an earlier part of the command.
func after(before, line argv.Line) argv.Line {
	line.Options = slices.Concat(before.Options, line.Options)
	line.Opaque = slices.Concat(before.Opaque, line.Opaque)
	return line
}

// MayBeValue reports whether operand i stands right after an option that the
// table lacks, whose value it may be.
func MayBeValue(line *argv.Line, i int) bool {
	return slices.ContainsFunc(line.Options, func(option argv.Option) bool {
		return option.Unknown && !option.HasValue && option.End == line.OperandAt[i]
	})
}
