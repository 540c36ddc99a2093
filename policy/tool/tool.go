// Package tool describes a tool call that an agent is about to make, in terms
// that hold for every agent.
package tool

import (
	"encoding/json"

	"curfew/expand/trace"
)

// A Call is one use of a tool.
type Call struct {
	Kind Kind
	// Name is the agent's name for the tool, such as "Bash" or "mcp__mail__send".
	Name string
	// ID is the agent's id for this call, or "".
	ID string
	// Hook tells apart the hooks that an agent asks about one call, where curfew is set up more than once.
	Hook string
	// Dir is the agent's working directory, an absolute path.
	Dir string

	// Command is the command line of a Shell call, and Shell is what reads it.
	Command string
	Shell   trace.Shell
	// Background is set when the agent does not wait for the command to end.
	Background bool

	// Path is the file that a Write call changes, and Texts is all the new text.
	Path  string
	Texts []string

	// URL is what a Fetch call asks for.
	URL string

	// Input holds the tool's arguments as the agent sent them.
	Input json.RawMessage
}

// A Kind says what a tool does.
type Kind uint8

// The kinds of tool.
const (
	Other Kind = iota // reads or plans, or is not known
	Shell             // runs a command line
	Write             // writes or edits a file
	Fetch             // fetches a web page
	MCP               // belongs to an MCP server
)
