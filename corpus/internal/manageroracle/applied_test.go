package manageroracle_test

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/policy"
	"curfew/policy/finding"
)

// The delay is longer than any manager's own, and week-lib 1.1.0 is seven days old.
const appliedPolicy = `{"version": 1,
	"cooldown": {"minimum": "200h", "exclude": ["fresh-lib", "@acme/*", "pinned-lib@2.0.0", "pypi:fresh-lib"]},
	"installScripts": {"default": "deny", "allow": [ALLOWED]}}`

// A trial is a line that runs after a policy has been applied.
type trial struct {
	line string
	// allowed are the entries of installScripts.allow, in JSON.
	allowed string
	user    bool
	files   map[string]string
	// takes is all that the manager must fetch, with commas between. The hook must let the line through.
	takes string
	// unsure is set where the hook cannot know the manager's version, and so checks the newest release.
	unsure bool
	// runs is set if the install script must run. With refuses, it must not, or the line must fail.
	runs, refuses bool
}

func (tr trial) run(t *testing.T, tool oracle.Tool) {
	t.Parallel()
	world := standin.Start()
	defer world.Close()
	serveMarkingLib(t, world)
	world.Add("pinned-lib", standin.Release{Version: "1.0.0", Age: 40 * standin.Day}, standin.Release{Version: "2.0.0", Age: time.Hour})
	place := "curfew.json"
	if tr.user {
		place = "~/.config/curfew/curfew.json"
	}
	line := oracle.Words(tr.line)
	line.Files = map[string]string{place: strings.Replace(appliedPolicy, "ALLOWED", tr.allowed, 1)}
	maps.Copy(line.Files, tr.files)
	got := oracle.RunApplied(t, world, tool, line, policy.ApplyOptions{User: tr.user})
	if tr.refuses {
		// The project's trial shows that the same package installs, and runs its script, where it is allowed.
		if unbuilt := strings.HasSuffix(tr.line, "marking-lib") || got.Err != nil; got.ScriptRan || !unbuilt || got.Requests == 0 {
			t.Errorf("after %d requests, the manager ran a script or a build\n%s", got.Requests, got.Output)
		}
		return
	}
	if diff := cmp.Diff(strings.Split(tr.takes, ", "), got.Taken); diff != "" || got.Err != nil || got.ScriptRan != tr.runs {
		t.Errorf("%v, ran a script: %t (-want +taken)\n%s%s", got.Err, got.ScriptRan, diff, got.Output)
	}
	if got.Verdict.Decision != finding.Pass && (!tr.unsure || got.Verdict.Findings[0].Code != finding.TooYoung) {
		t.Errorf("the hook says %s: %s", got.Verdict.Decision, got.Verdict.Reason())
	}
}

func runTrials(t *testing.T, tool oracle.Tool, trials ...trial) {
	t.Parallel()
	for _, tr := range trials {
		name := "project"
		if tr.user {
			name = "user"
		} else if tr.refuses {
			name = "scripts"
		}
		t.Run(name, func(t *testing.T) { tr.run(t, tool) })
	}
}

// jsTrials takes the file that shows which manager the project uses, and the
// packages that only some managers can except.
func jsTrials(add, prefix string, files map[string]string, more, takes string) []trial {
	line := func(packages string) string { return add + strings.ReplaceAll(" "+packages, " ", " "+prefix) }
	return []trial{
		{line: line("week-lib fresh-lib marking-lib" + more), files: files, allowed: `"marking-lib"`, takes: takes, runs: true},
		{line: line("marking-lib"), files: files, refuses: true},
		{line: line("week-lib"), files: files, user: true, takes: "week-lib 1.0.0"},
	}
}

func TestAppliedNPM(t *testing.T) {
	program := realtool.Find(t, "npm")
	if !strings.Contains(output(t, program, "config", "ls", "-l"), "min-release-age-exclude") {
		realtool.Missing(t, "npm 11.17")
	}
	runTrials(t, jsTool(t, program), jsTrials("npm i", "", nil, " @acme/fresh-lib",
		"@acme/fresh-lib 2.0.0, fresh-lib 2.0.0, week-lib 1.0.0")...)
}

func TestAppliedPNPM(t *testing.T) {
	tool := jsTool(t, realtool.Find(t, "pnpm"), "PNPM_HOME={{home}}/pnpm")
	runTrials(t, tool, jsTrials("pnpm add", "", map[string]string{"pnpm-workspace.yaml": "# settings\n"}, " @acme/fresh-lib pinned-lib",
		"@acme/fresh-lib 2.0.0, fresh-lib 2.0.0, pinned-lib 2.0.0, week-lib 1.0.0")...)
}

func TestAppliedYarn(t *testing.T) {
	program := yarnProgram(t, false)
	runTrials(t, jsTool(t, program), jsTrials(filepath.Base(program)+" add", "", map[string]string{"yarn.lock": "", ".yarnrc.yml": "enableScripts: true\n"},
		" @acme/fresh-lib pinned-lib", "@acme/fresh-lib 2.0.0, fresh-lib 2.0.0, pinned-lib 2.0.0, week-lib 1.0.0")...)
}

