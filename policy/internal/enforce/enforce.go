// Package enforce turns policies into what is wanted of the tools' own settings.
package enforce

import (
	"slices"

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
	r.Uses = r.targeted(reader, dir, versions)
	for _, project := range projects {
		if fault, ok := check(reader, dir, project); ok {
			r.Faults = append(r.Faults, fault)
			continue
		}
		r.Dirs = append(r.Dirs, reader.Host.Join(dir, project))
		r.Uses = append(r.Uses, r.targeted(reader, reader.Host.Join(dir, project), versions)...)
	}
	r.Rules = rulesOf(set)
	r.Plan = reader.Plan(dir, r.Uses, r.Rules)
	return r
}

// User plans the user's own settings, by the user's policy among set. Dir is where that belongs.
func User(reader managers.Reader, set config.Set, dir string, versions map[native.Tool]string) Result {
	r, set := resultOf(set, func(f *config.File) bool { return f.Role == config.User })
	r.Uses, r.Rules = r.targeted(reader, "", versions), rulesOf(set)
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
	return r, set
}

func (r Result) targeted(reader managers.Reader, dir string, versions map[native.Tool]string) []native.Use {
	return reader.Uses(dir, versions)
}

func rulesOf(config.Set) native.Rules { return native.Rules{} }
