package policy_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"curfew/corpus/standin"
	"curfew/policy/finding"
)

const day = standin.Day

func TestCheck(t *testing.T) {
	r := newRig(t, nil)
	r.world.Add("yanked-lib", standin.Release{Version: "1.0.0", Age: 9 * day, Yanked: true})
	r.world.Add("trap-lib", standin.Release{Version: "1.0.0", Age: 30 * day}, standin.Release{Version: "1.1.0", Age: 20 * day, Scripts: true},
		standin.Release{Version: "1.2.0", Age: 10 * day}, standin.Release{Version: "1.3.0", Age: time.Hour})
	r.world.AddAdvisory(standin.Advisory{ID: "MAL-2099-9", Package: "trap-lib", Versions: []string{"1.2.0"}})
	r.update()
	for _, test := range []struct{ spec, findings, says string }{
		{"old-lib", "", ""},
		{"fresh-lib", "deny:too-young", "fresh-lib@2.0.0 is 5 hours old and the policy needs 3 days. Install fresh-lib@1.9.0 instead."},
		{"fresh-lib@2.0.0", "deny:too-young", "fresh-lib@1.9.0 instead, if an earlier version will do"},
		{"ui@npm:fresh-lib", "deny:too-young", "Install ui@npm:fresh-lib@1.9.0 instead."},
		{"pypi:Fresh_Lib[cli]", "deny:too-young", "[cli]==1.9.0' instead."},
		{"composer:acme/fresh-lib", "deny:too-young", "composer:acme/fresh-lib:1.9.0"},
		{"jsr:@acme/fresh-lib", "deny:too-young", "jsr:@acme/fresh-lib@1.9.0"},
		{"trap-lib", "deny:too-young", "Install trap-lib@1.0.0 instead."},
		{"fresh-script-lib", "deny:too-young deny:install-scripts", "needs 3 days. No earlier version would get through. 1.0.0 will be old enough at "},
		{"ghost-lib", "deny:not-found", ""},
		{"lodahsh", "deny:not-found ask:similar-name", "If you meant lodash"},
		{"@acme/ghost-lib", "ask:unverified", "private or does not exist"},
		{"old-lib@9", "deny:no-version", "The latest is 1.2.0."},
		{"bad-lib@1.0.1", "deny:known-malicious", "MAL-2099-11"},
		{"evil-lib@9", "deny:known-malicious deny:no-version", ""},
		{"pypi:quarantined-lib", "deny:quarantined", ""},
		{"pypi:yanked-lib==1.0.0", "pass:yanked", ""},
		{"timeless-lib", "ask:unverified", "its age is unknown"},
		{"retired-lib", "pass:deprecated", `"Use old-lib."`},
		{"composer:ext-json", "pass:unchecked-source", ""},
		{"pypi:.", "pass:unchecked-source", "the project's own code"},
		{"./lib", "pass:unchecked-source", "a local directory"},
		{"git+https://ada:hunter2@git.example/a.git", "deny:forbidden-source", "<redacted>@git.example"},
		{"a@catalog:", "ask:unverified", ""},
		{"a b\u202e", "ask:invalid-spec", `"a b\u{202E}"`},
	} {
		findings := r.check(test.spec).Packages[0].Findings
		if got := summary(findings); got != test.findings {
			t.Errorf("%s gets %q, want %q: %v", test.spec, got, test.findings, findings)
		} else if test.says != "" && !strings.Contains(findings[0].String(), test.says) {
			t.Errorf("%s: %q lacks %q", test.spec, findings[0], test.says)
		}
	}
}

func TestReviewedScripts(t *testing.T) {
	r := newRig(t, map[string]string{"curfew.json": `{"version":1,"installScripts":{"default":"deny","deny":["script-lib","pypi:script-lib"]}}`})
	for spec, want := range map[string]string{"script-lib": "", "pypi:script-lib": "pass:install-scripts", "composer:acme/script-lib": "deny:install-scripts"} {
		if got := summary(r.check(spec).Packages[0].Findings); got != want {
			t.Errorf("%s gets %q, want %q", spec, got, want)
		}
	}
}

func TestAPublishersTextStaysQuoted(t *testing.T) {
	r := newRig(t, nil)
	for name, text := range map[string]string{"long-lib": strings.Repeat("a", 5000), "hidden-lib": strings.Repeat("\"\n\U000e0041", 500)} {
		r.world.Add(name, standin.Release{Version: "1.0.0", Age: 9 * day, Retired: text})
		message := r.check(name).Packages[0].Findings[0].Message
		if len([]rune(message)) > 400 || !strings.HasSuffix(message, `…".`) || strings.ContainsAny(message, "\n\U000e0041") {
			t.Errorf("the message is not short, visible and quoted: %s", message)
		}
	}
}

