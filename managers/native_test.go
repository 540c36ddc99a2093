package managers_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"curfew/managers"
	"curfew/managers/native"
	"curfew/registry/spec"
)

const day = 24 * time.Hour

func patterns(texts ...string) []native.Pattern {
	var list []native.Pattern
	for _, text := range texts {
		p := native.Pattern{Ecosystem: spec.NPM}
		if prefix, rest, ok := strings.Cut(text, ":"); ok {
			p.Ecosystem, text = spec.Ecosystem(prefix), rest
		}
		p.Name, p.Version, _ = strings.Cut(text, "=")
		list = append(list, p)
	}
	return list
}

// A project is a scene to which rules are applied.
type project struct {
	t      *testing.T
	reader managers.Reader
	uses   []native.Use
}

// newProject takes a tool as "name" or "name@version", or "" for all that are found.
func newProject(t *testing.T, tool string, user bool, files map[string]string) *project {
	p := &project{t: t, reader: scene{files: files}.reader(t)}
	name, version, _ := strings.Cut(tool, "@")
	dir := p.reader.Dir
	if user {
		dir = ""
	}
	for _, use := range p.reader.Uses(dir, []native.Tool{native.Tool(name)}) {
		if use.Version = version; name == "" || use.Tool == native.Tool(name) {
			p.uses = append(p.uses, use)
		}
	}
	return p
}

