package sh

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/corpus/realtool"
	"curfew/expand"
	"curfew/expand/trace"
)

func load(t *testing.T, find func() (oracle.Shell, error)) oracle.Shell {
	t.Helper()
	shell, err := find()
	if err != nil {
		t.Fatal(err)
	}
	return shell
}

func needTools(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		realtool.Missing(t, "GNU/Linux")
	}
	for _, tool := range Tools {
		realtool.Find(t, tool)
	}
}

func eachShell(t *testing.T, test func(*testing.T, oracle.Shell)) {
	t.Helper()
	for _, shell := range []oracle.Shell{load(t, Bash), load(t, Dash)} {
		t.Run(shell.Name, func(t *testing.T) { test(t, shell) })
	}
}

func sandboxOf(t *testing.T, shell oracle.Shell) oracle.Sandbox {
	t.Helper()
	needTools(t)
	box, err := shell.NewSandbox(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestStubsReportWhatTheyGet(t *testing.T) {
	eachShell(t, func(t *testing.T, shell oracle.Shell) {
		box := sandboxOf(t, shell)
		options, err := box.Prepare(map[string]string{"s.sh": "cd link; COMPOSER= pip"})
		if err != nil {
			t.Fatal(err)
		}
		got, err := box.Run("npm i '' 'a\nb'; echo >left; { sudo dash s.sh; } &")
		want := []oracle.Start{
			{Args: []string{"npm", "i", "", "a\nb"}, Dir: options.Dir, Env: map[string]string{}},
			{Args: []string{"pip"}, Dir: options.Host.Home() + "/lib/deep", Env: map[string]string{"COMPOSER": ""}},
		}
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v (-want +got):\n%s", err, diff)
		}
		if _, err := box.Prepare(nil); err != nil {
			t.Fatal(err)
		}
		if got, err := box.Run("[ -e left -o -e s.sh ] && npm; ls && npm"); err != nil || len(got) > 0 {
			t.Errorf("files or other programs can be reached: %v, %v", got, err)
		}
	})
}

func TestEveryProductionIsGenerated(t *testing.T) {
	eachShell(t, func(t *testing.T, shell oracle.Shell) {
		report := &oracle.Report{Uses: map[string]int{}}
		for index := range 10_000 {
			program := shell.Grammar.Program(shell.Grammar.Tree(shell.Dialect, 1, index))
			for _, name := range slices.Concat(program.Productions, shell.Scan(program)) {
				report.Uses[name]++
			}
		}
		if unused := shell.Unused(report); len(unused) > 0 {
			t.Errorf("never generated: %q", unused)
		}
	})
}

func TestRound(t *testing.T) {
	needTools(t)
	eachShell(t, func(t *testing.T, shell oracle.Shell) {
		report, err := oracle.Round{Shell: shell, Read: expand.Run, Seed: 1, Count: 500, Misses: 3}.Run(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		if report.Missing > 0 || 100*report.Exact < 95*report.Closed || report.Starts < report.Programs {
			t.Errorf("%s\n%s", report, report.Misses)
		}
	})
}

func TestRegressions(t *testing.T) {
	eachShell(t, func(t *testing.T, shell oracle.Shell) {
		box := sandboxOf(t, shell)
		programs, err := oracle.LoadRegressions("../../regressions/" + shell.Name + ".jsonl")
		if err != nil || len(programs) == 0 {
			t.Fatalf("got %d programs, %v", len(programs), err)
		}
		for _, program := range programs {
			if outcome, err := oracle.Try(box, expand.Run, program); err != nil || outcome.Misses() || len(outcome.Starts) == 0 {
				t.Errorf("%v\n%s", err, outcome)
			}
		}
	})
}

// The oracle must be able to fail: each of these readers has one rule broken.
func TestBrokenRulesAreCaught(t *testing.T) {
	needTools(t)
	without := func(pattern, replacement string) oracle.Reader {
		rule := regexp.MustCompile(pattern)
		return func(line string, options expand.Options) *trace.Trace {
			return expand.Run(rule.ReplaceAllString(line, replacement), options)
		}
	}
	for _, c := range []struct {
		rule   string
		read   oracle.Reader
		shrunk string // what the small case must still hold
	}{
		{"eval runs its text", without(`\beval\b`, ":"), "eval"},
		{"aliases are expanded", without(`\balias\b`, ":"), "alias"},
		{"cd changes directory", without(`\bcd\b`, ":"), "cd"},
		{"IFS splits words", without(`\bIFS=`, "OTHER="), "IFS="},
		{"variables reach a manager", without(`\bnpm_config_registry=`, "other="), "npm_config_registry="},
	} {
		t.Run(c.rule, func(t *testing.T) {
			report, err := oracle.Round{Shell: load(t, Bash), Read: c.read, Seed: 1, Count: 100, Misses: 1}.Run(t.TempDir())
			if err != nil || len(report.Misses) == 0 {
				t.Fatalf("no miss was reported: %v, %v", report, err)
			}
			if small := report.Misses[0].Program; !strings.Contains(small.Line, c.shrunk) || len(small.Line) > 400 {
				t.Errorf("the miss was shrunk to\n%s", small)
			}
		})
	}
}

func TestFiltersQuoteFaithfully(t *testing.T) {
	const text = "m; 'a' \"b\" \\ $c `d`\n\\\n"
	box := sandboxOf(t, load(t, Bash))
	for _, name := range []string{"single", "double", "dollar"} {
		starts, err := box.Run("npm " + filters()[name](text, new(generate.Program)))
		if err != nil || len(starts) != 1 || !slices.Equal(starts[0].Args, []string{"npm", text}) {
			t.Errorf("%s: got %v, %v", name, starts, err)
		}
	}
}
