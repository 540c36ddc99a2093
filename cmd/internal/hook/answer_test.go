package hook

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"curfew/policy"
	"curfew/policy/finding"
)

// writes keeps each write apart.
type writes []string

func (w *writes) Write(data []byte) (int, error) {
	*w = append(*w, string(data))
	return len(data), nil
}

func TestWriteAnswer(t *testing.T) {
	verdict := func(code finding.Code, decision finding.Decision) policy.Verdict {
		return policy.Verdict{Decision: decision, Findings: []finding.Finding{{Code: code, Decision: decision, Message: "M."}}}
	}
	for _, tc := range []struct {
		verdict policy.Verdict
		want    string
	}{
		{policy.Verdict{}, ""},
		{policy.Verdict{Allow: true}, `[{"hookEventName":"PreToolUse","permissionDecision":"allow"}]`},
		{verdict("c", finding.Pass), `[{"hookEventName":"PreToolUse","additionalContext":"[c] M."}]`},
		{verdict("c", finding.Deny), `[{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"[c] M."}]`},
		{verdict("c", finding.Ask), `[{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"[c] M.",` +
			`"additionalContext":"` + strings.TrimSpace(askedPreamble) + `\n[c] M."}]`},
		{verdict(finding.ServiceUnreachable, finding.Pass), `["curfew: M.",{"hookEventName":"PreToolUse","additionalContext":"[service-unreachable] M."}]`},
	} {
		var out writes
		if err := WriteAnswer(&out, tc.verdict); err != nil {
			t.Fatal(err)
		}
		for i, text := range out {
			out[i] = gjson.Get(text, "[systemMessage,hookSpecificOutput]").Raw
		}
		if got := strings.Join(out, " and "); got != tc.want {
			t.Errorf("got %s, want %s", got, tc.want)
		}
	}
}
