// Package health holds the result of an audit of a project, or of a user's own
// settings, as data. Its JSON forms are those that curfew doctor prints.
package health

import (
	"slices"

	"curfew/policy/finding"
)

// A Report says how well a project or a user is protected. Its lists are never
// nil, and its text is safe to print as it is.
type Report struct {
	SchemaVersion int `json:"schemaVersion"`
	// Policy is the file that the settings are compared with, or nil for the default policy.
	Policy *string `json:"policy"`
	// FailOn is the mildest level that makes the report fail.
	FailOn finding.Level `json:"failOn"`
	Areas  []Status      `json:"areas"`
	// Findings have the code of their [Rule]. The gravest are first.
	Findings []finding.Notice `json:"findings"`
	// Notices are about curfew's own state, such as old malware data. They never fail a report.
	Notices []finding.Notice `json:"notices"`
	// Errors say why the audit could not be made, or not to its end.
	Errors []finding.Notice `json:"errors"`
	// Root is the way from the audited directory, from which paths count, up to the
	// root of its repository, as the names that lead back down: "apps/web", or "".
	Root string `json:"-"`
}

// Failed reports whether there is an error, or a finding at FailOn or above.
func (r Report) Failed() bool {
	return len(r.Errors) > 0 || slices.ContainsFunc(r.Findings, func(f finding.Notice) bool {
		return f.Level == finding.Error || f.Level == r.FailOn
	})
}

// An Area is one of the things that protection rests on.
type Area string

// The areas, in the order of a report.
const (
	Policy      Area = "policy"
	Hook        Area = "hook"
	MalwareData Area = "malware-data"
	Managers    Area = "managers"
	Lockfiles   Area = "lockfiles"
	Builds      Area = "builds"
)

// A Status sums up an area.
type Status struct {
	Area Area `json:"area"`
	// Level is that of the gravest thing that is wrong with it, or "" if nothing is.
	Level finding.Level `json:"level,omitempty"`
	// Summary says what was looked at.
	Summary string `json:"summary"`
}

// A Rule describes the findings that have one code.
type Rule struct {
	Code finding.Code
	// Level is that of its findings. One that only may be a problem is a note.
	Level finding.Level
	Area  Area
	// When says in a line what it finds.
	When string
}

// Hooks is what the settings of an agent's client say of curfew's hook.
type Hooks struct {
	Registered []Registration
	// Disabled is the setting that keeps them from running. Its Text is "" if there is none.
	Disabled Remark
	// Unreadable are the settings that cannot be parsed.
	Unreadable []Remark
}

// A Remark is a clause about a place in a file.
type Remark struct {
	finding.Location
	Text string
}

// A Registration is one hook that runs curfew before a tool call.
type Registration struct {
	finding.Location
	// Gaps are clauses that say which calls would get past it.
	Gaps  []string
	Trial Trial
	// Cause is a clause that says why Trial is not Denied.
	Cause string
}

// A Trial says what became of a call that the hook has to deny.
type Trial uint8

// The outcomes of a trial.
const (
	NotRun       Trial = iota // the hook may be another program than curfew
	NotInstalled              // its program is not on this machine
	Failed
	Denied
)
