package intent

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"curfew/expand/trace"
)

// Advice says how a command is made safer in its manager's own words. It offers
// only what the manager in use is sure to obey, so what it suggests gets through.
type Advice struct {
	// At is the index in the command's Args before which an option can be put.
	At int
	// Cutoff makes the manager pass over young versions.
	Cutoff Remedy
	// CutoffUnit is how the value that follows Cutoff.Text is written.
	CutoffUnit Unit
	// ScriptsOff keeps install scripts from running.
	ScriptsOff Remedy
	// Pin is how one version of a package is named, with {name} and {version}.
	// If it is "", the ecosystem's usual form serves.
	Pin string
}

// A Remedy is an option or a variable to add to a command.
type Remedy struct {
	// Text is the word to add, such as "--ignore-scripts", or its start, such as
	// "--before=". It is "" if the manager has no such remedy.
	Text string
	// Variable is set when Text is an assignment to put before the command.
	Variable bool
	// Drop holds the indexes of the command's Args that would undo the remedy.
	Drop []int
}

// WithCutoff returns the command, as a line for its shell, with the manager's
// own cutoff set so that nothing younger than delay is taken. It returns "" if
// the manager has none. An unknown word is written as an ellipsis.
func (in *Intent) WithCutoff(delay time.Duration, now time.Time) string {
	return in.with(in.Advice.Cutoff, in.Advice.CutoffUnit.Format(delay, now))
}

// WithScriptsOff returns the command, as a line for its shell, with install
// scripts turned off. It returns "" if the manager cannot do that.
func (in *Intent) WithScriptsOff() string { return in.with(in.Advice.ScriptsOff, "") }

// Pinned returns the argument that names one version of a package to this
// manager. The name is as a policy has it: "zod", "jsr:@std/fs", "pypi:requests".
func (in *Intent) Pinned(name, version string) string {
	form := "{name}@{version}"
	if rest, ok := strings.CutPrefix(name, "pypi:"); ok {
		name, form = rest, "{name}=={version}"
	} else if rest, ok := strings.CutPrefix(name, "composer:"); ok {
		name, form = rest, "{name}:{version}"
	}
	if in.Advice.Pin != "" && !strings.HasPrefix(name, "jsr:") {
		form = in.Advice.Pin
	}
	return strings.NewReplacer("{name}", name, "{version}", version).Replace(form)
}

// Format writes a delay in the unit, rounded so that it is never shorter.
func (u Unit) Format(delay time.Duration, now time.Time) string {
	if u == Date {
		return now.Add(-delay).UTC().Truncate(time.Minute).Format(time.RFC3339)
	}
	size := u.Size()
	return strconv.FormatInt(int64((delay+size-1)/size), 10)
}

// Size returns the length of one unit. A Date counts in seconds.
func (u Unit) Size() time.Duration {
	switch u {
	case Days:
		return 24 * time.Hour
	case Minutes:
		return time.Minute
	default:
		return time.Second
	}
}

func (in *Intent) with(remedy Remedy, value string) string {
	if remedy.Text == "" || in.Command == nil {
		return ""
	}
	shell, added := in.Command.Shell, remedy.Text+value
	var words []string
	if remedy.Variable {
		words = append(words, assignment(added, shell))
	}
	for i := range len(in.Command.Args) + 1 {
		if i == in.Advice.At && !remedy.Variable {
			words = append(words, quote(added, shell))
		}
		if i < len(in.Command.Args) && !slices.Contains(remedy.Drop, i) {
			words = append(words, quote(in.Command.Args[i].String(), shell))
		}
	}
	return strings.Join(words, " ")
}

// assignment writes NAME=value so that the command after it gets the variable.
func assignment(text string, shell trace.Shell) string {
	name, value, _ := strings.Cut(text, "=")
	switch shell {
	case trace.PowerShell:
		return "$env:" + name + " = '" + value + "';"
	case trace.Cmd:
		return `set "` + text + `" &&`
	default:
		return name + "=" + quote(value, shell)
	}
}

func quote(word string, shell trace.Shell) string {
	plain := func(r rune) bool {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || strings.ContainsRune("@/:=.+_-…", r)
	}
	switch {
	case word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }):
		return word
	case shell == trace.Cmd:
		return `"` + strings.ReplaceAll(word, `"`, `""`) + `"`
	case shell == trace.PowerShell:
		return "'" + strings.ReplaceAll(word, "'", "''") + "'"
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}
