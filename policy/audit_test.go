package policy_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// A checkup is a section of a file in testdata/audit. That file starts with a project,
// to which the policy is applied. Each section, from an entry named "> title" on, changes
// that project, and the entry's text is the findings. A comment with --user asks for that.
type checkup struct {
	name    string
	options policy.AuditOptions
	// applied is written before the policy is applied, and changed after. A changed
	// file whose name ends in + is appended to, and one that ends in - is removed.
	applied, changed []txtar.File
	env              []string
	want             string
}

func checkups(t *testing.T) (all []checkup) {
	paths, _ := filepath.Glob("testdata/audit/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		base, first := checkup{}, len(all)
		for _, file := range archive.Files {
			title, starts := strings.CutPrefix(file.Name, "> ")
			switch last := len(all) - 1; {
			case starts:
				own := base
				own.name, own.want = strings.TrimSuffix(filepath.Base(path), ".txtar")+"/"+title, string(file.Data)
				own.options.User = strings.Contains(string(archive.Comment), "--user")
				all = append(all, own)
			case last < first:
				base.applied = append(base.applied, file)
			case file.Name == "$env":
				all[last].env = strings.Fields(string(file.Data))
			case file.Name == "$for":
				all[last].options.Versions, _ = policy.ParseVersions(strings.Fields(string(file.Data)))
			default:
				all[last].changed = append(all[last].changed, file)
			}
		}
	}
	return all
}

func (r *rig) write(files []txtar.File, save func(string) string) {
	for _, file := range files {
		path, text := filepath.Join(r.project, strings.TrimRight(file.Name, "+-")), string(file.Data)
		if strings.HasSuffix(file.Name, "+") {
			before, _ := os.ReadFile(path)
			text = string(before) + text
		}
		err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(save(text)), 0o644))
		if strings.HasSuffix(file.Name, "-") {
			err = os.Remove(path)
		}
		if err != nil {
			r.tb.Fatal(err)
		}
	}
}

func asIs(text string) string { return text }

func asNotepadSaves(text string) string {
	return "\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\r\n")
}

// listed gives a line for each finding, but for those that every project has.
func listed(report health.Report) string {
	var lines strings.Builder
	for _, f := range slices.Concat(report.Errors, report.Findings) {
		if f.Code != "hook-missing" && f.Code != "not-enforceable" {
			fmt.Fprintf(&lines, "%s %s %s:%d\n", f.Level, f.Code, f.Location.File, f.Location.Line)
		}
	}
	return lines.String()
}

func (c checkup) run(t *testing.T, save func(string) string) health.Report {
	r := newRig(t, nil)
	r.options.Project, r.options.Now = "", func() time.Time { return time.Date(2026, time.December, 1, 0, 0, 0, 0, time.UTC) }
	r.write(c.applied, asIs)
	if a := r.judge().Apply(r.project, policy.ApplyOptions{User: c.options.User}); len(a.Errors) > 0 {
		t.Fatal(a.Errors)
	}
	r.write(c.changed, save)
	r.options.Host.Env, c.options.Version = append(r.options.Host.Env, c.env...), "1.0.0"
	report := r.judge().Audit(t.Context(), r.project, c.options)
	if requests := r.world.Requests(); len(requests) > 0 {
		t.Errorf("the audit made requests: %v", requests)
	}
	return report
}

func TestAudit(t *testing.T) {
	for _, c := range checkups(t) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			for how, save := range map[string]func(string) string{"as it is": asIs, "with a BOM and CRLF": asNotepadSaves} {
				report := c.run(t, save)
				if got := listed(report); got != c.want {
					t.Fatalf("%s, the findings are\n%swant\n%s%+v", how, got, c.want, report.Findings)
				}
				for _, f := range report.Findings {
					if f.Fix == "" && f.Level != finding.Note {
						t.Errorf("%s has no fix", f)
					}
				}
			}
		})
	}
}

func TestEveryRuleIsTrippedAtItsLevel(t *testing.T) {
	all := checkups(t)
	for _, rule := range policy.Rules() {
		trips := func(c checkup) bool { return strings.Contains(c.want, fmt.Sprint(rule.Level, " ", rule.Code, " ")) }
		if !slices.ContainsFunc(all, trips) && rule.Area != health.Hook && rule.Code != "not-enforceable" {
			t.Errorf("no checkup trips %s", rule.Code)
		}
	}
}

func TestAuditOfTheHook(t *testing.T) {
	r := newRig(t, map[string]string{"curfew.json": `{"version":1}`})
	at := finding.Location{File: r.project + "/.claude/settings.json", Line: 7}
	hook := func(trial health.Trial, gaps ...string) health.Registration {
		return health.Registration{Location: at, Trial: trial, Gaps: gaps}
	}
	hooks := func(registered ...health.Registration) health.Hooks { return health.Hooks{Registered: registered} }
	off := health.Remark{Location: at, Text: "disableAllHooks"}
	for _, test := range []struct {
		hooks     health.Hooks
		env, want string
	}{
		{hooks(hook(health.Denied)), "", ""},
		{hooks(), "", "note hook-missing"},
		{hooks(hook(health.NotRun)), "", "note hook-missing"},
		{hooks(hook(health.Failed)), "CI=true", "error hook-failed"},
		{hooks(hook(health.NotInstalled)), "", "error hook-failed"},
		{hooks(hook(health.NotInstalled)), "CI=true", "note hook-failed"},
		{hooks(hook(health.Denied, "a gap")), "", "warning hook-incomplete"},
		{hooks(hook(health.Denied, "a gap"), hook(health.Denied)), "", ""},
		{health.Hooks{Registered: []health.Registration{hook(health.Denied)}, Disabled: off}, "", "error hook-disabled"},
		{health.Hooks{Disabled: off}, "", "note hook-missing"},
		{health.Hooks{Registered: []health.Registration{hook(health.Denied)}, Unreadable: []health.Remark{off}}, "", "error unreadable-config"},
	} {
		own := *r
		own.options.Host.Env = append(slices.Clip(r.options.Host.Env), test.env)
		var got []string
		for _, f := range own.judge().Audit(t.Context(), r.project, policy.AuditOptions{Hooks: test.hooks}).Findings {
			got = append(got, fmt.Sprint(f.Level, " ", f.Code))
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%+v with %q has the findings %q, want %q", test.hooks, test.env, got, test.want)
		}
	}
}

func TestWhatNoVersionEnforcesIsANote(t *testing.T) {
	for manifest, want := range map[string]bool{"requirements.txt": true, "README.md": false} {
		r := newRig(t, map[string]string{"curfew.json": `{"version":1}`, manifest: "old-lib\n"})
		findings := r.judge().Audit(t.Context(), r.project, policy.AuditOptions{}).Findings
		if note, got := noticed(findings, "not-enforceable"); got != want || got && note.Level != finding.Note {
			t.Errorf("with a %s the findings are %v", manifest, findings)
		}
	}
}
