package policy

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy/action"
	"curfew/policy/finding"
)

// A Verdict is the answer to a tool call, with all that led to it. Its lists, but
// for Actions, are never nil. Only the text in Trace is not yet safe to print.
type Verdict struct {
	Decision finding.Decision
	// Allow is set for a call that passes, where the user has asked that what the
	// decision service allows skips their own prompts.
	Allow bool
	// Actions are what the call does. Only [Judge.Explain] lists them.
	Actions []action.Action
	// Findings holds every finding, those of Packages too, the strictest first.
	Findings []finding.Finding
	Packages []finding.Package
	Notices  []finding.Notice
	// Errors are the policies that cannot be used. Each is also among Findings
	// where it bears on the call.
	Errors []finding.Notice
	// Trace is how the command was read. It is empty for other tools.
	Trace *trace.Trace
}

// Reason tells the model why the call is denied or needs the user's consent. It
// is "" for a call that passes.
func (v Verdict) Reason() string {
	if v.Decision == finding.Pass {
		return ""
	}
	return paragraph(v.lines(v.Decision))
}

// Context gives the model the warnings about the call. It is "" if there are none.
func (v Verdict) Context() string {
	lines := v.lines(finding.Pass)
	for _, notice := range v.Notices {
		// Data that was there and is damaged must not fail in silence.
		if notice.Level == finding.Warning || notice.Code == finding.OSVDataUnreadable {
			lines = append(lines, notice.String())
		}
	}
	return paragraph(lines)
}

func (v Verdict) lines(decision finding.Decision) []string {
	var lines []string
	said := map[string]bool{}
	for _, f := range v.Findings {
		if line := f.String(); f.Decision == decision && !said[line] {
			lines, said[line] = append(lines, line), true
		}
	}
	return lines
}

// paragraph joins as many whole lines as an answer has room for.
func paragraph(lines []string) string {
	const limit, roomForCount = 4000, 30
	size := 0
	for i, line := range lines {
		if size += utf8.RuneCountInString(line) + 1; size > limit-roomForCount && i > 0 {
			lines = append(lines[:i:i], fmt.Sprintf("And %d more.", len(lines)-i))
			break
		}
	}
	return safetext.Cut(strings.Join(lines, "\n"), limit)
}
