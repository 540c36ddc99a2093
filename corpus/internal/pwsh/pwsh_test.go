package pwsh

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/corpus/internal/generate"
	"curfew/corpus/internal/oracle"
	"curfew/corpus/internal/oracletest"
)

func realShell(t *testing.T) oracle.Shell {
	t.Helper()
	oracletest.Need(t, Tools)
	return oracletest.Load(t, Shell)
}

func TestEveryProductionIsGenerated(t *testing.T) {
	oracletest.CheckProductions(t, oracletest.Load(t, Shell), 10_000)
}

func TestRound(t *testing.T) { oracletest.CheckRound(t, realShell(t), 150, 85) }

func TestRegressions(t *testing.T) { oracletest.CheckRegressions(t, realShell(t)) }

func TestBrokenRulesAreCaught(t *testing.T) {
	oracletest.CheckBreaks(t, realShell(t), 40,
		oracletest.Break{Rule: "iex runs its text", Pattern: `(?i)\b(iex|Invoke-Expression)\b`, Replacement: "Write-Host"},
		oracletest.Break{Rule: "cd changes the location", Pattern: `\bcd\b`, Replacement: "Write-Host"},
	)
}

func TestProgramsLeaveNothingBehind(t *testing.T) {
	box := oracletest.Sandbox(t, realShell(t))
	run := func(line string) (starts []oracle.Start, dir string) {
		options, err := box.Prepare(nil)
		if err == nil {
			starts, err = box.Run(line)
		}
		if err != nil {
			t.Fatal(err)
		}
		return starts, options.Dir
	}
	got, dir := run(`'' > left; $p = 1; function npm { }; $env:COMPOSER = 'c'; cd web; pip '' "a b"; exit 1`)
	want := []oracle.Start{{Args: []string{"pip", "", "a b"}, Dir: dir + "/web", Env: map[string]string{"COMPOSER": "c"}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	got, _ = run(`npm $p (Test-Path left) ([bool](Get-Command uname -ea 0))`)
	want = []oracle.Start{{Args: []string{"npm", "False", "False"}, Dir: dir, Env: map[string]string{}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	const text = "m; 'a' ‘b’ \"c\" “d” $e `f`\n\"@\n"
	for _, name := range []string{"single", "double", "here"} {
		if got, _ = run("npm " + filters()[name](text, new(generate.Program))); len(got) != 1 || !slices.Equal(got[0].Args, []string{"npm", text}) {
			t.Errorf("the filter %s gives %v", name, got)
		}
	}
}

func TestTheParsersAgree(t *testing.T) {
	shell := realShell(t)
	texts := []string{"if (", "a | 1", "'a", "@'\na", "a < b", "$a.b(", "{ a", "[int", "foreach (a) { }", "a && || b"}
	faulty := len(texts)
	for index := range 1000 {
		texts = append(texts, shell.Grammar.Program(shell.Grammar.Tree(shell.Dialect, 2, index)).Line)
	}
	verdicts, err := Parse(texts)
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range verdicts {
		if (v.Shell != "") != (i < faulty) || (v.Curfew != "") != (i < faulty) {
			t.Errorf("%q: pwsh says %q, and curfew %q", v.Text, v.Shell, v.Curfew)
		}
	}
}
