// Package usage recognises the commands of a program from a short description,
// so that what a guard knows about a tool is a row in a table.
package usage

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A Form describes some commands of some programs. Each field is a list with
// blanks between its entries.
type Form struct {
	Programs string
	// Verbs are the first operands, in lower case and with commas between the words
	// of one: "compose,down". A word may be a pattern; "*" is any word, "**" any
	// number of words, and "$" the end. With no Verbs, any operands fit.
	Verbs string
	// Except are the verbs that do not fit after all.
	Except string
	// Options is an [argv.Table] of the options that take a value, and of two more:
	// "needs" must be given if it is listed, and "unless" must not be. --help, -h
	// and --dry-run are "unless" where the table does not say otherwise.
	Options string
	// OneDash is set for programs in which a single dash starts a long name.
	OneDash bool
}

// Forms are several forms that mean one thing.
type Forms []Form

// Mention reports whether any of the forms is about a program.
func (forms Forms) Mention(program string) bool {
	return slices.ContainsFunc(forms, func(f Form) bool { return Listed(f.Programs, program) })
}

// Fit reports whether a command has one of the forms.
func (forms Forms) Fit(program string, args []trace.Word) bool {
	_, ok := forms.Read(program, args)
	return ok
}

// Read is [Forms.Fit], and also returns the arguments as the form that fits reads them.
func (forms Forms) Read(program string, args []trace.Word) (argv.Line, bool) {
	for _, form := range forms {
		if !Listed(form.Programs, program) {
			continue
		}
		if line, ok := form.read(args); ok {
			return line, true
		}
	}
	return argv.Line{}, false
}

func (f Form) read(args []trace.Word) (argv.Line, bool) {
	table := argv.Table{Style: argv.Clap, Spec: "unless,help,h,dry-run " + f.Options}
	if f.OneDash {
		table.Style = 0
	}
	line := table.Parse(args)
	if isOn(&line, "unless") || table.Lookup("needs") != nil && !isOn(&line, "needs") {
		return line, false
	}
	// +nightly picks a toolchain for cargo and rustup.
	if strings.HasPrefix(line.Operand(0), "+") {
		line.Operands, line.OperandAt = line.Operands[1:], line.OperandAt[1:]
	}
	return line, (f.Verbs == "" || startsWithAny(line.Operands, f.Verbs)) && !startsWithAny(line.Operands, f.Except)
}

func isOn(line *argv.Line, name string) bool {
	return slices.ContainsFunc(line.All(name), func(option argv.Option) bool { return !Listed("false none", option.Value.String()) })
}

func startsWithAny(operands []trace.Word, verbs string) bool {
	for verb := range strings.FieldsSeq(verbs) {
		if startsWith(operands, verb) {
			return true
		}
	}
	return false
}

func startsWith(operands []trace.Word, verb string) bool {
	word, rest, _ := strings.Cut(verb, ",")
	switch {
	case word == "":
		return true
	case word == "$" || len(operands) == 0:
		return word == "$" && len(operands) == 0
	case word == "**":
		for i := range operands {
			if startsWith(operands[i:], rest) {
				return true
			}
		}
		return false
	}
	matches, _ := path.Match(word, strings.ToLower(operands[0].String()))
	return (matches || word == "*") && startsWith(operands[1:], rest)
}

// Listed reports whether a name is one of those in a list with blanks between them.
func Listed(list, name string) bool {
	for rest := list; name != ""; {
		at := strings.Index(rest, name)
		if at < 0 {
			break
		}
		start, end := len(list)-len(rest)+at, len(list)-len(rest)+at+len(name)
		if (start == 0 || list[start-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(name, " \t\n")
		}
		rest = rest[at+1:]
	}
	return false
}

// Tool returns the tool that a command stands for, and its arguments: "artisan"
// for php artisan, "flask" for python -m flask, "rails" for bundle exec rails.
func Tool(command *trace.Command) (name string, args []trace.Word) {
	switch code, words := command.Code, command.Args; {
	case len(words) == 0:
		return "", nil
	case code != nil && code.Kind != trace.InlineCode:
		return strings.TrimSuffix(code.Text.Program(), ".js"), code.Args
	case len(words) > 2 && command.Program() == "bundle" && words[1].Is("exec"):
		return words[2].Program(), words[3:]
	case len(words) > 1 && command.Program() == "sail" && Listed("mysql mariadb psql", words[1].String()):
		return words[1].String(), words[2:]
	default:
		return command.Program(), words[1:]
	}
}
