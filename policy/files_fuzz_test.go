package policy_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"curfew/expand/host"
	"curfew/policy"
	"curfew/policy/finding"
)

// A reading is a command that installs a young package, and files that curfew reads to judge it.
type reading struct {
	command string
	files   map[string]string // named from the project, which lies in the home directory
}

// readings has every kind of file that curfew reads about a call.
func readings() []reading {
	const (
		manifest = `{"dependencies": {"old-lib": "^1", "a": "npm:other-lib@1"}, "overrides": {"old-lib": {".": "1.0.0"}}, "workspaces": ["p/*"], "scripts": {"prepare": "ls"}}`
		project  = "[project]\nname = 'app'\ndependencies = ['old-lib[x]>=1; os_name == \"posix\"']\n[dependency-groups]\ndev = [{include-group = 'dev'}]\n"
		pyLock   = "[[package]]\nname = 'old-lib'\nversion = '1.0.0'\n"
		rules    = `{"ask": [{"match": "^make (?!x)\\b", "reason": "Slow"}]}`
	)
	type files = map[string]string
	return []reading{
		{"git push -f; npm i fresh-lib", files{
			"curfew.json":                   `{"version": 1, "cooldown": {"minimum": "3d", "exclude": ["@a/*"]}, "rules": ` + rules + `}`,
			"depcurfew.json":                `{"version": 1, "installScripts": {"default": "deny", "allow": ["a"]}, "sources": {"git": "deny"}}`,
			"../.config/curfew/curfew.json": `{"version": 1, "actions": {"rules": [{"action": "DELETE_DATA", "minRecords": 9, "decision": "review"}]}}`,
			".claude/machine-guard.json":    rules,
			".git/HEAD":                     "ref: refs/heads/work\n",
		}},
		{"bash a.sh; pwsh -File a.ps1; cmd /c a.cmd; psql -f a.sql; npm i fresh-lib", files{
			"a.sh": "for p in a b; do echo \"$p\"; done\n", "a.ps1": "foreach ($p in 1, 2) { echo $p }\n", "a.cmd": "set P=a\r\necho %P%\r\n", "a.sql": "select 'a'; -- b\n",
		}},
		{"npm i fresh-lib", files{
			"package.json":      manifest,
			"package-lock.json": `{"lockfileVersion": 3, "packages": {"": {}, "node_modules/old-lib": {"version": "1.0.0", "dependencies": {"a": "1"}}}}`,
			".npmrc":            "; a comment\nmin-release-age=0.1\nomit[]=dev\n",
			"../.npmrc":         "@a:registry=http://127.0.0.1:1/\n//127.0.0.1:1/:_authToken=${A}\n",
		}},
		{"pnpm add fresh-lib -w", files{
			"package.json":        `{"packageManager": "pnpm@10.30.0", "dependencies": {"old-lib": "catalog:"}, "pnpm": {"onlyBuiltDependencies": ["a"]}}`,
			"pnpm-workspace.yaml": "packages: [p/*]\ncatalog: &a\n  old-lib: ^1\ncatalogs:\n  b: *a\nminimumReleaseAge: 1\n",
			"pnpm-lock.yaml":      "lockfileVersion: '9.0'\npackages:\n  old-lib@1.0.0:\n    resolution: {integrity: a}\nsnapshots:\n  old-lib@1.0.0: {}\n",
		}},
		{"cd p/a && npm i fresh-lib", files{
			"package.json": `{"packageManager": "npm@11.10.0", "workspaces": {"packages": ["p/**", "!p/b"]}}`, "p/a/package.json": "{}",
		}},
		{"yarn add fresh-lib", files{
			"package.json": manifest,
			".yarnrc.yml":  "npmMinimalAgeGate: 1m\nnpmScopes:\n  a:\n    npmRegistryServer: 'http://127.0.0.1:1'\n",
			".yarnrc":      "--add.exact true\n\"@a:registry\" \"http://127.0.0.1:1\"\n",
			"yarn.lock":    "__metadata:\n  version: 8\n\n\"old-lib@npm:^1\":\n  version: 1.0.0\n  resolution: \"old-lib@npm:1.0.0\"\n",
		}},
		{"bun add fresh-lib", files{
			"package.json": manifest,
			"bunfig.toml":  "[install]\nminimumReleaseAge = 60\n[install.scopes]\na = {url = 'http://127.0.0.1:1', token = '$A'}\n",
			"bun.lock":     `{"lockfileVersion": 1, "packages": {"old-lib": ["old-lib@1.0.0", "", {"dependencies": {"a": "1"}}, ""],},}`,
			".env":         "export A='b'\n",
		}},
		{"deno install; deno task a; deno add npm:fresh-lib", files{
			"deno.jsonc": `{/* a comment */ "imports": {"a": "npm:old-lib@1"}, "tasks": {"a": "ls"}, "minimumDependencyAge": {"age": "PT1M"}}`,
			"deno.lock":  `{"version": "5", "specifiers": {"npm:old-lib@1": "1.0.0"}, "npm": {"old-lib@1.0.0": {"dependencies": ["a"]}}}`,
		}},
		{"pip install -r requirements.txt fresh-lib", files{
			"requirements.txt":        "-c constraints.txt\n--only-binary :all:\nold-lib[a]>=1 \\\n  --hash=sha256:00 # a comment\n",
			"constraints.txt":         "old-lib<2\n",
			"../.config/pip/pip.conf": "[global]\ntimeout = 1\nno-binary =\n  a\n",
		}},
		{"uv run a.py; uv add fresh-lib", files{
			"pyproject.toml": project + "[tool.uv.sources]\na = {path = 'a'}\n[tool.uv.workspace]\nmembers = ['p/*']\n",
			"uv.toml":        "exclude-newer = '1 hour'\n[exclude-newer-package]\na = false\n",
			"uv.lock":        "version = 1\n" + pyLock + "source = { registry = 'https://pypi.org/simple' }\ndependencies = [\n  { name = 'a' },\n]\n",
			"a.py":           "# /// script\n# dependencies = ['old-lib']\n# ///\n",
		}},
		{"poetry add fresh-lib", files{
			"pyproject.toml": "[tool.poetry.dependencies]\npython = '^3'\nold-lib = [{version = '^1', extras = ['a']}]\n",
			"poetry.toml":    "[solver]\nmin-release-age = 0\n",
			"poetry.lock":    pyLock + "[package.dependencies]\na = '*'\n",
		}},
		{"pdm run a; pdm add fresh-lib", files{
			"pyproject.toml": project + "[tool.pdm.scripts]\na = {composite = ['b']}\nb = {shell = 'ls {args}'}\n",
			"pdm.toml":       "[strategy]\nupdate = 'reuse'\n",
			"pdm.lock":       pyLock + "dependencies = ['a>=1']\n",
		}},
		{"pipenv install fresh-lib", files{
			"Pipfile":      "[packages]\nold-lib = {version = '*'}\n[scripts]\na = 'ls'\n",
			"Pipfile.lock": `{"default": {"old-lib": {"version": "==1.0.0"}}}`,
		}},
		{"composer run a; composer require acme/fresh-lib", files{
			"composer.json":            `{"require": {"php": "^8", "acme/old-lib": "^1 || dev-a as 1.0"}, "scripts": {"a": ["@b"], "b": "ls"}, "config": {"allow-plugins": {"a/*": true}}}`,
			"composer.lock":            `{"packages": [{"name": "acme/old-lib", "version": "v1.0.0", "require": {"a/b": "*"}}]}`,
			"../.composer/config.json": `{"config": {"secure-http": true}}`,
		}},
	}
}

