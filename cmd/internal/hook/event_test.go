package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"curfew/expand/trace"
	"curfew/policy/tool"
)

func use(name, input string) string {
	return `{"hook_event_name":"PreToolUse","effort":{},"tool_name":"` + name + `","tool_input":` + input + `}`
}

var calls = []struct {
	event string
	want  tool.Call
}{
	{`{"hook_event_name":"PreToolUse","cwd":"/p","tool_use_id":"t1","tool_name":"Bash","tool_input":{"command":"a\n\u00e9"}}`,
		tool.Call{Kind: tool.Shell, ID: "t1", Dir: "/p", Command: "a\né"}},
	{"\uFEFF" + use("Bash", `{"command":"","run_in_background":true}`) + "\r\n", tool.Call{Kind: tool.Shell, Background: true}},
	{use("Bash", `{"command":"old","command":"runs","Command":"decoy"}`), tool.Call{Kind: tool.Shell, Command: "runs"}},
	{`{"tool_name":"Bash","tool_input":{"command":"a"}}`, tool.Call{Kind: tool.Shell, Command: "a"}},
	{use("Bash", `{"command":"\ud800\u000anpm i x"}`), tool.Call{Kind: tool.Shell, Command: "\uFFFD\nnpm i x"}},
	{use("PowerShell", `{"command":"a"}`), tool.Call{Kind: tool.Shell, Command: "a", Shell: trace.PowerShell}},
	{use("Monitor", `{"command":"a","ws":{}}`), tool.Call{Kind: tool.Shell, Command: "a", Background: true}},
	{use("Monitor", `{"ws":{"url":"wss://a.example"}}`), tool.Call{}},
	{use("Write", `{"file_path":"/f","content":"a"}`), tool.Call{Kind: tool.Write, Path: "/f", Texts: []string{"a"}}},
	{use("Edit", `{"file_path":"/f","old_string":"a","new_string":"b"}`), tool.Call{Kind: tool.Write, Path: "/f", Texts: []string{"b"}}},
	{use("MultiEdit", `{"file_path":"/f","edits":[{"new_string":"a"},{"new_string":"b"}]}`), tool.Call{Kind: tool.Write, Path: "/f", Texts: []string{"a", "b"}}},
	{use("NotebookEdit", `{"notebook_path":"/n","new_source":"a"}`), tool.Call{Kind: tool.Write, Path: "/n", Texts: []string{"a"}}},
	{use("WebFetch", `{"url":"https://a.example"}`), tool.Call{Kind: tool.Fetch, URL: "https://a.example"}},
	{use("mcp__db__run", `{"command":1}`), tool.Call{Kind: tool.MCP}},
	{use("Read", `null`), tool.Call{}},
	{`{"hook_event_name":"PostToolUse","tool_name":"Bash"}`, tool.Call{Kind: tool.Shell}},
}

func TestReadEvent(t *testing.T) {
	for _, tc := range calls {
		event, err := ReadEvent(strings.NewReader(tc.event))
		if diff := cmp.Diff(tc.want, event.Call, cmpopts.IgnoreFields(tool.Call{}, "Name", "Input")); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", tc.event, err, diff)
		}
	}
}

func TestUnreadableEvents(t *testing.T) {
	for event, want := range map[string]string{
		" \n":                            "nothing",
		`{"tool_name":`:                  "not JSON",
		`{} {}`:                          "not JSON",
		strings.Repeat("[", 1<<20):       "not JSON",
		`["PreToolUse"]`:                 "other than a JSON object",
		use("Bash", `{"command":["a"]}`): "Bash call whose tool_input.command",
		use("PowerShell", `"a"`):         "PowerShell call",
		use("Monitor", `{}`):             "Monitor call",
	} {
		if _, err := ReadEvent(strings.NewReader(event)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", event, err, want)
		}
	}
}

func TestOversizedEventIsDrained(t *testing.T) {
	input := strings.NewReader(use("Write", `{"content":"`+strings.Repeat("a", MaxEventSize)+`"}`))
	event, err := ReadEvent(input)
	if err != nil || !event.Oversized || event.Call.Kind != tool.Write || input.Len() > 0 {
		t.Errorf("got %+v and %v, with %d bytes unread", event, err, input.Len())
	}
}

// FuzzReadEvent holds that the command which is judged is the one that a plain JSON reader finds.
func FuzzReadEvent(f *testing.F) {
	for _, tc := range calls {
		f.Add(tc.event)
	}
	f.Fuzz(func(t *testing.T, text string) {
		event, err := ReadEvent(strings.NewReader(text))
		var plain map[string]any
		if err != nil || event.Call.Kind != tool.Shell || json.Unmarshal([]byte(text), &plain) != nil {
			return
		}
		input, _ := plain["tool_input"].(map[string]any)
		want, _ := input["command"].(string)
		// Each reader replaces broken characters in its own way.
		tidy := func(s string) string { return strings.ReplaceAll(strings.ToValidUTF8(s, ""), "\uFFFD", "") }
		if tidy(event.Call.Command) != tidy(want) {
			t.Errorf("the command is %q, want %q", event.Call.Command, want)
		}
	})
}

func BenchmarkReadEvent(b *testing.B) {
	event := use("Bash", `{"command":"`+strings.Repeat(`a line of a heredoc\n`, 1000)+`"}`)
	b.SetBytes(int64(len(event)))
	for b.Loop() {
		if _, err := ReadEvent(strings.NewReader(event)); err != nil {
			b.Fatal(err)
		}
	}
}
