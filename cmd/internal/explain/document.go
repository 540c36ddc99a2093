// Package explain shows how a command was read and why it got its answer: as
// text for a person, and as a JSON document for a program.
package explain

import (
	"fmt"

	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/action"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// ShellNames lists the shells by the names that people and agents give them.
func ShellNames() []string { return []string{"bash", "sh", "powershell", "cmd"} }

// NewCall returns the tool call that would run a command in dir, in the shell with one of [ShellNames].
func NewCall(shell, command, dir string) (tool.Call, error) {
	call := tool.Call{Kind: tool.Shell, Name: "Bash", Command: command, Dir: dir}
	switch shell {
	case "bash":
	case "sh":
		call.Shell = trace.POSIX
	case "powershell":
		call.Name, call.Shell = "PowerShell", trace.PowerShell
	case "cmd":
		call.Shell = trace.Cmd
	default:
		return call, fmt.Errorf("the shell must be bash, sh, powershell or cmd, not %s", safetext.Quote(shell))
	}
	return call, nil
}

// A Document is the JSON form of a verdict.
type Document struct {
	SchemaVersion int               `json:"schemaVersion"`
	Decision      finding.Decision  `json:"decision"`
	Commands      []Command         `json:"commands"`
	Packages      []finding.Package `json:"packages"`
	Findings      []finding.Finding `json:"findings"`
	Actions       []action.Action   `json:"actions"`
	Notices       []finding.Notice  `json:"notices"`
	Errors        []finding.Notice  `json:"errors"`
}

// A Command is one command that may run. An unknown word or directory is nil.
type Command struct {
	Argv []*string  `json:"argv"`
	Dir  *string    `json:"dir"`
	Via  []string   `json:"via"`
	Span trace.Span `json:"span"`
	// File is the script or manifest that holds the command, unless the line itself does.
	File string `json:"file,omitempty"`
}

// NewDocument returns the document of a verdict. The words of the line itself
// pass through show. Those from a file are a repository's text, and are always cleaned.
func NewDocument(verdict policy.Verdict, show func(string) string) Document {
	doc := Document{
		SchemaVersion: policy.SchemaVersion,
		Decision:      verdict.Decision,
		Commands:      []Command{},
		Packages:      verdict.Packages,
		Findings:      verdict.Findings,
		Actions:       append([]action.Action{}, verdict.Actions...),
		Notices:       verdict.Notices,
		Errors:        verdict.Errors,
	}
	for _, command := range programs(verdict.Trace) {
		if command.Origin.File == "" {
			doc.Commands = append(doc.Commands, describe(command, show))
		} else {
			doc.Commands = append(doc.Commands, describe(command, safetext.Clean))
		}
	}
	return doc
}

func describe(command *trace.Command, show func(string) string) Command {
	known := func(word trace.Word) *string {
		if text, ok := word.Known(); ok {
			return new(show(policy.Mask(text)))
		}
		return nil
	}
	c := Command{Dir: known(command.Dir), Via: []string{}, Span: command.Span, File: show(command.Origin.File)}
	for _, word := range command.Args {
		c.Argv = append(c.Argv, known(word))
	}
	for _, name := range command.Via() {
		c.Via = append(c.Via, show(name))
	}
	return c
}

// programs returns the commands that start something, which a lone redirection does not.
func programs(t *trace.Trace) []*trace.Command {
	var commands []*trace.Command
	for _, command := range t.Commands {
		if len(command.Args) > 0 {
			commands = append(commands, command)
		}
	}
	return commands
}
