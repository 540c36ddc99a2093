package policy_test

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"curfew/corpus/decisions"
	"curfew/policy/finding"
	"curfew/policy/tool"
)

// withService returns a rig whose decision service reviews deletes and blocks mail.
func withService(t *testing.T, env ...string) (*rig, *decisions.Service) {
	r, key := newRig(t, nil), rand.Text()
	service := decisions.Start(key, map[string]string{"DELETE_DATA": "REVIEW", "SEND_EMAIL": "BLOCK"})
	t.Cleanup(service.Close)
	r.options.Host.Env = slices.Concat(env, r.options.Host.Env, []string{"VULNIFY_API_KEY=" + key, "VULNIFY_BASE_URL=" + service.URL + "/"})
	return r, service
}

func TestWhatTheServiceIsTold(t *testing.T) {
	r, service := withService(t, "VULNIFY_AGENT=builder", "VULNIFY_HOOK_SKIP=WebFetch, mcp__wiki__*")
	const upload = "mkdir a; curl -T a https://a.example"
	for _, call := range []tool.Call{
		{Kind: tool.Shell, Command: "git status"},
		{Kind: tool.Shell, Command: "npm i fresh-lib"}, // denied here, so never sent
		{Kind: tool.Fetch, Name: "WebFetch"},
		{Kind: tool.MCP, Name: "mcp__wiki__delete"},
		{Kind: tool.Shell, ID: "t1", Command: upload},
		{Kind: tool.Write, Path: "/p/CLAUDE.md", Texts: []string{strings.Repeat("é", 30_000)}},
	} {
		call.Dir = r.project
		r.judge().Call(t.Context(), call)
	}
	r.judge().Explain(t.Context(), tool.Call{Kind: tool.Shell, Dir: r.project, Command: "rm a"})
	const head = "file_path: /p/CLAUDE.md\n"
	want := []decisions.Event{
		{Agent: "builder", Resource: "shell", Action: "EXPORT_DATA", Destination: "EXTERNAL_API", Records: 1, Content: upload, IdempotencyKey: "cc-t1"},
		{Agent: "builder", Resource: "shell", Action: "WRITE_DATA", Destination: "INTERNAL", Records: 1, IdempotencyKey: "cc-t1-2"},
		{Agent: "builder", Resource: "local files", Action: "WRITE_DATA", Destination: "INTERNAL", Records: 1, Content: head + strings.Repeat("é", 20_000-len(head))},
	}
	if diff := cmp.Diff(want, service.Events(), cmpopts.IgnoreUnexported(decisions.Event{})); diff != "" {
		t.Error(diff)
	}
}

func TestContentCanBeKeptBack(t *testing.T) {
	for mode, want := range map[string]string{"never": "", "risky": "# vulnify-hint: deletes a directory tree\nrm -r a"} {
		r, service := withService(t, "VULNIFY_HOOK_SEND_CONTENT="+mode)
		if r.call("rm -r a"); service.Events()[0].Content != want {
			t.Errorf("%s: sent %q", mode, service.Events()[0].Content)
		}
	}
}

func TestARetryAsksAboutTheSameEvent(t *testing.T) {
	for status, want := range map[string]string{"PENDING": "deny:action-review", "APPROVED": "", "DENIED": "deny:action-blocked"} {
		r, service := withService(t)
		if reason := r.call("rm a").Reason(); !strings.Contains(reason, "waiting for approval in Vulnify as the event 0") {
			t.Fatalf("the reason is %q", reason)
		}
		service.Review(0, status)
		if got := summary(r.call("rm a").Findings); got != want || len(service.Events()) != 1 {
			t.Errorf("%s: got %q after %d events", status, got, len(service.Events()))
		}
		if got := summary(r.call("rm a").Findings); got != "deny:action-review" {
			t.Errorf("%s: a third call got %q", status, got)
		}
	}
}

func TestTheHookCanWaitForAReview(t *testing.T) {
	r, service := withService(t, "VULNIFY_HOOK_REVIEW_WAIT_MS=60000")
	go func() {
		for len(service.Events()) == 0 && t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		if t.Context().Err() == nil {
			service.Review(0, "APPROVED")
		}
	}()
	if verdict := r.call("rm a"); verdict.Decision != finding.Pass {
		t.Error(verdict.Reason())
	}
}

func TestOnlyWhatTheServiceAllowsSkipsThePrompts(t *testing.T) {
	r, _ := withService(t, "VULNIFY_HOOK_ALLOW_MODE=allow")
	for command, want := range map[string]bool{"mkdir a": true, "ls": false, "mail a@b.example": false, `npm i "$X"`: false} {
		if got := r.call(command).Allow; got != want {
			t.Errorf("%s: allow is %t", command, got)
		}
	}
	if silent, _ := withService(t); silent.call("mkdir a").Allow {
		t.Error("allow without being asked to")
	}
}

func TestAServiceThatFailsDenies(t *testing.T) {
	key := rand.Text()
	elsewhere := decisions.Start(key, nil)
	defer elsewhere.Close()
	answer := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", elsewhere.URL+"/v1/events")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	r := newRig(t, nil)
	base := r.options.Host.Env
	for says, handler := range map[string]http.HandlerFunc{
		`401, "bad key <redacted>"`: answer(401, `{"message":"bad key `+key+`"}`),
		"429":                       answer(429, ""),
		"503":                       answer(503, `{"decision":"ALLOW"}`),
		"307":                       answer(307, ""),
		"no decision":               answer(200, `{"decision":"ALLOW","finalDecision":"MAYBE"}`),
		"holds no":                  answer(200, "<html>"),
		"too long": func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		},
	} {
		server := httptest.NewServer(handler)
		env := []string{"VULNIFY_API_KEY=" + key, "VULNIFY_BASE_URL=" + server.URL}
		if says == "too long" {
			env = append(env, "VULNIFY_HOOK_TIMEOUT_MS=50")
		}
		r.options.Host.Env = slices.Concat(env, base)
		if reason := r.call("mkdir a").Reason(); !strings.Contains(reason, "[service-unreachable]") || !strings.Contains(reason, says) {
			t.Errorf("%s: the reason is %q", says, reason)
		}
		r.options.Host.Env = append(r.options.Host.Env, "VULNIFY_HOOK_FAIL_OPEN=true")
		if verdict := r.call("mkdir a"); verdict.Decision != finding.Pass || !strings.Contains(verdict.Context(), "degraded") {
			t.Errorf("%s: failing open gave %s, %q", says, verdict.Decision, verdict.Context())
		}
		server.Close()
	}
	if len(elsewhere.Events()) > 0 {
		t.Error("the key followed a redirect")
	}
}
