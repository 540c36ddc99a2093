// Command shells runs generated programs in a real shell, and compares what they
// start with curfew's trace. It fails on a miss, which it shrinks and saves.
//
//	go run ./corpus/cmd/shells [--shell bash|dash|pwsh|cmd] [--seed N] [--count N]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"curfew/corpus/internal/batch"
	"curfew/corpus/internal/oracle"
	"curfew/corpus/internal/pwsh"
	"curfew/corpus/internal/sh"
	"curfew/expand"
)

type options struct {
	round       oracle.Round
	shell       string
	regressions string
	counts      bool
	print       bool
}

func main() {
	o := options{round: oracle.Round{Read: expand.Run}}
	flag.StringVar(&o.shell, "shell", "bash", "the real shell: bash, dash, pwsh or cmd")
	flag.Uint64Var(&o.round.Seed, "seed", 1, "the seed of the programs")
	flag.IntVar(&o.round.Count, "count", 5000, "how many programs to run")
	flag.IntVar(&o.round.Misses, "misses", 10, "how many programs with a miss to shrink, show and save")
	flag.IntVar(&o.round.Inexact, "inexact", 0, "how many programs that were not read exactly to shrink and show")
	flag.StringVar(&o.regressions, "regressions", "corpus/regressions", "the folder in which misses are saved")
	flag.BoolVar(&o.counts, "counts", false, "show how often each production was generated")
	flag.BoolVar(&o.print, "print", false, "print the programs, and run none")
	flag.BoolFunc("progress", "show each miss at once, and the figures after every 500 programs", func(string) error {
		o.round.Watch = showProgress
		return nil
	})
	flag.Parse()
	if err := o.run(); err != nil {
		fmt.Fprintln(os.Stderr, "shells:", err)
		os.Exit(1)
	}
}

func showProgress(outcome oracle.Outcome, report *oracle.Report) {
	if outcome.Misses() {
		fmt.Fprintf(os.Stderr, "miss:\n%s\n", outcome)
	}
	if report.Programs%500 == 0 {
		fmt.Fprintln(os.Stderr, report)
	}
}

func findShell(name string) (oracle.Shell, error) {
	switch name {
	case "bash":
		return sh.Bash()
	case "dash", "sh":
		return sh.Dash()
	case "pwsh":
		return pwsh.Shell()
	case "cmd":
		return batch.Cmd()
	}
	return oracle.Shell{}, fmt.Errorf("--shell is bash, dash, pwsh or cmd, not %q", name)
}

func (o options) run() (err error) {
	if flag.NArg() > 0 || o.round.Count < 1 || o.round.Misses < 0 || o.round.Inexact < 0 {
		return errors.New("expected only flags, a --count of at least 1, and no negative number")
	}
	shell, err := findShell(o.shell)
	if err != nil {
		return err
	}
	if o.print {
		for index := range o.round.Count {
			fmt.Printf("# program %d\n%s\n\n", index, shell.Grammar.Program(shell.Grammar.Tree(shell.Dialect, o.round.Seed, index)))
		}
		return nil
	}
	dir, err := os.MkdirTemp("", "curfew-corpus-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	o.round.Shell = shell
	report, err := o.round.Run(dir)
	if err != nil {
		return err
	}
	o.show(report)
	if report.Missing == 0 {
		return nil
	}
	file := filepath.Join(o.regressions, shell.Name+".jsonl")
	return errors.Join(fmt.Errorf("%d programs have a miss; see %s", report.Missing, file), oracle.SaveRegressions(file, report.Misses))
}

func (o options) show(report *oracle.Report) {
	for _, outcome := range report.Misses {
		fmt.Printf("miss:\n%s\n", outcome)
	}
	for _, outcome := range report.Inexact {
		fmt.Printf("not exact:\n%s\n", outcome)
	}
	shell := o.round.Shell
	productions := shell.Grammar.Productions(shell.Dialect)
	names := slices.Concat(productions, shell.Terminals)
	if o.counts {
		for _, name := range names {
			fmt.Printf("%8d %s\n", report.Uses[name], name)
		}
	}
	fmt.Printf("%s, seed %d: %s\n", shell.Name, o.round.Seed, report)
	rarest := slices.MinFunc(names, func(a, b string) int { return report.Uses[a] - report.Uses[b] })
	fmt.Printf("%d productions and %d kinds of token; %d were never generated; the rarest is %s, %d times\n",
		len(productions), len(shell.Terminals), len(shell.Unused(report)), rarest, report.Uses[rarest])
}