func (r reading) names() []string { return slices.Sorted(maps.Keys(r.files)) }

// An overlay is the disk with another text in one file.
type overlay struct {
	host.Disk
	path, text string
	read       bool
}

func (o *overlay) ReadText(path string, limit int) (string, error) {
	if path != o.path {
		return o.Disk.ReadText(path, limit)
	}
	o.read = true
	return o.text, nil
}

// with returns the rig as if a file held text.
func (r *rig) with(tb testing.TB, name, text string) (*rig, *overlay) {
	files, changed := &overlay{path: path.Join(r.project, name), text: text}, *r
	changed.tb, changed.options.Host.Files = tb, files
	return &changed, files
}

// lookOver runs what init and doctor run, which read the same files in their own way.
func (r *rig) lookOver() {
	r.judge().Draft(r.project)
	report := r.judge().Audit(r.tb.Context(), r.project, policy.AuditOptions{})
	if notice, failed := noticed(report.Errors, finding.InternalError); failed {
		r.tb.Error(notice)
	}
}

func failedInside(v policy.Verdict) bool {
	return slices.ContainsFunc(v.Findings, func(f finding.Finding) bool {
		return f.Code == finding.InternalError || strings.Contains(f.Message, "internal error")
	})
}

// FuzzFiles puts any text into each kind of file. The judge recovers from a panic, which counts as a failure here.
func FuzzFiles(f *testing.F) {
	type target struct {
		*rig
		command, name string
	}
	var targets []target
	for _, reading := range readings() {
		r := newRig(f, reading.files)
		if verdict := r.call(reading.command); verdict.Decision != finding.Deny {
			f.Fatalf("%s: got %s, want a denial", reading.command, summary(verdict.Findings))
		}
		r.options.Offline = true
		for _, name := range reading.names() {
			watched, file := r.with(f, name, reading.files[name])
			if watched.call(reading.command); !file.read {
				f.Errorf("%s does not read %s", reading.command, name)
			}
			f.Add(uint8(len(targets)), reading.files[name])
			targets = append(targets, target{r, reading.command, name})
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		target := targets[int(which)%len(targets)]
		r, _ := target.with(t, target.name, text)
		if verdict := r.call(target.command); failedInside(verdict) {
			t.Errorf("%s: %v", target.name, verdict.Findings)
		}
		r.lookOver()
	})
}
