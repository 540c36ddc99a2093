package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/internal/phrase"
	"curfew/policy"
	"curfew/policy/finding"
)

const claudeCode = "claude-code"

func newCheck(args []string) *cobra.Command {
	door := &hookDoor{guards: packageGuard}
	var asJSON bool
	var agent string
	command := &cobra.Command{
		Use:     "check SPEC...",
		GroupID: groupPeople,
		Short:   "Check packages by name",
		Long: `Checks packages by name, at the version that an install would take.

Exits with 0 if all may be installed, 1 if one may not or the policy cannot be used, and 2 for
a usage error. With --hook it is the hook with the package guard alone, and takes no SPEC.`,
		Example: `  curfew check zod@4 @types/node
  curfew check 'pypi:requests>=2' composer:monolog/monolog jsr:@std/path --json`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, specs []string) error {
			switch {
			case agent == claudeCode:
				door.refuseArguments(specs)
				return door.run(command.Context())
			case command.Flags().Changed("hook"):
				return fmt.Errorf("--hook takes %s, not %q", claudeCode, agent)
			case len(specs) == 0:
				return errors.New("name at least one package, such as zod@4 or pypi:requests")
			default:
				return check(command.Context(), &door.lookups, specs, asJSON)
			}
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON document")
	command.Flags().StringVar(&agent, "hook", "", "answer a hook event of this `agent`: "+claudeCode)
	door.register(command, "check as if installing in this `directory`")
	completeFlag(command, "hook", claudeCode)
	command.SetFlagErrorFunc(func(command *cobra.Command, fault error) error {
		if door.tolerate(command, args, fault); agent != claudeCode {
			return fault
		}
		return door.run(command.Context())
	})
	return command
}

func check(ctx context.Context, l *lookups, specs []string, asJSON bool) error {
	judge, err := l.judge("")
	if err != nil {
		return err
	}
	report := judge.Check(ctx, absolute(l.dir), specs)
	exit := exitFor(report.Errors)
	if exit == exitOK && report.Decision() != finding.Pass {
		exit = exitFailed
	}
	if asJSON {
		return printJSON(report, exit)
	}
	screen.For(os.Stderr).Notices(slices.Concat(report.Notices, report.Errors)...)
	printReport(screen.For(os.Stdout), report)
	return exitWith(exit)
}

func printReport(s *screen.Screen, report policy.Report) {
	levels := map[finding.Level]int{}
	for _, pkg := range report.Packages {
		line := s.Paint(pkg.Label, screen.Strong)
		if len(pkg.Findings) == 0 {
			line += "  " + s.Paint("ok", screen.Good)
		}
		if pkg.Age != "" {
			line += "  " + s.Paint("("+pkg.Age+" old)", screen.Faint)
		}
		s.Line(line)
		for _, f := range pkg.Findings {
			levels[f.Level()]++
			s.Finding(f)
		}
	}
	if len(report.Errors) == 0 {
		counts := []string{phrase.Count(levels[finding.Error], "error"), phrase.Count(levels[finding.Warning], "warning")}
		s.Line("\n", phrase.Count(len(report.Packages), "package"), " checked: ", strings.Join(counts, ", "))
	}
}
