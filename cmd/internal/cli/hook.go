package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/screen"
	"curfew/policy"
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
	if event.Name == hook.SessionStart && d.guards == everyGuard {
		refreshInBackground(ctx)
	}
	if event.Name != hook.PreToolUse || d.guards == packageGuard && event.Call.Kind != tool.Shell && event.Call.Name != "" {
		return nil
	}
	if err := hook.WriteAnswer(os.Stdout, d.verdict(ctx, event)); err != nil {
		// The answer was an objection, so the call must not go through as if there were none.
		return fail(exitUsage, codeCannotWrite, errors.New("curfew could not write its answer"), "")
	}
	return nil
}

func (d *hookDoor) verdict(ctx context.Context, event hook.Event) policy.Verdict {
	if event.Oversized {
		return hook.Oversized()
	}
	call := event.Call
	call.Dir = absolute(cmp.Or(d.dir, call.Dir))
	judge := d.tolerantJudge()
	if d.guards == packageGuard {
		return judge.Installs(ctx, call)
	}
	return judge.Call(ctx, call)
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
