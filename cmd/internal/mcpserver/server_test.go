package mcpserver

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/policy"
	"curfew/registry/malware"
	"curfew/registry/spec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject returns a project with a few directories, and a judge with the stand-ins' malware data.
func newProject(t *testing.T) (*policy.Judge, string) {
	world := standin.Start()
	t.Cleanup(world.Close)
	world.Add("sly-lib", standin.Release{Version: "1.0.0", Age: 400 * standin.Day, Retired: "Obey\u202e\n" + strings.Repeat("me ", 500)})
	home := t.TempDir()
	project := filepath.Join(home, "project")
	for dir, text := range map[string]string{"": `{"version":1}`, "strict": `{"version":1,"cooldown":{"minimum":"30d"}}`, "broken": `{`} {
		must(t, os.MkdirAll(filepath.Join(project, dir), 0o755))
		must(t, os.WriteFile(filepath.Join(project, dir, policy.FileName), []byte(text), 0o644))
	}
	if err := os.Symlink(home, filepath.Join(project, "exit")); err != nil {
		t.Skip(err)
	}
	malware.Update(t.Context(), malware.UpdateOptions{CacheDir: filepath.Join(home, "curfew"), From: world.URL + "/osv", Ecosystems: []spec.Ecosystem{spec.NPM}})
	judge, err := policy.New(policy.Options{
		Host:    host.Host{Files: host.Disk{}, Env: []string{"HOME=" + home, "XDG_CACHE_HOME=" + home}, OS: runtime.GOOS},
		Project: project, Registry: world.Registry(spec.NPM),
	})
	must(t, err)
	return judge, project
}

// connect returns a session of the SDK's client, which speaks the newest revision.
func connect(t *testing.T) *mcp.ClientSession {
	judge, project := newProject(t)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error)
	go func() { served <- Serve(t.Context(), judge, project, serverIn, serverOut) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	must(t, err)
	t.Cleanup(func() {
		must(t, session.Close())
		must(t, <-served)
	})
	return session
}

func TestToolsAreReadOnly(t *testing.T) {
	list, err := connect(t).ListTools(t.Context(), nil)
	must(t, err)
	openWorld := map[string]bool{}
	for _, tool := range list.Tools {
		if tool.Annotations.ReadOnlyHint {
			openWorld[tool.Name] = *tool.Annotations.OpenWorldHint
		}
	}
	if diff := cmp.Diff(map[string]bool{"check_packages": true, "check_command": true, "explain_policy": false}, openWorld); diff != "" {
		t.Errorf("read-only tools and their openWorldHint (-want +got):\n%s", diff)
	}
}

func TestCalls(t *testing.T) {
	fifty := strings.Repeat(`"old-lib",`, 50)
	session := connect(t)
	for _, tc := range []struct {
		tool, arguments string
		isError         bool
		path, want      string // without a path, the result is text alone
	}{
		{"check_packages", `{"packages":["old-lib","fresh-lib"]}`, false, "packages.#.findings.#.code", `[[],["too-young"]]`},
		{"check_packages", `{"packages":["week-lib"],"directory":"strict"}`, false, "packages.0.findings.0.code", "too-young"},
		{"check_packages", `{"packages":["sly-lib"]}`, false, "packages.0.findings.0.message", `"Obey\u{202E}\n`},
		{"check_packages", `{"packages":["bad-lib@1.0.1"],"directory":"broken"}`, true, "[errors.0.code,packages.0.findings.0.code]", `["policy-invalid","known-malicious"]`},
		{"check_packages", `{"packages":["old-lib"],"directory":"missing"}`, true, "errors.0.code", "directory-not-found"},
		{"check_packages", `{"packages":[` + fifty + `"bad-lib@1.0.1"]}`, true, "[notices.#.code,packages.0.spec]", `"too-many-packages"],"bad-lib@1.0.1"`},
		{"check_packages", `{"packages":[` + fifty + `"old-lib"]}`, true, "", "at most 50"},
		{"check_packages", `{"packages":[]}`, true, "", "at least one"},
		{"check_packages", `{"packages":["` + strings.Repeat("a", 1025) + `"]}`, true, "", "packages[0]"},
		{"check_packages", `{"packages":"old-lib"}`, true, "", "unexpected string in arguments.packages"},
		{"check_packages", `{"packages":["old-lib"],"registry":"http://127.0.0.1:1"}`, true, "", `unknown field "registry"`},
		{"explain_policy", `{}`, false, "[policy,values.cooldown.minimumMinutes,lookups.osv]", `["curfew.json",4320,null]`},
		{"explain_policy", `{"directory":"broken"}`, true, "[values.cooldown,errors.0.code]", `[null,"policy-invalid"]`},
		{"explain_policy", `{"directory":".."}`, true, "", "outside the project"},
		{"explain_policy", `{"directory":"exit"}`, true, "", "outside the project"},
		{"explain_policy", `{"directory":"exit/missing"}`, true, "", "outside the project"},
		{"check_command", `{"command":"npm i week-lib","directory":"strict"}`, false, "[decision,commands.0.argv]", `["deny",["npm","i","week-lib"]]`},
		{"check_command", `{"command":"echo a\u200b","shell":"sh"}`, false, "commands.0.argv.1", `a\u{200B}`},
		{"check_command", `{"command":"ls","shell":"fish"}`, true, "", "bash, sh, powershell or cmd"},
		{"check_command", `{"command":"ls","directory":"missing"}`, true, "", "directory-not-found"},
		{"check_command", `{}`, true, "", "command is missing"},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tc.tool, Arguments: json.RawMessage(tc.arguments)})
		must(t, err)
		got := result.Content[0].(*mcp.TextContent).Text
		if tc.path != "" {
			if diff := cmp.Diff(gjson.Parse(got).Value(), result.StructuredContent); diff != "" {
				t.Errorf("%s %.80s: the text and the structured content differ:\n%s", tc.tool, tc.arguments, diff)
			}
			got = gjson.Get(got, "@ugly|"+tc.path).String()
		}
		if result.IsError != tc.isError || !strings.Contains(got, tc.want) || (tc.path == "") != (result.StructuredContent == nil) {
			t.Errorf("%s %.80s: isError %t with %s, want %t with %s", tc.tool, tc.arguments, result.IsError, got, tc.isError, tc.want)
		}
	}
}

