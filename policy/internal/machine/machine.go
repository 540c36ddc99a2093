// Package machine is the guard that asks before a command installs software,
// needs root, fetches images or edits global settings.
package machine

import (
	"context"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
)

const (
	handOver = "If this is refused, give the user the command to run, and do not look for another way to make the change."
	asRoot   = "sudo sudoedit doas su pkexec run0 gsudo runas"
)

// Guard reports the commands that change the machine outside the project.
func Guard() guard.Guard {
	return guard.Guard{
		Key: finding.MachineChange, Level: finding.Ask, Run: run,
		Watches: func(program string) bool { return guard.Listed(asRoot, program) || len(toolsNamed(program)) > 0 },
		Codes: []finding.Kind{{
			Code: finding.MachineChange, Decision: finding.Ask,
			When: "A command installs software, needs root, fetches or builds an image, or edits global settings",
			Then: "Allow it, or run the command yourself",
		}},
	}
}

func run(ctx context.Context, pass *guard.Pass) {
	reported := map[*trace.Command]bool{}
	report := func(command *trace.Command, cause string) {
		if cause != "" && !reported[command] {
			reported[command] = true
			f := pass.Object(command, finding.MachineChange, finding.Ask, "changes this machine: it "+cause, handOver)
			f.Wrapper = guard.Listed(asRoot, command.Program())
		}
	}
	for command := range pass.OnHost() {
		report(command, causeOf(command))
	}
	for i := range pass.Intents {
		report(pass.Intents[i].Command, globalCause(&pass.Intents[i]))
	}
	for _, call := range pass.GitCalls(ctx) {
		if call.Verb == "config" && writesGlobalConfig(call.Args) {
			report(call.Command, "edits git's settings for every repository")
		}
	}
	for _, gap := range pass.Trace.Gaps {
		if gap.Kind == trace.PipedScript && gap.Download && !gap.Container {
			pass.Report(guard.Finding{Finding: finding.Finding{
				Code: finding.MachineChange, Decision: finding.Ask, Span: gap.Span, Instructs: true,
				Message: "A downloaded script runs, and may install anything on this machine.", Fix: handOver,
			}})
		}
	}
}

// causeOf returns a clause that says how a command changes the machine, or "".
func causeOf(command *trace.Command) string {
	program := command.Program()
	if guard.Listed(asRoot, program) {
		if len(command.Args) == 2 && guard.Listed("--help -h --version -V", command.Args[1].String()) {
			return ""
		}
		return "runs with root's or another user's rights"
	}
	for _, t := range toolsNamed(program) {
		if _, pretends := command.Parameter("WhatIf"); !pretends && t.changes(command.Args[1:]) {
			return t.cause
		}
	}
	return ""
}

// globalCause reads what a package manager's command means, where that is known.
func globalCause(it *intent.Intent) string {
	changes := it.Op == intent.Add || it.Op == intent.Install || it.Op == intent.Update || it.Op == intent.Remove ||
		guard.Listed("link unlink ensurepath", it.Verb)
	switch {
	case !it.Global || !changes || slices.ContainsFunc(it.Command.Args, func(w trace.Word) bool { return w.Is("--dry-run") }):
		return ""
	case it.Manager == intent.Pip || strings.HasPrefix(it.Verb, "pip "):
		return "changes Python's packages outside a virtual environment"
	default:
		return "changes globally installed packages"
	}
}

var configOptions = argv.Table{Style: argv.Getopt, Spec: `global system file,f= type,t= default= comment= value=
	reads,get,get-all,get-regexp,get-urlmatch,get-color,get-colorbool,list,l,help
	writes,unset,unset-all,add,replace-all,rename-section,remove-section,edit,e`}

func writesGlobalConfig(args []trace.Word) bool {
	line := configOptions.Parse(args)
	if !line.Has("global", "system") || line.Has("reads") || guard.Listed("get list", line.Operand(0)) {
		return false
	}
	return line.Has("writes") || len(line.Operands) > 1 || line.Operand(0) == "edit"
}
