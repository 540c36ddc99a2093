package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/registry/spec"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

// A project installs the tarballs with the real npm and runs setup. Its hook must then deny a young package, without Node.
func TestInstallFromTarballs(t *testing.T) {
	npm, sh := realtool.Find(t, "npm"), realtool.Find(t, "sh")
	here := platforms[slices.IndexFunc(platforms, func(p platform) bool { return p.goos == runtime.GOOS && p.goarch == runtime.GOARCH })]
	dist, home, project := t.TempDir(), t.TempDir(), t.TempDir()
	must(t, build(t.Context(), "../../..", dist, []platform{here}))
	for _, name := range []string{mainManifest().tarball(), platformManifest(here).tarball()} {
		if sum := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, dist, name))), name); !strings.Contains(read(t, dist, "SHA256SUMS"), sum) {
			t.Errorf("SHA256SUMS lacks %s", sum)
		}
	}
	// One template, such as cobra's SetVersionTemplate takes, makes the linker keep every method. That slows each hook call by a tenth.
	if strings.Contains(read(t, dist, here.binaryName()), "text/template.(*state).evalField") {
		t.Error("the binary executes a text/template")
	}

	world := standin.Start()
	defer world.Close()
	must(t, os.WriteFile(filepath.Join(home, ".npmrc"), []byte("update-notifier=false\nregistry="+world.Registry(spec.NPM)), 0o600))
	must(t, os.WriteFile(filepath.Join(project, "package.json"), []byte("{}"), 0o600))
	run := func(env []string, program string, args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env, command.Stderr = project, env, t.Output()
		command.Stdin = strings.NewReader(`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"npm i fresh-lib"}}`)
		output, err := command.Output()
		must(t, err)
		return string(output)
	}
	env := []string{"HOME=" + home, "CLAUDE_PROJECT_DIR=" + project}
	withNode := append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	run(withNode, npm, "install", "--no-audit", filepath.Join(dist, mainManifest().tarball()), filepath.Join(dist, platformManifest(here).tarball()))
	run(withNode, npm, "exec", "--", "curfew", "setup", "--offline")

	if _, err := os.Stat(filepath.Join(home, ".local/state/curfew/bin")); err == nil {
		t.Error("setup offered the project's copy to other projects")
	}
	hook := gjson.Get(read(t, project, ".claude/settings.json"), "hooks.PreToolUse.0.hooks.0.command").Str
	if answer := run(append(env, "PATH="+home), sh, "-c", hook); !strings.Contains(answer, `"deny"`) || !strings.Contains(answer, "[too-young]") {
		t.Errorf("the hook answered %q", answer)
	}
}
