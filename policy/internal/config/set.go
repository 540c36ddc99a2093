package config

import (
	"slices"
	"time"

	"curfew/policy/finding"
)

// A Set holds every policy that applies in one place, the user's first. Each of
// its methods gives the strictest answer that any of them has.
type Set []*File

// WithDefaults adds a policy that has the default for all that files leave out.
func WithDefaults(files []*File) Set {
	rest := defaults()
	for _, file := range files {
		if file.Cooldown != nil {
			rest.Cooldown = nil
		}
		if file.Scripts != nil {
			rest.Scripts = nil
		}
		for source := range file.Sources {
			delete(rest.Sources, source)
		}
	}
	return append(files, rest)
}

// Main returns the project's policy, or nil if it has none.
func (s Set) Main() *File {
	return s.first(func(f *File) bool { return f.Role == Project || f.Role == Adopted })
}

// Unusable returns the policies that cannot be used.
func (s Set) Unusable() []*File {
	return slices.DeleteFunc(slices.Clone(s), func(f *File) bool { return f.Problem == nil })
}

// Delay returns how old a version of a package must be, and the policy that says
// so. The name "" stands for a package that nothing excludes.
func (s Set) Delay(name, version string) (delay time.Duration, by *File) {
	for _, file := range s {
		if c := file.Cooldown; c != nil && c.Minimum > delay && !c.Exclude.MatchVersion(name, version) {
			delay, by = c.Minimum, file
		}
	}
	return delay, by
}

// ForbidsScripts returns a policy under which nobody has reviewed the install
// scripts of a package, or nil.
func (s Set) ForbidsScripts(name string) *File {
	return s.restricting(func(rule *Scripts) bool { return !rule.Allow.Match(name) && !rule.Deny.Match(name) })
}

// KeepsScriptsOff returns a policy under which the install scripts of a package
// must not run, reviewed or not, or nil. The name "" stands for any package.
func (s Set) KeepsScriptsOff(name string) *File {
	return s.restricting(func(rule *Scripts) bool { return !rule.Allow.Match(name) })
}

func (s Set) restricting(applies func(*Scripts) bool) *File {
	return s.first(func(f *File) bool { return f.Scripts != nil && f.Scripts.Restricted && applies(f.Scripts) })
}

// Denies returns a policy that denies a source, or nil.
func (s Set) Denies(source Source) *File {
	return s.first(func(f *File) bool { return f.Sources[source] })
}

// Blocks returns a policy that blocks a package, or nil.
func (s Set) Blocks(name string) *File {
	return s.first(func(f *File) bool { return f.Block.Match(name) })
}

// TrustsName reports whether a package is known to be no look-alike.
func (s Set) TrustsName(name string) bool {
	return s.first(func(f *File) bool { return f.Role != Nearer && f.Trust.Match(name) }) != nil
}

// User returns the user's own policy, which alone can trust a registry or settle
// a question. It is empty if the user has none.
func (s Set) User() *File {
	if len(s) > 0 && s[0].Role == User {
		return s[0]
	}
	return &File{}
}

// Level returns the level that the policies set for a guard, if they set one.
// usual is the guard's own level, below which only the user and the project may go.
func (s Set) Level(guard finding.Code, usual finding.Decision) (level finding.Decision, set bool) {
	owned := false
	for _, file := range s {
		if wanted, ok := file.Guards[guard]; ok {
			level, set = max(level, wanted), true
			owned = owned || file.Role == User || file.Role == Project
		}
	}
	if !set || !owned && level < usual {
		return usual, false
	}
	return level, true
}

func (s Set) first(matches func(*File) bool) *File {
	if i := slices.IndexFunc(s, matches); i >= 0 {
		return s[i]
	}
	return nil
}
