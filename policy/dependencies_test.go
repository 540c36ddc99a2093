package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"curfew/corpus/standin"
)

// needing adds a package with one old release. Each need is "name version", and
// stands for every version up to that one.
func (r *rig) needing(name string, needs ...string) {
	release := standin.Release{Version: "1.0.0", Age: 90 * day, Needs: map[string]string{}}
	for _, need := range needs {
		dependency, version, _ := strings.Cut(need, " ")
		release.Needs[dependency] = version
	}
	r.world.Add(name, release)
}

func TestDependencies(t *testing.T) {
	r := newRig(t, map[string]string{"strict/curfew.json": `{"version":1,"cooldown":{"minimum":"30d"}}`})
	r.options.Host.Env = append(r.options.Host.Env, "VIRTUAL_ENV="+r.project+"/.venv")
	r.needing("ring-a", "ring-b 1.0.0")
	r.needing("ring-b", "ring-a 1.0.0", "ring-b 1.0.0")
	r.needing("gap-lib", "broken-lib 1.0.0", "ghost-lib 1.0.0")
	r.needing("gap-carrier-lib", "broken-lib 1.0.0", "carrier-lib 1.0.0")
	r.needing("stale-carrier-lib", "evil-lib 0.1.0")
	r.needing("week-carrier-lib", "week-lib 2.0.0")
	for i := range 12 {
		r.needing(fmt.Sprint("link-", i), fmt.Sprintf("link-%d 1.0.0", i+1))
	}
	r.needing("link-12", "bad-lib 1.0.1")
	for _, test := range []struct{ command, findings, says string }{
		{"npm i ring-a; pip install ring-b", "", ""},
		{"npm i carrier-lib", "deny:known-malicious", "carrier-lib > middle-lib > evil-lib."},
		{"uvx carrier-lib", "deny:known-malicious", "depends on pypi:evil-lib==1.0.0"},
		{"npm i link-0", "deny:known-malicious", "link-0 > link-1 > link-2 > … > link-11 > link-12 > bad-lib."},
		{"npm i stale-carrier-lib", "deny:known-malicious pass:dependencies-unchecked", "stale-carrier-lib > evil-lib"},
		{"npm i gap-lib", "pass:dependencies-unchecked", "and 1 more"},
		{"npm i gap-carrier-lib", "deny:known-malicious pass:dependencies-unchecked", ""},
		{"npm i young-carrier-lib", "pass:young-dependency", "fresh-lib@2.0.0 (5 hours old)"},
		{"npm i young-carrier-lib fresh-lib@1.9.0", "", ""},
		{"pip install young-carrier-lib 'fresh-lib<2'", "", ""},
		{"npm i week-carrier-lib", "", ""},
		{"cd strict && npm i week-carrier-lib", "pass:young-dependency", "week-lib@1.1.0"},
		{"npm i dropper-lib", "ask:young-dependency", "`npm i dropper-lib --ignore-scripts`"},
		{"npm i dropper-lib --ignore-scripts", "pass:young-dependency", ""},
		{"pip install dropper-lib", "ask:young-dependency", ""},
	} {
		findings := r.call(test.command).Findings
		if got := summary(findings); got != test.findings {
			t.Errorf("%s gets %q, want %q: %v", test.command, got, test.findings, findings)
		} else if test.says != "" && !strings.Contains(findings[0].String(), test.says) {
			t.Errorf("%s: %q lacks %q", test.command, findings[0], test.says)
		}
	}
}

func TestAWalkThatIsCutShortLeavesTheAnswers(t *testing.T) {
	r := newRig(t, nil)
	r.needing("slow-carrier-lib", "slow-lib 1.0.0")
	r.call("npm i fresh-lib") // fills the cache, so that a busy machine changes nothing
	r.options.Timeout = 2 * time.Second
	if got := summary(r.call("npm i slow-carrier-lib fresh-lib").Findings); got != "deny:too-young pass:dependencies-unchecked" {
		t.Errorf("the findings are %q", got)
	}
}

func TestTheServiceIsAskedAboutDependencies(t *testing.T) {
	r := newRig(t, nil)
	r.world.AddAdvisory(standin.Advisory{ID: "MAL-2099-9", Package: "old-lib"})
	r.options.OSV, r.options.OSVAPI = true, r.world.URL+"/v1/querybatch"
	if findings := r.call("npm i clean-carrier-lib").Findings; len(findings) != 1 || findings[0].Source != "osv-api" {
		t.Errorf("the findings are %v, want one from the service", findings)
	}
}
