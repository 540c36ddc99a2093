package cli

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"curfew/cmd/internal/screen"
	"curfew/internal/phrase"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/action"
	"curfew/policy/finding"
)

func newApprovals() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "approvals",
		GroupID: groupPeople,
		Short:   "List the calls that wait for you, and approve or deny them",
		Long: `Lists the calls that an action rule has put before you. Once you approve one, the same
call in the same project gets through once, within an hour.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			approvals, err := plainJudge().Approvals()
			if err != nil {
				return fail(exitFailed, codeCannotRead, err, "")
			}
			if asJSON {
				return printApprovalsJSON(approvals...)
			}
			printApprovals(screen.For(os.Stdout), approvals)
			return nil
		},
	}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print one JSON document")
	command.AddCommand(
		newAnswer("approve ID", "Let a waiting call get through once", approve, "Ask the agent to make the same call again.", &asJSON),
		newAnswer("deny ID", "Refuse a waiting call", (*policy.Judge).Refuse, "The agent is told so if it tries again.", &asJSON),
	)
	return command
}

// plainJudge returns the judge for this machine, with no flags.
func plainJudge() *policy.Judge {
	judge, _ := policy.New(policy.Options{}) // only an address can be wrong
	return judge
}

// approve backs up the hook, which denies this command but cannot see it inside another program.
func approve(judge *policy.Judge, id string) (action.Approval, error) {
	if os.Getenv("CLAUDECODE") != "" {
		return action.Approval{}, fail(exitFailed, finding.SelfProtection,
			errors.New("a call cannot be approved from inside Claude Code"), "The user approves it from a terminal of their own.")
	}
	return judge.Approve(id)
}

func newAnswer(use, short string, answer func(*policy.Judge, string) (action.Approval, error), next string, asJSON *bool) *cobra.Command {
	return &cobra.Command{
		Use:               use,
		Short:             short,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeWaiting,
		RunE: func(_ *cobra.Command, args []string) error {
			approval, err := answer(plainJudge(), args[0])
			if failed, ok := errors.AsType[*failure](err); ok {
				return failed
			}
			switch {
			case errors.Is(err, policy.ErrNoSuchApproval):
				return fail(exitFailed, codeNoSuchApproval, err, "`curfew approvals` lists the calls that wait.")
			case err != nil:
				return fail(exitFailed, codeCannotWrite, err, "")
			case *asJSON:
				return printApprovalsJSON(approval)
			}
			s := screen.For(os.Stdout)
			printApproval(s, approval)
			s.Line(next)
			return nil
		},
	}
}

func completeWaiting(*cobra.Command, []string, string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	approvals, _ := plainJudge().Approvals() // there is then nothing to offer
	for _, a := range approvals {
		if a.Status == action.Pending {
			ids = append(ids, cobra.CompletionWithDesc(a.ID, safetext.Cut(a.Call, 60)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func printApprovalsJSON(approvals ...action.Approval) error {
	return printJSON(struct {
		SchemaVersion int               `json:"schemaVersion"`
		Approvals     []action.Approval `json:"approvals"`
	}{policy.SchemaVersion, append([]action.Approval{}, approvals...)}, exitOK)
}

func printApprovals(s *screen.Screen, approvals []action.Approval) {
	waiting := 0
	for _, a := range approvals {
		if printApproval(s, a); a.Status == action.Pending {
			waiting++
		}
	}
	if waiting == 0 {
		s.Line("No call is waiting.")
		return
	}
	s.Line(phrase.Count(waiting, "call"), " waiting. Answer with `curfew approvals approve ID` or `curfew approvals deny ID`.")
}

func printApproval(s *screen.Screen, a action.Approval) {
	style := map[action.Status]screen.Style{action.Pending: screen.Caution, action.Approved: screen.Good, action.Denied: screen.Bad}[a.Status]
	s.Line(s.Paint(a.ID, screen.Strong), "  ", s.Paint(string(a.Status), style), "  ",
		s.Paint(fmt.Sprintf("asked at %s, lapses at %s", a.Asked.Local().Format(time.TimeOnly), a.Expires.Local().Format(time.TimeOnly)), screen.Faint))
	s.Table(rows{{"Project", a.Project}, {a.Tool, a.Call}, {"Reason", a.Reason}})
	s.Line()
}
