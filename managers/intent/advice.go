package intent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/registry/spec"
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

// Fixes are the changes that [Intent.Rewrite] makes to a command.
type Fixes struct {
	// Delay, if it is not zero, sets the manager's own cutoff so that nothing
	// younger is taken at the time Now.
	Delay time.Duration
	Now   time.Time
	// ScriptsOff turns install scripts off.
	ScriptsOff bool
	// Pins holds the version to ask for, by the Spec of a Package that the command names.
	Pins map[string]string
}

// Rewrite returns the command with the fixes made, as a line for its shell, or ""
// if the manager cannot make them all. An unknown word is written as an ellipsis.
func (in *Intent) Rewrite(fixes Fixes) string {
	if in.Command == nil {
		return ""
	}
	var remedies []Remedy
	if fixes.Delay != 0 {
		remedies = append(remedies, in.Advice.Cutoff.plus(in.Advice.CutoffUnit.Format(fixes.Delay, fixes.Now)))
	}
	if fixes.ScriptsOff {
		remedies = append(remedies, in.Advice.ScriptsOff)
	}
	args, pinned := in.pinnedArgs(fixes.Pins)
	if !pinned || slices.ContainsFunc(remedies, func(r Remedy) bool { return r.Text == "" }) {
		return ""
	}
	shell := in.Command.Shell
	var words, options []string
	var dropped []int
	for _, remedy := range remedies {
		dropped = append(dropped, remedy.Drop...)
		if remedy.Variable {
			words = append(words, assignment(remedy.Text, shell))
		} else {
			options = append(options, quote(remedy.Text, shell))
		}
	}
	for i := range len(args) + 1 {
		if i == in.Advice.At {
			words = append(words, options...)
		}
		if i < len(args) && !slices.Contains(dropped, i) {
			words = append(words, quote(args[i], shell))
		}
	}
	return strings.Join(words, " ")
}

func (r Remedy) plus(value string) Remedy {
	if r.Text != "" {
		r.Text += value
	}
	return r
}

// pinnedArgs returns the command's words, and whether each pin found its place.
func (in *Intent) pinnedArgs(pins map[string]string) (args []string, complete bool) {
	for _, arg := range in.Command.Args {
		args = append(args, arg.String())
	}
	placed := map[string]bool{}
	for _, p := range in.Packages {
		version, wanted := pins[p.Spec]
		if !wanted || p.File != "" {
			continue
		}
		written, pinned := p.pin(version)
		for i, arg := range in.Command.Args {
			before, ok := strings.CutSuffix(arg.String(), written)
			if ok && i > 0 && arg.Span == p.Span && (before == "" || strings.HasSuffix(before, "=")) {
				args[i], placed[p.Spec] = before+pinned, true
				break
			}
		}
	}
	return args, len(placed) == len(pins)
}

// pin returns the package as it is written, and as it would be for one version.
func (p Package) pin(version string) (written, pinned string) {
	if rest, ok := strings.CutPrefix(p.Spec, "pypi:"); ok {
		written = cmp.Or(p.Written, rest)
		return written, spec.ParsePython(written).At(version)
	}
	if rest, ok := strings.CutPrefix(p.Spec, "composer:"); ok {
		written = cmp.Or(p.Written, rest)
		return written, spec.ParseComposer(written).At(version)
	}
	written = cmp.Or(p.Written, p.Spec)
	switch {
	case strings.HasPrefix(written, "@") && !strings.Contains(written, "/"): // the starter kit of a scope
		scope, _, _ := strings.Cut(written[1:], "@")
		return written, "@" + scope + "@" + version
	case strings.HasPrefix(written, "npm:"), strings.HasPrefix(written, "jsr:"):
		return written, spec.ParseDeno(written).At(version)
	default:
		return written, spec.ParseYarn(written).At(version)
	}
}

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
