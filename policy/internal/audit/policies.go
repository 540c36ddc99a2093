package audit

import (
	"slices"
	"strconv"
	"strings"

	"curfew/managers/native"
	"curfew/policy/internal/config"
	"curfew/registry/spec"
)

func invalidPolicy(p *pass) {
	for _, file := range p.policies.Unusable() {
		p.reportFaults(file)
	}
}

func invalidUserPolicy(p *pass) {
	if file := p.Policies.Base().User(); file.Problem != nil {
		p.reportFaults(file)
	}
}

func (p *pass) reportFaults(file *config.File) {
	for _, fault := range file.Problem.Faults {
		p.report(native.Place{File: file.Path, Line: fault.Line}, fault.String()+".", "Correct it. Until then the hook asks about every install.")
	}
}

func invalidProject(p *pass) {
	for _, fault := range p.Plan.Faults {
		text, _ := p.Host.Files.ReadText(p.Plan.Policy.Path, 1<<20) // it has just been read
		at := native.Place{File: p.Plan.Policy.Path}
		if i := strings.Index(text, `"projects"`); i >= 0 {
			at.Line = 1 + strings.Count(text[:i+max(strings.Index(text[i:], strconv.Quote(fault.Entry)), 0)], "\n")
		}
		p.report(at, fault.Message, fault.Fix)
	}
}

func broadExclusion(p *pass) {
	const fix = "Name the packages, or your own scope."
	for _, file := range p.policies {
		var exceptions config.Patterns
		if file.Cooldown != nil {
			exceptions = file.Cooldown.Exclude
		}
		if file.Scripts != nil {
			exceptions = slices.Concat(exceptions, file.Scripts.Allow)
		}
		for _, pattern := range exceptions {
			if coversAll(pattern.Text) {
				p.report(native.Place{File: file.Path, Line: pattern.Line}, pattern.Text+" makes an exception for every scope, and anybody can register one.", fix)
			}
		}
	}
	for _, remark := range p.remarks(native.Extra) {
		if coversAll(remark.Entry) {
			p.report(remark.Place, remark.Entry+" in "+remark.Key+" makes an exception for packages that anybody can publish.", fix)
		}
	}
}

// coversAll reports whether a policy's pattern, or a manager's, has nothing of a name in it.
func coversAll(pattern string) bool {
	name := pattern[strings.IndexByte(pattern, ':')+1:]
	return strings.Contains(name, "*") && strings.Trim(name, "*@/") == ""
}

func curfewOutdated(p *pass) {
	for _, lock := range p.locks {
		for _, entry := range lock.Packages {
			if entry.Package == spec.NPM.Package("curfew") && entry.Source == spec.Registry && spec.NPM.Compare(entry.Version, p.Version) > 0 {
				p.report(native.Place{File: lock.File, Line: entry.Line},
					"The project uses curfew "+entry.Version+", and this is "+p.Version+", which may know fewer rules.", "Run the project's own curfew.")
			}
		}
	}
}
