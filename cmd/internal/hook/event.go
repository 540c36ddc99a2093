// Package hook speaks Claude Code's hook protocol: it turns an event into a
// tool call, and a verdict into an answer.
package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"curfew/expand/trace"
	"curfew/policy/tool"
)

// The events that curfew acts on.
const (
	SessionStart     = "SessionStart"
	UserPromptSubmit = "UserPromptSubmit"
	PreToolUse       = "PreToolUse"
	PostToolUse      = "PostToolUse"
	Stop             = "Stop"
)

// MaxEventSize is the most bytes of an event that are read.
const MaxEventSize = 16 << 20

// An Event is what the agent tells a hook.
type Event struct {
	Name    string
	Session string
	// Call is the tool call of PreToolUse or PostToolUse. Every event has its Dir, which may be "".
	Call tool.Call
	// Again is set for a Stop that follows one which a hook blocked.
	Again bool
	// Oversized says that the event went on past [MaxEventSize], so that Call has none of its arguments.
	Oversized bool
}

// ReadEvent reads one event. Its error says what came instead, without repeating any of it.
func ReadEvent(r io.Reader) (Event, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, 64<<10)) // pages that stay untouched cost nothing
	if _, err := buffer.ReadFrom(io.LimitReader(r, MaxEventSize+1)); err != nil {
		return Event{}, fmt.Errorf("a read error (%w)", err)
	}
	oversized := buffer.Len() > MaxEventSize
	data := bytes.TrimSpace(bytes.TrimPrefix(buffer.Bytes(), []byte("\uFEFF")))
	switch {
	case oversized:
		// The client counts a hook that leaves its input unread as failed.
		_, _ = io.CopyN(io.Discard, r, 64*MaxEventSize)
	case len(data) == 0:
		return Event{}, errors.New("nothing")
	case !json.Valid(data):
		return Event{}, fmt.Errorf("%d bytes that are not JSON", len(data))
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		return Event{}, errors.New("something other than a JSON object")
	}
	return translate(objectOf(gjson.ParseBytes(data)), oversized)
}

func translate(fields object, oversized bool) (Event, error) {
	name := fields["tool_name"].Str
	event := Event{
		Name: fields["hook_event_name"].Str, Session: fields["session_id"].Str, Again: fields["stop_hook_active"].Bool(), Oversized: oversized,
		Call: tool.Call{Kind: kindOf(name), Name: name, ID: fields["tool_use_id"].Str, Dir: fields["cwd"].Str},
	}
	if event.Name == "" && (name != "" || oversized) {
		event.Name = PreToolUse // in doubt, a tool call is judged
	}
	if oversized {
		return event, nil
	}
	event.Call.Input = json.RawMessage(fields["tool_input"].Raw)
	if err := fill(&event.Call, objectOf(fields["tool_input"])); err != nil && event.Name == PreToolUse {
		return event, err
	}
	return event, nil
}

func kindOf(name string) tool.Kind {
	switch name {
	case "Bash", "PowerShell", "Monitor":
		return tool.Shell
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return tool.Write
	case "WebFetch":
		return tool.Fetch
	}
	if strings.HasPrefix(name, "mcp__") {
		return tool.MCP
	}
	return tool.Other
}

// fill copies into a call the arguments that its kind of tool has.
func fill(call *tool.Call, input object) error {
	switch call.Kind {
	case tool.Shell:
		command := input["command"]
		if call.Name == "Monitor" && command.Type == gjson.Null && input["ws"].IsObject() {
			call.Kind = tool.Other // it watches a WebSocket, and runs nothing
			return nil
		}
		if command.Type != gjson.String {
			return fmt.Errorf("a %s call whose tool_input.command is not a string", call.Name)
		}
		call.Command = command.Str
		call.Background = call.Name == "Monitor" || input["run_in_background"].Bool()
		if call.Name == "PowerShell" {
			call.Shell = trace.PowerShell
		}
	case tool.Write:
		call.Path = input["file_path"].Str
		if call.Name == "NotebookEdit" {
			call.Path = input["notebook_path"].Str
		}
		call.Texts = input.texts("content", "new_string", "new_source")
		for _, edit := range input["edits"].Array() {
			call.Texts = append(call.Texts, objectOf(edit).texts("new_string")...)
		}
	case tool.Fetch:
		call.URL = input["url"].Str
	}
	return nil
}

// An object holds members as JavaScript reads them: names count in their exact
// case, and of two with one name the last. encoding/json would let a member
// "Command" stand in for the "command" that runs.
type object map[string]gjson.Result

func objectOf(value gjson.Result) object {
	members := object{}
	if value.IsObject() {
		value.ForEach(func(name, member gjson.Result) bool {
			members[name.Str] = member
			return true
		})
	}
	return members
}

// texts returns those of the named members that are strings.
func (o object) texts(names ...string) []string {
	var texts []string
	for _, name := range names {
		if o[name].Type == gjson.String {
			texts = append(texts, o[name].Str)
		}
	}
	return texts
}
