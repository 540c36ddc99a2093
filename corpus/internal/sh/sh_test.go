package sh

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/corpus/internal/oracletest"
)

func eachShell(t *testing.T, test func(*testing.T, oracle.Shell)) {
	t.Helper()
	for _, shell := range []oracle.Shell{oracletest.Load(t, Bash), oracletest.Load(t, Dash)} {
		t.Run(shell.Name, func(t *testing.T) { test(t, shell) })
	}
}

func sandboxOf(t *testing.T, shell oracle.Shell) oracle.Sandbox {
	t.Helper()
	oracletest.Need(t, Tools)
	return oracletest.Sandbox(t, shell)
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
	eachShell(t, func(t *testing.T, shell oracle.Shell) { oracletest.CheckProductions(t, shell, 10_000) })
}

func TestRound(t *testing.T) {
	oracletest.Need(t, Tools)
	eachShell(t, func(t *testing.T, shell oracle.Shell) { oracletest.CheckRound(t, shell, 500, 95) })
}

func TestRegressions(t *testing.T) {
	oracletest.Need(t, Tools)
	eachShell(t, oracletest.CheckRegressions)
}

func TestBrokenRulesAreCaught(t *testing.T) {
	oracletest.Need(t, Tools)
	oracletest.CheckBreaks(t, oracletest.Load(t, Bash), 100,
		oracletest.Break{Rule: "eval runs its text", Pattern: `\beval\b`, Replacement: ":"},
		oracletest.Break{Rule: "aliases are expanded", Pattern: `\balias\b`, Replacement: ":"},
		oracletest.Break{Rule: "cd changes directory", Pattern: `\bcd\b`, Replacement: ":"},
		oracletest.Break{Rule: "IFS splits words", Pattern: `\bIFS=`, Replacement: "OTHER="},
		oracletest.Break{Rule: "variables reach a manager", Pattern: `\bnpm_config_registry=`, Replacement: "other="},
	)
}

func TestFiltersQuoteFaithfully(t *testing.T) {
	const text = "m; 'a' \"b\" \\ $c `d`\n\\\n"
	box := sandboxOf(t, oracletest.Load(t, Bash))
	for _, name := range []string{"single", "double", "dollar"} {
		starts, err := box.Run("npm " + filters()[name](text, new(generate.Program)))
		if err != nil || len(starts) != 1 || !slices.Equal(starts[0].Args, []string{"npm", text}) {
			t.Errorf("%s: got %v, %v", name, starts, err)
		}
	}
}
