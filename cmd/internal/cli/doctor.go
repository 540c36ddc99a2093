package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/sarif"
	"curfew/cmd/internal/screen"
	"curfew/cmd/internal/setup"
	"curfew/cmd/internal/version"
	"curfew/internal/phrase"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/health"
)

type doctorVerb struct {
	lookups
	user, strict, asJSON, asSARIF bool
	failOn                        string
	versions                      []string
}

func newDoctor() *cobra.Command {
	verb := &doctorVerb{}
	command := &cobra.Command{
		Use:     "doctor [DIR]",
		GroupID: groupPeople,
		Short:   "Find what silently does not protect you",
		Long: `Checks the hook, the malware data, the managers' settings and versions, the lockfiles, and the
CI files and Dockerfiles of the project in DIR or the current directory. It changes nothing.

Exits with 1 for an error, or for a warning where the policy or --fail-on says so. A note never
fails it, so it can gate a pull request where there is no hook and no malware data.`,
		Example: `  curfew doctor
  curfew doctor --strict --osv --sarif > curfew.sarif`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE:              verb.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	flags.BoolVar(&verb.asSARIF, "sarif", false, "print one SARIF 2.1.0 document")
	flags.StringVar(&verb.failOn, "fail-on", "", "the mildest `level` that fails: error or warning (default: the policy's doctor.failOn)")
	flags.BoolVar(&verb.strict, "strict", false, "the same as --fail-on warning")
	flags.BoolVar(&verb.user, "user", false, "check your own settings and environment, in place of a project")
	flags.StringSliceVar(&verb.versions, "for", nil, "take `tool@version` for the version in use; may be repeated")
	verb.registerOSV(command)
	command.MarkFlagsMutuallyExclusive("json", "sarif")
	completeFlag(command, "fail-on", string(finding.Error), string(finding.Warning))
	return command
}

func (v *doctorVerb) options(args []string) (o policy.AuditOptions, err error) {
	o = policy.AuditOptions{User: v.user, FailOn: finding.Level(v.failOn), Version: version.Number}
	switch {
	case !slices.Contains([]finding.Level{"", finding.Error, finding.Warning}, o.FailOn):
		return o, fmt.Errorf("--fail-on takes error or warning, not %q", v.failOn)
	case v.strict && o.FailOn == finding.Error:
		return o, errors.New("--strict means --fail-on warning, so it does not go with --fail-on error")
	case v.user && len(args) > 0:
		return o, errors.New("--user takes no directory")
	case v.user && v.lookups.options.OSV:
		return o, errors.New("--osv is for a project's lockfiles, so it does not go with --user")
	case v.user && ownDirs().Config == "":
		return o, errNoHome()
	case v.strict:
		o.FailOn = finding.Warning
	}
	o.Versions, err = policy.ParseVersions(v.versions)
	return o, err
}

func (v *doctorVerb) run(command *cobra.Command, args []string) error {
	options, err := v.options(args)
	if err != nil {
		return err
	}
	judge, err := v.judge("")
	if err != nil {
		return err
	}
	dir, err := existingDir(cmp.Or(args...))
	if err != nil {
		return err
	}
	project := realDir(dir)
	if v.user {
		project = ""
	}
	options.Hooks = setup.Inspect(command.Context(), setup.ThisMachine(), project, os.Getenv("CLAUDE_CONFIG_DIR"))
	report := judge.Audit(command.Context(), dir, options)
	exit := exitOK
	if report.Failed() {
		exit = exitFailed
	}
	switch {
	case v.asJSON:
		return printJSON(report, exit)
	case v.asSARIF:
		return printJSON(sarif.New(report, policy.Rules(), version.Number), exit)
	}
	screen.For(os.Stderr).Remarks(report.Errors...)
	printHealth(screen.For(os.Stdout), report)
	return exitWith(exit)
}

func printHealth(s *screen.Screen, report health.Report) {
	titles := map[health.Area]string{
		health.Policy: "Policy", health.Hook: "Hook", health.MalwareData: "Malware data",
		health.Managers: "Managers", health.Lockfiles: "Lockfiles", health.Builds: "CI and Docker",
	}
	marks := map[finding.Level]string{
		"": s.Paint("✓", screen.Good), finding.Note: s.Paint("-", screen.Aside),
		finding.Warning: s.Paint("!", screen.Caution, screen.Strong), finding.Error: s.Paint("×", screen.Bad, screen.Strong),
	}
	var table rows
	for _, status := range report.Areas {
		table = append(table, []string{marks[status.Level] + " " + s.Paint(titles[status.Area], screen.Strong), status.Summary})
	}
	s.Table(table)
	if len(report.Findings)+len(report.Notices) > 0 {
		s.Line()
	}
	counts := map[finding.Level]int{}
	for i, f := range report.Findings {
		// A run of findings with one fix gives it once.
		if next := report.Findings[min(i+1, len(report.Findings)-1)]; i+1 < len(report.Findings) && next.Code == f.Code && next.Fix == f.Fix {
			f.Fix = ""
		}
		counts[f.Level]++
		s.Remarks(f)
	}
	s.Notices(report.Notices...)
	outcome := s.Paint("Passed", screen.Good, screen.Strong)
	if report.Failed() {
		outcome = s.Paint("Failed", screen.Bad, screen.Strong)
	}
	tally := []string{phrase.Count(counts[finding.Error]+len(report.Errors), "error"), phrase.Count(counts[finding.Warning], "warning")}
	s.Line("\n", outcome, ": ", strings.Join(tally, ", "), ".")
}
