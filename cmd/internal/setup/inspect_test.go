package setup

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"curfew/policy/health"
)

const denies = `echo '{"hookSpecificOutput":{"permissionDecision":"deny"}}'`

// inspected returns what the user's, the project's and the administrator's settings come
// to, where the curfew on PATH is a script. It is inside the project if inProject is set.
func inspected(t *testing.T, script string, inProject bool, settings [3]string) health.Hooks {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for curfew is a script of sh")
	}
	home, project := t.TempDir(), t.TempDir()
	bin := map[bool]string{false: home, true: project}[inProject]
	t.Setenv("PATH", bin)
	layers := []layer{{path: filepath.Join(home, "user.json")}, {path: filepath.Join(project, "project.json"), shared: true}, {path: filepath.Join(home, "managed.json"), managed: true}}
	files := map[string]string{filepath.Join(bin, "curfew"): "#!/bin/sh\n" + script}
	for i, text := range settings {
		files[layers[i].path] = text
	}
	for path, text := range files {
		if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return inspect(t.Context(), Machine{Home: home}, project, layers)
}

func withHook(matcher, fields string) string {
	return `{"hooks":{"PreToolUse":[{"matcher":"` + matcher + `","hooks":[{"type":"command",` + fields + `}]}]}}`
}

func TestTrials(t *testing.T) {
	const plain = `"command":"curfew hook"`
	for _, test := range []struct {
		script, fields string
		inProject      bool
		want           health.Trial
	}{
		{denies, plain, false, health.Denied},
		{denies, `"command":"curfew","args":["check","--hook","claude-code"]`, false, health.Denied},
		{denies, plain, true, health.NotRun},
		{denies, `"command":"curfew hook || true"`, false, health.NotRun},
		{denies, `"command":"npx curfew hook"`, false, health.NotRun},
		{denies, `"command":"curfew check --dir --hook claude-code left-pad"`, false, health.NotRun},
		{denies, `"command":"/nowhere/curfew hook"`, false, health.NotInstalled},
		{"exit 0", plain, false, health.Failed},
		{"exit 2", plain, false, health.Failed},
		{"echo hello; " + denies, plain, false, health.Failed},
	} {
		found := inspected(t, test.script, test.inProject, [3]string{1: withHook("", test.fields)}).Registered
		if len(found) != 1 || found[0].Trial != test.want || (found[0].Cause == "") != (test.want == health.Denied) {
			t.Errorf("%+v gives %+v", test, found)
		}
	}
}

func TestGaps(t *testing.T) {
	for hook, want := range map[[2]string]string{
		{"*", ""}: "", {guardedTools, ""}: "", {"Bash|PowerShell|Monitor", ""}: "", {".*", `,"timeout":30`}: "",
		{"Bas", ""}: "Bash and PowerShell and Monitor", {"as.*|Monitor", ""}: "out PowerShell",
		{"", `,"async":true`}: `"async" set`, {"", `,"if":"Bash(npm *)"`}: `"if"`,
		{"", `,"timeout":5`}: "look-up does", {"", `,"timeout":5,"onFailure":"block"`}: "",
	} {
		found := inspected(t, denies, false, [3]string{withHook(hook[0], `"command":"curfew hook"`+hook[1])}).Registered
		if got := strings.Join(found[0].Gaps, "; "); !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%q has the gaps %q, want %q", hook, got, want)
		}
	}
}

func TestTheStrongerLayerCounts(t *testing.T) {
	const off, on, plugin = `{"disableAllHooks":true}`, `{"disableAllHooks":false}`, `{"enabledPlugins":{"curfew@curfew":true}}`
	type outcome struct {
		registered, unreadable int
		disabled               string
	}
	for settings, want := range map[[3]string]outcome{
		{off, plugin}:  {1, 0, "disableAllHooks"},
		{off, on}:      {0, 0, ""},
		{on, on, off}:  {0, 0, "disableAllHooks"},
		{plugin, "{,"}: {1, 1, ""},
		{plugin, strings.Replace(plugin, "true", "false", 1)}:            {0, 0, ""},
		{plugin, "", `{"allowManagedHooksOnly":true}`}:                   {1, 0, "allowManagedHooksOnly"},
		{plugin, `{"allowManagedHooksOnly":true}`}:                       {1, 0, ""},
		{withHook("", `"command":"depcurfew check --hook claude-code"`)}: {0, 0, ""},
	} {
		hooks := inspected(t, denies, false, settings)
		if got := (outcome{len(hooks.Registered), len(hooks.Unreadable), hooks.Disabled.Text}); got != want {
			t.Errorf("%q gives %+v, want %+v", settings, got, want)
		}
	}
}
