package policy

import (
	"context"
	"fmt"

	"curfew/policy/finding"
	"curfew/policy/internal/guard"
	"curfew/policy/internal/packages"
)

// SchemaVersion is the version of the JSON forms of [Report] and [Description].
const SchemaVersion = 1

// MaxPackages is the most named packages that one tool call has checked.
const MaxPackages = packages.Limit

// A Report is the result of checking packages by name. Its lists are never nil.
type Report struct {
	SchemaVersion int `json:"schemaVersion"`
	// Policy is the project's policy file, or nil if it has none. Paths are
	// relative to [Options.Project], or without one to the checked directory.
	Policy   *string           `json:"policy"`
	Packages []finding.Package `json:"packages"`
	Notices  []finding.Notice  `json:"notices"`
	// Errors say why nothing could be checked: a bad directory or policy. Packages
	// then holds only the exact versions that the local data lists as malware.
	Errors []finding.Notice `json:"errors"`
}

// Decision returns the answer that installing the packages would get.
func (r Report) Decision() finding.Decision {
	decision := finding.Pass
	if len(r.Errors) > 0 {
		decision = finding.Ask
	}
	for _, pkg := range r.Packages {
		for _, f := range pkg.Findings {
			decision = max(decision, f.Decision)
		}
	}
	return decision
}

// Check checks packages by their specs, such as "zod@4" and "pypi:requests", as
// if they were installed in dir, an absolute path. It takes any number.
func (j *Judge) Check(ctx context.Context, dir string, specs []string) Report {
	return j.report(dir, specs, func(pass *guard.Pass) { packages.Check(ctx, pass) })
}

// Screen is for more specs than a caller will have checked. It makes no request,
// and reports only the exact versions that the local data lists as malware,
// with the notice too-many-packages.
func (j *Judge) Screen(dir string, specs []string) Report {
	report := j.report(dir, specs, packages.Screen)
	report.Notices = append(report.Notices, finding.Notice{
		Level:   finding.Warning,
		Code:    finding.TooManyPackages,
		Message: fmt.Sprintf("%d packages are too many, so they were only compared with the local malware data.", len(specs)),
		Fix:     fmt.Sprintf("Check at most %d in one call.", MaxPackages),
	})
	return report
}

func (j *Judge) report(dir string, specs []string, check func(*guard.Pass)) Report {
	report := Report{SchemaVersion: SchemaVersion}
	v := j.survey(dir, func(s survey) {
		report.Policy = s.policyPath()
		reader := readerFor(s.Input)
		for _, spec := range specs {
			s.Intents = append(s.Intents, reader.Named(spec))
		}
		if s.failed() {
			check = packages.Screen
		}
		s.noteSettings()
		check(s.Pass)
	})
	report.Packages, report.Notices, report.Errors = v.Packages, v.Notices, v.Errors
	return report
}