func TestAppliedBun(t *testing.T) {
	tool := jsTool(t, realtool.Find(t, "bun"), "NPM_CONFIG_REGISTRY={{world}}/npm/", "DO_NOT_TRACK=1")
	runTrials(t, tool, jsTrials("bun add", "", map[string]string{"bunfig.toml": ""}, "", "fresh-lib 2.0.0, week-lib 1.0.0")...)
}

func TestAppliedDeno(t *testing.T) {
	tool := jsTool(t, realtool.Find(t, "deno"), "NPM_CONFIG_REGISTRY={{world}}/npm/", "JSR_URL={{world}}/jsr/", "DENO_NO_UPDATE_CHECK=1")
	runTrials(t, tool, jsTrials("deno add", "npm:", map[string]string{"deno.json": `{"nodeModulesDir": "auto"}`}, " @acme/fresh-lib",
		"@acme/fresh-lib 2.0.0, fresh-lib 2.0.0, week-lib 1.0.0")...)
}

// pythonTrials has script-lib, which has no wheel, where the others have an install script.
func pythonTrials(add string, files map[string]string) []trial {
	return []trial{
		{line: add + " week-lib fresh-lib script-lib", files: files, allowed: `"pypi:script-lib"`, takes: "fresh-lib 2.0.0, script-lib 1.0.0, week-lib 1.0.0"},
		{line: add + " script-lib", files: files, refuses: true},
		{line: add + " week-lib fresh-lib", files: files, user: true, takes: "fresh-lib 2.0.0, week-lib 1.0.0"},
	}
}

func TestAppliedUV(t *testing.T) {
	// The project itself must still be built.
	files := map[string]string{"src/app/__init__.py": "", "pyproject.toml": pyproject + "[build-system]\nrequires = [\"uv_build\"]\nbuild-backend = \"uv_build\"\n[tool.uv]\n"}
	runTrials(t, pythonTool(t, realtool.Find(t, "uv")), pythonTrials("uv add", files)...)
}

func TestAppliedPoetry(t *testing.T) {
	program := realtool.Find(t, "poetry")
	tool := pythonTool(t, program, "VIRTUAL_ENV={{project}}/.venv", "POETRY_VIRTUALENVS_OPTIONS_NO_PIP=true")
	runTrials(t, tool, pythonTrials("poetry add", nil)...)
}

func TestAppliedPip(t *testing.T) {
	needing := func(text string) map[string]string { return map[string]string{"requirements.txt": text} }
	runTrials(t, pythonTool(t, modernPip(t), "PIP_DRY_RUN=1"),
		trial{line: "pip install -r requirements.txt", files: needing("script-lib"), allowed: `"pypi:script-lib"`, takes: "script-lib 1.0.0"},
		trial{line: "pip install -r requirements.txt", files: needing("script-lib"), refuses: true},
		trial{line: "pip install week-lib script-lib", user: true, allowed: `"pypi:script-lib"`, takes: "script-lib 1.0.0, week-lib 1.0.0"},
	)
}

func TestAppliedPipx(t *testing.T) {
	// pipx runs the pip of a shared environment, which must be one that has the delay.
	pip := modernPip(t)
	shared, home := scratchEnvironment(t, pip, "--without-pip"), filepath.Dir(filepath.Dir(pythonOf(t, pip)))
	parts, _ := filepath.Glob(home + "/lib/python3.??/site-packages/pip-*")
	if len(parts) == 0 {
		realtool.Missing(t, "a pip beside its Python")
	}
	for _, part := range []string{parts[0], filepath.Dir(parts[0]) + "/pip", home + "/bin/pip"} {
		if err := os.Symlink(part, shared+strings.TrimPrefix(part, home)); err != nil {
			t.Fatal(err)
		}
	}
	tool := pythonTool(t, realtool.Find(t, "pipx"), "PIPX_SHARED_LIBS="+shared)
	runTrials(t, tool, trial{line: "pipx install week-lib", user: true, unsure: true, takes: "week-lib 1.0.0"})
}

// The PDM and the Composer that can be had have no delay yet, and must not mind its setting.
func TestAppliedPDM(t *testing.T) {
	program := realtool.Find(t, "pdm")
	files := map[string]string{"pyproject.toml": pyproject + "[tool.pdm]\ndistribution = false\n"}
	runTrials(t, pythonTool(t, program, "PDM_PYTHON="+scratchEnvironment(t, program, "--without-pip")+"/bin/python"),
		trial{line: "pdm add --no-sync script-lib", files: files, allowed: `"pypi:script-lib"`, takes: "script-lib 1.0.0"},
		trial{line: "pdm add --no-sync script-lib", files: files, refuses: true},
	)
}

func TestAppliedComposer(t *testing.T) {
	const line = "composer require -n acme/script-lib"
	runTrials(t, composerTool(t, realtool.Find(t, "composer")), trial{line: line, allowed: `"composer:acme/*"`, takes: "acme/script-lib 1.0.0"})
}
