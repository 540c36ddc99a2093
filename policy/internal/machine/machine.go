// Package machine is the guard that asks before a command installs software,
// needs root, fetches images or edits global settings.
package machine

import (
	"context"
	"path"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/usage"
)

const (
	handOver = "If this is refused, give the user the command to run, and do not look for another way to make the change."
	asRoot   = "sudo sudoedit doas su pkexec run0 gsudo runas"
)

// Guard reports the commands that change the machine outside the project.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.MachineChange, Level: finding.Ask, Run: run, Watches: watches,
		Codes: []finding.Kind{{
			Code: finding.MachineChange, Decision: finding.Ask,
			When: "A command installs software, needs root, fetches or builds an image, or edits global settings",
			Then: "Allow it, or run the command yourself",
		}},
	}
}

func watches(program string) bool {
	for _, change := range changes {
		if change.forms.Mention(program) {
			return true
		}
	}
	return usage.Listed(asRoot, program)
}

func run(_ context.Context, pass *guard.Pass) {
	reported := map[*trace.Command]bool{}
	report := func(command *trace.Command, cause string) {
		if cause != "" && !reported[command] {
			reported[command] = true
			f := pass.Object(command, finding.MachineChange, finding.Ask, "changes this machine: it "+cause, handOver)
			f.Wrapper = elevates(command)
		}
	}
	for command := range pass.OnHost() {
		if report(command, causeOf(command)); !reported[command] && hidesVerb(command) {
			pass.Object(command, finding.MachineChange, finding.Ask, "may change this machine, since its command is not known", "Write the command out.")
		}
	}
	for i := range pass.Intents {
		if it := &pass.Intents[i]; !it.Command.Container {
			report(it.Command, globalCause(it))
		}
	}
	for _, call := range pass.GitCalls() {
		if call.Verb == "config" && writesGlobalConfig(call.Args) {
			report(call.Command, "edits git's settings for every repository")
		}
	}
	for _, gap := range pass.Trace.Gaps {
		if gap.Kind == trace.PipedScript && gap.Download && !gap.Container {
			pass.Report(guard.Finding{Finding: finding.Finding{
				Code: finding.MachineChange, Decision: finding.Ask, Span: gap.Span,
				Message: "A downloaded script runs, and may install anything on this machine.", Fix: handOver,
			}})
		}
	}
}

// causeOf returns a clause that says how a command changes the machine, or "".
func causeOf(command *trace.Command) string {
	program, args := usage.Tool(command)
	if elevates(command) {
		return "runs with root's or another user's rights"
	}
	for _, change := range changes {
		if change.forms.Fit(program, args) {
			return change.cause
		}
	}
	return ""
}

func elevates(command *trace.Command) bool {
	if verb, given := command.Parameter("Verb"); given && command.Program() == "start-process" {
		return len(verb) > 0 && strings.EqualFold(verb[0].String(), "RunAs")
	}
	return usage.Listed(asRoot, command.Program()) && (len(command.Args) != 2 || !usage.Listed("--help -h --version -V", command.Args[1].String()))
}

// hidesVerb reports whether a system's package manager is given an unknown command.
func hidesVerb(command *trace.Command) bool {
	return len(command.Args) > 1 && command.Args[1].Hole() != nil && command.Args[1].Prefix() == "" && !command.Origin.OnDisk &&
		systemPackages.Mention(command.Program())
}

// globalCause reads what a package manager's command means, where that is known.
func globalCause(it *intent.Intent) string {
	alters := it.Op == intent.Add || it.Op == intent.Install || it.Op == intent.Update || it.Op == intent.Remove ||
		usage.Listed("link unlink ensurepath", it.Verb)
	switch {
	case !it.Global || !alters || slices.ContainsFunc(it.Command.Args, func(w trace.Word) bool { return w.Is("--dry-run") }):
		return ""
	case it.Manager == intent.Pip || strings.HasPrefix(it.Verb, "pip "):
		return "changes Python's packages outside a virtual environment"
	default:
		return globalPackages
	}
}

var configOptions = argv.Table{Style: argv.Getopt, Spec: `global system file,f= type,t= default= comment= value=
	reads,get,get-all,get-regexp,get-urlmatch,get-color,get-colorbool,list,l,help
	writes,unset,unset-all,add,replace-all,rename-section,remove-section,edit,e`}

func writesGlobalConfig(args []trace.Word) bool {
	line := configOptions.Parse(args)
	file, _ := line.Value("file")
	shared := line.Has("global", "system") || usage.Listed(".gitconfig gitconfig", path.Base(file.String()))
	if !shared || line.Has("reads") || usage.Listed("get list", line.Operand(0)) {
		return false
	}
	return line.Has("writes") || len(line.Operands) > 1 || line.Operand(0) == "edit"
}