func TestAReportThatCannotBeMadeStillNamesMalware(t *testing.T) {
	r := newRig(t, map[string]string{"curfew.json": "{\n\"version\":1,\n\"a\":1,\n\"b\":2}"})
	for dir, want := range map[string]finding.Code{"": finding.PolicyInvalid, "/missing": finding.DirectoryNotFound, "/curfew.json": finding.NotADirectory} {
		report := r.judge().Check(t.Context(), r.project+dir, []string{"old-lib", "bad-lib@1.0.1"})
		if len(report.Errors) != 1 || report.Errors[0].Code != want || len(report.Packages) != 1 || report.Packages[0].Name != "bad-lib" {
			t.Errorf("in %q: %+v", dir, report)
		}
	}
	if broken := r.check().Errors[0]; broken.Location != (finding.Location{File: "curfew.json", Line: 3}) || len(broken.Issues) != 2 {
		t.Errorf("the error is %+v, want both faults and the line of the first", broken)
	}
	if requests := r.world.Requests(); len(requests) > 0 {
		t.Errorf("requests were made: %v", requests)
	}
}

func TestScreenMakesNoRequest(t *testing.T) {
	r := newRig(t, nil)
	report := r.judge().Screen(r.project, []string{"fresh-lib", "pypi:bad-lib==1.0.1"})
	if _, ok := noticed(report.Notices, finding.TooManyPackages); !ok || len(report.Packages) != 1 || len(r.world.Requests()) > 0 {
		t.Errorf("the report is %+v after the requests %v", report, r.world.Requests())
	}
}

func TestNoticesAboutTheMalwareData(t *testing.T) {
	r := newRig(t, nil)
	for after, want := range map[time.Duration]finding.Level{0: "", 8 * day: finding.Note, 31 * day: finding.Warning} {
		r.options.Now = func() time.Time { return time.Now().Add(after) }
		if notice, _ := noticed(r.check("old-lib").Notices, finding.OSVDataOld); notice.Level != want {
			t.Errorf("after %v the notice is %+v, want the level %q", after, notice, want)
		}
	}
	data, _ := filepath.Glob(r.home + "/.cache/curfew/osv/npm*")
	for _, step := range []struct {
		damage func(string) error
		want   finding.Code
	}{
		{func(path string) error { return os.WriteFile(path, []byte("damaged"), 0o600) }, finding.OSVDataUnreadable},
		{os.Remove, finding.OSVDataMissing},
	} {
		if err := step.damage(data[0]); err != nil {
			t.Fatal(err)
		}
		report := r.check("old-lib")
		if _, ok := noticed(report.Notices, step.want); !ok || report.Decision() != finding.Pass {
			t.Errorf("want the notice %s and no objection: %+v", step.want, report)
		}
	}
}

func TestTheServiceVetsTheAdviceToo(t *testing.T) {
	r := newRig(t, nil)
	r.world.AddAdvisory(standin.Advisory{ID: "MAL-2099-9", Package: "fresh-lib", Versions: []string{"1.9.0"}})
	r.options.OSV, r.options.OSVAPI = true, r.world.URL+"/v1/querybatch"
	report := r.check("fresh-lib", "fresh-lib@1")
	if fix := report.Packages[0].Findings[0].Fix; strings.Contains(fix, "1.9.0") {
		t.Errorf("malware is suggested: %s", fix)
	}
	if source := report.Packages[1].Findings[0].Source; source != "osv-api" {
		t.Errorf("the source is %q, want osv-api", source)
	}
}

func TestReportAsJSON(t *testing.T) {
	r := newRig(t, map[string]string{"depcurfew.json": `{"version":1}`, "web/x": ""})
	r.options.Project = ""
	text, err := json.Marshal(r.judge().Check(t.Context(), r.project+"/web", []string{"pypi:Timeless_Lib"}))
	const want = `{"schemaVersion":1,"policy":"../depcurfew.json","packages":[{"spec":"pypi:Timeless_Lib","kind":"registry",` +
		`"name":"pypi:timeless-lib","version":"1.0.0","latest":{"version":"1.0.0"},"findings":[]}],"notices":[{"level":"note","code":"registry-not-public",`
	if err != nil || !strings.HasPrefix(string(text), want) || !strings.HasSuffix(string(text), `"errors":[]}`) {
		t.Errorf("got %s, %v", text, err)
	}
}
