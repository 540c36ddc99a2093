package cli

import (
	"cmp"
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/mcpserver"
	"curfew/policy/finding"
)

func newMCP() *cobra.Command {
	var l lookups
	command := &cobra.Command{
		Use:     "mcp",
		GroupID: groupAgents,
		Short:   "Serve the checks to an MCP client, over standard input and output",
		Long: `Serves three read-only tools to an MCP client, over standard input and output:
check_packages, check_command and explain_policy.`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, _ []string) error {
			project, err := existingDir(cmp.Or(l.dir, l.agentProject()))
			if err != nil {
				return err
			}
			judge, err := l.judge(project)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			if err := mcpserver.Serve(ctx, judge, project, os.Stdin, os.Stdout); err != nil {
				return fail(exitFailed, finding.InternalError, err, "")
			}
			return nil
		},
	}
	l.register(command, "the project's `directory` (default: CLAUDE_PROJECT_DIR, else the current one)")
	return command
}

func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}
