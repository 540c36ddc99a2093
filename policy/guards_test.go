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
	"curfew/policy/internal/guard"
	"curfew/policy/tool"
)

var update = flag.Bool("update", false, "rewrite the table in docs/findings.md")

func TestTheManualListsEveryFinding(t *testing.T) {
	const page, head = "../docs/findings.md", "| Code | Answer | When | What to do |\n|---|---|---|---|\n"
	text, err := os.ReadFile(page)
	before, rest, found := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), head)
	if err != nil || !found {
		t.Fatalf("%s has no table: %v", page, err)
	}
	listed, after, _ := strings.Cut(rest, "\n\n")
	var rows []string
	for _, kind := range Kinds() {
		answer := [...]string{"warning", "ask", "deny"}[kind.Decision]
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s |", kind.Code, answer, kind.When, kind.Then))
	}
	table := strings.Join(rows, "\n")
	if *update {
		if err := os.WriteFile(page, []byte(before+head+table+"\n\n"+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(listed, table); diff != "" {
		t.Errorf("run go test ./policy -run Manual -update\n%s", diff)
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
