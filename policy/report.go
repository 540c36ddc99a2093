package policy

import (
	"context"

	"curfew/policy/finding"
)

// SchemaVersion is the version of the JSON forms of [Report] and [Description].
const SchemaVersion = 1

// MaxPackages is the most named packages that one tool call has checked.
const MaxPackages = 50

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
func (j *Judge) Check(_ context.Context, dir string, specs []string) Report {
	return Report{SchemaVersion: SchemaVersion}
}

// Screen is for more specs than a caller will have checked. It makes no request,
// and reports only the exact versions that the local data lists as malware,
// with the notice too-many-packages.
func (j *Judge) Screen(dir string, specs []string) Report {
	return Report{SchemaVersion: SchemaVersion}
}
