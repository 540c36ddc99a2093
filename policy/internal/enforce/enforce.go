// Package enforce turns policies into what is wanted of the tools' own settings.
package enforce

import (
	"maps"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/managers"
	"curfew/managers/native"
	"curfew/policy/internal/config"
)

// A Result says what the tools' own settings lack of a policy.
type Result struct {
	native.Plan
	// Policy is the nearest file, or nil if only the default policy applies.
	Policy *config.File
	// Dirs are the policy's directory and then its usable projects. There are none for the user.
	Dirs   []string
	Faults []Fault
	Uses   []native.Use
	Rules  native.Rules
}

// Project plans the settings of the project whose policies, in dir, are set. The
// user's policy has no part in it: the files are shared with other people.
// Versions take the place of those that would be found.
func Project(reader managers.Reader, set config.Set, dir string, versions map[native.Tool]string) Result {
	r, set := resultOf(set, func(f *config.File) bool { return f.Role != config.User })
	var projects []string
	if r.Policy != nil {
		dir, projects = host.Parent(r.Policy.Path), r.Policy.Projects
	}
	r.Dirs = []string{dir}
	managersIn := func(dir string) []native.Use { return slices.DeleteFunc(reader.Uses(dir, nil), isBot) }
	for _, project := range projects {
		if fault, ok := check(reader.Host, dir, project, managersIn); ok {
			r.Faults = append(r.Faults, fault)
		} else {
			r.Dirs = append(r.Dirs, reader.Host.Join(dir, project))
		}
	}
	r.Uses, r.Rules = r.usesIn(reader, r.Dirs, versions), rulesOf(set)
	r.Plan = reader.Plan(dir, r.Uses, r.Rules)
	return r
}

// User plans the user's own settings, by the user's policy among set. Dir is where that belongs.
func User(reader managers.Reader, set config.Set, dir string, versions map[native.Tool]string) Result {
	r, set := resultOf(set, func(f *config.File) bool { return f.Role == config.User })
	r.Uses, r.Rules = r.usesIn(reader, []string{""}, versions), rulesOf(set)
	r.Plan = reader.Plan(dir, r.Uses, r.Rules)
	return r
}

func resultOf(set config.Set, counts func(*config.File) bool) (Result, config.Set) {
	var r Result
	set = slices.DeleteFunc(slices.Clone(set), func(f *config.File) bool { return f.Role == config.Default || !counts(f) })
	for _, file := range set {
		if r.Policy == nil || len(host.Parent(file.Path)) > len(host.Parent(r.Policy.Path)) {
			r.Policy = file
		}
	}
	return r, config.WithDefaults(set)
}

func isBot(use native.Use) bool { return use.Tool == native.Renovate || use.Tool == native.Dependabot }

// usesIn returns the targeted tools of the directories. One that is named, and has
// left no sign in any of them, counts wherever there is a manifest for it.
func (r Result) usesIn(reader managers.Reader, dirs []string, versions map[native.Tool]string) []native.Use {
	var targets []native.Tool
	if r.Policy != nil {
		for _, name := range r.Policy.Targets {
			targets = append(targets, native.Tool(name))
		}
	}
	find := func(also []native.Tool) (uses []native.Use) {
		for _, dir := range dirs {
			uses = append(uses, reader.Uses(dir, also)...)
		}
		return slices.DeleteFunc(uses, func(use native.Use) bool {
			return isBot(use) && use.Dir != dirs[0] || targets != nil && !slices.Contains(targets, use.Tool)
		})
	}
	uses := find(nil)
	unseen := slices.DeleteFunc(slices.AppendSeq(slices.Clone(targets), maps.Keys(versions)), func(tool native.Tool) bool {
		return slices.ContainsFunc(uses, func(use native.Use) bool { return use.Tool == tool })
	})
	if len(unseen) > 0 {
		uses = find(unseen)
	}
	for i, use := range uses {
		if version := versions[use.Tool]; version != "" {
			uses[i].Version, uses[i].Origin, uses[i].Pin = version, native.Given, native.Place{}
		}
	}
	return uses
}

// rulesOf merges policies. An exception counts only if all of them make it.
func rulesOf(set config.Set) native.Rules {
	rules := native.Rules{ScriptsOff: set.KeepsScriptsOff("") != nil}
	rules.Delay, _ = set.Delay("", "")
	for _, file := range set {
		if c := file.Cooldown; c != nil && rules.Delay > 0 {
			rules.DelaySecurityUpdates = rules.DelaySecurityUpdates || c.DelaySecurityUpdates
			rules.Exempt = add(rules.Exempt, c.Exclude, func(p config.Pattern) bool {
				left, _ := set.Delay(p.Name, p.Version)
				return left == 0
			})
		}
		if s := file.Scripts; s != nil {
			rules.Allow = add(rules.Allow, s.Allow, func(p config.Pattern) bool { return set.KeepsScriptsOff(p.Name) == nil })
			rules.Deny = add(rules.Deny, s.Deny, func(config.Pattern) bool { return true })
		}
	}
	for _, source := range [...]native.Feature{native.Git, native.RemoteTarball, native.LocalFile, native.Directory} {
		if set.Denies(config.Source(source)) != nil {
			rules.Denied = append(rules.Denied, source)
		}
	}
	return rules
}

func add(list []native.Pattern, patterns config.Patterns, counts func(config.Pattern) bool) []native.Pattern {
	for _, p := range patterns {
		own := native.Pattern{Ecosystem: p.Ecosystem(), Name: strings.TrimPrefix(p.Name, string(p.Ecosystem())+":"), Version: p.Version}
		if counts(p) && !slices.Contains(list, own) {
			list = append(list, own)
		}
	}
	return list
}
