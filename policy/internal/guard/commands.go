package guard

import (
	"iter"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy/finding"
	"curfew/policy/internal/effects"
	"curfew/policy/internal/secrets"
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
		Code: code, Decision: decision, Message: p.subject(command) + " " + clause + ".", Fix: fix, Span: command.Span, Instructs: true,
	}})
	return &p.Findings[len(p.Findings)-1]
}

func (in *Input) subject(command *trace.Command) string {
	const room = 120
	if len(command.Args) == 0 {
		return "A redirection"
	}
	words := make([]string, 0, len(command.Args))
	for i, arg := range command.Args[:min(len(command.Args), room)] {
		if arg.Pattern == "" {
			words = append(words, arg.String())
		} else if i == 0 || command.Args[i-1].Pattern != arg.Pattern {
			words = append(words, arg.Pattern)
		}
	}
	shown := "`" + safetext.Cut(safetext.Redact(secrets.MaskCommand(strings.Join(words, " "))), room) + "`"
	if command.Origin.File != "" {
		shown += " in " + in.Show(command.Origin.File)
	}
	return shown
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
	default:
		return command.Program(), words[1:]
	}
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

// A Change is something that a command of the call does to a file of the host.
type Change struct {
	effects.Change
	Command *trace.Command
	// Reached is the path with its links followed, or "" if it is unknown.
	Reached string
}

// Changes returns what the call's commands do to the host's files.
func (in *Input) Changes() []Change {
	if in.changes != nil {
		return in.changes
	}
	changes := []Change{}
	for command := range in.OnHost() {
		for _, change := range effects.Files(in.Host, command) {
			reached, _ := change.Real(in.Host, command)
			changes = append(changes, Change{change, command, reached})
		}
	}
	in.changes = changes
	return changes
}

// Follow returns where a path of the host leads now.
func (in *Input) Follow(path string) string { return effects.Follow(in.Host, in.Host.Files, path) }

// Temporary reports whether a path lies inside a temporary directory. A home or a
// project that is kept in one is not temporary.
func (in *Input) Temporary(path string) bool {
	h, home := in.Host, in.Follow(in.Host.Home())
	dirs := []string{
		"/tmp", "/var/tmp", "/var/folders", "/dev/shm", "C:/Temp", "C:/Windows/Temp", home + "/AppData/Local/Temp",
		h.Getenv("TMPDIR"), h.Getenv("TEMP"), h.Getenv("TMP"),
	}
	for _, dir := range dirs {
		if dir == "" {
			continue
		}
		dir = in.Follow(dir)
		keeps := func(own string) bool { return own != "" && h.Within(dir, own) && h.Within(own, path) }
		if path != dir && h.Within(dir, path) && !keeps(home) && !keeps(in.Policies.Root()) {
			return true
		}
	}
	return false
}
