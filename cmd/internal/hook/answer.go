package hook

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"curfew/cmd/internal/jobs"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

const (
	askedPreamble = "curfew put this call to the user. If they refuse, do not reach the same end another way. The reason:\n"
	maxContext    = 4000
)

// An answer is one object, written in one write: the client lets a call through on half an answer.
type answer struct {
	Message  string `json:"systemMessage,omitempty"` // for the user alone
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Tool     struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	} `json:"hookSpecificOutput,omitzero"`
}

// WriteAnswer answers a PreToolUse event. No objection is no output, since
// "allow" would skip the user's own prompts.
func WriteAnswer(w io.Writer, verdict policy.Verdict) error {
	var a answer
	a.Tool.Reason, a.Tool.Context = verdict.Reason(), verdict.Context()
	switch {
	case verdict.Decision != finding.Pass:
		a.Tool.Decision = verdict.Decision.String()
	case verdict.Allow:
		a.Tool.Decision = "allow"
	}
	if verdict.Decision == finding.Ask {
		// The client shows a question's reason to the user alone.
		a.Tool.Context = safetext.Cut(strings.TrimSpace(askedPreamble+a.Tool.Reason+"\n"+a.Tool.Context), maxContext)
	}
	for _, f := range verdict.Findings {
		if f.Code == finding.ServiceUnreachable && f.Decision == finding.Pass {
			a.Message = "curfew: " + f.Message // the user chose to fail open, and has to know when it happens
		}
	}
	if a != (answer{}) {
		a.Tool.Event = PreToolUse
	}
	return a.write(w)
}

// WriteOutcome answers an event after a tool or a turn.
func WriteOutcome(w io.Writer, outcome jobs.Outcome) error {
	a := answer{Message: outcome.Message, Reason: outcome.Block}
	if outcome.Block != "" {
		a.Decision = "block"
	}
	return a.write(w)
}

func (a answer) write(w io.Writer) error {
	if a == (answer{}) {
		return nil
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(a)
}

// Oversized returns the verdict on an event too large to read, which the policy never sees.
func Oversized() policy.Verdict {
	return policy.Verdict{Decision: finding.Ask, Findings: []finding.Finding{{
		Code:     finding.UnreadableCommand,
		Decision: finding.Ask,
		Message:  fmt.Sprintf("The call is larger than the %d MiB that curfew reads.", MaxEventSize>>20),
		Fix:      "Split it into smaller calls.",
	}}}
}
