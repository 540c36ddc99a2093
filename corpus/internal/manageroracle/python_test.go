package manageroracle_test

import (
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/managers"
	"curfew/managers/intent"
)

// A form is a way of writing a command. In its text, "*" is a place for the options
// of the verb, "^" for those that all commands share, and "@" for a package.
type form struct{ verb, text string }

// A grammar says how command lines are made for a manager with a table for each command.
type grammar struct {
	name        intent.Manager
	forms       []form
	packages    [][]string // the choices for each "@", in order
	never       string
	values      map[string][]string
	decoy       string
	abbreviates bool
	// settings are variables and files that change what is fetched.
	settings []oracle.Line
	// manifests list dependencies, and project holds the forms that name none to add.
	manifests []oracle.Line
	project   []form
}

func (g grammar) generate(random *rand.Rand) oracle.Line {
	options := func(verb string) []string {
		return oracle.Options{
			Flags: managers.Flags(g.name, verb), Never: "help version " + g.never,
			Values: g.values, Decoy: g.decoy, Abbreviate: g.abbreviates,
		}.Some(random, 1)
	}
	var line oracle.Line
	chosen, packages := oracle.Pick(random, g.forms...), g.packages
	switch kind := random.IntN(9); {
	case kind < 3:
		line = oracle.Pick(random, g.settings...)
	case kind == 3 && g.manifests != nil:
		line = oracle.Pick(random, g.manifests...)
	case kind == 4 && g.manifests != nil:
		line, chosen = oracle.Pick(random, g.manifests...), oracle.Pick(random, g.project...)
	}
	for word := range strings.FieldsSeq(chosen.text) {
		switch word {
		case "*":
			line.Args = append(line.Args, options(chosen.verb)...)
		case "^":
			line.Args = append(line.Args, options("")...)
		case "@":
			line.Args, packages = append(line.Args, oracle.Pick(random, packages[0]...)), packages[1:]
		default:
			line.Args = append(line.Args, word)
		}
	}
	return line
}

// neverInPython are options that would leave the sandbox, wait for a person, or
// name another place to install from, which rightly asks.
const neverInPython = `proxy no-proxy-env python system break-system-packages global extra-index-url find-links
	no-index editable with-editable cert client-cert keyring-provider `

const standInIndex = "{{world}}/pypi/simple/"

func pythonGrammar(g grammar) grammar {
	g.decoy, g.never = "other-lib", neverInPython+g.never
	if g.packages == nil {
		g.packages = [][]string{
			{"old-lib", "old-lib", "fresh-lib", "Fresh_Lib", "fresh-lib<2", "old-lib==1.0.0", "old.lib>=1.1", "fresh-lib~=1.9"},
			{"week-lib", "week-lib==1.0.0", "week-lib!=1.1.0"},
		}
	}
	values := map[string][]string{
		"index-url": {standInIndex}, "default-index": {standInIndex}, "requirement": {"empty.txt"}, "requirements": {"empty.txt"},
		"constraint": {"empty.txt"}, "constraints": {"empty.txt"}, "overrides": {"empty.txt"}, "override": {"empty.txt"},
		"with-requirements": {"empty.txt"}, "no-binary": {"other-lib", ":none:"}, "only-binary": {":all:"},
		"config-settings": {"a=b"}, "config-setting": {"a=b"}, "directory": {"."}, "project": {"."},
	}
	maps.Copy(values, g.values)
	g.values = values
	return g
}

const pyproject = "[project]\nname = \"app\"\nversion = \"1.0\"\nrequires-python = \">=3.9\"\ndependencies = []\n"

func pyprojects(tail string) []oracle.Line {
	with := func(list, more string) oracle.Line {
		return file("pyproject.toml", strings.Replace(pyproject, "[]", list, 1)+more+tail)
	}
	return []oracle.Line{
		with(`["fresh-lib<2", "Old_Lib==1.0.0"]`, ""),
		with(`["old-lib<1.2"]`, "[dependency-groups]\ndev = [\"week-lib~=1.0.0\"]\n"),
		with(`["old-lib>=1"]`, "[project.optional-dependencies]\ncharts = [\"week-lib ; os_name == 'posix'\"]\n"),
	}
}

