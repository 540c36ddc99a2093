package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/jobs"
	"curfew/cmd/internal/log"
	"curfew/cmd/internal/screen"
	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// guards says which guards a hook runs.
type guards uint8

const (
	everyGuard guards = iota
	packageGuard
)

// A hookDoor answers one event.
type hookDoor struct {
	lookups
	guards guards
	jobs   jobs.Choice
	// fault is what is wrong with the hook's own command line. It must not end in a
	// usage error, since that exit code would block every call, `ls` included.
	fault error
}

func newHook(args []string) *cobra.Command {
	door := &hookDoor{guards: everyGuard}
	command := &cobra.Command{
		Use:     "hook",
		GroupID: groupAgents,
		Short:   "Answer one Claude Code hook event, read from standard input",
		Long: `Answers one Claude Code hook event, read from standard input. "curfew setup" registers it.

A tool call is denied, put to the user, or let through in silence. At the start of a session
the malware data is refreshed in the background, unless CURFEW_NO_UPDATE is set.`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, extra []string) error {
			door.refuseArguments(extra)
			return door.run(command.Context())
		},
	}
	registerJobs(command, &door.jobs)
	door.register(command, "judge calls as if they ran in this `directory`")
	command.SetFlagErrorFunc(func(command *cobra.Command, fault error) error {
		door.tolerate(command, args, fault)
		return door.run(command.Context())
	})
	return command
}

// tolerate notes a faulty flag, and reads the others as if it were not there.
func (d *hookDoor) tolerate(command *cobra.Command, args []string, fault error) {
	d.fault = fault
	command.Flags().ParseErrorsAllowlist.UnknownFlags = true
	_ = command.Flags().Parse(args) // one fault is enough to report
}

func (d *hookDoor) refuseArguments(extra []string) {
	if len(extra) > 0 {
		d.fault = fmt.Errorf("unexpected argument %q", extra[0])
	}
}

func (d *hookDoor) run(ctx context.Context) error {
	if screen.IsTerminal(os.Stdin) {
		return unreadableEvent(errors.New("a terminal"))
	}
	return d.answer(ctx, os.Stdin)
}

func unreadableEvent(got error) error {
	return fail(exitUsage, codeEventUnreadable, fmt.Errorf("curfew expected a hook event on standard input, and got %w", got),
		"Claude Code runs this hook with one JSON event on standard input. To try a command by hand, use `curfew explain`.")
}

func (d *hookDoor) answer(ctx context.Context, input io.Reader) error {
	event, err := hook.ReadEvent(input)
	if err != nil {
		return unreadableEvent(err)
	}
	event.Call.Dir = absolute(cmp.Or(d.dir, event.Call.Dir))
	switch {
	case event.Name == hook.PreToolUse:
		return d.beforeTool(ctx, event)
	case d.guards == packageGuard:
	case event.Name == hook.SessionStart:
		refreshInBackground(ctx)
	default:
		_ = hook.WriteOutcome(os.Stdout, d.runJobs(ctx, event)) // a job never blocks the work by failing
	}
	return nil
}

func (d *hookDoor) beforeTool(ctx context.Context, event hook.Event) error {
	call := event.Call
	call.Hook = registration()
	if d.guards == packageGuard && call.Kind != tool.Shell && call.Name != "" {
		return nil
	}
	var verdict policy.Verdict
	switch {
	case event.Oversized:
		verdict = hook.Oversized()
	case d.guards == packageGuard:
		verdict = d.tolerantJudge().Installs(ctx, call)
	default:
		verdict = d.tolerantJudge().Call(ctx, call)
	}
	if err := hook.WriteAnswer(os.Stdout, verdict); err != nil {
		// The call must not go through as if there were no objection.
		return fail(exitUsage, codeCannotWrite, errors.New("curfew could not write its answer"), "")
	}
	if verdict.Decision != finding.Pass || verdict.Context() != "" {
		d.record(call, verdict)
	}
	return nil
}

// registration identifies the entry in the agent's settings that started this process. The agent runs equal entries once.
func registration() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, os.Args, os.Getenv("CLAUDE_PLUGIN_ROOT"))))
}

// record logs a call. A log that cannot be written changes no answer.
func (d *hookDoor) record(call tool.Call, verdict policy.Verdict) {
	if state := ownDirs().State; state != "" {
		_ = log.In(state).Append(log.NewEntry(time.Now(), realDir(d.project(call)), call, verdict))
	}
}

func (d *hookDoor) project(call tool.Call) string { return cmp.Or(d.agentProject(), call.Dir) }

func (d *hookDoor) runJobs(ctx context.Context, event hook.Event) jobs.Outcome {
	h := host.Local()
	runner := jobs.Runner{
		Choice: d.jobs, Host: h, Project: h.Clean(d.project(event.Call)), StateDir: ownDirs().State, Session: event.Session, Now: time.Now(),
	}
	switch {
	case event.Name == hook.UserPromptSubmit:
		runner.StartTurn()
	case event.Name == hook.PostToolUse && event.Call.Kind == tool.Write:
		return runner.AfterWrite(ctx, h.Join(h.Clean(event.Call.Dir), event.Call.Path))
	case event.Name == hook.Stop:
		return runner.EndTurn(ctx, event.Again)
	}
	return jobs.Outcome{}
}

// registerJobs adds the flags that turn the jobs on.
func registerJobs(command *cobra.Command, choice *jobs.Choice) {
	flags := command.Flags()
	flags.BoolVar(&choice.Format, "format", false, "format each written file with the project's Prettier, gofmt or Ruff")
	flags.BoolVar(&choice.Typecheck, "typecheck", false, "send the model back when a turn leaves TypeScript errors")
	flags.BoolVar(&choice.Timer, "timer", false, "show how long each turn took")
}

// tolerantJudge hands a fault in the flags to the policy, which then has installs ask.
func (d *hookDoor) tolerantJudge() *policy.Judge {
	if d.fault != nil {
		d.options.Fault = d.fault.Error()
	}
	judge, err := d.judge(d.agentProject())
	if err != nil {
		// The addresses are in doubt, so no package's name is sent anywhere.
		judge, _ = policy.New(policy.Options{Project: d.agentProject(), Offline: true, Fault: err.Error()})
	}
	return judge
}
