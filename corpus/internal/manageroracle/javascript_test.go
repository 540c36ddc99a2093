package manageroracle_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
	"curfew/managers"
	"curfew/managers/intent"
)

// A jsManager says how command lines are made for one JavaScript manager.
type jsManager struct {
	name intent.Manager
	// The ways of starting each kind of command. "*" is a place for options.
	add, exec, create []string
	project           []string // those that name no package to add
	execVerb          string
	prefix            string // of a package of npm
	never             string
	abbreviates       bool
	// settings are variables and files that change the version that is taken.
	settings []oracle.Line
	// scripts are those that bear on install scripts, and switches are the options that do.
	scripts  []oracle.Line
	switches []string
}

// neverInJS are options that would leave the sandbox, wait for a person or start a program.
const neverInJS = `registry proxy https-proxy http-proxy noproxy userconfig globalconfig npmrc-auth-file use-yarnrc no-default-rc
	pnpr-server local-address use-node-version use-store-server use-running-store-server interactive mutex git script-shell
	shell call shell-mode node-options editor browser viewer inspect inspect-brk inspect-wait install-alias compile `

func daysAgo(days int) string {
	return time.Now().Add(-time.Duration(days) * standin.Day).UTC().Format(time.RFC3339)
}

func jsValues() map[string][]string {
	return map[string][]string{
		"before": {daysAgo(5)}, "min-release-age": {"3", "0"}, "minimum-release-age": {"259200", "4320"},
		"min-dep-age": {"4320", "P3D", "0"}, "tag": {"next", "latest"}, "loglevel": {"warn"}, "log-level": {"info"},
		"prefix": {"sub"}, "dir": {"sub"}, "cwd": {"sub"}, "omit": {"dev"}, "cpu": {"x64"}, "os": {"linux"}, "libc": {"musl"},
		"mode": {"skip-build"}, "linker": {"hoisted"}, "backend": {"copyfile"}, "node-linker": {"hoisted"},
		"network-concurrency": {"4"}, "concurrent-scripts": {"2"}, "child-concurrency": {"2"}, "network-timeout": {"9000"},
		"fetch-timeout": {"9000"}, "reporter": {"silent"}, "seed": {"1"}, "node-modules-linker": {"isolated"},
	}
}

func jsManifests() []oracle.Line {
	return []oracle.Line{
		file("package.json", `{"dependencies":{"fresh-lib":"^1.0.0","old-lib":"1.0.0"}}`),
		file("package.json", `{"dependencies":{"old-lib":"~1.0.0"},"devDependencies":{"week-lib":"~1.0.0","alias":"npm:other-lib@1.0.0"}}`),
		file("package.json", `{"dependencies":{"old-lib":"^1.0.0"},"optionalDependencies":{"@acme/old-lib":"next"},"peerDependencies":{"week-lib":"*"}}`),
		{Files: map[string]string{
			"package.json":        `{"private":true,"workspaces":["sub"],"dependencies":{"old-lib":"<1.2"}}`,
			"pnpm-workspace.yaml": "packages: [sub]\n",
			"sub/package.json":    `{"name":"sub","version":"1.0.0","dependencies":{"fresh-lib":"1.9.0"}}`,
		}},
	}
}

func (m jsManager) generate(random *rand.Rand) oracle.Line {
	options := func(verb string) oracle.Options {
		return oracle.Options{
			Flags: managers.Flags(m.name, verb), Never: neverInJS + m.never,
			Values: jsValues(), Decoy: "other-lib", Abbreviate: m.abbreviates,
		}
	}
	one := func(names ...string) string { return m.prefix + oracle.Pick(random, names...) }
	if random.IntN(5) == 0 {
		line := oracle.Pick(random, append(m.scripts, oracle.Line{})...)
		form := strings.ReplaceAll(oracle.Pick(random, slices.Concat(m.add, m.exec)...), " *", "")
		line.Args = strings.Fields(form + " " + oracle.Pick(random, append(m.switches, "", "")...) + " " + one("marking-lib"))
		return line
	}
	first := one("old-lib", "fresh-lib", "fresh-lib", "fresh-lib@^1", "old-lib@1.0.0", "old-lib@next", "fresh-lib@latest", "@acme/fresh-lib")
	form, verb := oracle.Pick(random, m.add...)+" * "+first+" *", ""
	switch kind := random.IntN(10); {
	case kind < 3:
		form += " " + one("week-lib", "week-lib@>=1", "@acme/old-lib@1")
	case kind < 6 && m.exec != nil:
		form, verb = oracle.Pick(random, m.exec...)+" * "+first+" * week-lib", m.execVerb
	case kind == 6:
		form, verb = oracle.Pick(random, m.create...)+" "+one("fresh-app", "old-app@1.0.0", "@acme")+" week-lib", m.execVerb
	}
	var line oracle.Line
	switch random.IntN(8) {
	case 0, 1:
		line = oracle.Pick(random, m.settings...)
	case 2:
		line = oracle.Pick(random, jsManifests()...)
	case 3:
		line, form, verb = oracle.Pick(random, jsManifests()...), oracle.Pick(random, m.project...)+" *", ""
	}
	for word := range strings.FieldsSeq(form) {
		if word == "*" {
			line.Args = append(line.Args, options(verb).Some(random, 1)...)
		} else {
			line.Args = append(line.Args, word)
		}
	}
	return line
}

