// Package cli is curfew's command line. Each verb reads its flags, calls the
// policy and prints the result: none decides anything.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/cmd/internal/version"
)

// Exit codes. Claude Code blocks a call whose hook exits with exitUsage.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// The sections of the help.
const (
	groupPeople = "people"
	groupAgents = "agents"
)

// Run carries out a command line and returns its exit code.
func Run(args []string) int {
	root := newRoot(args)
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if err == nil {
		return exitOK
	}
	failed, ok := errors.AsType[*failure](err)
	if !ok {
		failed = usage(command, err) // the verbs return only failures, so this is cobra's
	}
	failed.print(wantsJSON(command, args))
	return failed.exit
}

func newRoot(args []string) *cobra.Command {
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // on Windows it would list all processes at each start
	root := &cobra.Command{
		Use:   "curfew",
		Short: "Reads a coding agent's shell commands before they run",
		Long: `curfew reads each shell command before a coding agent runs it, as the shell and the
package manager would, and answers deny, ask or nothing, with a reason the agent can act on.`,
		Example: `  curfew setup                       guard Claude Code in this project
  curfew explain 'npm i left-pad'    see how a command is read and answered
  curfew check zod@4 pypi:requests   check packages by name`,
		Version:       version.Number,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(command *cobra.Command, _ []string) error {
			// Agents that read Claude Code's settings may drop the hook's arguments.
			if !screen.IsTerminal(os.Stdin) {
				input := bufio.NewReader(os.Stdin)
				if _, err := input.Peek(1); err == nil {
					return (&hookDoor{guards: everyGuard}).answer(command.Context(), input)
				}
			}
			return command.Help()
		},
	}
	root.AddGroup(&cobra.Group{ID: groupPeople, Title: "Commands:"}, &cobra.Group{ID: groupAgents, Title: "Started by an agent:"})
	root.AddCommand(newSetup(), newExplain(), newCheck(args), newInit(), newPolicy(), newApply(), newDoctor(), newApprovals(), newLog(), newOSV(), newHook(args), newMCP())
	return root
}

// printJSON prints a verb's document, and ends with exit.
func printJSON(document any, exit int) error {
	if err := screen.WriteJSON(os.Stdout, document); err != nil {
		return fail(exitFailed, codeCannotWrite, fmt.Errorf("cannot print the result: %w", err), "")
	}
	return exitWith(exit)
}
