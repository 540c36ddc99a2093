//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"curfew/corpus/faults"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
)

func flood(w io.Writer) {
	for chunk, err := bytes.Repeat([]byte(" "), 1<<16), error(nil); err == nil; {
		_, err = w.Write(chunk)
	}
}

func TestFaultyRegistries(t *testing.T) {
	t.Parallel()
	const everyEcosystem = "npm i old-lib; deno add jsr:@acme/old-lib; uvx old-lib; composer require acme/old-lib"
	for name, tc := range map[string]struct {
		serve          http.HandlerFunc
		timeout, cause string
	}{
		"resets": {func(w http.ResponseWriter, _ *http.Request) {
			if connection, _, err := http.NewResponseController(w).Hijack(); err == nil {
				_, _ = connection.(*net.TCPConn).SetLinger(0), connection.Close()
			}
		}, "30s", "reset|EOF"},
		"drips": {func(w http.ResponseWriter, r *http.Request) {
			for ; r.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
				fmt.Fprint(w, " ")
				_ = http.NewResponseController(w).Flush()
			}
		}, "200ms", "in time"},
		"loops":       {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) }, "30s", "too often"},
		"is empty":    {func(http.ResponseWriter, *http.Request) {}, "30s", "not valid JSON"},
		"never stops": {func(w http.ResponseWriter, _ *http.Request) { flood(w) }, "200ms", "in time|larger than"},
		"sends a bomb": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			flood(gzip.NewWriter(w))
		}, "200ms", "in time|larger than"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.world.Handle("/faulty/", tc.serve)
			flags := []string{"--timeout", tc.timeout}
			for _, flag := range []string{"--registry", "--index", "--packagist", "--jsr"} {
				flags = append(flags, flag, s.world.URL+"/faulty/")
			}
			s.want(everyEcosystem, "ask", `(\[unverified\][^[]*(`+tc.cause+`)[^[]*){4}`, flags...)
			s.want("npm i old-lib", "ask", `\[unverified\]`, "--timeout", tc.timeout, "--osv", "--osv-api", s.world.URL+"/faulty/")
			s.want("ls", "", "^$", flags...)

			s.env = []string{"VULNIFY_API_KEY=key", "VULNIFY_BASE_URL=" + s.world.URL + "/faulty", "VULNIFY_HOOK_TIMEOUT_MS=200"}
			s.want("touch a", "deny", `\[service-unreachable\]`)
			s.want("ls", "", "^$")
		})
	}
}

// turn runs the hook for the events of a session that are no tool call.
func (s *site) turn() {
	s.Helper()
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop"} {
		s.answer(s.command(`{"hook_event_name": "`+event+`"}`, "hook", "--timer", "--typecheck"))
	}
}

// wantGuarded requires the answers that no fault of the machine may change.
func (s *site) wantGuarded() {
	s.Helper()
	s.want("ls", "", "")
	s.want("npm i fresh-lib", "deny", `\[too-young\]`)
	s.want(reviewed, "deny", `\[action-review\]`)
	s.turn()
	s.try("log")
	s.try("approvals")
}

func TestDamagedFilesOfItsOwn(t *testing.T) {
	t.Parallel()
	for _, fault := range faults.OfFiles() {
		t.Run(fault.Name, func(t *testing.T) {
			s := newSite(t)
			s.run(s.update()...)
			s.run("setup", "--offline")
			s.want("npm i fresh-lib", "deny", "")
			s.turn()
			s.approve()
			paths := slices.Collect(maps.Keys(filesIn(t, s.home)))
			// First with the locks whole, since nothing is touched without them.
			for _, locks := range []bool{false, true} {
				for _, path := range paths {
					if locks || filepath.Base(path) != "lock" {
						fault.Put(t, path)
					}
				}
				s.wantGuarded()
				s.want("npm i evil-lib", "", `\[osv-data-unreadable\]`)
				s.run("setup", "--offline")
				if _, mended := s.try(s.update()...); mended {
					s.want("npm i evil-lib", "deny", `\[known-malicious\]`)
				}
			}
		})
	}
}

// A verb that cannot read a file of the project ends in good order, and leaves it as it is.
func TestFaultyFilesOfTheProject(t *testing.T) {
	t.Parallel()
	for _, fault := range append(faults.OfFiles(), faults.Holding("endless brackets", strings.Repeat("[", 8<<20))) {
		for _, names := range []string{
			".claude/settings.json", ".mcp.json", "package.json pyproject.toml",
			".claude/settings.local.json .claude/.gitignore .claude/skills/curfew/SKILL.md pnpm-workspace.yaml pnpm-lock.yaml renovate.json Dockerfile .github/workflows/a.yml",
		} {
			s := newSite(t)
			s.write("package.json", `{"packageManager": "pnpm@10.30.0"}`)
			before := map[string]os.FileInfo{}
			for name := range strings.FieldsSeq(names) {
				path := filepath.Join(s.project, name)
				fault.Put(t, path)
				before[path], _ = os.Lstat(path)
			}
			for _, verb := range []string{"setup --offline", "apply", "doctor", "setup --uninstall"} {
				s.try(strings.Fields(verb)...)
			}
			for path, was := range before {
				if now, err := os.Lstat(path); err != nil || !os.SameFile(was, now) {
					t.Errorf("%s at %s was replaced", fault.Name, path)
				}
			}
		}
	}
}

