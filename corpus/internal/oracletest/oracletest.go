// Package oracletest holds the checks that the tests of every [oracle.Shell] make.
package oracletest

import (
	"flag"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"curfew/corpus/internal/oracle"
	"curfew/corpus/internal/wine"
	"curfew/corpus/realtool"
	"curfew/expand"
	"curfew/expand/trace"
)

var withWine = flag.Bool("wine", false, "run the tests that need Wine and mingw-w64, which take minutes to install and run")

// Need ends a test that lacks Linux or one of some programs.
func Need(t *testing.T, tools []string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		realtool.Missing(t, "GNU/Linux")
	}
	for _, tool := range tools {
		realtool.Find(t, tool)
	}
}

// NeedWine ends a test unless it was started with -wine.
func NeedWine(t *testing.T) {
	t.Helper()
	if !*withWine {
		t.Skip("run it with -wine")
	}
	Need(t, wine.Tools)
}

// Load returns the shell that find makes.
func Load(t *testing.T, find func() (oracle.Shell, error)) oracle.Shell {
	t.Helper()
	shell, err := find()
	if err != nil {
		t.Fatal(err)
	}
	return shell
}

// Sandbox returns one that lasts as long as the test.
func Sandbox(t *testing.T, shell oracle.Shell) oracle.Sandbox {
	t.Helper()
	box, err := shell.NewSandbox(t.TempDir())
	if shell.Close != nil {
		t.Cleanup(shell.Close)
	}
	if err != nil {
		t.Fatal(err)
	}
	return box
}

// CheckProductions requires that the first count programs use every production and every kind of token.
func CheckProductions(t *testing.T, shell oracle.Shell, count int) {
	t.Helper()
	report := &oracle.Report{Uses: map[string]int{}}
	for index := range count {
		program := shell.Grammar.Program(shell.Grammar.Tree(shell.Dialect, 1, index))
		for _, name := range slices.Concat(program.Productions, shell.Scan(program)) {
			report.Uses[name]++
		}
	}
	if unused := shell.Unused(report); len(unused) > 0 {
		t.Errorf("never generated: %q", unused)
	}
}

// CheckRound requires that the first count programs have no miss, and that a percentage of them is read exactly.
func CheckRound(t *testing.T, shell oracle.Shell, count, exact int) {
	t.Helper()
	report, err := oracle.Round{Shell: shell, Read: expand.Run, Seed: 1, Count: count, Misses: 3}.Run(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if report.Missing > 0 || 100*report.Exact < exact*report.Closed || report.Starts < report.Programs {
		t.Errorf("%s\n%s", report, report.Misses)
	}
}

// CheckRegressions replays the programs that were once missed.
func CheckRegressions(t *testing.T, shell oracle.Shell) {
	t.Helper()
	box := Sandbox(t, shell)
	programs, err := oracle.LoadRegressions("../../regressions/" + shell.Name + ".jsonl")
	if err != nil || len(programs) == 0 {
		t.Fatalf("got %d programs, %v", len(programs), err)
	}
	for _, program := range programs {
		if outcome, err := oracle.Try(box, expand.Run, program); err != nil || outcome.Misses() || len(outcome.Starts) == 0 {
			t.Errorf("%v\n%s", err, outcome)
		}
	}
}

// A Break hides one construct of a line from the reader.
type Break struct {
	Rule                 string
	Pattern, Replacement string
}

// CheckBreaks shows that the oracle can fail. It requires a miss among the first
// count programs for each break, shrunk to a small program that still has the construct.
func CheckBreaks(t *testing.T, shell oracle.Shell, count int, breaks ...Break) {
	t.Helper()
	for _, broken := range breaks {
		t.Run(broken.Rule, func(t *testing.T) {
			pattern := regexp.MustCompile(broken.Pattern)
			read := func(line string, options expand.Options) *trace.Trace {
				return expand.Run(pattern.ReplaceAllString(line, broken.Replacement), options)
			}
			report, err := oracle.Round{Shell: shell, Read: read, Seed: 1, Count: count, Misses: 1}.Run(t.TempDir())
			if err != nil || len(report.Misses) == 0 {
				t.Fatalf("no miss was reported: %v, %v", report, err)
			}
			if small := report.Misses[0].Program; !pattern.MatchString(small.Line) || len(small.Line) > 400 {
				t.Errorf("the miss was shrunk to\n%s", small)
			}
		})
	}
}
