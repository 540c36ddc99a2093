package hook

import (
	"encoding/json"
	"fmt"
	"io"

	"curfew/policy"
	"curfew/policy/finding"
)

type answer struct {
	Output struct {
		Event    string           `json:"hookEventName"`
		Decision finding.Decision `json:"permissionDecision,omitzero"`
		Reason   string           `json:"permissionDecisionReason,omitempty"`
		Context  string           `json:"additionalContext,omitempty"`
	} `json:"hookSpecificOutput"`
}

// WriteAnswer answers a PreToolUse event. No objection is no output, since
// "allow" would skip the user's own prompts. Anything else is one object in one
// write: the client lets a call through on half an answer.
func WriteAnswer(w io.Writer, verdict policy.Verdict) error {
	var a answer
	a.Output.Event, a.Output.Decision = PreToolUse, verdict.Decision
	a.Output.Reason, a.Output.Context = verdict.Reason(), verdict.Context()
	if verdict.Decision == finding.Pass && a.Output.Context == "" {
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