func runPython(t *testing.T, g grammar, program string, env ...string) {
	t.Parallel()
	world := standin.Start()
	defer world.Close()
	tool := pythonTool(t, program, env...)
	tool.Generate = pythonGrammar(g).generate
	oracle.Run(t, world, tool)
}

// pythonTool makes the stand-in each tool's own index.
func pythonTool(t *testing.T, program string, env ...string) oracle.Tool {
	return oracle.Tool{
		Path: []string{filepath.Dir(program), filepath.Dir(pythonOf(t, program)), "/usr/bin", "/bin"},
		Env:  append(env, "PYTHON_KEYRING_BACKEND=keyring.backends.null.Keyring"),
		Files: map[string]string{
			"list.txt":                  "# pins\n-c pins.txt\nold-lib>=1 \\\n  ; python_version > '3'\nweek-lib  # any\n",
			"pins.txt":                  "week-lib<1.1\nfresh-lib<2\n",
			"script.py":                 "# /// script\n# dependencies = ['fresh-lib<2', 'old-lib']\n# ///\n",
			"empty.txt":                 "",
			"pyproject.toml":            pyproject + poetrySource,
			"Pipfile":                   pipfile,
			"~/.pip/pip.conf":           "[global]\nindex-url = " + standInIndex + "\ndisable-pip-version-check = true\nretries = 0\n",
			"~/.config/uv/uv.toml":      "index-url = \"" + standInIndex + "\"\npython-downloads = \"never\"\n",
			"~/.config/pdm/config.toml": "check_update = false\n[pypi]\nurl = \"" + standInIndex + "\"\n",
		},
		Ignore: []string{"pypi:pip", "pypi:setuptools", "pypi:wheel"},
	}
}

// pythonOf returns the interpreter that is installed beside a tool.
func pythonOf(t *testing.T, program string) string {
	t.Helper()
	resolved, err := filepath.EvalSymlinks(program)
	if err != nil {
		t.Fatal(err)
	}
	if python, err := exec.LookPath(filepath.Join(filepath.Dir(resolved), "python3")); err == nil {
		return python
	}
	return realtool.Find(t, "python3")
}

