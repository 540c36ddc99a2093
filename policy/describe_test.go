package policy_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/policy"
	"curfew/policy/finding"
)

func (r *rig) describe(dir string) policy.Description { return r.judge().Describe(r.project + dir) }

func TestTheDraftForAnEmptyProjectIsTheDefaultPolicy(t *testing.T) {
	empty := newRig(t, nil)
	absent, written := empty.describe(""), newRig(t, map[string]string{"depcurfew.json": empty.judge().Draft(empty.project).Text}).describe("")
	if diff := cmp.Diff(absent.Values, written.Values); diff != "" || absent.Values.Cooldown.MinimumMinutes != 4320 {
		t.Errorf("%+v: %s", absent.Values.Cooldown, diff)
	}
	if _, ok := noticed(absent.Notices, finding.PolicyMissing); !ok || absent.Policy != nil {
		t.Errorf("without a file the description is %+v", absent)
	}
}

func TestDescribeMergesTheUsersPolicyAndTheProjects(t *testing.T) {
	d := newRig(t, map[string]string{
		"../.config/curfew/curfew.json": `{"version":1,"cooldown":{"minimum":"1w","exclude":["@acme/*"]},"guards":{"secret":"ask"}}`,
		"curfew.json": `{"version":1,"cooldown":{"minimum":"1d","exclude":["@acme/ui","zod"]},"sources":{"git":"allow"},
			"packages":{"block":["left-pad"]},"registries":{"trust":["https://npm.example/"]}}`,
		"web/curfew.json": `{"version":1,"cooldown":{"minimum":"30d"}}`,
	}).describe("/web")
	want := policy.Values{
		Cooldown:       &policy.Cooldown{Minimum: "1w", MinimumMinutes: 10080, Exclude: []string{"@acme/ui"}},
		InstallScripts: &policy.InstallScripts{Default: "deny", Allow: []string{}, Deny: []string{}},
		Sources:        &policy.Sources{Git: "allow", RemoteTarball: "deny", File: "allow", Directory: "allow"},
		Packages:       &policy.Packages{Block: []string{"left-pad"}, Trust: []string{}},
		Guards:         map[finding.Code]string{finding.Secret: "ask"},
	}
	files := []policy.File{{Path: "~/.config/curfew/curfew.json", Role: "user"}, {Path: "curfew.json", Role: "project"}, {Path: "web/curfew.json", Role: "nearer"}}
	if diff := cmp.Diff(want, d.Values) + cmp.Diff(files, d.Files); diff != "" {
		t.Error(diff)
	}
	for _, code := range []finding.Code{finding.NearerPolicy, finding.SettingIgnored} {
		if _, ok := noticed(d.Notices, code); !ok {
			t.Errorf("no notice %s in %+v", code, d.Notices)
		}
	}
}

func TestDescribeHasNoValuesForWhatIsAbsentOrBroken(t *testing.T) {
	for text, errors := range map[string]int{`{"version":1}`: 0, `{`: 1} {
		r := newRig(t, map[string]string{"depcurfew.json": text, "../.npmrc": "@acme:registry=https://ada:hunter2@npm.example/\n"})
		d := r.describe("")
		if diff := cmp.Diff(policy.Values{}, d.Values); diff != "" || len(d.Errors) != errors {
			t.Errorf("%s: %v %s", text, d.Errors, diff)
		}
		if diff := cmp.Diff([]policy.Scope{{Scope: "@acme", Registry: "https://npm.example/"}}, d.Lookups.Scopes); diff != "" || d.Lookups.NPMRegistry != r.options.Registry {
			t.Errorf("%s: %+v %s", text, d.Lookups, diff)
		}
	}
}
