package guard

import (
	"iter"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
)

// OnHost yields the commands that run on the machine itself, outside any container.
func (in *Input) OnHost() iter.Seq[*trace.Command] {
	return func(yield func(*trace.Command) bool) {
		for _, command := range in.Trace.Commands {
			if !command.Container && !yield(command) {
				return
			}
		}
	}
}

// Object reports a finding about a command. The message is the command followed
// by clause, and fix is for the model.
func (p *Pass) Object(command *trace.Command, code finding.Code, decision finding.Decision, clause, fix string) *Finding {
	p.Report(Finding{Command: command, Finding: finding.Finding{
		Code: code, Decision: decision, Message: p.subject(command) + " " + clause + ".", Fix: fix, Span: command.Span,
	}})
	return &p.Findings[len(p.Findings)-1]
}

// Changes returns what the call's commands do to the host's files.
func (in *Input) Changes() []effects.Change {
	if in.changes == nil {
		in.changes = effects.Files(in.Host, slices.Collect(in.OnHost()))
	}
	return in.changes
}

// Follow returns where a path of the host leads now.
func (in *Input) Follow(path string) string { return effects.Follow(in.Host, in.Host.Files, path) }

// Temporary reports whether a path lies inside a temporary directory. A home or a
// project that is kept in one is not temporary.
func (in *Input) Temporary(path string) bool {
	h := in.Host
	if in.temporaryDirs == nil {
		in.home = in.Follow(h.Home())
		usual := strings.Fields("/tmp /var/tmp /var/folders /dev/shm /private/tmp /private/var/tmp /private/var/folders C:/Temp C:/Windows/Temp")
		for _, dir := range append(usual, h.Getenv("TMPDIR"), h.Getenv("TEMP"), h.Getenv("TMP")) {
			if dir = in.Follow(dir); host.IsAbs(dir) {
				in.temporaryDirs = append(in.temporaryDirs, dir)
			}
		}
	}
	holds := func(dir string) bool {
		keeps := func(own string) bool { return own != "" && h.Within(dir, own) && h.Within(own, path) }
		return path != dir && h.Within(dir, path) && !keeps(in.home) && !keeps(in.Policies.Root())
	}
	// Windows has one for each user, which WSL and Git Bash know by other names.
	const ofUser = "/appdata/local/temp/"
	if at := strings.Index(strings.ToLower(path), ofUser); at >= 0 && at+len(ofUser) < len(path) && holds(path[:at+len(ofUser)-1]) {
		return true
	}
	return slices.ContainsFunc(in.temporaryDirs, holds)
}

// MayPrint reports whether a hole may be the output of the command at a span.
func MayPrint(command trace.Span, hole *trace.Hole) bool {
	return hole.Source == trace.Output && command.Start < hole.Span.End && hole.Span.Start < command.End
}
