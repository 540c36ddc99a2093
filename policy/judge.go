package policy

import (
	"context"

	"curfew/expand"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// Call judges a tool call with every guard. It never fails: an error of its own
// makes an install ask.
func (j *Judge) Call(ctx context.Context, call tool.Call) Verdict { return j.Installs(ctx, call) }

// Installs judges a tool call as [Judge.Call] does, with the package guard alone.
func (j *Judge) Installs(_ context.Context, call tool.Call) Verdict {
	read := expand.Run(call.Command, expand.Options{Shell: call.Shell, Host: j.options.Host, Dir: call.Dir})
	verdict := Verdict{Trace: read}
	for _, gap := range read.Gaps {
		verdict.Decision = finding.Ask
		verdict.Findings = append(verdict.Findings, finding.Finding{Code: finding.UnreadableCommand, Decision: finding.Ask, Message: gap.Cause, Span: gap.Span})
	}
	return verdict
}
