package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/managers/native"
	"curfew/policy"
	"curfew/policy/finding"
)

type applyVerb struct {
	options policy.ApplyOptions
	asJSON  bool
	tools   []string
}

func newApply() *cobra.Command {
	verb := &applyVerb{}
	command := &cobra.Command{
		Use:     "apply [DIR]",
		GroupID: groupPeople,
		Short:   "Write the policy into each package manager's own settings",
		Long: `Writes the policy of DIR or the current directory into the settings of the package managers and
update bots that the project uses, so that it holds for every install.

Comments and stricter settings stay, a second run changes nothing, and all files are written or none.`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirs,
		RunE:              verb.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&verb.options.DryRun, "dry-run", false, "show the changes as a diff, and make none")
	flags.BoolVar(&verb.options.User, "user", false, "write your own policy into your own settings")
	flags.StringSliceVar(&verb.tools, "for", nil, "take `tool@version` for the version in use; may be repeated")
	flags.BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	return command
}

func (v *applyVerb) run(_ *cobra.Command, args []string) (err error) {
	if v.options.Versions, err = policy.ParseVersions(v.tools); err != nil {
		return fmt.Errorf("--for: %w", err)
	}
	switch {
	case v.options.User && len(args) > 0:
		return errors.New("--user takes no directory")
	case v.options.User && ownDirs().Config == "":
		return errNoHome()
	}
	dir, err := existingDir(cmp.Or(args...))
	if err != nil {
		return err
	}
	return v.runIn(dir)
}

func (v *applyVerb) apply(dir string) (policy.Application, error) {
	judge, err := policy.New(policy.Options{})
	if err != nil {
		return policy.Application{}, fail(exitFailed, finding.InternalError, err, "")
	}
	return judge.Apply(dir, v.options), nil
}

func (v *applyVerb) runIn(dir string) error {
	a, err := v.apply(dir)
	if err != nil {
		return err
	}
	if v.asJSON {
		return printJSON(a, exitFor(a.Errors))
	}
	switch out := screen.For(os.Stdout); {
	case len(a.Errors) > 0:
	case len(a.Tools) == 0:
		out.Prose("", "No package manager was found. If the projects are in subdirectories, list them under projects in "+*a.Policy+".")
	case a.DryRun:
		var diff strings.Builder
		for _, file := range a.Files {
			diff.WriteString(file.Diff)
		}
		printDiff(out, diff.String())
	default:
		printApplied(out, a)
	}
	screen.For(os.Stderr).Remarks(slices.Concat(a.Notices, a.Errors)...)
	return exitWith(exitFor(a.Errors))
}

func printDiff(out *screen.Screen, diff string) {
	for line := range strings.Lines(cmp.Or(diff, "Nothing would change.")) {
		style := map[byte]screen.Style{'+': screen.Good, '-': screen.Bad, '@': screen.Aside}[line[0]]
		out.Line(out.Paint(strings.TrimSuffix(line, "\n"), style))
	}
}

func printApplied(out *screen.Screen, a policy.Application) {
	var tools []string
	for _, tool := range a.Tools {
		name := strings.TrimSpace(tool.Title + " " + tool.Version)
		if tool.Origin == native.Unknown && tool.Tool != native.Renovate && tool.Tool != native.Dependabot {
			name += " (taken to be current)"
		}
		if !slices.Contains(tools, name) {
			tools = append(tools, name)
		}
	}
	out.Prose("", "Applied "+out.Paint(*a.Policy, screen.Strong)+" to "+strings.Join(tools, ", ")+".")
	var table rows
	for _, file := range a.Files {
		var keys []string
		for _, change := range file.Changes {
			if !slices.Contains(keys, change.Key) {
				keys = append(keys, change.Key)
			}
		}
		style := screen.Good
		if file.Status == policy.Unchanged {
			style = screen.Faint
		}
		table = append(table, []string{file.Path, out.Paint(string(file.Status), style), strings.Join(keys, ", ")})
	}
	out.Table(table)
	if len(a.Changed()) == 0 {
		out.Line("Nothing changed.")
	}
}
