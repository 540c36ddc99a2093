package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"curfew/policy/finding"
	"curfew/policy/tool"
)

func TestTheRightManagersCommandGetsThrough(t *testing.T) {
	for manager, wants := range map[string]map[string]string{
		"npm@10.9.0": {
			"yarn":                         "npm install",
			"bun add -d old-lib":           "npm install --save-dev old-lib",
			"pnpm i --frozen-lockfile":     "npm ci",
			"yarn workspace ui remove a":   "npm --workspace ui uninstall a",
			"pnpm add 'old-lib@>=1 <2' -E": "npm install --save-exact 'old-lib@>=1 <2'",
		},
		"pnpm@9.15.0": {
			"npm ci --omit=dev":                  "pnpm install --frozen-lockfile --prod",
			"npm i -w ui old-lib":                "pnpm --filter ui add old-lib",
			"npm i script-lib --ignore-scripts":  "pnpm add --ignore-scripts script-lib",
			"cd . && yarn upgrade && echo ready": "pnpm update",
		},
		"yarn@1.22.22": {"npm i -D old-lib": "yarn add --dev old-lib", "npm update": "yarn upgrade"},
		"yarn@4.10.2":  {"npm ci": "yarn install --immutable", "npm update old-lib": "yarn up old-lib"},
		"bun@1.2.0":    {"npm rm old-lib": "bun remove old-lib", "npm i -O old-lib": "bun add --optional old-lib"},
	} {
		r := newRig(t, map[string]string{"package.json": `{"packageManager":"` + manager + `"}`})
		for command, want := range wants {
			if reason := r.call(command).Reason(); !strings.Contains(reason, "[wrong-manager]") || !strings.Contains(reason, "Run `"+want+"`") {
				t.Errorf("%s under %s: want %s in %q", command, manager, want, reason)
			}
			if v := r.call(want); v.Decision != finding.Pass {
				t.Errorf("%s under %s: %s", want, manager, v.Reason())
			}
		}
	}
}

func TestManyCostlyRulesEndInAQuestion(t *testing.T) {
	rules := strings.Repeat(`{"match":"^(a+)+(?=b)"},`, 5000) + `{"match":"^a"}`
	r := newRig(t, map[string]string{"curfew.json": `{"version":1,"rules":{"ask":[` + rules + `]}}`})
	if reason := r.call(strings.Repeat("a", 60)).Reason(); !strings.Contains(reason, "too much work") || !strings.Contains(reason, "needs consent") {
		t.Errorf("the reason is %q", reason)
	}
}

func BenchmarkWriteOfOneMegabyte(b *testing.B) {
	r := newRig(b, nil)
	var text strings.Builder
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "\tconst session%d = await fetch(`https://api.acme.test/data/${id}`, { password: input.password }); // skip the hooks\n", i)
	}
	call := tool.Call{Kind: tool.Write, Name: "Write", Dir: r.project, Path: r.project + "/a.js", Texts: []string{text.String()}}
	for b.Loop() {
		if v := r.judge().Call(b.Context(), call); v.Decision != finding.Pass {
			b.Fatal(v.Reason())
		}
	}
}
