package policy

import (
	"cmp"
	"slices"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/secrets"
)

// conclude makes one verdict of what the guards found. All text that leaves the
// package goes through here, so no guard has to make its own safe.
func conclude(read *trace.Trace, passes []*guard.Pass) Verdict {
	v := Verdict{Trace: read, Packages: []finding.Package{}, Notices: []finding.Notice{}, Errors: []finding.Notice{}}
	var findings []finding.Finding
	for _, pass := range passes {
		for _, f := range pass.Findings {
			findings = append(findings, f.Finding)
			v.Decision = max(v.Decision, f.Decision)
		}
		v.Allow = v.Allow || pass.Vouched
		for _, pkg := range pass.Packages {
			v.Packages = append(v.Packages, safePackage(pkg))
		}
		for _, notice := range pass.Notices {
			if notice.Level == finding.Error {
				v.Errors = append(v.Errors, safeNotice(notice))
			} else {
				v.Notices = append(v.Notices, safeNotice(notice))
			}
		}
	}
	v.Findings, v.Allow = safeFindings(findings), v.Allow && v.Decision == finding.Pass
	return v
}

// safeFindings also drops repeats, and puts malware first and warnings last.
func safeFindings(findings []finding.Finding) []finding.Finding {
	safe, seen := []finding.Finding{}, map[finding.Finding]bool{}
	for _, f := range findings {
		clean(&f.Message, &f.Fix)
		if !seen[f] {
			safe, seen[f] = append(safe, f), true
		}
	}
	rank := func(f finding.Finding) finding.Decision {
		if f.Code == finding.KnownMalicious {
			return finding.Deny + 1
		}
		return f.Decision
	}
	slices.SortStableFunc(safe, func(a, b finding.Finding) int { return cmp.Compare(rank(b), rank(a)) })
	return safe
}

func safePackage(p finding.Package) finding.Package {
	clean(&p.Spec, &p.Name, &p.Version, &p.PublishedAt, &p.Latest.Version, &p.Latest.PublishedAt, &p.Tag, &p.Label)
	p.Findings = safeFindings(p.Findings)
	return p
}

func safeNotice(n finding.Notice) finding.Notice {
	clean(&n.Location.File, &n.Message, &n.Fix)
	for i := range n.Issues {
		clean(&n.Issues[i])
	}
	return n
}

func clean(texts ...*string) {
	for _, text := range texts {
		*text = safetext.Clean(secrets.Mask(*text))
	}
}
