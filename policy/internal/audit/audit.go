// Package audit holds the rules of curfew doctor, which finds what silently does not protect.
//
// All that is known of a project is gathered once, as a [Subject]. Each rule is a
// value in one list, with a function that looks at the subject and reports.
package audit

import (
	"cmp"
	"context"
	"slices"

	"curfew/expand/host"
	"curfew/managers"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/health"
	"curfew/policy/internal/audit/ci"
	"curfew/policy/internal/config"
	"curfew/policy/internal/enforce"
	"curfew/policy/internal/guard"
)

// A Subject is a project, or a user's own settings, with all that rules look at.
type Subject struct {
	// Pass gives the host, the clock and the policies, and takes the notices.
	*guard.Pass
	Reader managers.Reader
	// User is set when the user's own settings are audited.
	User bool
	// Plan holds what curfew apply would change.
	Plan  enforce.Result
	Hooks health.Hooks
	// Version is curfew's own.
	Version string
	// Path returns a path as the report gives it.
	Path func(string) string

	// policies are those that Plan goes by. A project's are without the user's, so
	// that everybody gets the same result.
	policies config.Set
	flaws    []flaw
	locks    []intent.Lockfile
	builds   []*ci.File
	readings []reading
	// effects holds what each variable, with its value, does to the policies.
	effects map[[2]string]string
	// worst holds the level of each area's gravest finding.
	worst map[health.Area]finding.Level
	// faulted are the places that the rules so far have reported.
	faulted map[native.Place]bool
	// tooManyDirs is set when some directories were not searched for Dockerfiles.
	tooManyDirs bool
}

type flaw struct {
	native.Flaw
	tool native.Tool
}

// A rule looks for one kind of trouble.
type rule struct {
	health.Rule
	applies scope
	check   func(*pass)
}

// A scope says when a rule is checked.
type scope uint8

const (
	inProject scope = 1 << iota
	forUser
	// byPolicy marks a rule that compares with the policy. Without one its findings
	// are notes, and under one that cannot be used it has none.
	byPolicy
)

// A pass is one rule's look at the subject.
type pass struct {
	*Subject
	ctx      context.Context
	code     finding.Code
	area     health.Area // that the findings count against
	level    finding.Level
	findings []finding.Notice
	seen     map[occurrence]bool
	grave    int // the number of findings at level
}

type occurrence struct {
	native.Place
	message string
}

// report adds a finding at the rule's level.
func (p *pass) report(at native.Place, message, fix string) { p.add(p.level, at, message, fix) }

// note adds a finding that fails no audit.
func (p *pass) note(at native.Place, message, fix string) { p.add(finding.Note, at, message, fix) }

// hasEnough reports whether a rule has so many findings at its level that what is
// costly to say of each may be left out.
func (p *pass) hasEnough() bool { return p.grave >= enough }

const enough = 200

func (p *pass) add(level finding.Level, at native.Place, message, fix string) {
	if p.seen[occurrence{at, message}] {
		return
	}
	p.seen[occurrence{at, message}], p.faulted[at] = true, p.faulted[at] || level == p.level
	if level == p.level {
		p.grave++
	}
	p.worst[p.area] = slices.MaxFunc([]finding.Level{p.worst[p.area], level}, compareLevels)
	location := finding.Location{File: p.Path(at.File), Line: at.Line}
	p.findings = append(p.findings, finding.Notice{Level: level, Code: p.code, Location: location, Message: message, Fix: fix})
}

// Rules describes every rule.
func Rules() []health.Rule {
	var described []health.Rule
	for _, r := range rules() {
		described = append(described, r.Rule)
	}
	return described
}

// Run checks the rules. The text of its results has yet to be made safe to print.
func Run(ctx context.Context, s *Subject) (findings []finding.Notice, areas []health.Status) {
	s.gather()
	s.faulted, s.effects = map[native.Place]bool{}, map[[2]string]string{}
	s.worst = map[health.Area]finding.Level{}
	for _, r := range rules() {
		p := &pass{Subject: s, ctx: ctx, code: r.Code, area: r.Area, level: r.Level, seen: map[occurrence]bool{}}
		switch {
		case s.User && r.applies&forUser == 0, !s.User && r.applies&inProject == 0:
			continue
		case r.applies&byPolicy != 0 && len(s.policies.Unusable()) > 0:
			continue
		case r.applies&byPolicy != 0 && s.Plan.Policy == nil:
			p.level = finding.Note
		}
		r.check(p)
		findings = append(findings, p.findings...)
	}
	slices.SortStableFunc(findings, func(a, b finding.Notice) int { return compareLevels(b.Level, a.Level) })
	return findings, s.areas()
}

func compareLevels(a, b finding.Level) int {
	order := []finding.Level{finding.Note, finding.Warning, finding.Error}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

func (s *Subject) gather() {
	s.policies = config.WithDefaults(slices.DeleteFunc(slices.Clone(s.Policies.Base()), func(f *config.File) bool {
		return f.Role == config.Default || s.User != (f.Role == config.User)
	}))
	for _, use := range s.Plan.Uses {
		for _, found := range s.Reader.Flaws(use) {
			s.flaws = append(s.flaws, flaw{found, use.Tool})
		}
	}
	if s.User {
		return
	}
	for _, dir := range s.Plan.Dirs {
		s.locks = append(s.locks, s.Reader.Lockfiles(dir)...)
	}
	var complete bool
	s.builds, complete = ci.Find(s.Host, s.Policies.Root(), s.Plan.Dirs[0])
	s.tooManyDirs = !complete
	s.readBuilds()
}

// FailOn returns the mildest level at which one of the subject's policies wants an audit to fail.
func (s *Subject) FailOn() finding.Level {
	if slices.ContainsFunc(s.policies, func(f *config.File) bool { return f.FailOn == finding.Warning }) {
		return finding.Warning
	}
	return finding.Error
}

// applyCommand returns the command that writes the policy into the settings.
func (s *Subject) applyCommand() string {
	flag := ""
	if s.User {
		flag = " --user"
	}
	if s.Plan.Policy == nil {
		return "`curfew init" + flag + "` and then `curfew apply" + flag + "`"
	}
	return "`curfew apply" + flag + "`"
}

// policyName names the file in which the user would make an exception.
func (s *Subject) policyName() string {
	if s.Plan.Policy == nil {
		return config.Name
	}
	return s.Path(s.Plan.Policy.Path)
}

// usesIn returns the tools of the project that holds a file.
func (s *Subject) usesIn(file string) []native.Use {
	return slices.DeleteFunc(slices.Clone(s.Plan.Uses), func(use native.Use) bool { return use.Dir != host.Parent(file) })
}
