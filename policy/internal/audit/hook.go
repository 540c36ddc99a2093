package audit

import (
	"slices"

	"curfew/managers/native"
	"curfew/policy/health"
)

func (s *Subject) setupCommand() string {
	if s.User {
		return "`curfew setup --user`"
	}
	return "`curfew setup`"
}

func (s *Subject) trials(outcome health.Trial) []health.Registration {
	return slices.DeleteFunc(slices.Clone(s.Hooks.Registered), func(r health.Registration) bool { return r.Trial != outcome })
}

// hookMissing gives notes: not everybody in a team uses Claude Code, and CI never does.
func hookMissing(p *pass) {
	if len(p.Hooks.Registered) == 0 {
		p.report(native.Place{}, "Claude Code has no curfew hook here, so an agent's commands are not checked.", "Run "+p.setupCommand()+".")
	}
	for _, r := range p.trials(health.NotRun) {
		p.report(native.Place(r.Location), "This hook was not tried: "+r.Cause+".", "Run "+p.setupCommand()+" to register one that can be.")
	}
}

func hookDisabled(p *pass) {
	if off := p.Hooks.Disabled; off.Text != "" && len(p.Hooks.Registered) > 0 {
		p.report(native.Place(off.Location), off.Text+" keeps Claude Code from running curfew's hook.", "Take it out.")
	}
}

func hookFailed(p *pass) {
	for _, r := range p.trials(health.Failed) {
		p.report(native.Place(r.Location), "The hook failed a test call: "+r.Cause+".", "Run "+p.setupCommand()+" to register it again.")
	}
	report := p.report
	if p.Host.Getenv("CI") != "" { // a build has the team's settings, and has no need of the hook
		report = p.note
	}
	for _, r := range p.trials(health.NotInstalled) {
		report(native.Place(r.Location), "The hook cannot be started: "+r.Cause+".", "Run "+p.setupCommand()+" on this machine.")
	}
}

func hookIncomplete(p *pass) {
	if slices.ContainsFunc(p.trials(health.Denied), func(r health.Registration) bool { return len(r.Gaps) == 0 }) {
		return
	}
	for _, r := range p.Hooks.Registered {
		for _, gap := range r.Gaps {
			p.report(native.Place(r.Location), "Commands get past the hook: "+gap+".", "Take this hook out, and run "+p.setupCommand()+".")
		}
	}
}
