//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
)

// atOnce starts fifty hooks together. It kills every third as soon as it has answered,
// which is when it writes the log, and tells report of each hook.
func (s *site) atOnce(hookFor func(i int) *exec.Cmd, report func(i int, answer string, finished bool)) {
	var hooks sync.WaitGroup
	for i := range 50 {
		hook := hookFor(i)
		hooks.Go(func() {
			out, err := hook.StdoutPipe()
			if err != nil || hook.Start() != nil {
				s.Error("the hook did not start")
				return
			}
			answer, _ := bufio.NewReader(out).ReadString('\n')
			killed := i%3 == 0 && answer != "" && hook.Process.Kill() == nil
			finished := hook.Wait() == nil
			if !finished && !killed {
				s.Errorf("hook %d failed", i)
			}
			report(i, answer, finished)
		})
	}
	hooks.Wait()
}

func TestFiftyHooksLoseNoEntry(t *testing.T) {
	s := newSite(t)
	var finished [50]bool
	call := func(i int) string { return fmt.Sprintf("npm i fresh-lib && rm -r build%d/", i) }
	s.atOnce(func(i int) *exec.Cmd { return s.hookFor("call", call(i)) }, func(i int, _ string, done bool) { finished[i] = done })
	entries := gjson.Get(s.run("log", "--json"), "entries.#.call").Raw
	for i, done := range finished {
		if count := strings.Count(entries, call(i)); count > 1 || done && count == 0 {
			t.Errorf("hook %d has %d entries", i, count)
		}
	}
	s.world.TakeRequests()
	if s.want("npm i fresh-lib", "deny", `\[too-young\]`); len(s.world.Requests()) > 0 {
		t.Error("the cache that the hooks wrote together is of no use")
	}
}

func TestFiftyHooksUseAnApprovalOnce(t *testing.T) {
	for name, id := range map[string]func(int) string{"one id": func(int) string { return "call" }, "many ids": func(i int) string { return fmt.Sprint(i) }} {
		s := newSite(t)
		s.approve()
		var through atomic.Int32
		s.atOnce(func(i int) *exec.Cmd { return s.hookFor(id(i), reviewed) }, func(_ int, answer string, _ bool) {
			if answer == "" {
				through.Add(1)
			}
		})
		if waiting := gjson.Get(s.run("approvals", "--json"), "approvals.#.status|@ugly").Raw; through.Load() != 1 || waiting != `["pending"]` {
			t.Errorf("%s: %d calls got through, and %s are left", name, through.Load(), waiting)
		}
	}
}

// killAt kills a verb once the project has been seen to change so many times, unless it ends first.
func (s *site) killAt(changes int, args ...string) {
	look := func() (state string) {
		_ = filepath.WalkDir(s.project, func(path string, _ fs.DirEntry, _ error) error {
			state += path
			return nil
		})
		return state
	}
	verb, last := s.command("", args...), look()
	must(s, verb.Start())
	var ended atomic.Bool
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for changes > 0 && !ended.Load() {
			if now := look(); now != last {
				changes, last = changes-1, now
			}
		}
		_ = verb.Process.Kill() // it may have ended
	})
	_ = verb.Wait()
	ended.Store(true)
	watcher.Wait()
}

// After a kill each file is the old or the new one, and a second run finishes the work.
func TestKillsInTheMiddleOfEdits(t *testing.T) {
	for _, verb := range [][]string{{"setup", "--offline"}, {"apply"}} {
		s := newSite(t)
		s.write(".claude/settings.json", `{"model": "a"}`)
		s.write(".mcp.json", `{"mcpServers": {}}`)
		s.write("package.json", `{"packageManager": "npm@11.17.0"}`)
		s.write(".npmrc", "fund=false\n")
		s.write("pyproject.toml", "[project]\nname = 'a'\n[tool.uv]\n")
		before := filesIn(t, s.project)
		s.run(verb...)
		after := filesIn(t, s.project)
		for changes := 1; changes <= 8; changes++ {
			must(t, os.RemoveAll(s.project))
			for path, text := range before {
				s.write(strings.TrimPrefix(path, s.project), text)
			}
			s.killAt(changes, verb...)
			left := filesIn(t, s.project)
			for path, text := range after {
				if left[path] != text && left[path] != before[path] {
					t.Errorf("a kill of %s left %q in %s", verb[0], left[path], path)
				}
			}
			s.run(verb...)
			if diff := cmp.Diff(after, filesIn(t, s.project)); diff != "" {
				t.Errorf("%s after a kill (-want +got):\n%s", verb[0], diff)
			}
		}
	}
}