func file(name, text string) oracle.Line { return oracle.Line{Files: map[string]string{name: text}} }

func variable(entry string) oracle.Line { return oracle.Line{Env: []string{entry}} }

// runJS runs the oracle on the manager that PATH has, with its own variables.
func runJS(t *testing.T, m jsManager, program string, env ...string) {
	t.Parallel()
	world := standin.Start()
	defer world.Close()
	serveMarkingLib(t, world)
	tool := jsTool(t, program, env...)
	tool.Generate = m.generate
	t.Run("lockfile", func(t *testing.T) { checkLockfile(t, world, tool, m) })
	t.Run("lines", func(t *testing.T) { oracle.Run(t, world, tool) })
}

// jsTool makes the stand-in each manager's own registry.
func jsTool(t *testing.T, program string, env ...string) oracle.Tool {
	return oracle.Tool{
		Path: []string{filepath.Dir(program), filepath.Dir(realtool.Find(t, "node")), "/usr/bin", "/bin"},
		Env:  env,
		Files: map[string]string{
			"package.json":     `{"name":"app","version":"1.0.0"}`,
			"sub/package.json": `{"name":"sub","version":"1.0.0"}`,
			"~/.npmrc":         "registry={{world}}/npm/\nprefix={{home}}/global\naudit=false\nupdate-notifier=false\nfetch-retries=0\n",
			"~/.yarnrc":        "registry \"{{world}}/npm/\"\ndisable-self-update-check true\n",
			"~/.yarnrc.yml":    "npmRegistryServer: {{world}}/npm/\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\nhttpRetry: 0\n",
		},
		Ignore: []string{"npm", "pnpm", "@types/node"},
	}
}

// output runs a manager in an empty directory and home, to ask it about itself.
func output(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = t.TempDir()
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + command.Dir, "NO_COLOR=1", "DENO_NO_UPDATE_CHECK=1", "FAKEROOTKEY=1"}
	text, err := command.CombinedOutput()
	if len(text) == 0 {
		t.Fatalf("%s %v printed nothing: %v", program, args, err)
	}
	return string(text)
}

func TestNPM(t *testing.T) {
	runJS(t, jsManager{
		name: intent.NPM, abbreviates: true,
		add:      []string{"npm * install", "npm i", "npm * add", "npm isntall", "npm installTest", "npm link"},
		exec:     []string{"npx", "npx -y", "npm * exec", "npm x", "npx -p old-lib"},
		project:  []string{"npm install", "npm update", "npm rm old-lib", "npm prune", "npm dedupe", "npm up old-lib"},
		create:   []string{"npm * create", "npm init", "npm ini"},
		switches: []string{"--ignore-scripts", "--no-ign", "--strict-allow-scripts", "--allow-scripts=marking-lib"},
		scripts: []oracle.Line{
			file(".npmrc", "ignore-scripts=true"), file(".npmrc", "dangerously-allow-all-scripts=true"), variable("npm_config_ignore_scripts=1"),
			file("package.json", `{"allowScripts":{"marking-lib@1.0.0":true}}`), file(".npmrc", "allow-scripts=marking-lib"),
		},
		settings: []oracle.Line{
			file(".npmrc", "min-release-age=3\n"), file(".npmrc", "before = \""+daysAgo(5)+"\"\r\n"), file(".npmrc", "tag=next ; beta\n"),
			variable("NPM_CONFIG_TAG=next"), variable("npm_config_before=" + daysAgo(5)),
			file(".npmrc", "min-release-age=3\nmin-release-age-exclude[]=@acme/*\n"),
		},
	}, realtool.Find(t, "npm"))
}

