package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"curfew/corpus/standin"
)

// TestMain puts this package's main on PATH as curfew.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"curfew": main})
}

// TestScripts runs testdata/script. Each script has a home of its own, and the
// stand-in registries at $WORLD, with $NPM and $PYPI as flags for two of them.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE") != "",
		Setup: func(env *testscript.Env) error {
			world := standin.Start()
			env.Defer(world.Close)
			env.Vars = append(env.Vars, sealed(filepath.Join(env.WorkDir, "home"))...)
			env.Vars = append(env.Vars, "WORLD="+world.URL, "NPM=--registry="+world.URL+"/npm/", "PYPI=--index="+world.URL+"/pypi/simple/")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "event": event, "repeat": repeat, "capture": capture},
	})
}

// sealed returns the variables of a process with its own home, whose requests for other hosts end at a closed port.
func sealed(home string) []string {
	return []string{
		"HOME=" + home, "USERPROFILE=" + home, "CLAUDE_PROJECT_DIR=",
		"XDG_CACHE_HOME=" + filepath.Join(home, "cache"), "XDG_STATE_HOME=" + filepath.Join(home, "state"), "XDG_CONFIG_HOME=" + filepath.Join(home, "config"),
		"HTTP_PROXY=http://127.0.0.1:1", "HTTPS_PROXY=http://127.0.0.1:1", "NO_PROXY=127.0.0.1",
	}
}

// exits CODE PROGRAM ARG... runs a program that must end with that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

// event FILE TOOL COMMAND writes the PreToolUse event of a shell command.
func event(ts *testscript.TestScript, _ bool, args []string) {
	data, err := json.Marshal(shellEvent(ts.MkAbs("."), args[1], args[2]))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data, 0o600))
}

func shellEvent(dir, tool, command string) map[string]any {
	return map[string]any{"hook_event_name": "PreToolUse", "cwd": dir, "tool_name": tool, "tool_input": map[string]string{"command": command}}
}

// repeat FILE COUNT replaces the word MANY in a file with that many letters.
func repeat(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(ts.ReadFile(args[0]), "MANY", strings.Repeat("a", count), 1)), 0o600))
}

// capture NAME PATTERN sets a variable to what the pattern's group matches in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}
