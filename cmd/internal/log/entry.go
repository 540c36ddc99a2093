package log

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"curfew/expand/host"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// NewEntry returns the entry for a call that was stopped or warned about. Of
// what a file or an MCP tool was given, it keeps nothing.
func NewEntry(now time.Time, project string, call tool.Call, verdict policy.Verdict) Entry {
	entry := Entry{
		Time: now.UTC().Truncate(time.Millisecond), Project: safetext.Clean(project), Tool: safetext.Clean(call.Name),
		// Masking comes first: a secret that was cut short would not be recognised.
		Call:   safetext.Clean(policy.Mask(cmp.Or(call.Command, call.Path, call.URL))),
		Codes:  []finding.Code{},
		Answer: [...]Answer{finding.Pass: Warned, finding.Ask: Asked, finding.Deny: Denied}[verdict.Decision],
	}
	add := func(code finding.Code) {
		if !slices.Contains(entry.Codes, code) {
			entry.Codes = append(entry.Codes, code)
		}
	}
	for _, f := range verdict.Findings {
		add(f.Code)
	}
	for _, n := range verdict.Notices {
		if n.Level != finding.Note {
			add(n.Code)
		}
	}
	return entry
}

// A Filter chooses entries. Each field that is set must hold.
type Filter struct {
	Since, Until time.Time
	Project      string // the entry's project is this directory or lies under it
	Codes        []finding.Code
}

// Apply returns the entries that the filter chooses.
func (f Filter) Apply(entries []Entry) []Entry {
	h := host.Local()
	wanted := func(code finding.Code) bool { return slices.Contains(f.Codes, code) }
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		return e.Time.Before(f.Since) || !f.Until.IsZero() && !e.Time.Before(f.Until) ||
			f.Project != "" && !h.Within(h.Clean(safetext.Clean(f.Project)), h.Clean(e.Project)) ||
			len(f.Codes) > 0 && !slices.ContainsFunc(e.Codes, wanted)
	})
}

// A Tally says in how many calls a code came up.
type Tally struct {
	Code  finding.Code `json:"code"`
	Count int          `json:"count"`
}

// Summarize counts the codes of entries, the most frequent first.
func Summarize(entries []Entry) []Tally {
	counts := map[finding.Code]int{}
	for _, entry := range entries {
		for _, code := range entry.Codes {
			counts[code]++
		}
	}
	tallies := []Tally{}
	for _, code := range slices.Sorted(maps.Keys(counts)) {
		tallies = append(tallies, Tally{code, counts[code]})
	}
	slices.SortStableFunc(tallies, func(a, b Tally) int { return b.Count - a.Count })
	return tallies
}
