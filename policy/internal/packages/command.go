package packages

import (
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"curfew/expand/trace"
	"curfew/internal/phrase"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
)

// An install is one command of a package manager, with all that bears on it.
type install struct {
	*intent.Intent
	guard.Place
	pass *guard.Pass
	// wants holds one entry for each of Packages that is checked.
	wants []*want
}

// judgeCommand reports what is wrong with the command itself, whatever its packages are.
func (in *install) judgeCommand() {
	for _, override := range in.Overrides {
		if effect := in.weakening(override); effect != "" {
			in.ask(finding.PolicyWeakened, override.Setting.Span, in.show(override.Setting)+effect+".", in.without(override.Setting))
		}
	}
	for _, change := range in.Changes {
		in.judgeChange(change)
	}
	if in.onDisk() {
		return
	}
	for _, unknown := range in.Unknowns {
		in.ask(finding.UnreadableCommand, unknown.Span, capitalized(unknown.What)+" cannot be checked: it depends on "+unknown.Cause+".",
			"Write it out, or run what produces it in an earlier call.")
	}
	if in.Doubt != "" && slices.ContainsFunc(in.Packages, isNamed) {
		in.ask(finding.UnknownDirectory, in.Command.Span,
			"The directory that "+in.title()+" runs in, and so its policy and registry, cannot be known: "+in.Doubt+".",
			"Write out the path of a directory that exists, or run the install in a call of its own.")
	}
	if word, found := rereadByCmd(in.Command); found {
		in.ask(finding.UnreadableCommand, word.Span,
			"From PowerShell, "+string(in.Manager)+` hands its arguments to cmd.exe, which reads &, |, <, > and " in them as its own syntax.`,
			"Write the argument without those characters, for example with an exact version.")
	}
}

// judgeChange reports a change of settings once, however many commands it bears on.
func (in *install) judgeChange(change intent.Change) {
	if slices.ContainsFunc(in.pass.Findings, func(f guard.Finding) bool { return f.Code == finding.ConfigChanged && f.Span == change.Span }) {
		return
	}
	fix := "Leave the change out, or tell the user why it is needed."
	if guard.Fetches(in.Intent) {
		fix = "Make the change and the install in separate calls, so that each can be checked."
	}
	in.ask(finding.ConfigChanged, change.Span, "The command changes the settings of "+string(in.Manager)+" ("+change.What+"), which decide what it installs.", fix)
}

// onDisk reports whether the command stands in a script that was there before the
// call. What is unknown in such a script does not ask.
func (in *install) onDisk() bool { return in.Command != nil && in.Command.Origin.OnDisk }

// weakening returns what an override does to the policies, as the rest of a sentence
// that starts with its name, or "" if they lose nothing.
func (in *install) weakening(override intent.Override) string {
	if override.Unknown && in.onDisk() {
		return ""
	}
	names := override.Names
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		delay, by := in.Policies.Delay(name, "")
		switch {
		case override.Kind == intent.ProtectionOff:
			return mayOrDoes(override, "turn") + " off a protection of " + string(in.Manager)
		case override.Kind == intent.ScriptsOn:
			if by := in.Policies.KeepsScriptsOff(name); by != nil {
				return mayOrDoes(override, "let") + " install scripts run, which " + in.policy(by) + " restricts"
			}
		case delay == 0:
		case override.Kind == intent.Exemption:
			return mayOrDoes(override, "exempt") + " packages from the " + phrase.Lasting(delay) + " that " + in.policy(by) + " needs"
		case override.Seconds == nil || override.Seconds.Cmp(apd.New(int64(delay/time.Second), 0)) < 0:
			return mayOrDoes(override, "let") + " in versions younger than the " + phrase.Lasting(delay) + " that " + in.policy(by) + " needs"
		}
	}
	return ""
}

func mayOrDoes(override intent.Override, verb string) string {
	if override.Unknown {
		return " has a value that cannot be known, and may " + verb
	}
	return ", as it is set, " + verb + "s"
}

func (in *install) without(setting intent.Setting) string {
	if setting.Level < intent.Line {
		return "Tell the user, whose setting it is."
	}
	return "Run the command without it."
}

// rereadByCmd finds an argument that the manager's .cmd shim would take apart.
func rereadByCmd(command *trace.Command) (word trace.Word, found bool) {
	if command.Shell != trace.PowerShell || command.Container {
		return word, false
	}
	if entry, ok := managers.Find(command.Program()); !ok || !entry.Shim {
		return word, false
	}
	for _, word := range command.Args[1:] {
		if strings.ContainsAny(word.String(), `&|<>"`) {
			return word, true
		}
	}
	return word, false
}

func (in *install) ask(code finding.Code, span trace.Span, message, fix string) {
	if !in.askAboutName(span) {
		in.report(finding.Finding{Code: code, Decision: finding.Ask, Message: message, Fix: fix, Span: span})
	}
}

// askAboutName reports whether the line sets, at span, a variable whose name cannot
// be known. That may be any setting, so one question stands for them all.
func (in *install) askAboutName(span trace.Span) bool {
	if in.Command == nil || span == in.Command.Span {
		return false
	}
	assignments := in.pass.Trace.Assignments
	i := slices.IndexFunc(assignments, func(set trace.Assignment) bool { return set.Span == span && set.Name.Hole() != nil })
	if i >= 0 {
		in.report(finding.Finding{
			Code: finding.UnreadableCommand, Decision: finding.Ask, Span: span,
			Message: "The command sets variables whose names depend on " + assignments[i].Name.Hole().Cause +
				". They may weaken the policy or point " + string(in.Manager) + " at another registry.",
			Fix: "Run " + in.title() + " without them, or set each as NAME=value.",
		})
	}
	return i >= 0
}

func (in *install) report(f finding.Finding) {
	if f.Span == (trace.Span{}) {
		f.Span = in.Command.Span
	}
	f.Message = strings.ReplaceAll(f.Message, " "+in.pass.Policies.Root()+"/", " ")
	if file := in.Command.Origin.File; file != "" {
		f.Message = "In " + in.pass.Show(file) + ": " + f.Message
	}
	in.pass.Report(guard.Finding{Finding: f, Command: in.Command})
}

// title names the command in a sentence: "npm install".
func (in *install) title() string { return strings.TrimSpace(string(in.Manager) + " " + in.Verb) }

// policy names a policy in a sentence. Only one that is not the project's needs its path.
func (in *install) policy(file *config.File) string {
	if file.Role == config.Default || file.Role == config.Project {
		return "the policy"
	}
	return "the policy " + in.pass.Show(file.Path)
}

func (in *install) show(setting intent.Setting) string {
	if setting.File != "" {
		setting.File = in.pass.Show(setting.File)
	}
	return setting.String()
}
