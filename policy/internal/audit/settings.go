package audit

import (
	"cmp"
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/phrase"
	"curfew/managers/native"
	"curfew/policy/health"
	"curfew/policy/internal/packages"
	"curfew/registry/spec"
)

func unreadableConfig(p *pass) {
	reported := map[string]bool{}
	report := func(at native.Place, cause, fix string) {
		if !reported[at.File] {
			reported[at.File] = true
			p.report(at, "The file cannot be checked: "+cause+".", fix)
		}
	}
	const mend = "Mend it, and run this again."
	for _, f := range p.flaws {
		if f.Kind == native.Unreadable {
			report(f.Place, f.Message, mend)
		}
	}
	for _, file := range p.Plan.Files {
		if file.Problem != "" {
			report(native.Place{File: file.Path, Line: file.ProblemLine}, file.Problem, mend)
		}
	}
	p.area = health.Lockfiles
	for _, lock := range p.locks {
		if lock.Problem != "" {
			report(native.Place{File: lock.File}, lock.Problem, "Have the manager write it again, as text.")
		}
	}
	p.area = health.Builds
	for _, file := range p.builds {
		if file.Problem != "" {
			report(native.Place{File: file.Path, Line: file.ProblemLine}, file.Problem, mend)
		}
	}
	p.area = health.Hook
	for _, remark := range p.Hooks.Unreadable {
		report(native.Place(remark.Location), remark.Text, mend)
	}
}

func isBotDelay(change native.Change) bool {
	return change.Feature == native.Delay && (change.Tool == native.Renovate || change.Tool == native.Dependabot)
}

func configDrift(p *pass) {
	p.reportChanges("The settings differ from the policy: ", func(change native.Change) bool { return !isBotDelay(change) })
	// apply keeps what people have written, so these must not fail an audit.
	for _, remark := range p.remarks(native.Extra) {
		if !coversAll(remark.Entry) {
			p.note(remark.Place, remark.Message, "Add it to "+p.policyName()+", or take it out here.")
		}
	}
	for _, remark := range p.remarks(native.Shadowed) {
		p.note(remark.Place, remark.Message, "")
	}
}

func botCooldownMismatch(p *pass) {
	p.reportChanges("The bot may propose versions that are too young: ", isBotDelay)
}

// reportChanges reports each file once, since one command mends it all. It leaves out
// a line of which another rule has said more.
func (p *pass) reportChanges(lead string, counts func(native.Change) bool) {
	for _, file := range p.Plan.Files {
		at := native.Place{File: file.Path}
		var differences []string
		for _, change := range file.Changes {
			explained := change.Line > 0 && !isBotDelay(change) && p.faulted[native.Place{File: file.Path, Line: change.Line}]
			if counts(change) && !explained {
				at.Line, differences = cmp.Or(at.Line, change.Line), append(differences, difference(change))
			}
		}
		if differences = slices.Compact(differences); len(differences) > 0 {
			p.report(at, lead+phrase.Some(differences)+".", "Run "+p.applyCommand()+".")
		}
	}
}

func difference(change native.Change) string {
	switch {
	case change.Found == "":
		return change.Key + " needs " + change.Wanted
	case change.Wanted == "":
		return change.Key + " still has " + change.Found
	default:
		return change.Key + " is " + change.Found + " and needs " + change.Wanted
	}
}

func (s *Subject) remarks(kind native.RemarkKind) []native.Remark {
	return slices.DeleteFunc(slices.Clone(s.Plan.Remarks), func(r native.Remark) bool { return r.Kind != kind })
}

func managerTooOld(p *pass) {
	p.reportTooOld(func(use native.Use) bool { return use.Origin == native.Pinned })
	if p.Plan.Rules.Delay > 0 {
		flaws(native.BundledTooOld)(p)
	}
}

func settingIgnored(p *pass) {
	p.reportTooOld(func(use native.Use) bool { return use.Origin != native.Pinned })
}

// reportTooOld reports each tool once, with the version that has all that it lacks.
func (p *pass) reportTooOld(counts func(native.Use) bool) {
	for _, use := range p.Plan.Uses {
		at, since := use.Pin, ""
		var lacking []string
		for _, remark := range p.remarks(native.TooOld) {
			if remark.Use != use || !counts(use) {
				continue
			}
			if name := cmp.Or(remark.Key, string(remark.Feature)); !slices.Contains(lacking, name) {
				lacking = append(lacking, name)
			}
			if at = cmp.Or(at, remark.Place); since == "" || spec.PyPI.Compare(remark.Since, since) > 0 {
				since = remark.Since
			}
		}
		fix := "Install "
		if use.Origin == native.Pinned {
			fix = "Pin "
		}
		if len(lacking) > 0 {
			p.report(at, use.Title+" "+use.Version+" ignores "+phrase.Some(lacking)+".", fix+use.Title+" "+since+" or later.")
		}
	}
}

func notEnforceable(p *pass) {
	for _, remark := range p.remarks(native.Unsupported) {
		p.report(remark.Place, remark.Message, "")
	}
}

// flaws returns the check that reports what the managers find of some kinds.
func flaws(kinds ...native.FlawKind) func(*pass) {
	return func(p *pass) {
		for _, f := range p.flaws {
			switch {
			case !slices.Contains(kinds, f.Kind) || f.Unless != "" && p.buildsInstall(f.Unless):
			case f.Override != nil:
				if effect := packages.Weakening(p.Pass, p.policies, f.tool, *f.Override); effect != "" {
					p.report(f.Place, f.Message+effect+".", f.Fix)
				}
			case f.Doubtful:
				p.note(f.Place, f.Message, f.Fix)
			default:
				p.report(f.Place, f.Message, f.Fix)
			}
		}
	}
}

func userConfigDrift(p *pass) {
	configDrift(p)
	settingIgnored(p)
}

func userConfigWeakens(p *pass) {
	flaws(native.NPMRC, native.ProtectionOff)(p)
	broadExclusion(p)
}

func environmentOverrides(p *pass) {
	for _, entry := range p.Host.Env {
		name, value, _ := strings.Cut(entry, "=")
		if effect := p.effectOf(name, trace.Text(value)); effect != "" {
			p.report(native.Place{}, "The variable "+name+effect+".", "Take it out of your shell's profile.")
		}
	}
}

// effectOf returns what a variable does to the policies, as [packages.Weakening] does.
func (s *Subject) effectOf(name string, value trace.Word) string {
	key := [2]string{name, value.String()}
	if _, known := s.effects[key]; !known {
		s.effects[key] = ""
		for _, in := range s.Reader.Under(name, value) {
			for _, override := range in.Overrides {
				s.effects[key] = cmp.Or(s.effects[key], packages.Weakening(s.Pass, s.policies, in.Manager, override))
			}
		}
	}
	return s.effects[key]
}
