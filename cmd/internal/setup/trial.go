package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"curfew/expand/trace"
	"curfew/policy/finding"
	"curfew/policy/health"
)

// doctor runs on other people's pull requests, so the settings of a repository must not
// make it run anything. No shell is given a hook's text: curfew works out which program
// the text would start, and starts that only if it is curfew, and only as a hook.

// trialCommand is denied by both kinds of hook under every policy, with no request.
const trialCommand = "git clone https://curfew.invalid/doctor.git curfew-doctor-trial && cd curfew-doctor-trial && npm install"

const trialTimeout = 30 * time.Second

// try gives a hook a call that it has to deny. The cause is a clause.
func (in *inspection) try(ctx context.Context, h handler, shared bool) (trial health.Trial, cause string) {
	places, args, plain := in.starts(h)
	if !plain {
		return health.NotRun, "its command does more than start curfew as a hook"
	}
	for _, place := range places {
		program, err := exec.LookPath(place)
		if err != nil {
			continue
		}
		if shared && !in.isOwn(place, program) {
			return health.NotRun, "the project names " + program + ", which is neither this curfew nor the one that you have installed"
		}
		if err := in.run(ctx, program, args); err != nil {
			return health.Failed, err.Error()
		}
		return health.Denied, ""
	}
	return health.NotInstalled, "curfew is not at " + strings.Join(places, " or ")
}

// starts returns the programs that a hook tries in turn, and their arguments.
func (in *inspection) starts(h handler) (places, args []string, plain bool) {
	words := h.words()
	link := filepath.Join(in.Home, linkInHome)
	switch flags := h.flags(); {
	case h.Args == nil && h.Command == launcher(false, exitBlock, append([]string{"hook"}, flags...)...):
		places, args = []string{link, "curfew"}, append([]string{"hook"}, flags...)
	case h.Args == nil && h.Command == launcher(true, exitBlock, append([]string{"hook"}, flags...)...):
		natives, _ := fs.Glob(os.DirFS(in.project), nativeInProject)
		for _, native := range natives {
			places = append(places, filepath.Join(in.project, native))
		}
		places, args = append(places, link, filepath.Join(in.project, scriptInProject), "curfew"), append([]string{"hook"}, flags...)
	case len(words) == 0 || h.Args == nil && strings.ContainsAny(h.Command, ";&|<>`(\n"):
		return nil, nil, false
	default:
		places, args = words[:1], words[1:]
	}
	fill := strings.NewReplacer("${CLAUDE_PROJECT_DIR}", in.project)
	if h.Args == nil {
		fill = strings.NewReplacer("${CLAUDE_PROJECT_DIR}", in.project, "$CLAUDE_PROJECT_DIR", in.project, "${HOME}", in.Home, "$HOME", in.Home, "~/", in.Home+"/")
	}
	for _, list := range [...][]string{places, args} {
		for i := range list {
			list[i] = fill.Replace(list[i])
		}
	}
	if first := places[0]; strings.ContainsAny(first, `/\`) && !filepath.IsAbs(first) {
		places[0] = filepath.Join(in.project, first)
	}
	line := strings.Join(args, " ") + " "
	asHook := len(args) == 0 || args[0] == "hook" ||
		args[0] == "check" && (strings.HasPrefix(line, "check --hook claude-code ") || strings.HasPrefix(line, "check --hook=claude-code "))
	return places, args, asHook && (trace.ProgramName(places[0]) == "curfew" || places[0] == in.Binary)
}

// isOwn reports whether a program is this very curfew, or the one that the user has installed.
func (in *inspection) isOwn(place, program string) bool {
	target, err := filepath.EvalSymlinks(program)
	if err != nil {
		return false
	}
	repository, _ := filepath.EvalSymlinks(repositoryOf(in.project))
	installed := slices.Contains([]string{"curfew", filepath.Join(in.Home, linkInHome)}, place)
	return installed && !isWithin(repository, target) || sameContent(target, in.Binary)
}

func sameContent(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst != nil || errSecond != nil || first.Size() != second.Size() {
		return false
	} else if os.SameFile(first, second) {
		return true
	}
	one, errFirst := os.ReadFile(a)
	other, errSecond := os.ReadFile(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(one, other)
}

func (in *inspection) run(ctx context.Context, program string, args []string) error {
	state, err := os.MkdirTemp("", "curfew-doctor-") // keeps the calls out of the user's log
	if err != nil {
		return err
	}
	defer os.RemoveAll(state)
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	dir := cmp.Or(in.project, state)
	// The decision service is not told of calls that nobody makes.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "VULNIFY_") })
	env = append(env, "CLAUDE_PROJECT_DIR="+dir, "XDG_STATE_HOME="+state)
	call := func(line string) (answer, error) {
		command := exec.CommandContext(ctx, program, args...)
		command.Dir, command.Env = dir, env
		return answerOf(command, line)
	}
	if said, err := call(trialCommand); err != nil || said.PermissionDecision != finding.Deny.String() {
		return cmp.Or(err, errors.New("it let an install through that it has to deny"))
	}
	said, err := call("echo hello")
	if strings.Contains(said.AdditionalContext, string(finding.HookMisconfigured)) {
		return errors.New("it has a flag that curfew cannot use, so it asks about every install")
	}
	return err
}

// An answer is what a hook says of a tool call.
type answer struct{ PermissionDecision, PermissionDecisionReason, AdditionalContext string }

// answerOf runs a hook on the event of a shell command, which is not run itself.
func answerOf(hook *exec.Cmd, line string) (answer, error) {
	event, _ := json.Marshal(map[string]any{ // plain data always encodes
		"hook_event_name": "PreToolUse", "cwd": hook.Dir, "tool_name": "Bash", "tool_input": map[string]string{"command": line},
	})
	hook.Stdin, hook.WaitDelay = bytes.NewReader(event), time.Second
	output, err := hook.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%w: %s", err, bytes.TrimSpace(exit.Stderr))
	}
	var said struct{ HookSpecificOutput answer }
	if err == nil && len(output) > 0 && json.Unmarshal(output, &said) != nil {
		err = errors.New("its answer is not one JSON object")
	}
	return said.HookSpecificOutput, err
}