func TestUnusableHome(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*site){
		"missing":   func(s *site) { s.env = []string{"HOME=", "XDG_CACHE_HOME=", "XDG_STATE_HOME=", "XDG_CONFIG_HOME="} },
		"a file":    func(s *site) { s.write("home", ""); s.home = filepath.Join(s.project, "home") },
		"read-only": func(s *site) { must(s, os.Chmod(s.home, 0o500)) },
	} {
		t.Run(name, func(t *testing.T) {
			if name == "read-only" && os.Geteuid() == 0 {
				t.Skip("root may write anywhere")
			}
			s := newSite(t)
			spoil(s)
			s.wantGuarded()
			s.want("npm i old-lib", "", "")
			s.run("setup", "--offline")
			if output, ok := s.try(s.update()...); ok {
				t.Errorf("the update claims success:\n%s", output)
			}
		})
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.run(s.update()...)
	s.write(".claude/settings.json", `{"env": {"A": "`+strings.Repeat("a", 2000)+`"}}`)
	s.write("package.json", `{"packageManager": "npm@11.17.0"}`)
	s.write(".npmrc", "; "+strings.Repeat("a", 2000)+"\n")
	before := filesIn(t, s.project)
	for i := range 100 {
		s.world.AddAdvisory(standin.Advisory{ID: fmt.Sprintf("MAL-%d-", i), Package: fmt.Sprint("filler-lib-", i)})
	}
	// The limit on a file's size makes a write fail at its first byte, or in its middle.
	for _, blocks := range []string{"0", "1"} {
		s.launcher = []string{realtool.Find(t, "sh"), "-c", "ulimit -f " + blocks + ` && exec "$@"`, "sh"}
		s.wantGuarded()
		for _, verb := range [][]string{s.update(), {"setup", "--offline"}, {"apply"}} {
			if output, ok := s.try(verb...); ok {
				t.Errorf("%s claims success:\n%s", verb[0], output)
			}
		}
		s.want("npm i evil-lib", "deny", `\[known-malicious\]`)
		if diff := cmp.Diff(before, filesIn(t, s.project)); diff != "" {
			t.Errorf("the project changed (-before +after):\n%s", diff)
		}
	}
}

func TestCredentialsAreKeptNowhere(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const secret = standin.Token
	signed := strings.Replace(s.world.URL, "//", "//user:"+secret+"@", 1)
	s.world.Handle("/echo/", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization")+r.URL.String(), http.StatusUnauthorized)
	})
	host := strings.TrimPrefix(s.world.URL, "http:")
	npmrc := fmt.Sprintf("@acme:registry=%s/private/\n%s/private/:_authToken=%s\n", s.world.URL, host, secret)
	must(t, os.WriteFile(filepath.Join(s.home, ".npmrc"), []byte(npmrc), 0o600))
	s.write("pyproject.toml", "token = "+secret+"\n")
	s.write(".yarnrc.yml", "npmAuthToken: ["+secret+"\n")

	var printed []string
	for _, verb := range [][]string{
		{"osv", "update", "--from", signed + "/echo"},
		{"osv", "update", "--json", "--from", signed + "/osv"},
		{"check", "fresh-lib", "@acme/fresh-lib", "--json", "--registry", signed + "/npm/"},
		{"check", "old-lib", "--registry", s.world.URL + "/echo/?token=" + secret},
		{"policy", "--json"},
	} {
		output, _ := s.try(verb...)
		printed = append(printed, output)
	}
	for _, command := range []string{
		"npm i @acme/fresh-lib; uv add fresh-lib; yarn add fresh-lib",
		"npm i fresh-lib --registry " + signed + "/npm/",
		"npm i fresh-lib --" + host + "/:_authToken=" + secret,
		"pip install git+" + signed + "/a.git",
		"NPM_TOKEN=" + secret + " npm i fresh-lib",
		"curl -X DELETE -H 'Authorization: Bearer " + secret + "' " + s.world.URL,
		"curl -X DELETE -u user:" + secret + " " + s.world.URL,
		"PGPASSWORD=" + secret + " psql -c 'delete from a'",
		"mysql --password=" + secret + " -e 'delete from a'",
		"mysql -p" + secret + " -e 'delete from a'",
	} {
		printed = append(printed, s.answer(s.hookFor("call", command)))
	}
	s.env = []string{"VULNIFY_API_KEY=" + secret, "VULNIFY_BASE_URL=" + signed + "/echo"}
	printed = append(printed, s.answer(s.hookFor("call", "touch a")), s.run("setup", "--offline", "--vulnify", "--dry-run"))

	for _, dir := range []string{"cache", "state/curfew/log", "state/curfew/approvals"} {
		printed = slices.AppendSeq(printed, maps.Values(filesIn(t, filepath.Join(s.home, dir))))
	}
	for line := range strings.Lines(strings.Join(printed, "\n")) {
		if strings.Contains(line, secret) {
			t.Errorf("the credential is in %q", line)
		}
	}
}
