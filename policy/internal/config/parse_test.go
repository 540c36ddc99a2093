package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"curfew/policy/finding"
	"curfew/policy/internal/config"
)

var schema = config.Schema{
	Guards: []finding.Kind{{Code: finding.Secret, Decision: finding.Deny, When: "A credential"}, {Code: finding.Coauthor, When: "A trailer"}},
	Codes:  []finding.Code{finding.MachineChange},
}

func faultsOf(text string) []string {
	var faults []string
	if problem := schema.Parse(config.Name, text).Problem; problem != nil {
		for _, fault := range problem.Faults {
			faults = append(faults, fault.String())
		}
	}
	return faults
}

func policyWith(t *testing.T, keys string) *config.File {
	file := schema.Parse(config.Name, `{"version":1,`+keys+`}`)
	if file.Problem != nil {
		t.Fatalf("%s: %v", keys, file.Problem.Faults)
	}
	return file
}

func TestFaultsOfTheWholeFile(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                              "the file is empty",
		"{":                                "line 1 is not valid JSON",
		"{\n// why\n\"version\":1}":        "line 2 is not valid JSON: comments are not allowed",
		"{\r\n\"version\":1,\r\n}":         "line 2 is not valid JSON: a comma is not allowed",
		`{"version":1} {}`:                 "line 1 is not valid JSON",
		strings.Repeat("[", 1<<20):         "line 1 is not valid JSON",
		"[]":                               "must be an object",
		"null":                             "must be an object",
		"{}":                               "version: is required",
		`{"version":2}`:                    "version: must be the number 1",
		`{"version":"1"}`:                  "version: must be the number 1",
		`{"version":1,"vers\u0069on":1}`:   "version: is given twice",
		`{"version":1,"Cooldown":{"a":1}}`: "Cooldown: is not a known key",
	} {
		if got := faultsOf(text); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%.40q has the faults %q, want one that starts with %q", text, got, want)
		}
	}
}

func TestFaultsOfOneKey(t *testing.T) {
	for keys, want := range map[string]string{
		`"$schema":1`:              "$schema: must be a string",
		`"cooldown":null`:          "cooldown: must be an object",
		`"cooldown":{}`:            "cooldown.minimum: is required",
		`"cooldown":{"minimum":3}`: "cooldown.minimum: must be a string",
		`"cooldown":{"minimum":"99999999999999999999w"}`:              "cooldown.minimum: \"99999999999999999999w\" is longer",
		`"cooldown":{"minimum":"3d","exclude":["a","a"]}`:             `cooldown.exclude[1]: "a" is listed twice`,
		`"cooldown":{"minimum":"3d","exclude":["a@^1"]}`:              `cooldown.exclude[0]: "a@^1" does not name one exact`,
		`"cooldown":{"minimum":"3d","exclude":"a"}`:                   "cooldown.exclude: must be a list",
		`"cooldown":{"minimum":"3d","securityUpdates":"no"}`:          "cooldown.securityUpdates: \"no\" is not one of",
		`"installScripts":{}`:                                         "installScripts.default: is required",
		`"installScripts":{"default":"allow","deny":["a"]}`:           "installScripts: the allow and deny lists have no effect",
		`"sources":{"git":true}`:                                      "sources.git: must be a string",
		`"sources":{"svn":"deny"}`:                                    "sources.svn: is not a known key",
		`"packages":{"block":["a@1.0.0"]}`:                            `packages.block[0]: "a@1.0.0" names a version`,
		`"registries":{"trust":["ftp://a:b@c"]}`:                      `registries.trust[0]: "ftp://<redacted>@c" is not an http`,
		`"guards":{"secret":"warn"}`:                                  `guards.secret: "warn" is not one of off, ask, deny`,
		`"guards":{"too-young":"off"}`:                                "guards.too-young: is not a known key",
		`"rules":{"ask":[{"reason":"a"}]}`:                            "rules.ask[0].match: is required",
		`"rules":{"block":[{"match":"(a"}]}`:                          `rules.block[0].match: "(a" is not a regular expression`,
		`"rules":{"allow":[{"match":"a","code":"b"}]}`:                `rules.allow[0].code: "b" is not the code`,
		`"actions":{"approvals":"yes"}`:                               "actions.approvals: must be true or false",
		`"actions":{"rules":[{}]}`:                                    "actions.rules[0].decision: is required",
		`"actions":{"rules":[{"decision":"block","minRecords":1.5}]}`: "actions.rules[0].minRecords: must be a whole number",
		`"targets":[]`:              `targets: must be "auto" or a list`,
		`"targets":["cargo"]`:       `targets[0]: "cargo" is not one of`,
		`"projects":["../a"]`:       `projects[0]: "../a" is not a plain directory`,
		`"projects":["a/"]`:         `projects[0]: "a/" is not a plain directory`,
		`"projects":["a/b","a"]`:    `projects[0]: "a/b" lies inside another`,
		`"doctor":{"failOn":"all"}`: `doctor.failOn: "all" is not one of`,
	} {
		if got := faultsOf(`{"version":1,` + keys + `}`); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%s has the faults %q, want one that starts with %q", keys, got, want)
		}
	}
}

func TestEveryFaultIsReportedWithItsLine(t *testing.T) {
	const text = "\n{\n\"projects\": [\n\"a\",\n1],\n\"cooldown\": {\n\"minimum\": \"soon\"},\n\"extra\": 1}"
	got := map[string]int{}
	for _, fault := range schema.Parse(config.Name, text).Problem.Faults {
		got[fault.Path] = fault.Line
	}
	if diff := cmp.Diff(map[string]int{"version": 2, "projects[1]": 5, "cooldown.minimum": 7, "extra": 8}, got); diff != "" {
		t.Error(diff)
	}
}