func TestPNPM(t *testing.T) {
	runJS(t, jsManager{
		name: intent.PNPM, abbreviates: true, execVerb: "dlx",
		add:      []string{"pnpm * add", "pnpm add", "pnpm i", "pnpm * install"},
		exec:     []string{"pnpm * dlx", "pnpx", "pnpm --package=old-lib dlx", "pnpm --config.minimum-release-age=4320 dlx"},
		project:  []string{"pnpm install", "pnpm -r update", "pnpm rm old-lib", "pnpm prune", "pnpm dedupe", "pnpm up -L old-lib"},
		create:   []string{"pnpm * create"},
		switches: []string{"--ignore-scripts", "--config.ignore-scripts=true", "--allow-build=marking-lib", "--config.ignoreScripts=true"},
		scripts: []oracle.Line{
			file(".npmrc", "ignore-scripts=true"), file("pnpm-workspace.yaml", "ignoreScripts: true"), variable("pnpm_config_ignore_scripts=true"),
			file("pnpm-workspace.yaml", "dangerouslyAllowAllBuilds: true"), file("pnpm-workspace.yaml", "neverBuiltDependencies: []"),
			file("~/.npmrc", "registry={{world}}/npm/\nignore-scripts=true"), file(".npmrc", "only-built-dependencies[]=marking-lib"),
		},
		settings: []oracle.Line{
			file("pnpm-workspace.yaml", "minimumReleaseAge: 4320\n"), file(".npmrc", "minimum-release-age=4320\n"),
			file("pnpm-workspace.yaml", "minimumReleaseAge: 4320\nminimumReleaseAgeExclude:\n  - '@acme/*'\n"),
			file("pnpm-workspace.yaml", "minimumReleaseAge: 0\n"), file(".npmrc", "tag=next\n"), file(".npmrc", "before="+daysAgo(5)),
			variable("pnpm_config_minimum_release_age=4320"), variable("npm_config_minimum_release_age=4320"),
		},
	}, realtool.Find(t, "pnpm"), "PNPM_HOME={{home}}/pnpm", "CI=true", "pnpm_config_fetch_retries=0")
}

func yarnManager() jsManager {
	return jsManager{
		name: intent.Yarn, execVerb: "dlx",
		create:   []string{"yarn create"},
		switches: []string{"--ignore-scripts", "--mode=skip-build"},
		scripts: []oracle.Line{
			file(".yarnrc.yml", "enableScripts: false"), file(".yarnrc.yml", "enableScripts: true"), file(".yarnrc", "ignore-scripts true"),
			variable("YARN_ENABLE_SCRIPTS=0"), variable("YARN_IGNORE_SCRIPTS=true"),
			file("package.json", `{"dependenciesMeta":{"marking-lib":{"built":false}}}`),
		},
		settings: []oracle.Line{
			file(".yarnrc.yml", "npmMinimalAgeGate: 3d\n"), file(".yarnrc.yml", "npmMinimalAgeGate: 0\n"),
			file(".yarnrc.yml", "npmMinimalAgeGate: 4320\nnpmPreapprovedPackages: ['@acme/*']\n"),
			variable("YARN_NPM_MINIMAL_AGE_GATE=4320"), file(".npmrc", "tag=next\n"),
		},
	}
}

// yarnProgram finds Yarn 1 or Berry, and returns a link to it that is called yarn.
// Both answer to yarn and to yarnpkg, so one machine can have the two.
func yarnProgram(t *testing.T, classic bool) string {
	t.Helper()
	for _, name := range []string{"yarn", "yarnpkg"} {
		if program, err := exec.LookPath(name); err == nil && strings.HasPrefix(output(t, program, "--version"), "1.") == classic {
			link := filepath.Join(t.TempDir(), "yarn")
			if err := os.Symlink(program, link); err != nil {
				t.Fatal(err)
			}
			return link
		}
	}
	realtool.Missing(t, "this Yarn")
	return ""
}

// othersOptions returns the options of curfew's table for all Yarns that one Yarn's
// own list lacks. Lines with those would show nothing.
func othersOptions(known string) (names string) {
	for _, flag := range managers.Flags(intent.Yarn, "dlx") {
		if !regexp.MustCompile(`--`+flag.Names[0]+`[^\w-]`).MatchString(known) && flag.Names[0] != "cwd" {
			names += " " + flag.Names[0]
		}
	}
	return names
}

