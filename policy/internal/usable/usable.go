// Package usable is the guard that speaks up when curfew's own settings are
// broken. Installs then ask, and other calls only get a warning, so that a typo
// locks nobody out.
package usable

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/guard"
)

const tellTheUser = "Tell the user, who has to correct it."

// Guard reports the policies that cannot be used, and a faulty start.
func Guard() guard.Guard {
	return guard.Guard{
		Installs: true,
		Run:      run,
		Codes: []finding.Kind{{
			Code: finding.PolicyInvalid, Decision: finding.Ask,
			When: "A policy has faults. Calls that install nothing get a warning",
			Then: "Correct the faults that `curfew policy` lists",
		}, {
			Code: finding.PolicyUnreadable, Decision: finding.Ask,
			When: "A policy cannot be opened, is over 1 MiB, or is a link that leaves the repository",
			Then: "Make it a readable file",
		}, {
			Code: finding.HookMisconfigured, Decision: finding.Ask,
			When: "The hook was started with a flag that it cannot use. Calls that install nothing get a warning",
			Then: "Correct the hook's command, or run `curfew setup`",
		}},
	}
}

func run(_ context.Context, pass *guard.Pass) {
	decision, span := finding.Pass, trace.Span{}
	broken := pass.Policies.Base().Unusable()
	for i := range pass.Intents {
		it := &pass.Intents[i]
		if !guard.Fetches(it) {
			continue
		}
		decision, span = finding.Ask, it.Command.Span
		for _, file := range pass.PlaceOf(it).Policies.Unusable() {
			if !slices.Contains(broken, file) {
				broken = append(broken, file)
			}
		}
	}
	report := func(code finding.Code, message string) {
		pass.Report(guard.Finding{Finding: finding.Finding{Code: code, Decision: decision, Message: message, Fix: tellTheUser, Span: span}})
	}
	if pass.Fault != "" {
		report(finding.HookMisconfigured, "curfew's hook is not set up correctly: "+strings.TrimSuffix(pass.Fault, ".")+".")
	}
	for _, file := range broken {
		notice := Notice(pass.Show(file.Path), file)
		pass.Notices = append(pass.Notices, notice)
		report(notice.Code, strings.TrimSuffix(notice.Message, ".")+": "+summary(notice.Issues)+".")
	}
}

// Notice says why a policy, which it shows as path, cannot be used.
func Notice(path string, file *config.File) finding.Notice {
	faults := file.Problem.Faults
	notice := finding.Notice{
		Level:    finding.Error,
		Code:     file.Problem.Code,
		Location: finding.Location{File: path, Line: faults[0].Line},
		Message:  "The policy " + path + " cannot be used.",
		Fix:      tellTheUser,
	}
	for _, fault := range faults {
		notice.Issues = append(notice.Issues, fault.String())
	}
	return notice
}

// summary fits the faults into one message: all in full, or else all by their place.
func summary(issues []string) string {
	const room = 330
	if all := strings.Join(issues, "; "); len(all) <= room || len(issues) == 1 {
		return all
	}
	places := make([]string, len(issues))
	for i, issue := range issues {
		places[i], _, _ = strings.Cut(issue, ": ")
	}
	return "it has " + strconv.Itoa(len(issues)) + " faults, which `curfew policy` explains, at " + strings.Join(slices.Compact(places), ", ")
}