func TestDelays(t *testing.T) {
	for text, want := range map[string]time.Duration{"90m": 90 * time.Minute, "1h": time.Hour, "3d": 72 * time.Hour, "2w": 336 * time.Hour, "off": 0} {
		if got := policyWith(t, `"cooldown":{"minimum":"`+text+`"}`).Cooldown.Minimum; got != want {
			t.Errorf("%s is %v, want %v", text, got, want)
		}
	}
	for _, text := range []string{"", "d", "3", "0d", "03d", "-1d", "1d12h", "1.5d", "3 days", "30s", "1M", "3D", " 3d", "Off"} {
		if faultsOf(`{"version":1,"cooldown":{"minimum":"`+text+`"}}`) == nil {
			t.Errorf("%q is taken for a delay", text)
		}
	}
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern, name, version string
		want                   bool
	}{
		{"lodash", "lodash", "1.0.0", true},
		{"lodash", "pypi:lodash", "1.0", false},
		{"*sh", "pypi:lodash", "1.0", false},
		{"@acme/*", "@acme/ui", "1.0.0", true},
		{"@acme/*", "jsr:@acme/ui", "1.0.0", false},
		{"@*/*", "@acme/ui", "1.0.0", true},
		{"*-ui", "@acme/a-ui", "1.0.0", false},
		{"jsr:@std/*", "jsr:@std/fs", "1.0.0", true},
		{"pypi:Zope.*", "pypi:zope-event", "1.0", true},
		{"pypi:Fresh__Lib", "pypi:fresh-lib", "1.0", true},
		{"composer:*/log", "composer:acme/log", "1.0.0", true},
		{"@acme/ui@2.4.1", "@acme/ui", "2.4.1", true},
		{"netlib@2.4.1", "netlib", "2.4.2", false},
		{"netlib@2.4.1", "netlib", "", false},
		{"pypi:netlib==2.4", "pypi:netlib", "2.4.0", true},
		{"pypi:netlib@2.4", "pypi:netlib", "2.4.0", true},
		{"composer:acme/log:2.4.1", "composer:acme/log", "v2.4.1", true},
	} {
		list := policyWith(t, `"cooldown":{"minimum":"1d","exclude":["`+test.pattern+`"]}`).Cooldown.Exclude
		if got := list.MatchVersion(test.name, test.version); got != test.want {
			t.Errorf("%s matches %s at %q: %t, want %t", test.pattern, test.name, test.version, got, test.want)
		}
	}
	for _, text := range []string{"", " a", "*", "**", "pypi:*", "composer:*/*", "npm:a", "jsr:a", ".a", "@a/_b", "@a", "a/b", "pypi:a-", "composer:a", "composer:A/b", "a[b]", "a*@1.0.0", "a@"} {
		if faultsOf(`{"version":1,"cooldown":{"minimum":"1d","exclude":["`+text+`"]}}`) == nil {
			t.Errorf("%q is taken for a pattern", text)
		}
	}
}

func TestAllowAndDenyMustNotOverlap(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"foo-*", "*-bar"}: true, {"a", "a"}: true, {"a*", "ab"}: true, {"@a/*", "@*/b"}: true, {"pypi:A_b", "pypi:a.b"}: true,
		{"a*", "b*"}: false, {"*a", "*b"}: false, {"*a", "@b/a"}: false, {"*a", "pypi:a"}: false, {"a*b", "ac"}: false,
	} {
		faults := faultsOf(`{"version":1,"installScripts":{"default":"deny","allow":["` + pair[0] + `"],"deny":["` + pair[1] + `"]}}`)
		if got := faults != nil; got != want {
			t.Errorf("%q has the faults %q, want an overlap: %t", pair, faults, want)
		}
	}
}

func TestRulesAndActions(t *testing.T) {
	file := policyWith(t, `"guards":{"secret":"ask"},
		"rules":{"ask":[{"match":"^git (?!status)(a)\\1","reason":"Why"}],"allow":[{"match":"^brew ","code":"machine-change"}]},
		"actions":{"approvals":true,"rules":[{"action":"DELETE_DATA","minRecords":1e3,"sensitive":false,"decision":"block"}]}`)
	want := &config.File{
		Sources: map[config.Source]bool{},
		Guards:  map[finding.Code]finding.Decision{finding.Secret: finding.Ask},
		Rules: config.Rules{
			Ask:   []config.Rule{{Match: `^git (?!status)(a)\1`, Reason: "Why"}},
			Allow: []config.Rule{{Match: "^brew ", Code: finding.MachineChange}},
		},
		Actions: config.Actions{Approvals: true, Rules: []config.ActionRule{
			{Action: "DELETE_DATA", MinRecords: 1000, Sensitive: new(false), Decision: finding.Deny},
		}},
	}
	if diff := cmp.Diff(want, file); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version":1,"cooldown":{"minimum":"3d","exclude":["a@1.0.0"]},"rules":{"ask":[{"match":"a"}]},"projects":["a"]}`)
	f.Add(`{"version":1,"installScripts":{"default":"deny","allow":["a*"],"deny":["*b"]},}`)
	f.Fuzz(func(t *testing.T, text string) {
		file := schema.Parse(config.Name, text)
		if file.Problem == nil {
			return
		}
		if delay, _ := (config.Set{file}).Delay("", ""); len(file.Problem.Faults) == 0 || delay != 0 {
			t.Errorf("%q is unusable, yet has no fault or enforces a delay", text)
		}
	})
}
