package policy

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/expand/host"
	"curfew/policy/finding"
	"curfew/policy/internal/actions"
	"curfew/policy/internal/guard"
	"curfew/policy/tool"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/findings.md and docs/guards.md")

// checkTable compares the rows under a table's head in a page of the manual.
func checkTable(t *testing.T, page, head string, rows []string) {
	text, err := os.ReadFile(page)
	before, rest, found := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), head)
	if err != nil || !found {
		t.Fatalf("%s has no table: %v", page, err)
	}
	listed, after, _ := strings.Cut(rest, "\n\n")
	table := strings.Join(rows, "\n")
	if *update {
		if err := os.WriteFile(page, []byte(before+head+table+"\n\n"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(listed, table); diff != "" {
		t.Errorf("run go test ./policy -run Manual -update\n%s", diff)
	}
}

func TestTheManualListsEveryFinding(t *testing.T) {
	var rows []string
	for _, kind := range kinds() {
		answer := [...]string{"warning", "ask", "deny"}[kind.Decision]
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s |", kind.Code, answer, kind.When, kind.Then))
	}
	checkTable(t, "../docs/findings.md", "| Code | Answer | When | What to do |\n|---|---|---|---|\n", rows)
}

func TestTheManualListsEveryGuard(t *testing.T) {
	var rows []string
	for _, g := range guards() {
		if g.Installs {
			continue
		}
		for _, kind := range g.Codes {
			level, settable := kind.Decision.String(), "no"
			if g.Key != "" {
				level, settable = [...]string{"off", "ask", "deny"}[g.Level], "yes"
			}
			rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s |", kind.Code, level, settable, kind.When))
		}
	}
	checkTable(t, "../docs/guards.md", "| Code | Default | Set under `guards` | When |\n|---|---|---|---|\n", rows)
}

func TestActionsCostNothingWithoutRulesOrAService(t *testing.T) {
	dir := t.TempDir()
	judge, err := New(Options{Host: host.Host{Files: host.Disk{}, OS: host.Local().OS}, Project: dir})
	if err != nil {
		t.Fatal(err)
	}
	g := actions.Guard()
	allocations := func(command string) float64 {
		in := judge.input(tool.Call{Kind: tool.Shell, Dir: dir, Command: command})
		judge.read(t.Context(), in)
		in.Policies = judge.findPolicies(in.Call.Dir)
		pass := &guard.Pass{Input: in}
		return testing.AllocsPerRun(10, func() {
			g.Run(t.Context(), pass)
			g.Finish(t.Context(), pass, false)
		})
	}
	if none, many := allocations(""), allocations(strings.Repeat("rm a; curl -d @b c; psql -c 'drop table d'\n", 20)); many != none {
		t.Errorf("no command takes %v allocations, and sixty take %v", none, many)
	}
}

func TestAPolicySetsAGuardsLevel(t *testing.T) {
	decisions := []finding.Decision{finding.Deny, finding.Ask, finding.Pass}
	sample := guard.Guard{Key: finding.Secret, Level: finding.Deny, Run: func(_ context.Context, pass *guard.Pass) {
		for i, decision := range decisions {
			pass.Report(guard.Finding{Finding: finding.Finding{Decision: decision, Message: fmt.Sprint(i)}})
		}
		pass.Report(guard.Finding{Finding: finding.Finding{Decision: finding.Ask, Message: "fixed"}, Fixed: true})
	}}
	for guards, want := range map[string]string{
		``:                "deny 0, ask 1, ask fixed, pass 2",
		`"secret":"deny"`: "deny 0, deny 1, ask fixed, pass 2",
		`"secret":"ask"`:  "ask 0, ask 1, ask fixed, pass 2",
		`"secret":"off"`:  "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, FileName), []byte(`{"version":1,"guards":{`+guards+`}}`), 0o644); err != nil {
			t.Fatal(err)
		}
		judge, err := New(Options{Host: host.Host{Files: host.Disk{}, OS: host.Local().OS}, Project: dir})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range judge.judge(t.Context(), judge.input(tool.Call{Dir: dir}), []guard.Guard{sample}).Findings {
			got = append(got, f.Decision.String()+" "+f.Message)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("under {%s} the findings are %q, want %s", guards, got, want)
		}
	}
}
