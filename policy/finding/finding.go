// Package finding holds what curfew has to say, as data: findings about a tool
// call or a package, and notices about curfew's own state.
//
// The JSON forms are those that curfew prints. Text in the values that package
// policy returns is safe to print as it is.
package finding

import (
	"encoding/json"

	"curfew/expand/trace"
)

// A Decision is an answer to a tool call. A greater one is stricter.
type Decision uint8

// The answers to a tool call.
const (
	Pass Decision = iota // no objection
	Ask
	Deny
)

// String returns "pass", "ask" or "deny".
func (d Decision) String() string { return [...]string{"pass", "ask", "deny"}[d] }

// MarshalText implements [encoding.TextMarshaler].
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// A Level says how grave a finding or a notice is.
type Level string

// The levels, from the mildest.
const (
	Note    Level = "note"
	Warning Level = "warning"
	Error   Level = "error"
)

// A Finding is one objection to a tool call or a package, or a warning about it.
type Finding struct {
	Code Code
	// Decision is what the finding alone would lead to. Pass makes it a warning.
	Decision Decision
	// Message names the package or command and the cause, in full sentences.
	Message string
	// Fix says what to do instead.
	Fix string
	// Source names the data behind a KnownMalicious finding: "osv-local" or "osv-api".
	Source string
	// Span is the part of the command that the finding is about. It is zero
	// where there is no command.
	Span trace.Span
}

// Level returns Error for a finding that stops a call, and otherwise Warning.
func (f Finding) Level() Level {
	if f.Decision == Pass {
		return Warning
	}
	return Error
}

// String returns the finding as the model reads it.
func (f Finding) String() string { return sentence(f.Code, f.Message, f.Fix) }

// MarshalJSON implements [json.Marshaler].
func (f Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Level   Level      `json:"level"`
		Code    Code       `json:"code"`
		Message string     `json:"message"`
		Fix     string     `json:"fix"`
		Source  string     `json:"source,omitempty"`
		Span    trace.Span `json:"span,omitzero"`
	}{f.Level(), f.Code, f.Message, f.Fix, f.Source, f.Span})
}

// A Notice is about curfew's own state, such as old malware data. At the level
// Error it says why nothing could be checked.
type Notice struct {
	Level    Level    `json:"level"`
	Code     Code     `json:"code"`
	Location Location `json:"location,omitzero"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
	// Issues lists every fault of an invalid policy, each as "path: text".
	Issues []string `json:"issues,omitempty"`
}

// String returns the notice as the model reads it.
func (n Notice) String() string { return sentence(n.Code, n.Message, n.Fix) }

// Remedy returns what the user can do about the notice, or "" if its message says
// enough. Fix is for the model, which can only tell the user.
func (n Notice) Remedy() string {
	switch n.Code {
	case PolicyMissing:
		return "Run `curfew init` to give it one."
	case OSVDataMissing, OSVDataUnreadable, OSVDataOld:
		return "Run `curfew osv update`."
	case OSVCacheShared:
		return "Make the file and its directory private."
	default:
		return ""
	}
}

// A Location is a place in a file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func sentence(code Code, message, fix string) string {
	if fix == "" {
		return "[" + string(code) + "] " + message
	}
	return "[" + string(code) + "] " + message + " " + fix
}
