package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"curfew/cmd/internal/explain"
	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/screen"
	"curfew/internal/safetext"
)

type explainVerb struct {
	lookups
	shell  string
	asJSON bool
}

func newExplain() *cobra.Command {
	verb := &explainVerb{}
	command := &cobra.Command{
		Use:     "explain COMMAND",
		GroupID: groupPeople,
		Short:   "Show how a command is read, and why it gets its answer",
		Long: `Shows how a command is read, and why it gets the answer that the hook would give.
The command is never run. Give it as one quoted argument, or as - to read it from standard input.

Exits with 0 whatever the answer.`,
		Example: `  curfew explain 'cd web && sudo npm i left-pad "$EXTRA"'
  curfew explain --shell powershell --offline - < setup.ps1`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("give the command as one quoted argument, as in: curfew explain 'npm i left-pad'")
			}
			return nil
		},
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              verb.run,
	}
	flags := command.Flags()
	flags.StringVar(&verb.shell, "shell", "bash", "the `shell` that would read it: "+strings.Join(explain.ShellNames(), ", "))
	flags.BoolVar(&verb.asJSON, "json", false, "print one JSON document")
	flags.BoolVar(&verb.options.Offline, "offline", false, "make no request: only cached facts and local data count")
	verb.register(command, "read the command as if it ran in this `directory`")
	completeFlag(command, "shell", explain.ShellNames()...)
	return command
}

func (v *explainVerb) run(command *cobra.Command, args []string) error {
	judge, err := v.judge(v.agentProject())
	if err != nil {
		return err
	}
	dir, err := existingDir(v.dir)
	if err != nil {
		return err
	}
	call, err := explain.NewCall(v.shell, args[0], dir)
	if err != nil {
		return err
	}
	if call.Command == "-" {
		// The policy refuses a command far shorter than the largest event, so cutting one off hides nothing.
		text, err := io.ReadAll(transform.NewReader(io.LimitReader(os.Stdin, hook.MaxEventSize), unicode.BOMOverride(transform.Nop)))
		if err != nil {
			return fmt.Errorf("cannot read the command: %w", err)
		}
		call.Command = string(text)
	}
	verdict := judge.Explain(command.Context(), call)
	if v.asJSON {
		return printJSON(explain.NewDocument(verdict, safetext.Redact), exitOK)
	}
	explain.Print(screen.For(os.Stdout), call, verdict)
	return nil
}