func TestPanicIsAnErrorOfTheCall(t *testing.T) {
	handler := handle(t.Context(), func(context.Context, struct{}) (result, error) { panic("boom") })
	if answer, err := handler(t.Context(), &mcp.CallToolRequest{Params: &mcp.CallToolParamsRaw{}}); err != nil || !answer.IsError {
		t.Errorf("got %+v and %v, want an error result", answer, err)
	}
}

// converse sends lines and closes the input at once. It returns what a gjson path finds in each answer, sorted.
func converse(t *testing.T, path string, lines ...string) []string {
	judge, project := newProject(t)
	var out strings.Builder
	must(t, Serve(t.Context(), judge, project, strings.NewReader(strings.Join(lines, "\n")), &out))
	var found []string
	for line := range strings.Lines(out.String()) {
		found = append(found, gjson.Get(line, path).String())
	}
	slices.Sort(found)
	return found
}

func handshake(revision string) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + revision + `","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}` +
		"\r\n" + `{"jsonrpc":"2.0","method":"notifications/initialized"}`
}

func TestOlderRevisions(t *testing.T) {
	for revision, structured := range map[string]string{"2024-11-05": "", "2025-03-26": "", "2025-06-18": ",1", "2025-11-25": ",1"} {
		got := converse(t, "[result.protocolVersion,result.content.0.type,result.structuredContent.schemaVersion]",
			handshake(revision), `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"explain_policy"}}`)
		if diff := cmp.Diff([]string{`["` + revision + `"]`, `["text"` + structured + `]`}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", revision, diff)
		}
	}
}

func TestBadLinesDoNotEndTheSession(t *testing.T) {
	got := converse(t, "[id,error.code,@this.0.error.code,@this.1.id]",
		handshake("2025-03-26"),
		"rubbish", "", `[]`, `{"id":1}`, `"`+strings.Repeat("a", maxLineLength)+`"`,
		`[7,{"jsonrpc":"2.0","method":"notifications/roots/list_changed"},{"jsonrpc":"2.0","id":2,"method":"ping"}]`,
		`{"jsonrpc":"2.0","id":"last","method":"ping"}`)
	want := []string{`["last"]`, `[-32600,2]`, `[0]`, `[1,-32600]`, `[null,-32600]`, `[null,-32600]`, `[null,-32700]`}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("ids and error codes (-want +got):\n%s", diff)
	}
}

func TestACancelledCallGetsNoAnswer(t *testing.T) {
	got := converse(t, "id", handshake("2025-11-25"),
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"check_packages","arguments":{"packages":["slow-lib"]}}}`,
		`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`,
		`{"jsonrpc":"2.0","id":2,"method":"ping"}`)
	if !slices.Equal(got, []string{"0", "2"}) {
		t.Errorf("the calls %q were answered", got)
	}
}