// apply writes a plan, and checks that a second one finds nothing to do.
func (p *project) apply(rules native.Rules) native.Plan {
	p.t.Helper()
	plan := p.reader.Plan(p.reader.Dir, p.uses, rules)
	for _, file := range plan.Files {
		var err error
		switch {
		case file.Problem != "":
			p.t.Fatalf("%s: %s", file.Path, file.Problem)
		case file.After == nil:
			err = os.Remove(file.Path)
		case file.Changed():
			if err = os.MkdirAll(filepath.Dir(file.Path), 0o755); err == nil {
				err = os.WriteFile(file.Path, []byte(*file.After), 0o644)
			}
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
	for _, file := range p.reader.Plan(p.reader.Dir, p.uses, rules).Files {
		if file.Changed() || len(file.Changes) > 0 || file.Problem != "" {
			p.t.Errorf("a second run changes %s: %+v %s", file.Path, file.Changes, file.Problem)
		}
	}
	return plan
}

// has checks the texts of files. ">>>", "<<<" and "#M" stand for the markers, and "" for no file.
func (p *project) has(files map[string]string) {
	p.t.Helper()
	short := strings.NewReplacer("# >>> curfew managed block", ">>>", "# <<< curfew managed block", "<<<", "# managed by curfew", "#M")
	for name, want := range files {
		got, _ := os.ReadFile(filepath.Join(p.reader.Dir, strings.Replace(name, "~", "..", 1)))
		if diff := cmp.Diff(want, short.Replace(string(got))); diff != "" {
			p.t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func remarksOf(plan native.Plan) string {
	var all []string
	for _, remark := range plan.Remarks {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(remark.Kind, " ", remark.Feature, " ", remark.Entry, " ", remark.Since)), " "))
	}
	return strings.Join(all, "; ")
}

type texts = map[string]string

func TestPlan(t *testing.T) {
	delay := func(d time.Duration, exempt ...string) native.Rules {
		return native.Rules{Delay: d, Exempt: patterns(exempt...)}
	}
	scripts := func(allow string, deny ...string) native.Rules {
		return native.Rules{ScriptsOff: true, Allow: patterns(strings.Fields(allow)...), Deny: patterns(deny...)}
	}
	bare := func(name, text string) texts { return texts{"package.json": "{}", name: text} }
	for _, tt := range []struct {
		name, tool    string
		user          bool
		before, after texts
		rules         native.Rules
		remarks       string
	}{
		{name: "rounds up", tool: "npm", before: bare(".npmrc", ""), rules: delay(day+time.Minute, "@a/*", "b=1.0.0", "pypi:c"),
			after: texts{".npmrc": ">>>\nmin-release-age=2\nmin-release-age-exclude[]=@a/*\n<<<\n"}, remarks: "not-supported exceptions b@1.0.0"},
		{name: "keeps a longer delay", tool: "npm", before: bare(".npmrc", "min-release-age = 7"), rules: delay(3 * day),
			after: texts{".npmrc": "min-release-age = 7"}, remarks: "stricter-kept delay"},
		{name: "takes a fraction as enough", tool: "npm", before: bare(".npmrc", "min-release-age=0.5"), rules: delay(12 * time.Hour), after: texts{".npmrc": "min-release-age=0.5"}},
		{name: "replaces what npm cannot read", tool: "npm", before: bare(".npmrc", "min-release-age=7d\n"), rules: delay(day), after: texts{".npmrc": ">>>\nmin-release-age=1\n<<<\n"}},
		{name: "leaves a variable", tool: "npm", before: bare(".npmrc", "min-release-age=${AGE}"), rules: delay(day),
			after: texts{".npmrc": "min-release-age=${AGE}"}, remarks: "not-supported delay"},
		{name: "keeps an old date", tool: "npm", before: bare(".npmrc", "before=2020-01-01\n"), rules: delay(day),
			after: texts{".npmrc": "before=2020-01-01\n"}, remarks: "stricter-kept delay"},
		{name: "drops a late date", tool: "npm", before: bare(".npmrc", "before=2030-01-01\n"), rules: delay(day), after: texts{".npmrc": ">>>\nmin-release-age=1\n<<<\n"}},
		{name: "takes over depcurfew's block", tool: "npm", rules: delay(day),
			before: bare(".npmrc", "# >>> depcurfew managed block\nmin-release-age=7\nmin-release-age-exclude[]=gone\nfund=false\n# <<< depcurfew managed block\n"),
			after:  texts{".npmrc": ">>>\nmin-release-age=1\nfund=false\n<<<\n"}},
		{name: "writes for a version that ignores it", tool: "npm@10.9.0", before: texts{"package.json": "{}"}, rules: delay(day),
			after: texts{".npmrc": ">>>\nmin-release-age=1\n<<<\n"}, remarks: "version-too-old delay 11.10.0"},
		{name: "only tightens a person's approvals", tool: "npm", rules: scripts("no new", "bad", "old-*"),
			before:  texts{"package.json": `{"allowScripts":{"no":false,"bad":true,"old-x@1":true,"own":true}}`, ".npmrc": "dangerously-allow-all-scripts=true\n"},
			after:   texts{"package.json": `{"allowScripts":{"no":false,"bad":false,"own":true,"new":true}}`, ".npmrc": ">>>\ndangerously-allow-all-scripts=false\nstrict-allow-scripts=true\n<<<\n"},
			remarks: "not-supported install-scripts old-*; stricter-kept install-scripts no; not-in-policy install-scripts own"},
		{name: "denies sources", tool: "npm", before: bare(".npmrc", "allow-git=root\nallow-file=none\n"), rules: native.Rules{Denied: []native.Feature{native.Git, native.Directory}},
			after: texts{".npmrc": ">>>\nallow-git=none\nallow-directory=none\n<<<\nallow-file=none\n"}},
		{name: "tells of the user's longer delay", tool: "npm", before: bare("~/.npmrc", "min-release-age=7"), rules: delay(day), remarks: "user-overridden delay"},

		{name: "never widens a pattern", tool: "pnpm@10.17.0", before: texts{"package.json": "{}"}, rules: delay(90*time.Minute, "@a/*", "*-ui", "b=1.0.0"),
			after:   texts{"pnpm-workspace.yaml": "minimumReleaseAge: 90 #M\nminimumReleaseAgeExclude:\n  - \"@a/*\" #M\n"},
			remarks: "not-supported exceptions *-ui; not-supported exceptions b@1.0.0 10.19.0"},
		{name: "does not hide a longer delay", tool: "pnpm", before: bare(".npmrc", "minimum-release-age=9000"), rules: delay(day),
			after: texts{"pnpm-workspace.yaml": "minimumReleaseAge: 9000 #M\n"}},
		{name: "moves to allowBuilds", tool: "pnpm@10.26.0", rules: scripts("a", "b"),
			before:  bare("pnpm-workspace.yaml", "onlyBuiltDependencies:\n  - a # managed by depcurfew\n  - b\n  - own\nneverBuiltDependencies:\n  - c\n"),
			after:   texts{"pnpm-workspace.yaml": "onlyBuiltDependencies:\n  - own\nallowBuilds:\n  b: false #M\n  a: true #M\n"},
			remarks: "not-in-policy install-scripts own"},
		{name: "reads a boolean in any case", tool: "pnpm", before: bare("pnpm-workspace.yaml", "allowBuilds: {a: False}\n"), rules: scripts("a"),
			after: texts{"pnpm-workspace.yaml": "allowBuilds: {a: False}\n"}, remarks: "stricter-kept install-scripts a"},
		{name: "makes no workspace", tool: "pnpm@9.15.0", before: texts{"package.json": "{}\n"}, rules: native.Rules{Delay: day, ScriptsOff: true},
			after:   texts{"pnpm-workspace.yaml": "", "package.json": "{\n  \"pnpm\": {\n    \"onlyBuiltDependencies\": []\n  }\n}\n"},
			remarks: "version-too-old delay 10.16.0"},
		{name: "has the user's file", tool: "pnpm@11.0.0", user: true, rules: delay(day), after: texts{"~/.config/pnpm/config.yaml": "minimumReleaseAge: 1440 #M\n", "~/.config/pnpm/rc": ""}},

		{name: "withholds what would stop it", tool: "yarn@4.5.0", before: bare(".yarnrc.yml", "enableScripts: true\n"), rules: native.Rules{Delay: day, ScriptsOff: true},
			after: texts{".yarnrc.yml": "enableScripts: false #M\n"}, remarks: "version-too-old delay 4.10.2"},
		{name: "reads units, and approves no repository", tool: "yarn", rules: native.Rules{Delay: 3 * day, Denied: []native.Feature{native.Git}},
			before: bare(".yarnrc.yml", "npmMinimalAgeGate: 3d\napprovedGitRepositories:\n  - \"**\"\n"), after: texts{".yarnrc.yml": "npmMinimalAgeGate: 3d\napprovedGitRepositories: [] #M\n"}},

		{name: "has no patterns", tool: "bun", before: bare("bunfig.toml", "[install]\nminimumReleaseAge = 86_400\nminimumReleaseAgeExcludes = [\"@a/b\"]\n"), rules: delay(day, "@a/*", "c"),
			after: texts{"bunfig.toml": "[install]\nminimumReleaseAge = 86_400\nminimumReleaseAgeExcludes = [\"@a/b\", \"c\"]\n"}, remarks: "not-supported exceptions @a/*"},

		{name: "moves the delay into a table", tool: "deno", before: texts{"deno.jsonc": `{"minimumDependencyAge":"P7D"/* long */}`}, rules: delay(day, "jsr:@std/fs"),
			after: texts{"deno.jsonc": `{"minimumDependencyAge":{"age":"P7D","exclude":["jsr:@std/fs"]}/* long */}`}, remarks: "stricter-kept delay"},
		{name: "ends the approval of all", tool: "deno", before: texts{"deno.json": `{"allowScripts":true}`}, rules: scripts("a"), after: texts{"deno.json": `{"allowScripts":["npm:a"]}`}},
		{name: "creates no manifest", tool: "deno", before: bare("deno.lock", ""), rules: delay(day), after: texts{"deno.json": ""}, remarks: "not-supported delay"},

		{name: "prefers its own file", tool: "uv", rules: delay(36*time.Hour, "pypi:a-b", "pypi:c"),
			before:  texts{"pyproject.toml": "[tool.uv]\n", "uv.toml": "exclude-newer-package = { A_B = false, c = \"1 day\" }\n[pip]\nexclude-newer = \"PT1H\"\n"},
			after:   texts{"pyproject.toml": "[tool.uv]\n", "uv.toml": "exclude-newer-package = { A_B = false, c = \"1 day\" }\n>>>\nexclude-newer = \"36 hours\"\n<<<\n[pip]\n>>>\nexclude-newer = \"36 hours\"\n<<<\n"},
			remarks: "stricter-kept exceptions c"},
		{name: "still builds the project", tool: "uv", before: texts{"pyproject.toml": "[project]\nname = \"My_App\"\n[build-system]\n"}, rules: scripts(""),
			after: texts{"pyproject.toml": "[project]\nname = \"My_App\"\n[build-system]\n\n>>>\n[tool.uv]\nno-build = true\nno-binary-package = [\n  \"my-app\",\n]\n<<<\n"}},
		{name: "has no delay for a project", tool: "pip", before: texts{"requirements.txt": "--no-binary :all:\nflask"}, rules: native.Rules{Delay: day, ScriptsOff: true},
			after: texts{"requirements.txt": ">>>\n--only-binary=:all:\n<<<\n--no-binary :all:\nflask"}, remarks: "not-in-policy install-scripts :all:; not-supported delay"},
		{name: "joins names with commas", tool: "pip", user: true, rules: native.Rules{Delay: time.Hour, ScriptsOff: true, Allow: patterns("pypi:a", "pypi:b")},
			after: texts{"~/.config/pip/pip.conf": ">>>\n[global]\nuploaded-prior-to = P1D\nonly-binary = :all:\nno-binary = a,b\n<<<\n"}},
		{name: "withholds what it would fail on", tool: "pip@26.0.1", user: true, rules: delay(day), after: texts{"~/.config/pip/pip.conf": ""}, remarks: "version-too-old delay 26.1.0"},
		{name: "adds to a string", tool: "poetry", before: texts{"poetry.toml": "[installer]\nonly-binary = \":all:\"\nno-binary = \"a,b\"\n"}, rules: scripts("pypi:a pypi:c"),
			after: texts{"poetry.toml": "[installer]\nonly-binary = \":all:\"\nno-binary = [\"a\", \"b\", \"c\"]\n"}, remarks: "not-in-policy install-scripts b"},

		// These are as each tool's manual has them, since no version that has the setting can be run.
		{name: "as documented", tool: "pdm", before: texts{"pyproject.toml": "", "pdm.lock": ""}, rules: delay(90*time.Minute, "pypi:a"), remarks: "lockfile-outdated",
			after: texts{"pyproject.toml": ">>>\n[tool.pdm.resolution]\nexclude-newer = \"2h\"\n\n[tool.pdm.resolution.exclude-newer-override]\na = false\n<<<\n"}},
		{name: "as documented for the user", tool: "pdm", user: true, rules: delay(7 * day), after: texts{"~/.config/pdm/config.toml": ">>>\n[strategy]\nexclude-newer = \"7d\"\n<<<\n"}},
		{name: "as documented", tool: "pipenv", before: texts{"Pipfile": "[pipenv]\nsort_pipfile = true\n"}, rules: delay(25*time.Hour, "pypi:a"),
			after: texts{"Pipfile": "[pipenv]\nsort_pipfile = true\n>>>\ncool-down-period = \"2d\"\n<<<\n"}, remarks: "not-supported exceptions"},
		{name: "as documented", tool: "composer", before: texts{"composer.json": `{"config":[]}`}, rules: delay(3*day, "composer:a/*"),
			after: texts{"composer.json": `{"config":{"policy":{"cooldown":{"period":"3 days","ignore":{"a/*":"Excepted by the curfew policy"}}}}}`}},
		{name: "turns the delay back on", tool: "composer", rules: delay(3*day, "composer:a/b"), remarks: "stricter-kept delay",
			before: texts{"composer.json": `{"config":{"policy":{"cooldown":{"period":"1 month","block":false,"ignore":[]}}}}`},
			after:  texts{"composer.json": `{"config":{"policy":{"cooldown":{"period":"1 month","block":true,"ignore":["a/b"]}}}}`}},
		{name: "ends the approval of all", tool: "composer", before: texts{"composer.json": `{"config":{"allow-plugins":true}}`}, rules: scripts("composer:a/*", "composer:b/c"),
			after: texts{"composer.json": `{"config":{"allow-plugins":{"b/c":false,"a/*":true}}}`}},
		{name: "keeps all plugins off", tool: "composer", before: texts{"composer.json": `{"config":{"allow-plugins":false}}`}, rules: scripts("composer:a/b"),
			after: texts{"composer.json": `{"config":{"allow-plugins":false}}`}, remarks: "stricter-kept install-scripts"},
		{name: "as documented", tool: "renovate", rules: native.Rules{Delay: day, Exempt: patterns("@a/*"), DelaySecurityUpdates: true}, remarks: "not-in-policy exceptions b",
			before: texts{"package.json": `{"renovate":{"packageRules":[{"matchPackageNames":["b"],"minimumReleaseAge":"0 days"}]}}`},
			after: texts{"package.json": `{"renovate":{"packageRules":[{"matchPackageNames":["b"],"minimumReleaseAge":"0 days"},` +
				`{"description":"managed by curfew","matchDatasources":["npm"],"matchPackageNames":["@a/*"],"minimumReleaseAge":null}],` +
				`"minimumReleaseAge":"1 day","vulnerabilityAlerts":{"minimumReleaseAge":"1 day"}}}`}},
		{name: "as documented", tool: "dependabot", rules: delay(100*day, "a", "pypi:b"), remarks: "not-supported delay; not-supported delay",
			before: texts{".github/dependabot.yml": "updates:\n- package-ecosystem: uv\n  cooldown: {semver-patch-days: 1}\n- package-ecosystem: docker\n"},
			after:  texts{".github/dependabot.yml": "updates:\n- package-ecosystem: uv\n  cooldown: {semver-patch-days: 90, default-days: 90, exclude: [\"b\"]}\n- package-ecosystem: docker\n"}},
	} {
		t.Run(tt.tool+" "+tt.name, func(t *testing.T) {
			p := newProject(t, tt.tool, tt.user, tt.before)
			if got := remarksOf(p.apply(tt.rules)); got != tt.remarks {
				t.Errorf("remarks: got %q, want %q", got, tt.remarks)
			}
			p.has(tt.after)
		})
	}
}

// everyFile has a file of each kind, with a person's own settings and comments.
func everyFile() texts {
	return texts{
		"package.json": "{\n\t\"name\": \"app\"\n}\n", "package-lock.json": "", "yarn.lock": "", ".npmrc": "; mine\nfund=false\n",
		"pnpm-workspace.yaml": "# mine\npackages:\n    - a # first\n", ".yarnrc.yml": "nodeLinker: pnp # fast\n", "bunfig.toml": "[install] # mine\nexact = true\n\n[test]\n",
		"deno.jsonc": "{\n  // mine\n  \"lock\": false\n}\n", "requirements.txt": "# mine\nflask\n", "poetry.toml": "[virtualenvs]\ncreate = false\n", "pdm.lock": "",
		"pyproject.toml": "[project]\nname = \"app\" # mine\n\n[tool.uv]\nmanaged = true\n", "Pipfile": "[packages]\nflask = \"*\"\n",
		"composer.json": "{\n    \"config\": {\n        \"sort-packages\": true\n    }\n}\n", "renovate.json5": "{\n  extends: ['config:recommended'], // mine\n}\n",
		".github/dependabot.yml": "version: 2\nupdates:\n  - package-ecosystem: npm # mine\n    directory: /\n",
	}
}

func everyRule() native.Rules {
	return native.Rules{
		Delay: 7 * day, Exempt: patterns("left", "stays", "pypi:left", "pypi:stays", "composer:a/left", "composer:a/stays"), DelaySecurityUpdates: true,
		ScriptsOff: true, Allow: patterns("left", "pypi:left", "composer:a/left"), Deny: patterns("left-too", "composer:a/left-too"),
		Denied: []native.Feature{native.Git, native.RemoteTarball},
	}
}

// The files follow the policy down as well as up, and without rules they are the person's again, to the byte.
func TestPlanIsUndone(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"LF":               func(text string) string { return text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"no last line end": func(text string) string { return strings.TrimSuffix(text, "\n") },
	} {
		t.Run(name, func(t *testing.T) {
			files := everyFile()
			for name, text := range files {
				files[name] = save(text)
			}
			p := newProject(t, "", false, files)
			if len(p.uses) != len(managers.Tools())-1 {
				t.Fatalf("found %v, want every tool but pipx", p.uses)
			}
			p.apply(everyRule())
			fewer := native.Rules{Delay: 3 * day, Exempt: patterns("stays", "pypi:stays", "composer:a/stays"), ScriptsOff: true}
			for _, file := range p.apply(fewer).Files {
				if text := *file.After; strings.Contains(text, "left") || name == "CRLF" && file.Tools != nil && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
					t.Errorf("%s is %q", file.Path, text)
				}
			}
			for _, use := range p.uses {
				if found := p.reader.Found(use); found.Delay != fewer.Delay && use.Tool != "pip" || len(found.Allow) > 0 {
					t.Errorf("%s has %+v", use.Tool, found)
				}
			}
			for _, file := range p.apply(native.Rules{}).Files {
				if name := strings.TrimPrefix(file.Path, p.reader.Dir+"/"); file.After != nil && *file.After == files[name]+"\n" {
					files[name] += "\n" // a marker as the last line has needed one
				}
			}
			files[native.RecordName] = ""
			p.has(files)
		})
	}
}

func TestUses(t *testing.T) {
	for want, files := range map[string]texts{
		"":                     {"README.md": ""},
		"npm pip":              {"package.json": "{}", "pyproject.toml": "[tool.pdm.build]\n[tool.ruff]\n"},
		"pnpm@10.1.0 (line 2)": {"package.json": "{\n\"packageManager\": \"pnpm@10.1.0+sha512.00\"}"},
		"yarn@4.9.1 (line 1)":  {"package.json": "{}", ".yarnrc.yml": "yarnPath: .yarn/releases/yarn-4.9.1.cjs"},
		"yarn@1 (line 0)":      {"package.json": "{}", "yarn.lock": "# yarn lockfile v1\n"},
		"npm (member)":         {"package.json": "{}", "~/pnpm-workspace.yaml": "packages: [app]"},
		"uv (member)":          {"pyproject.toml": "[project]\n[tool.uv]\n", "~/pyproject.toml": "[tool.uv.workspace]\nmembers = ['a*']"},
		"bun poetry composer":  {"bun.lockb": "", "package.json": "{}", "pyproject.toml": "[tool.poetry]", "composer.json": "{}"},
		"uv":                   {"pyproject.toml": "[tool.uv]\nbroken"},
		"renovate dependabot":  {".github/renovate.json": "{}", ".github/dependabot.yaml": ""},
	} {
		reader := scene{files: files}.reader(t)
		var got []string
		for _, use := range reader.Uses(reader.Dir, nil) {
			version, _, _ := strings.Cut(use.Version, "+")
			if got = append(got, strings.TrimSuffix(string(use.Tool)+"@"+version, "@")); use.Origin == native.Pinned {
				got = append(got, fmt.Sprintf("(line %d)", use.Pin.Line))
			} else if use.Workspace != "" {
				got = append(got, "(member)")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v: got %v, want %s", slices.Sorted(maps.Keys(files)), got, want)
		}
	}
}

func TestPlanNamesWhatDiffers(t *testing.T) {
	p := newProject(t, "", false, texts{"package.json": "{}", "pnpm-workspace.yaml": "# mine\nminimumReleaseAge: 5\n", "Pipfile": "[packages]\n\nflask ="})
	files := p.reader.Plan(p.reader.Dir, p.uses, native.Rules{Delay: time.Hour}).Files
	want := []native.Change{{Tool: "pnpm", Feature: native.Delay, Key: "minimumReleaseAge", Line: 2, Found: "5", Wanted: "60"}}
	if diff := cmp.Diff(want, files[0].Changes); diff != "" {
		t.Error(diff)
	}
	if last := files[len(files)-1]; last.Problem != "it is not valid TOML" || last.ProblemLine != 3 || last.Changed() {
		t.Errorf("the broken file is %+v", last)
	}
}

// FuzzPlan puts any text in one of the files. Either that is a problem, or one run does all that there is to do.
func FuzzPlan(f *testing.F) {
	files := everyFile()
	maps.DeleteFunc(files, func(_, text string) bool { return text == "" })
	names := slices.Sorted(maps.Keys(files))
	reader := scene{files: everyFile()}.reader(f)
	for _, file := range reader.Plan(reader.Dir, reader.Uses(reader.Dir, nil), everyRule()).Files {
		if i := slices.Index(names, strings.TrimPrefix(file.Path, reader.Dir+"/")); i >= 0 {
			f.Add(uint8(i), *file.After)
			f.Add(uint8(i), strings.ReplaceAll(*file.After, "curfew", "me"))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if !utf8.ValidString(text) || strings.HasPrefix(text, "-> ") {
			return
		}
		p := newProject(t, "", false, texts{"package.json": "{}", "pdm.lock": "", names[int(which)%len(names)]: text})
		for _, rules := range []native.Rules{{Delay: day, Exempt: patterns("new", "pypi:new", "composer:a/new"), ScriptsOff: true, Deny: patterns("left")}, everyRule(), {}} {
			if slices.ContainsFunc(p.reader.Plan(p.reader.Dir, p.uses, rules).Files, func(file native.File) bool { return file.Problem != "" }) {
				return
			}
			p.apply(rules)
		}
	})
}
