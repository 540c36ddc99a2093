package policy_test

import (
	"strings"
	"testing"

	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/finding"
)

func TestNewRefusesOtherAddresses(t *testing.T) {
	_, err := policy.New(policy.Options{Index: "ftp://ada:hunter2@a.example/"})
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the error is %v, want one without the password", err)
	}
}

func TestAFaultyStartStopsOnlyInstalls(t *testing.T) {
	r := newRig(t, nil)
	r.options.Fault = "unknown flag --mirror"
	for command, want := range map[string]string{
		"ls":             "pass:hook-misconfigured",
		"npm ls":         "pass:hook-misconfigured",
		"npm ci":         "ask:hook-misconfigured",
		"npm i ghost-a":  "ask:hook-misconfigured",
		"npm i evil-lib": "deny:known-malicious ask:hook-misconfigured",
	} {
		if got := summary(r.call(command).Findings); got != want {
			t.Errorf("%s gets %q, want %q", command, got, want)
		}
	}
}

// watchedDisk reports each file that is read.
type watchedDisk struct {
	host.Disk
	onRead func(path string)
}

func (d watchedDisk) ReadText(path string, limit int) (string, error) {
	d.onRead(path)
	return d.Disk.ReadText(path, limit)
}

func TestAPanicMakesAnInstallAsk(t *testing.T) {
	r := newRig(t, map[string]string{"web/x": ""})
	for _, fatal := range []string{".npmrc", "project/curfew.json", "web/curfew.json"} {
		r.options.Host.Files = watchedDisk{onRead: func(path string) {
			if strings.HasSuffix(path, fatal) {
				panic("out of order")
			}
		}}
		if v := r.call("cd web && npm i old-lib"); v.Decision != finding.Ask || !strings.Contains(v.Reason(), "[internal-error]") {
			t.Errorf("a panic at %s gives %v: %s", fatal, v.Decision, v.Reason())
		}
		if v := r.call("ls"); v.Decision != finding.Pass {
			t.Errorf("a panic at %s stops ls: %s", fatal, v.Reason())
		}
		if report := r.judge().Check(t.Context(), r.project+"/web", []string{"old-lib"}); report.Decision() != finding.Ask {
			t.Errorf("a panic at %s gives the report %+v", fatal, report)
		}
	}
}

func TestAPlainCommandReadsOnlyPoliciesAndRules(t *testing.T) {
	r := newRig(t, nil)
	r.options.Host.Files = watchedDisk{onRead: func(path string) {
		if !strings.HasSuffix(path, "curfew.json") && !strings.HasSuffix(path, "machine-guard.json") {
			t.Errorf("%s was read", path)
		}
	}}
	if v := r.call("git status && ls -la | head"); len(v.Findings)+len(v.Notices)+len(r.world.Requests()) > 0 {
		t.Errorf("the verdict is %+v after the requests %v", v, r.world.Requests())
	}
}

func TestALongReasonEndsWithACount(t *testing.T) {
	v := newRig(t, nil).call("npm i ghost-{1..50}-with-a-long-name")
	if reason := v.Reason(); len(v.Findings) != 50 || len(reason) > 4000 || !strings.HasSuffix(reason, " more.") {
		t.Errorf("%d findings give %d bytes: %s", len(v.Findings), len(reason), reason)
	}
}

func BenchmarkCall(b *testing.B) {
	r := newRig(b, map[string]string{"curfew.json": `{"version":1,"cooldown":{"minimum":"3d"},"installScripts":{"default":"deny"},"sources":{"git":"deny"}}`})
	for name, command := range map[string]string{"plain": "git status && ls -la | head -20", "cached install": "npm i old-lib other-lib week-lib"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r.call(command)
			}
		})
	}
}
