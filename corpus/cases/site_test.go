package cases

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"curfew/corpus/realtool"
	"curfew/corpus/standin"
)

// A site is a home directory with a project, set up as a group says.
type site struct {
	tb                 testing.TB
	group              group
	home, project, cwd string
	env                []string
	placeholders       *strings.Replacer
	cpu                time.Duration // what curfew has used so far
}

func newSite(tb testing.TB, g group) *site {
	dir, err := os.MkdirTemp(rig.root, "site") //nolint:usetesting // not under the temporary directory: see TestMain
	check(tb, err)
	s := &site{tb: tb, group: g, home: filepath.ToSlash(dir) + "/home"}
	s.project = s.home + "/project"
	s.placeholders = strings.NewReplacer(append(credentials(),
		"{{project}}", s.project, "{{home}}", s.home, "{{token}}", standin.Token,
		"{{world}}", rig.world.URL, "{{world_host}}", strings.TrimPrefix(rig.world.URL, "http://"),
		"{{five_days_ago}}", time.Now().UTC().Add(-5*standin.Day).Format(time.DateOnly))...)
	s.env = slices.Concat(rig.env, []string{"HOME=" + s.home, "USERPROFILE=" + s.home, "XDG_CONFIG_HOME=" + s.home + "/.config", "CLAUDE_PROJECT_DIR=" + s.project})
	s.write(map[string]string{".git/HEAD": "ref: refs/heads/work\n", ".git/objects/": "", ".git/refs/": ""})
	if len(g.Committed) > 0 {
		s.write(g.Committed)
		s.git("add", ".")
		s.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
	}
	s.write(g.Files)
	for name, value := range g.Env {
		s.env = append(s.env, name+"="+s.fill(value))
	}
	s.cwd, err = filepath.EvalSymlinks(filepath.Join(s.project, g.Cwd))
	check(tb, err)
	return s
}

func (s *site) fill(text string) string { return s.placeholders.Replace(text) }

func (s *site) write(files map[string]string) {
	for name, text := range files {
		path := s.project + "/" + name
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			path = s.home + "/" + rest
		}
		check(s.tb, os.MkdirAll(filepath.Dir(path), 0o755))
		switch text = s.fill(text); {
		case strings.HasSuffix(name, "/"):
		case strings.HasPrefix(text, "-> "):
			check(s.tb, os.Symlink(text[len("-> "):], path))
		case strings.HasPrefix(text, "#!"):
			check(s.tb, os.WriteFile(path, []byte(text), 0o755))
		default:
			check(s.tb, os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

func (s *site) git(args ...string) {
	git := exec.Command(realtool.Find(s.tb, "git"), args...)
	git.Dir, git.Env = s.project, s.env
	if out, err := git.CombinedOutput(); err != nil {
		s.tb.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// curfew runs the binary with the stand-ins' flags and the group's, and returns its output.
func (s *site) curfew(stdin []byte, args ...string) []byte {
	args = append(args, rig.world.Flags()...)
	for _, flag := range s.group.Flags {
		args = append(args, s.fill(flag))
	}
	var stderr bytes.Buffer
	cmd := exec.Command(rig.binary, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = s.cwd, s.env, bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		s.tb.Fatalf("curfew %q on %.300s: %v\n%s", args, stdin, err, &stderr)
	}
	s.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	return out
}

// hook sends a case as an event, and returns the outcome and all that the model is told.
func (s *site) hook(c testCase) (outcome, string) {
	args := []string{"check", "--hook", "claude-code"}
	if s.group.Entry == "hook" {
		args = []string{"hook"}
	}
	input := c.Input
	if input == nil {
		input = map[string]any{"command": c.Run}
	}
	event, err := json.Marshal(map[string]any{
		"session_id": "s", "cwd": s.cwd, "permission_mode": "default", "hook_event_name": "PreToolUse",
		"tool_name": c.Tool, "tool_use_id": "toolu_0", "tool_input": s.fillJSON(input),
	})
	check(s.tb, err)
	out := s.curfew(event, args...)
	if len(out) == 0 {
		return pass, ""
	}
	var answer struct {
		HookSpecificOutput struct {
			PermissionDecision                          outcome
			PermissionDecisionReason, AdditionalContext string
		}
	}
	check(s.tb, json.Unmarshal(out, &answer))
	said := answer.HookSpecificOutput
	return cmp.Or(said.PermissionDecision, warn), cmp.Or(strings.TrimSpace(said.PermissionDecisionReason+"\n"+said.AdditionalContext), string(out))
}

func (s *site) fillJSON(value any) any {
	switch value := value.(type) {
	case string:
		return s.fill(value)
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i] = s.fillJSON(item)
		}
		return filled
	case map[string]any:
		filled := map[string]any{}
		for key, item := range value {
			filled[key] = s.fillJSON(item)
		}
		return filled
	default:
		return value
	}
}
