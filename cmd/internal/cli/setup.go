package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"curfew/cmd/internal/screen"
	"curfew/cmd/internal/setup"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

type setupVerb struct {
	user, uninstall, dryRun, offline, vulnify bool
	options                                   setup.Options

	out     *screen.Screen
	project string
	machine setup.Machine
}

func newSetup() *cobra.Command {
	verb := &setupVerb{}
	command := &cobra.Command{
		Use:     "setup",
		GroupID: groupPeople,
		Short:   "Add the hook, the MCP server and the skill to Claude Code",
		Long: `Adds the hook, the MCP server and the skill to Claude Code's settings for the project in the
current directory, fetches the malware data, and tries the hook.

Every other setting and comment stays as it is, and a second run changes nothing.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              verb.run,
	}
	flags := command.Flags()
	flags.BoolVar(&verb.user, "user", false, "use your own settings, which apply in every project")
	flags.BoolVar(&verb.uninstall, "uninstall", false, "take them out again")
	flags.BoolVar(&verb.dryRun, "dry-run", false, "show the changes as a diff, and make none")
	flags.BoolVar(&verb.offline, "offline", false, "do not fetch the malware data")
	flags.BoolVar(&verb.options.ReplaceDepcurfew, "replace-depcurfew", false, "replace depcurfew's hook without asking")
	flags.BoolVar(&verb.vulnify, "vulnify", false, "store a key for Vulnify's decision service, from "+setup.KeyVariable+" or typed")
	registerJobs(command, &verb.options.Jobs)
	flags.SortFlags = false
	return command
}

func (v *setupVerb) run(command *cobra.Command, _ []string) error {
	ctx := command.Context()
	v.out, v.machine = screen.For(os.Stdout), setup.ThisMachine()
	v.project = absolute(os.Getenv("CLAUDE_PROJECT_DIR"))
	target := setup.Project(v.project)
	switch {
	case v.user && v.machine.Home == "":
		return errNoHome()
	case v.machine.Binary == "" && !v.machine.OnPath && !v.uninstall && !v.dryRun:
		return fail(exitFailed, codeNotInstalled, errors.New("this binary is a temporary one, so the hook would soon lose it"),
			"Run `go install ./cmd/curfew`, and then `curfew setup` in your project.")
	case v.user:
		target = setup.User(v.machine.Home, os.Getenv("CLAUDE_CONFIG_DIR"))
	}
	if v.vulnify && !v.uninstall {
		var err error
		if v.options.ServiceKey, err = readServiceKey(); err != nil {
			return fail(exitFailed, codeKeyMissing, err, "Set "+setup.KeyVariable+", or run this in a terminal and type the key.")
		}
	}
	plan, err := v.plan(command, target)
	if err != nil {
		return fail(exitFailed, codeCannotEdit, err, "Nothing was changed. Mend the file, and run this again.")
	}
	if v.dryRun {
		v.printDiff(plan)
		return nil
	}
	if err := plan.Commit(); err != nil {
		return fail(exitFailed, codeCannotWrite, err, "")
	}
	v.printParts(plan)
	if v.uninstall {
		return nil
	}
	v.out.Heading("Malware data")
	if v.offline {
		v.out.Prose("  ", "Not fetched. `curfew osv update` does that.")
	} else {
		v.fetchMalware(ctx)
	}
	if updatesInBackground() {
		v.out.Prose("  ", "When a session starts, the hook refreshes it in the background, at most once a day. Set "+noUpdate+"=1 to turn that off.")
	}
	if err := v.conclude(ctx, plan); err != nil {
		return err
	}
	return v.offerToApply()
}

func (v *setupVerb) plan(command *cobra.Command, target setup.Target) (*setup.Plan, error) {
	plan, err := setup.Open(v.machine, target)
	if err != nil {
		return nil, err
	}
	if v.uninstall {
		return plan, plan.Uninstall()
	}
	if file := plan.Depcurfew(); file != "" && !v.options.ReplaceDepcurfew {
		v.options.ReplaceDepcurfew = v.offerToReplace(file)
	}
	// A job stays as it was unless its flag is given, as in --format=false.
	chosen, earlier, given := &v.options.Jobs, plan.Jobs(), command.Flags().Changed
	chosen.Format = chosen.Format || earlier.Format && !given("format")
	chosen.Typecheck = chosen.Typecheck || earlier.Typecheck && !given("typecheck")
	chosen.Timer = chosen.Timer || earlier.Timer && !given("timer")
	return plan, plan.Install(command.Context(), v.options)
}

func readServiceKey() (string, error) {
	key := os.Getenv(setup.KeyVariable)
	if key == "" && screen.IsTerminal(os.Stdin) {
		fmt.Fprint(os.Stderr, "Vulnify API key (hidden): ")
		typed, err := term.ReadPassword(int(os.Stdin.Fd()))
		if fmt.Fprintln(os.Stderr); err != nil {
			return "", err
		}
		key = string(typed)
	}
	if key = strings.TrimSpace(key); key == "" {
		return "", errors.New("no key was given")
	}
	return key, nil
}

func (v *setupVerb) offerToReplace(file string) bool {
	offer := v.name(file) + " has depcurfew's hook. curfew makes the same checks and reads the same policy."
	if !attended() {
		v.out.Prose("", offer+" To replace it, run this with --replace-depcurfew.\n")
		return false
	}
	v.out.Prose("", offer)
	return v.confirm("Replace it?")
}

// offerToApply offers to write the policy into the managers' settings, if that would change any.
func (v *setupVerb) offerToApply() error {
	apply := &applyVerb{options: policy.ApplyOptions{User: v.user, DryRun: true}}
	planned, err := apply.apply(v.project)
	if err != nil {
		return err
	}
	flag, files := "", planned.Changed()
	if v.user {
		flag = " --user"
	}
	if len(files) == 0 && len(planned.Errors) == 0 {
		return nil
	}
	v.out.Heading("Package managers")
	v.out.Prose("  ", "The hook guards the agent. The managers' own settings hold for every install, yours and CI's too.")
	switch {
	case len(planned.Errors) > 0 && planned.Errors[0].Code == finding.PolicyMissing:
		v.out.Prose("  ", "Run `curfew init"+flag+"` and then `curfew apply"+flag+"` to write a policy into them.")
	case len(planned.Errors) > 0 || !attended():
		v.out.Prose("  ", "Run `curfew apply"+flag+"` to write the policy into them, or add --dry-run to see the changes first.")
	case v.confirm("  Write the policy into " + strings.Join(files, ", ") + "?"):
		apply.options.DryRun = false
		return apply.runIn(v.project)
	}
	return nil
}

// attended reports whether a person can be asked.
func attended() bool { return screen.IsTerminal(os.Stdin) && screen.IsTerminal(os.Stdout) }

func (v *setupVerb) confirm(question string) bool {
	_, _ = fmt.Fprint(v.out, question+" [Y/n] ")
	answer, err := bufio.NewReader(os.Stdin).ReadString('\n')
	v.out.Line()
	return err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// name returns a file's path as a person would write it.
func (v *setupVerb) name(path string) string {
	base, prefix := v.project, ""
	if v.user {
		base, prefix = v.machine.Home, "~/"
	}
	if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
		path = prefix + filepath.ToSlash(relative)
	}
	return safetext.Escape(path)
}

func (v *setupVerb) printDiff(plan *setup.Plan) {
	var diff strings.Builder
	for _, part := range plan.Parts() {
		diff.WriteString(part.Diff(v.name(part.Path)))
	}
	printDiff(v.out, diff.String())
	warn(plan.Warnings...)
}

func (v *setupVerb) printParts(plan *setup.Plan) {
	var table rows
	for _, part := range plan.Parts() {
		done := v.out.Paint("updated", screen.Good)
		switch {
		case !part.Changed():
			done = v.out.Paint("unchanged", screen.Faint)
		case !part.After.Exists:
			done = v.out.Paint("removed", screen.Good)
		case !part.Before.Exists:
			done = v.out.Paint("created", screen.Good)
		}
		table = append(table, []string{part.Purpose, v.name(part.Path), done})
	}
	place := safetext.Escape(v.project)
	if v.user {
		place = "every project"
	}
	v.out.Line(v.out.Paint("Claude Code", screen.Strong), " in ", place)
	v.out.Table(table)
	warn(plan.Warnings...)
}

// fetchMalware refreshes the data from its last source, or downloads it. Setup succeeds without it.
func (v *setupVerb) fetchMalware(ctx context.Context) {
	store := malware.Open(ownDirs().Cache)
	missing := func(e spec.Ecosystem) bool {
		_, err := store.Status(e)
		return err != nil
	}
	complete := !slices.ContainsFunc(malware.Ecosystems(), missing)
	_ = store.Close() // it was only read

	result := updateMalware(ctx, malware.UpdateOptions{Refresh: complete}, true)
	v.out.Table(result.rows())
	if len(result.Errors) > 0 {
		v.out.Prose("  ", v.out.Paint("Not fetched", screen.Caution)+" ("+result.Errors[0].Message+").")
		v.out.Prose("  ", "The other checks work without it. Run `curfew osv update` to try again.")
	}
}

// conclude runs the hook as it was installed, and says what it guards.
func (v *setupVerb) conclude(ctx context.Context, plan *setup.Plan) error {
	warning, err := plan.Try(ctx, v.project)
	if err != nil {
		return fail(exitFailed, codeHookFailed, fmt.Errorf("the hook is registered, but failed on a harmless call: %w", err),
			"Claude Code will block commands until this is mended. The same command with --uninstall takes the hook out.")
	}
	v.out.Heading("Now guarded")
	v.out.Prose("  ", "The hook ran, and answered a harmless call. From the next session on, it reads each command of the Bash, "+
		"PowerShell and Monitor tools, and stops installs of known malware, of look-alike or invented names, and of what the policy forbids:")
	judge, err := policy.New(policy.Options{Project: v.project})
	if err != nil {
		return fail(exitFailed, finding.InternalError, err, "")
	}
	if description := judge.Describe(v.project); len(description.Errors) == 0 {
		v.out.Line()
		v.out.Table(append(policyRows(description), v.extraRows()...))
	}
	if warning != "" {
		warn(warning)
	}
	return nil
}

func (v *setupVerb) extraRows() (table rows) {
	if v.options.Jobs.Format {
		table.add("After a write", "the project's formatter")
	}
	if v.options.Jobs.Typecheck {
		table.add("After a turn", "the project's tsc, if TypeScript changed")
	}
	if v.options.Jobs.Timer {
		table.add("After a turn", "the time that it took")
	}
	if v.vulnify {
		table.add("Actions", "decided by Vulnify")
	}
	return table
}

func warn(warnings ...string) {
	s := screen.For(os.Stderr)
	for _, warning := range warnings {
		s.Prose(s.Paint("warning:", screen.Caution, screen.Strong)+" ", safetext.Clean(warning))
	}
}