func TestYarnClassic(t *testing.T) {
	program, yarn := yarnProgram(t, true), yarnManager()
	yarn.never = othersOptions(output(t, program, "help", "add"))
	yarn.add = []string{"yarn * add", "yarn add", "yarn global add"}
	yarn.project = []string{"yarn", "yarn install", "yarn upgrade --latest", "yarn remove old-lib"}
	// Without the first, root's cache and global packages would lie outside the home.
	runJS(t, yarn, program, "FAKEROOTKEY=1", "PREFIX={{home}}/global")
}

func TestYarnBerry(t *testing.T) {
	program, yarn := yarnProgram(t, false), yarnManager()
	yarn.never = othersOptions(output(t, program, "--clipanion=definitions"))
	yarn.add, yarn.exec = []string{"yarn add", "yarn * add"}, []string{"yarn dlx", "yarn dlx -p old-lib", "yarn -p old-lib dlx"}
	yarn.project = []string{"yarn", "yarn install", "yarn up old-lib", "yarn remove old-lib"}
	runJS(t, yarn, program)
}

func TestBun(t *testing.T) {
	runJS(t, jsManager{
		name: intent.Bun, execVerb: "x", never: "analyze",
		add:      []string{"bun * add", "bun a", "bun i", "bun install"},
		exec:     []string{"bunx", "bun * x", "bun --package=old-lib x", "bunx -p old-lib"},
		project:  []string{"bun install", "bun update", "bun rm old-lib", "bun update --latest"},
		create:   []string{"bun create", "bun c"},
		switches: []string{"--ignore-scripts", "--trust", "--trust --ignore-scripts"},
		scripts:  []oracle.Line{file("package.json", `{"trustedDependencies":["x"]}`), file("bunfig.toml", "[install]\nignoreScripts = true")},
		settings: []oracle.Line{
			file("bunfig.toml", "[install]\nminimumReleaseAge = 259200\n"), file(".npmrc", "tag=next\n"),
			file("bunfig.toml", "[install]\nminimumReleaseAge = 259200\nminimumReleaseAgeExcludes = ['fresh-lib']\n"),
			file("~/.bunfig.toml", "[install]\nminimumReleaseAge = 259200\n"),
		},
	}, realtool.Find(t, "bun"), "NPM_CONFIG_REGISTRY={{world}}/npm/", "DO_NOT_TRACK=1")
}

func TestDeno(t *testing.T) {
	runJS(t, jsManager{
		name: intent.Deno, execVerb: "x", prefix: "npm:",
		add:      []string{"deno add", "deno install", "deno i", "deno -q add"},
		exec:     []string{"deno x -y", "deno run", "deno x -y -p old-lib"},
		project:  []string{"deno install", "deno update", "deno remove old-lib", "deno outdated -u --latest"},
		create:   []string{"deno create -y"},
		switches: []string{"--ignore-scripts", "--allow-scripts", "--allow-scripts=npm:other-lib", "-A"},
		scripts: []oracle.Line{
			file("deno.json", `{"allowScripts":true}`), file("deno.json", `{"allowScripts":{"allow":["npm:marking-lib@1"]}}`),
			file("package.json", `{"allowScripts":{"marking-lib":true}}`),
		},
		settings: []oracle.Line{
			file("deno.json", `{"minimumDependencyAge": "P3D"}`), file("deno.jsonc", `{"minimumDependencyAge": 0, /* off */}`),
			file("deno.json", `{"minimumDependencyAge": {"age": 4320, "exclude": ["npm:fresh-lib"]}}`),
			file(".npmrc", "min-release-age=3\n"), variable("NPM_CONFIG_MIN_RELEASE_AGE=0"),
		},
	}, realtool.Find(t, "deno"), "NPM_CONFIG_REGISTRY={{world}}/npm/", "JSR_URL={{world}}/jsr/", "DENO_NO_UPDATE_CHECK=1")
}

// hasFlag returns the option that has a name, in curfew's table for a command.
func hasFlag(manager intent.Manager, verb, name string) (intent.Flag, bool) {
	for _, flag := range slices.Backward(managers.Flags(manager, verb)) {
		if slices.Contains(flag.Names, name) {
			return flag, true
		}
	}
	return intent.Flag{}, false
}
