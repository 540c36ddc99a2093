package policy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/internal/appdirs"
	"curfew/managers/native"
	"curfew/policy/finding"
	"curfew/policy/health"
	"curfew/policy/internal/audit"
	"curfew/policy/internal/enforce"
)

// AuditOptions say what [Judge.Audit] looks at.
type AuditOptions struct {
	// User audits the user's own settings in place of a project's.
	User bool
	// Versions take the place of those that would be found.
	Versions map[native.Tool]string
	// FailOn takes the place of the policy's doctor.failOn, unless it is "".
	FailOn finding.Level
	// Hooks is what the caller has found in its agent's settings. Its paths are absolute.
	Hooks health.Hooks
	// Version is that of the running curfew.
	Version string
}

// Rules describes every finding that an audit can report.
func Rules() []health.Rule { return audit.Rules() }

// Audit finds what silently fails to protect the project in dir, an absolute path.
// It runs nothing, and makes no request unless [Options.OSV] is set.
func (j *Judge) Audit(ctx context.Context, dir string, o AuditOptions) health.Report {
	report := health.Report{SchemaVersion: SchemaVersion, FailOn: finding.Error, Areas: []health.Status{}, Findings: []finding.Notice{}}
	v := j.survey(dir, func(s survey) {
		if s.Host.Files.Kind(s.Call.Dir) != host.Dir {
			return
		}
		// A policy that cannot be used is a finding here, and the user's own audit is of no project.
		s.Notices = slices.DeleteFunc(s.Notices, func(n finding.Notice) bool {
			return o.User || n.Level == finding.Error || n.Code == finding.PolicyMissing
		})
		subject := &audit.Subject{Pass: s.Pass, Reader: readerFor(s.Input), User: o.User, Hooks: o.Hooks, Version: o.Version, Path: s.show}
		if o.User {
			subject.Path = s.showFromHome
			subject.Plan = enforce.User(subject.Reader, s.Policies.Base(), appdirs.For(s.Host.Getenv, s.Host.OS).Config, o.Versions)
		} else {
			subject.Plan = enforce.Project(subject.Reader, s.Policies.Base(), s.base, o.Versions)
			report.Root = strings.TrimPrefix(strings.TrimPrefix(s.base, s.Policies.Root()), "/")
		}
		if file := subject.Plan.Policy; file != nil {
			report.Policy = new(subject.Path(file.Path))
		}
		findings, areas := audit.Run(ctx, subject)
		for _, f := range findings {
			report.Findings = append(report.Findings, safeNotice(f))
		}
		for i := range areas {
			clean(&areas[i].Summary)
		}
		report.Areas, report.FailOn = areas, cmp.Or(o.FailOn, subject.FailOn())
	})
	report.Notices, report.Errors = v.Notices, v.Errors
	return report
}

func (s survey) showFromHome(path string) string {
	if home := s.Host.Home(); len(home) > 1 && s.Host.Within(home, path) {
		return "~" + path[len(home):]
	}
	return path
}
