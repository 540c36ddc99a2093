package audit

import (
	"cmp"
	"slices"

	"curfew/internal/phrase"
	"curfew/managers/intent"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/internal/config"
	"curfew/policy/internal/packages"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

func knownMalicious(p *pass) {
	type position struct{ lock, entry int }
	var versions []malware.Version
	var positions []position
	for i, lock := range p.locks {
		for j, entry := range lock.Packages {
			// A package of one's own may bear a name that somebody has squatted.
			if entry.Source == spec.Registry && entry.Version != "" {
				versions, positions = append(versions, malware.Version(entry.Pin)), append(positions, position{i, j})
			}
		}
	}
	verdicts, err := packages.Malware(p.ctx, p.Pass, versions)
	if err != nil {
		p.Notices = append(p.Notices, finding.Notice{
			Level: finding.Error, Code: finding.Unverified, Message: "The lockfiles could not be checked at OSV.dev: " + err.Error() + ".", Fix: "Try again later.",
		})
	}
	for i, verdict := range verdicts {
		if verdict == "" {
			continue
		}
		lock := p.locks[positions[i].lock]
		entry := lock.Packages[positions[i].entry]
		message := label(entry) + " " + verdict
		if !p.hasEnough() {
			if names := lock.Chain(positions[i].entry); len(names) > 1 {
				message += ": " + phrase.Chain(names)
			}
		}
		p.report(placeOf(lock, entry), message+".", "Take it out. Wherever it has been installed, replace the credentials that it could read.")
	}
}

func placeOf(lock intent.Lockfile, entry intent.LockEntry) native.Place {
	return native.Place{File: lock.File, Line: entry.Line}
}

func label(entry intent.LockEntry) string {
	switch {
	case entry.Package.Name == "":
		return "A package"
	case entry.Version == "":
		return entry.Package.String()
	default:
		return entry.Package.Label(entry.Version)
	}
}

func forbiddenSource(p *pass) {
	places := map[config.Source]string{
		config.Git: "a git repository", config.RemoteTarball: "a URL", config.LocalFile: "a local file", config.Directory: "a local directory",
	}
	for _, lock := range p.locks {
		for _, entry := range lock.Packages {
			if source := config.Source(entry.Source); p.policies.Denies(source) != nil {
				p.report(placeOf(lock, entry), label(entry)+" comes from "+places[source]+".",
					"Use a release from the registry, or allow sources."+string(source)+" in "+p.policyName()+".")
			}
		}
	}
}

// RunsCode says what a package runs as it is installed, as the rest of a sentence.
func RunsCode(ecosystem spec.Ecosystem) string {
	return cmp.Or(map[spec.Ecosystem]string{spec.PyPI: "has no wheel, so it is built", spec.Composer: "is a plugin"}[ecosystem], "has an install script")
}

func installScripts(p *pass) {
	if p.policies.KeepsScriptsOff("") == nil {
		return
	}
	for _, lock := range p.locks {
		// As for the hook, the manager's own list counts too.
		var approved config.Patterns
		for _, use := range p.usesIn(lock.File) {
			approved = append(approved, patternsOf(p.Reader.Found(use).Allow)...)
		}
		for _, entry := range lock.Packages {
			name := entry.Package.String()
			if entry.RunsCode && p.policies.ForbidsScripts(name) != nil && !approved.MatchVersion(name, entry.Version) {
				p.report(placeOf(lock, entry), label(entry)+" "+RunsCode(entry.Package.Ecosystem)+".",
					"List it in "+p.policyName()+" under installScripts.allow, or under deny if it works without. Then run `curfew apply`.")
			}
		}
		if lock.HidesScripts {
			p.note(native.Place{File: lock.File}, "This lockfile does not say which packages have install scripts.", "Install with scripts off, and run this again.")
		}
	}
}

// patternsOf returns those of a manager's patterns that a policy could have, and
// that do not cover everything.
func patternsOf(own []native.Pattern) config.Patterns {
	var patterns config.Patterns
	for _, pattern := range own {
		if parsed, ok := config.ParsePattern(pattern.String()); ok {
			patterns = append(patterns, parsed)
		}
	}
	return slices.DeleteFunc(patterns, func(p config.Pattern) bool { return coversAll(p.Text) })
}