// scratchEnvironment makes a virtual environment, so that no tool touches its own.
func scratchEnvironment(t *testing.T, program string, options ...string) string {
	t.Helper()
	dir := t.TempDir()
	if text, err := exec.Command(pythonOf(t, program), slices.Concat([]string{"-m", "venv"}, options, []string{dir})...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return dir
}

// modernPip finds a pip that has the options which the generated lines use.
func modernPip(t *testing.T) string {
	t.Helper()
	program := realtool.Find(t, "pip")
	if !strings.Contains(output(t, program, "install", "--help"), "--uploaded-prior-to") {
		realtool.Missing(t, "pip 26")
	}
	return program
}

func pipSettings() []oracle.Line {
	const conf = "~/.config/pip/pip.conf"
	return []oracle.Line{
		variable("PIP_PRE=1"), variable("PIP_pre=yes"), variable("PIP_PRE=0"), variable("pip_pre=1"), variable("PIP_ONLY_FINAL=:all:"),
		file(conf, "[install]\npre = true\n"), file(conf, "[global]\nPre: on\n[install]\npre = off\n"), file(conf, "[list]\npre = true\n"),
	}
}

func TestPip(t *testing.T) {
	runPython(t, grammar{
		name: intent.Pip, abbreviates: true,
		forms: []form{
			{"install", "pip ^ install * @ *"}, {"install", "pip install * @ * @"}, {"install", "pip install * * -- @"},
			{"download", "pip download * @ *"}, {"wheel", "pip ^ wheel * @"},
			{"install", "pip install * -r list.txt *"}, {"install", "pip install -c pins.txt * @ @"},
		},
		never: "isolated require-virtualenv require-hashes global-option install-option build-option no-use-pep517 only-deps group requirements-from-script",
		values: map[string][]string{
			"uploaded-prior-to": {daysAgo(5), "P3D", "P10D"}, "all-releases": {":all:", "old-lib"}, "only-final": {":all:"},
			"retries": {"0"}, "timeout": {"9"}, "resume-retries": {"0"}, "exists-action": {"i"}, "progress-bar": {"off"},
			"upgrade-strategy": {"eager"}, "root-user-action": {"ignore"}, "python-version": {"3.12"}, "build-constraint": {"empty.txt"},
			"use-feature": {"truststore"}, "use-deprecated": {"legacy-certs"},
		},
		settings: append(pipSettings(), variable("PIP_UPLOADED_PRIOR_TO=P10D")),
	}, modernPip(t), "PIP_DRY_RUN=1")
}

func TestUV(t *testing.T) {
	program := realtool.Find(t, "uv")
	runPython(t, grammar{
		name: intent.UV,
		forms: []form{
			{"add", "uv ^ add * @ *"}, {"add", "uv add * @ * @"}, {"pip install", "uv ^ pip install -t site * @ * @"},
			{"pip install", "uv pip ^ install --target=site * @"}, {"tool install", "uv tool install * @ *"},
			{"tool run", "uvx * @ * week-lib"}, {"tool run", "uv tool run * --with @ * @"}, {"tool run", "uvx --from @ * old-lib week-lib"},
			{"run", "uv run * --with @ * true --with week-lib"}, {"run", "uv run * script.py"},
			{"pip install", "uv pip install -t site * -r list.txt *"}, {"add", "uv add * -r list.txt"},
		},
		manifests: pyprojects(""),
		project:   []form{{"sync", "uv sync *"}, {"lock", "uv lock * *"}, {"remove", "uv remove * old-lib"}, {"run", "uv run * true"}},
		never: `index no-config config-file isolated offline show-settings allow-python-downloads python-fetch managed-python
			python-preference generate-shell-completion require-hashes script gui-script module env-file from torch-backend`,
		values: map[string][]string{
			"exclude-newer": {daysAgo(5), "3 days", "P10D", daysAgo(5)[:10], "false"}, "exclude-newer-package": {"fresh-lib=10 days", "fresh-lib=false"},
			"prerelease": {"allow", "disallow", "explicit"}, "prerelease-package": {"old-lib=allow"}, "resolution": {"lowest", "highest", "lowest-direct"},
			"color": {"never"}, "link-mode": {"copy"}, "index-strategy": {"first-index"}, "fork-strategy": {"fewest"}, "bounds": {"major"},
			"python-platform": {"linux"}, "python-version": {"3.12"}, "build-constraints": {"empty.txt"}, "excludes": {"empty.txt"},
			"config-settings-package": {"other-lib:a=b"}, "package": {"app"}, "marker": {"os_name=='posix'"}, "output-format": {"text"},
		},
		settings: []oracle.Line{
			variable("UV_PRERELEASE=allow"), variable("UV_EXCLUDE_NEWER=1 week 3d"), variable("UV_RESOLUTION=lowest"), variable("PIP_PRE=1"),
			file("uv.toml", "prerelease = \"allow\"\n"), file("uv.toml", "exclude-newer = \"10 days\"\n"),
			file("uv.toml", "[pip]\nexclude-newer = \"10 days\"\n"),
			file("uv.toml", "exclude-newer = \"10 days\"\nexclude-newer-package = { fresh-lib = false }\n"),
			file("pyproject.toml", pyproject+"[tool.uv]\nexclude-newer = \"P10D\"\n"),
			{Files: map[string]string{"pyproject.toml": pyproject + "[tool.uv]\nexclude-newer = \"P10D\"\n", "uv.toml": "prerelease = \"allow\"\n"}},
		},
	}, program)
}

func TestPipx(t *testing.T) {
	program := realtool.Find(t, "pipx")
	runPython(t, grammar{
		name: intent.Pipx, abbreviates: true,
		forms: []form{
			{"install", "pipx install * @ *"}, {"install", "pipx install * @ *"}, {"run", "pipx run * @ * week-lib"},
			{"run", "pipx run --spec @ * old-lib week-lib"}, {"upgrade", "pipx upgrade --install * @"},
		},
		packages: [][]string{{"old-lib", "old-lib", "fresh-lib", "Fresh_Lib"}},
		never:    "fetch-missing-python fetch-python backend path pypackages spec",
		values:   map[string][]string{"pip-args": {"-q --pre", "-q --uploaded-prior-to P10D", "week-lib"}},
		settings: pipSettings(),
	}, program, "PIPX_SHARED_LIBS="+scratchEnvironment(t, program)) // or it would download a pip
}

const poetrySource = "[tool.poetry]\npackage-mode = false\n[[tool.poetry.source]]\nname = \"main\"\nurl = \"" + standInIndex + "\"\n"

func TestPoetry(t *testing.T) {
	program := realtool.Find(t, "poetry")
	runPython(t, grammar{
		name:  intent.Poetry,
		forms: []form{{"add", "poetry ^ add --lock * @ *"}, {"add", "poetry add * @ * @ --lock"}, {"add", "poetry add --lock * * @"}},
		packages: [][]string{
			{"old-lib", "old-lib", "fresh-lib", "Fresh_Lib", "fresh-lib@^1.9", "fresh-lib@latest", "old-lib=1.0.0", "fresh-lib<2", "old-lib:~1.0"},
			{"week-lib", "week-lib@1.0.0"},
		},
		manifests: pyprojects(poetrySource),
		project:   []form{{"lock", "poetry lock *"}, {"update", "poetry update --lock *"}, {"remove", "poetry remove --lock * old-lib"}},
		values:    map[string][]string{"source": {"main"}, "platform": {"linux"}, "markers": {"os_name=='posix'"}},
		settings: []oracle.Line{
			variable("POETRY_SOLVER_MIN_RELEASE_AGE=10"), variable("PIP_PRE=1"), file("poetry.toml", "[solver]\nmin-release-age = 3\n"),
			file("poetry.toml", "[solver]\nmin-release-age = 10\nmin-release-age-exclude = [\"fresh_lib\"]\n"),
			file("~/.config/pypoetry/config.toml", "solver.min-release-age = 10\n"),
		},
	}, program, "VIRTUAL_ENV="+scratchEnvironment(t, program, "--without-pip"))
}

func TestPDM(t *testing.T) {
	program := realtool.Find(t, "pdm")
	runPython(t, grammar{
		name: intent.PDM, abbreviates: true,
		forms:     []form{{"add", "pdm ^ add --no-sync * @ *"}, {"add", "pdm add * @ @ * --no-sync"}, {"add", "pdm add --no-sync * * @"}},
		manifests: pyprojects(""),
		project:   []form{{"lock", "pdm lock *"}, {"update", "pdm update --no-sync *"}, {"remove", "pdm remove --no-sync * old-lib"}},
		never:     "pep582 config venv",
		settings: []oracle.Line{
			variable("PIP_PRE=1"), file("pyproject.toml", pyproject+"[tool.pdm.resolution]\nallow-prereleases = true\n"),
			file("pyproject.toml", pyproject+"[tool.pdm.options]\nadd = [\"--pre\"]\n"),
			file("pyproject.toml", pyproject+"[tool.pdm.resolution]\nexclude-newer = \""+daysAgo(10)+"\"\n"),
		},
	}, program, "PDM_PYTHON="+scratchEnvironment(t, program, "--without-pip")+"/bin/python")
}

const pipfile = "[[source]]\nname = \"pypi\"\nurl = \"" + standInIndex + "\"\nverify_ssl = false\n[packages]\n"

func TestPipenv(t *testing.T) {
	program := realtool.Find(t, "pipenv")
	runPython(t, grammar{
		name:      intent.Pipenv,
		forms:     []form{{"install", "pipenv install --skip-lock * @ *"}, {"install", "pipenv install * * @ --skip-lock"}},
		manifests: []oracle.Line{file("Pipfile", pipfile+"old-lib = \"==1.0.0\"\n[dev-packages]\nweek-lib = {version = \"<1.1\"}\n")},
		project:   []form{{"install", "pipenv install --skip-lock *"}, {"lock", "pipenv lock"}, {"uninstall", "pipenv uninstall old-lib"}},
		never:     "where venv py envs rm bare man support clear three site-packages no-site-packages extras all dev-only all-dev outdated dry-run lock-only deploy",
		values:    map[string][]string{"index": {"pypi", standInIndex}, "pypi-mirror": {standInIndex}, "extra-pip-args": {"-q --pre", "week-lib"}},
		settings: []oracle.Line{
			variable("PIP_PRE=1"), variable("PIPENV_INSTALL_PRE=1"), file("Pipfile", pipfile+"[pipenv]\nallow_prereleases = true\n"),
		},
	}, program, "VIRTUAL_ENV="+scratchEnvironment(t, program, "--without-pip"), "PIP_DRY_RUN=1", "PIPENV_NOSPIN=1", "LANG=C.UTF-8")
}
