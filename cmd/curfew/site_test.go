//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"curfew/corpus/standin"
)

// reviewed is a call that the policy of a site puts before a person.
const reviewed = "rm -r build"

// A site is a home, a project and the stand-in registries, where the real binary runs.
type site struct {
	*testing.T
	world         *standin.World
	home, project string
	env           []string // after the sealed ones
	launcher      []string // the words before "curfew"
}

func newSite(t *testing.T) *site {
	s := &site{T: t, world: standin.Start(), home: t.TempDir(), project: t.TempDir()}
	t.Cleanup(s.world.Close)
	s.write("curfew.json", `{"version": 1, "actions": {"approvals": true, "rules": [{"action": "DELETE_DATA", "decision": "review"}]}}`)
	return s
}

func (s *site) write(name, text string) {
	path := filepath.Join(s.project, name)
	must(s, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s, os.WriteFile(path, []byte(text), 0o600))
}

// command returns curfew with arguments. One that hangs is killed.
func (s *site) command(input string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	s.Cleanup(cancel)
	argv := slices.Concat(s.launcher, []string{"curfew"}, args)
	c := exec.CommandContext(ctx, argv[0], argv[1:]...)
	c.Dir, c.Stdin = s.project, strings.NewReader(input)
	c.Env = slices.Concat([]string{"PATH=" + os.Getenv("PATH")}, sealed(s.home), s.env)
	return c
}

// try runs a verb that may fail, but not hang or crash, and returns all that it prints.
func (s *site) try(args ...string) (output string, ok bool) {
	s.Helper()
	c := s.command("", args...)
	data, err := c.CombinedOutput()
	if code := c.ProcessState.ExitCode(); code != 0 && (code != 1 || len(data) == 0) {
		s.Fatalf("curfew %s: %v\n%s", args, err, data)
	}
	return string(data), err == nil
}

func (s *site) run(args ...string) string {
	s.Helper()
	output, ok := s.try(args...)
	if !ok {
		s.Fatalf("curfew %s failed:\n%s", args, output)
	}
	return output
}

func (s *site) update() []string { return []string{"osv", "update", "--from", s.world.URL + "/osv"} }

func (s *site) hookFor(id, command string, flags ...string) *exec.Cmd {
	event := shellEvent(s.project, "Bash", command)
	event["tool_use_id"] = id
	data, _ := json.Marshal(event) // it holds only strings
	return s.command(string(data), slices.Concat([]string{"hook"}, s.world.Flags(), flags)...)
}

// answer returns what a hook prints. It has to succeed.
func (s *site) answer(hook *exec.Cmd) string {
	s.Helper()
	var problems bytes.Buffer
	hook.Stderr = &problems
	output, err := hook.Output()
	if err != nil || problems.Len() > 0 {
		s.Fatalf("the hook failed: %v\n%s", err, &problems)
	}
	return string(output)
}

// want requires of the hook a decision, which may be "", and an answer that matches a pattern.
func (s *site) want(command, decision, pattern string, flags ...string) {
	s.Helper()
	answer := s.answer(s.hookFor("call", command, flags...))
	got := gjson.Get(answer, "hookSpecificOutput.permissionDecision").Str
	if got != decision || !regexp.MustCompile(pattern).MatchString(answer) {
		s.Errorf("%s: got %q, want %q with %s", command, answer, decision, pattern)
	}
}

// approve has the reviewed call approved.
func (s *site) approve() {
	s.Helper()
	s.want(reviewed, "deny", "approvals approve")
	s.run("approvals", "approve", gjson.Get(s.run("approvals", "--json"), "approvals.0.id").Str)
}

// filesIn returns the text of each regular file under dir.
func filesIn(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		files[path] = string(data)
		return err
	}))
	return files
}
