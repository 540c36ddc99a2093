package setup

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/cmd/internal/hook"
	"curfew/cmd/internal/jobs"
	"curfew/corpus/realtool"
)

const (
	settingsFile = ".claude/settings.json"
	skillFile    = ".claude/skills/curfew/SKILL.md"

	depcurfewSettings = `{
  "hooks": {
    "PreToolUse": [
      {"matcher": "Bash", "hooks": [
        {"type": "command", "command": "./lint"},
        {"type": "command", "command": "node", "args": ["${CLAUDE_PROJECT_DIR}/node_modules/depcurfew/dist/cli.js",
          "check", "--hook", "claude-code", "--registry", "https://npm.acme.example/", "--osv"]}
      ]}
    ]
  }
}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files maps paths to texts. A path that ends in a slash is a directory.
type files map[string]string

type site struct {
	*testing.T
	dir     string
	machine Machine
	options Options
}

func newSite(t *testing.T, content files) site {
	s := site{t, t.TempDir(), Machine{Home: t.TempDir(), StateDir: t.TempDir(), Shell: "sh", OnPath: true}, Options{ReplaceDepcurfew: true}}
	s.write(content)
	return s
}

func (s site) write(content files) {
	for name, text := range content {
		dir, base := filepath.Split(s.dir + "/" + name)
		must(s.T, os.MkdirAll(dir, 0o755))
		if base != "" {
			must(s.T, os.WriteFile(dir+base, []byte(text), 0o755))
		}
	}
}

func (s site) read() files {
	content := files{}
	must(s.T, fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			name += "/"
		}
		data, _ := os.ReadFile(filepath.Join(s.dir, name))
		content[name] = string(data)
		return err
	}))
	return content
}

func (s site) open() *Plan {
	plan, err := Open(s.machine, Project(s.dir))
	must(s.T, err)
	return plan
}

func (s site) install() {
	plan := s.open()
	must(s.T, plan.Install(s.Context(), s.options))
	must(s.T, plan.Commit())
}

func (s site) uninstall() {
	plan := s.open()
	must(s.T, plan.Uninstall())
	must(s.T, plan.Commit())
}

func (s site) want(what string, want files) {
	s.Helper()
	if diff := cmp.Diff(want, s.read()); diff != "" {
		s.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// hooks returns every handler of PreToolUse.
func (s site) hooks() []registration {
	return handlersIn(s.open().settings, hook.PreToolUse, func(handler) bool { return true })
}

func TestUninstallGivesTheFilesBack(t *testing.T) {
	for name, content := range map[string]files{
		"nothing":          {},
		"empty directory":  {".claude/": ""},
		"empty files":      {settingsFile: "", ".mcp.json": "{}"},
		"empty containers": {settingsFile: `{"hooks": {"PreToolUse": [ ]}}`, ".mcp.json": "{\n  \"mcpServers\": {}\n}\n"},
		"as typed":         {settingsFile: "\uFEFF// mine\r\n{\r\n\t\"z\": 1.50, /* keep */\r\n\t\"a\": [],\r\n}"},
		"depcurfew":        {settingsFile: depcurfewSettings, ".claude/settings.local.json": depcurfewSettings},
		"an own skill":     {skillFile: "mine"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, content)
			before := s.read()
			s.install()
			installed := s.read()
			if hooks := s.hooks(); hooks[len(hooks)-1].OnFailure != "block" || strings.Contains(installed[settingsFile], s.machine.Home) {
				t.Errorf("the settings lack the hook, or hold this machine's path:\n%s", installed[settingsFile])
			}
			s.install()
			s.want("after a second run", installed)
			s.uninstall()
			s.want("after uninstalling", before)
		})
	}
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	const settings = "{\n    // mine\n    \"model\": \"a\"\n}\n"
	s := newSite(t, files{settingsFile: settings})
	s.install()
	s.write(files{settingsFile: strings.Replace(s.read()[settingsFile], `"a"`, `"b"`, 1)})
	s.uninstall()
	s.want("after uninstalling", files{"./": "", ".claude/": "", settingsFile: strings.Replace(settings, `"a"`, `"b"`, 1)})
}

func TestTeammateCanUninstall(t *testing.T) {
	s := newSite(t, nil)
	s.install()
	s.machine.StateDir = t.TempDir()
	s.uninstall()
	s.want("after uninstalling", files{"./": ""})
}

func TestReplacesDepcurfewWithItsFlags(t *testing.T) {
	s := newSite(t, files{settingsFile: depcurfewSettings})
	if s.open().Depcurfew() == "" {
		t.Error("depcurfew's hook was not found")
	}
	s.install()
	hooks := s.hooks()
	if len(hooks) != 2 || hooks[0].Command != "./lint" || hooks[1].Command != launcher(false, exitBlock, "hook", "--registry", "https://npm.acme.example/", "--osv") {
		t.Errorf("hooks are %+v", hooks)
	}
	if servers := s.read()[".mcp.json"]; !strings.Contains(servers, "https://npm.acme.example/") {
		t.Errorf("the server asks another registry than the hook:\n%s", servers)
	}
}

func TestUpgradesAHookWrittenByHand(t *testing.T) {
	s := newSite(t, files{settingsFile: `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "curfew hook --timeout=1m"}]}]}}`})
	s.install()
	if hooks := s.hooks(); len(hooks) != 1 || hooks[0].matcher != guardedTools || hooks[0].Timeout != 80 {
		t.Errorf("hooks are %+v, want one for every tool that waits 80 s", hooks)
	}
}

func TestJobsComeAndGo(t *testing.T) {
	s := newSite(t, nil)
	s.install()
	plain := s.read()
	for _, tc := range []struct {
		choice jobs.Choice
		events string
	}{
		{jobs.Choice{Format: true}, "PreToolUse SessionStart PostToolUse"},
		{jobs.Choice{Timer: true}, "PreToolUse SessionStart UserPromptSubmit Stop"},
		{jobs.Choice{Typecheck: true}, "PreToolUse SessionStart UserPromptSubmit PostToolUse Stop"},
		{jobs.Choice{}, "PreToolUse SessionStart"},
	} {
		s.options.Jobs = tc.choice
		s.install()
		plan := s.open()
		var got []string
		for _, event := range events() {
			for range handlersIn(plan.settings, event, plan.isCurfew) {
				got = append(got, event)
			}
		}
		if strings.Join(got, " ") != tc.events || plan.Jobs() != tc.choice {
			t.Errorf("%+v gave %+v on %v, want %s", tc.choice, plan.Jobs(), got, tc.events)
		}
	}
	s.want("with every job off again", plain)
}

func TestServiceKeyStaysPrivate(t *testing.T) {
	const local = ".claude/" + localSettings
	s := newSite(t, files{local: `{"env": {"A": "1"}}`})
	git := func(args ...string) error {
		return exec.Command(realtool.Find(t, "git"), append([]string{"-C", s.dir}, args...)...).Run()
	}
	must(t, git("init"))
	must(t, git("config", "core.excludesFile", os.DevNull))
	s.options.ServiceKey = "hunter2"

	must(t, git("add", local))
	if err := s.open().Install(t.Context(), s.options); err == nil || !strings.Contains(err.Error(), "git tracks") {
		t.Errorf("with the file in git: got %v, want a refusal", err)
	}
	must(t, git("rm", "--cached", local))

	before, plan := s.read(), s.open()
	must(t, plan.Install(t.Context(), s.options))
	for _, part := range plan.Parts() {
		if diff := part.Diff("f"); strings.Contains(diff, "hunter2") {
			t.Errorf("the diff shows the key:\n%s", diff)
		}
	}
	must(t, plan.Commit())
	for name, text := range s.read() {
		if strings.Contains(text, "hunter2") != (name == local) {
			t.Errorf("%s holds %q", name, text)
		}
	}
	if mode := s.open().local.Mode; git("check-ignore", local) != nil || runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("git does not ignore the file, or its mode is %v", mode)
	}

	s.write(files{local: s.read()[local] + "\n"})
	s.uninstall()
	before[local] += "\n"
	s.want("after uninstalling", before)
}

func TestRefusesWhatItCannotEdit(t *testing.T) {
	for want, content := range map[string]files{
		"settings.json: not valid JSON at line 2": {settingsFile: "{\n\"a\" 1}"},
		"hooks.PreToolUse holds an unexpected":    {settingsFile: `{"hooks": {"PreToolUse": {}}}`},
		".mcp.json: mcpServers is not an object":  {".mcp.json": `{"mcpServers": []}`},
	} {
		s := newSite(t, content)
		plan, err := Open(s.machine, Project(s.dir))
		if err == nil {
			err = plan.Install(t.Context(), Options{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestDiffShowsNoOtherValue(t *testing.T) {
	s := newSite(t, files{".mcp.json": `{"mcpServers":{"db":{"args":["--key","hunter1"],"env":{"A":"hunter2"}}},"k":"hunter3"}`})
	plan := s.open()
	must(t, plan.Install(t.Context(), Options{}))
	if diff := plan.Parts()[1].Diff("f"); strings.Contains(diff, "hunter") || !strings.Contains(diff, `"curfew":{"type":"stdio","command":"curfew"`) {
		t.Errorf("the diff is\n%s", diff)
	}
}

func TestLauncher(t *testing.T) {
	sh := realtool.Find(t, "sh")
	stub := func(name string) string { return "#!/bin/sh\nprintf '%s|' " + name + ` "$@"` }
	const args = "|hook|it's $(a) b|"
	s := newSite(t, nil)
	// Each step adds a place that is preferred to those before it.
	for _, step := range []struct{ place, want string }{
		{"nothing/", "curfew is not installed"},
		{"bin/curfew", "bin/curfew" + args},
		{scriptInProject, scriptInProject + args},
		{linkInHome, linkInHome + args},
		{"node_modules/@curfew/linux-x64/bin/curfew", "node_modules/@curfew/linux-x64/bin/curfew" + args + s.dir + "/web|"},
	} {
		s.write(files{step.place: stub(step.place)})
		command := exec.Command(sh, "-c", launcher(true, exitBlock, "hook", "it's $(a) b", "${CLAUDE_PROJECT_DIR}/web"))
		command.Env = []string{"HOME=" + s.dir, "CLAUDE_PROJECT_DIR=" + s.dir, "PATH=" + s.dir + "/bin"}
		output, _ := command.CombinedOutput()
		if blocked := command.ProcessState.ExitCode() == 2; !strings.HasPrefix(string(output), step.want) || blocked != (step.place == "nothing/") {
			t.Errorf("with %s: %s and %q, want %q", step.place, command.ProcessState, output, step.want)
		}
	}
}
