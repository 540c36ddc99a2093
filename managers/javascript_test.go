package managers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"curfew/managers"
	"curfew/managers/intent"
)

func TestPNPM(t *testing.T) {
	scene{files: map[string]string{
		"nine/package.json":          `{"packageManager":"pnpm@9.15.0"}`,
		"nine/pnpm-workspace.yaml":   "minimumReleaseAge: 4320\n",
		"ten/package.json":           `{"packageManager":"pnpm@10.26.0+sha512.00"}`,
		"ten/pnpm-workspace.yaml":    "packages: [ui]\r\nminimumReleaseAge: 4320 # 3d\r\nminimumReleaseAgeExclude: ['@s/*']\r\nallowBuilds: {ok: true}\r\ncatalog: {c: ^2}\r\n",
		"ten/ui/package.json":        `{"name":"ui"}`,
		"eleven/package.json":        `{"packageManager":"pnpm@11.0.0"}`,
		"eleven/pnpm-workspace.yaml": "registries:\n  '@s': https://s.example\n",
		"bad/pnpm-workspace.yaml":    "a: [\n",
	}, lines: map[string]string{
		"pn i -w a; pnpm recursive add b":                   "a b",
		"pnpm --filter x add a":                             "a",
		"pnpm --brand-new x add a":                          "a",
		"pnpm add --brand-new x a":                          "x[maybe] a",
		"pnpm add --workspace a":                            "",
		"pnpm up a b@2; pnpm up -L c '@s/*'":                "b@2 c",
		"pnpm dlx a add b; pnpx --package=c d":              "a c",
		"pnpm --package a -c dlx 'npm i b'":                 "a b",
		"pnpm create vite; pnpm create create-x":            "create-vite create-x",
		"pnpm" + strings.Repeat(" m", 99) + " add a":        "unknown",
		"pnpm add a --no-ign":                               "a scripts-on",
		"pnpm add a --minimum-rel 0":                        "a 0[maybe] unknown",
		"pnpm dl a":                                         "",
		"pnpm with 9 add a":                                 "a",
		"pnpm add a --config.minimumReleaseAge=1":           "a delay:60",
		"pnpm add a --allow-build=a":                        "a scripts-on:a",
		"pnpm add a --config.registry=https://r.example":    "a[from=https://r.example]",
		"PNPM_CONFIG_REGISTRY=https://r.example pnpm add a": "a[or=https://r.example]",
		"Pnpm_Config_Registry=https://r.example pnpm add a": "a",
		"pnpm -C nine add a":                                "a in:nine",
		"pnpm -C ten add a @s/b ok a@next":                  "a[72h off] @s/b[off] ok[72h approved] a@next[off] in:ten",
		"pnpm -C ten -F ui add c@catalog:":                  "c@^2[72h off] in:ten/ui",
		"pnpm -C ten add a --dangerously-allow-all-builds":  "a[72h] in:ten scripts-on",
		"pnpm -C ten dlx a":                                 "a in:ten",
		"pnpm -C eleven add @s/a":                           "@s/a[24h from=https://s.example off] in:eleven",
		"pnpm -C bad add a":                                 "a in:bad unread(bad/pnpm-workspace.yaml: line 1 is not valid YAML)",
	}}.check(t)
}

func TestYarn(t *testing.T) {
	scene{files: map[string]string{
		"berry/package.json":    `{"packageManager":"yarn@4.12.0","workspaces":["ui"],"dependenciesMeta":{"ok":{"built":true}}}`,
		"berry/.yarnrc.yml":     "npmMinimalAgeGate: 3d\nenableScripts: false\nnpmScopes:\n  s:\n    npmRegistryServer: \"${URL:-x}\"\n",
		"berry/.npmrc":          "registry=https://ignored.example",
		"berry/ui/package.json": `{"name":"ui"}`,
		"path/.yarnrc.yml":      "yarnPath: .yarn/releases/yarn-4.15.0.cjs\n",
		"classic/.yarnrc":       "# c\r\n\"@s:registry\" \"https://s.example\" # ours\r\nregistry https://r.example\r\n",
		"~/.yarnrc.yml":         "npmScopes:\n  own: {npmRegistryServer: 'https://own.example', npmAuthToken: t1}\n",
	}, lines: map[string]string{
		"yarn add -D a; yarn global add b":                     "a b global",
		"yarn add --mode skip-build a":                         "a[off]",
		"yarn add a@^1":                                        "a@^1 a@^1[highest]",
		"yarn -p a dlx b; yarn dlx -q c d":                     "a c",
		"yarn" + strings.Repeat(" workspace x", 99) + " add a": "unknown",
		"yarn create vite":                                     "create-vite",
		"yarn up a; yarn upgrade b c@2.0.0":                    "a c@2.0.0",
		"yarn add a --no-time-gate":                            "a delay",
		"yarn_npm_minimal_age_gate=1.5h yarn":                  "delay:5400",
		"YARN_ENABLE_SCRIPTS=1 yarn install":                   "scripts-on",
		"yarn config set a b && yarn":                          "changed(yarn config set a)",
		"node .yarn/releases/yarn-4.15.0.cjs add a":            "a[24h off]",
		"yarn add @own/a":                                      "@own/a[from=https://own.example vouched Bearer t1]",
		"yarn --cwd berry add a@npm:^1 ok @s/b":                "a@^1[highest 72h off] ok[72h approved] @s/b[72h from=? off] in:berry",
		"yarn ./berry workspace ui add a":                      "a[72h off] in:berry/ui",
		"yarn --cwd path add a":                                "a[24h off] in:path",
		"yarn --cwd classic add a @s/b":                        "a[from=https://r.example] @s/b[from=https://s.example] in:classic",
	}}.check(t)
}

func TestBun(t *testing.T) {
	scene{files: map[string]string{
		"app/package.json": `{"packageManager":"bun@1.3.0","trustedDependencies":["ok"]}`,
		"app/bunfig.toml":  "[install]\nminimumReleaseAge = 259200\n[install.scopes]\ns = { url = 'https://s.example' }\n",
		"env/.env":         "A=1\r\nexport BUN_CONFIG_REGISTRY=\"https://r.example\"\r\n",
		".env/pyvenv.cfg":  "",
		"bad/bunfig.toml":  "\n[install\n",
	}, lines: map[string]string{
		"bun a -d a; bun i -g b":            "a b global",
		"bun add --cpu x64 a":               "a",
		"bun add --libc musl a":             "a musl[maybe]",
		"bun add --libc=musl a":             "a",
		"bunx --tag next a b":               "a next[maybe]",
		"bun --package=a x b":               "a",
		"bun -d add a":                      "a",
		"bun c vite; bun create ./App.tsx":  "create-vite",
		"bun link a; bun test; bun \"$F\"":  "",
		"bun add --trust a":                 "a scripts-on",
		"bun pm trust a":                    "scripts-on:a",
		"bun add --minimum-release-age 9 a": "a delay:9",
		"bun add --cwd app ok @s/a":         "ok[72h approved] @s/a[72h from=https://s.example off] in:app",
		"bun add --cwd env a":               "a[from=https://r.example] in:env",
		"bun add --cwd bad a":               "a in:bad unread(bad/bunfig.toml: line 3 is not valid TOML)",
	}}.check(t)
}

func TestDeno(t *testing.T) {
	scene{files: map[string]string{
		"app/deno.json": `{"imports":{"fs":"jsr:@std/fs@1"},"allowScripts":["npm:ok"]}`,
	}, lines: map[string]string{
		"deno add npm:a jsr:@s/b c":                   "npm:a[off] jsr:@s/b[off] c[off]",
		"deno add --jsr @s/b":                         "jsr:@s/b[off]",
		"deno i -gA -n t jsr:@s/b@1/cli -- c":         "jsr:@s/b@1[off] global",
		"deno install -e main.ts":                     "",
		"deno x a b; dx --ignore-scripts c":           "a c[off]",
		"dnx a; dnx npm:b":                            "npm:b",
		"deno run -A npm:a b; deno run main.ts npm:c": "npm:a[off]",
		"deno -A npm:a":                               "npm:a[off]",
		"deno init --npm vite; deno init site":        "create-vite",
		"deno add a --minimum-dependency-age=P1DT12H": "a[36h off] delay:129600",
		"deno add --allow-scripts a":                  "a scripts-on",
		"deno add --allow-scripts=npm:b a":            "a[off] scripts-on:npm:b",
		"JSR_URL=https://r.example deno add jsr:@s/b": "jsr:@s/b[from=https://r.example off]",
		"deno add -c app/deno.json ok":                "ok[approved] jsr:@std/fs@1[off] in:app",
		"cd app && deno update fs@2":                  "jsr:@std/fs@2[off] in:app",
	}}.check(t)
}

// What Rewrite suggests must itself have the protections that were asked for.
func TestRewrite(t *testing.T) {
	reader := scene{files: map[string]string{
		"p/package.json": `{"packageManager":"pnpm@10.26.0"}`,
		"y/package.json": `{"packageManager":"yarn@4.12.0"}`,
		"b/package.json": `{"packageManager":"bun@1.3.0"}`,
	}}.reader(t)
	const date = "--before=2026-06-12T12:00:00Z"
	for _, test := range []struct{ dir, line, want string }{
		{".", "npm i 'a@>=1' --before 2099-01-01", "npm i 'a@>=1' " + date + " --ignore-scripts"},
		{".", "npx -y a --help", "npx " + date + " --ignore-scripts -y a --help"},
		{".", "npm create a -- --x", "npm create a " + date + " --ignore-scripts -- --x"},
		{".", "pnpm add a", ""},
		{"p", "pnpm add a", "pnpm add a --config.minimum-release-age=4320 --ignore-scripts"},
		{"p", "pnpm dlx a b", "pnpm --config.minimum-release-age=4320 --config.ignore-scripts=true dlx a b"},
		{"y", "yarn add a --no-time-gate", "YARN_NPM_MINIMAL_AGE_GATE=4320 yarn add a --mode=skip-build"},
		{"b", "bun add a --trust", "bun add a --minimum-release-age=259200 --ignore-scripts"},
		{".", "deno x a b", "deno x --minimum-dependency-age=4320 --ignore-scripts a b"},
	} {
		in := readLine(reader, "cd "+test.dir+" && "+test.line)[0]
		got := in.Rewrite(intent.Fixes{Delay: 72 * time.Hour, Now: noon, ScriptsOff: true})
		if got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.line, got, test.want)
		}
		if got == "" {
			continue
		}
		if p := readLine(reader, "cd "+test.dir+" && "+got)[0].Packages[0]; describePackage(p) != "[72h off]" {
			t.Errorf("%s gives %s", got, describePackage(p))
		}
	}
}

func TestRewritePins(t *testing.T) {
	reader := scene{}.reader(t)
	for line, want := range map[string]string{
		"npm i -D x@npm:a@^2":    "npm i -D x@npm:a@1.0.0",
		"npx --package=a tool":   "npx --package=a@1.0.0 tool",
		"npm create vite@latest": "npm create vite@1.0.0",
		"npm init @s":            "npm init @s@1.0.0",
		"deno add npm:a":         "deno add npm:a@1.0.0",
	} {
		in := readLine(reader, line)[0]
		if got := in.Rewrite(intent.Fixes{Pins: map[string]string{in.Packages[0].Spec: "1.0.0"}}); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestOperations(t *testing.T) {
	reader := scene{}.reader(t)
	for _, test := range []struct {
		lines   string
		op      intent.Op
		project intent.ProjectUse
	}{
		{"npm i a; pnpm add a; yarn add a; bun add a; deno add a", intent.Add, intent.Resolved},
		{"npm i; pnpm i; yarn; bun i; deno install", intent.Install, intent.Resolved},
		{"npm ci; pnpm i --frozen-lockfile; yarn --immutable; bun ci; deno ci", intent.Install, intent.Locked},
		{"npm up; pnpm up; yarn up; bun update; deno outdated -u", intent.Update, intent.Updated},
		{"npm i -g a; docker exec web npm i a", intent.Add, intent.Untouched},
		{"npm un a; pnpm rm a; yarn remove a; bun rm a; deno remove a", intent.Remove, intent.Resolved},
		{"npm run a; pnpm a; yarn a; bun a.ts; deno task a", intent.Run, intent.Untouched},
		{"npm ls; pnpm -v; yarn -v; bun test; deno fmt", intent.Other, intent.Untouched},
	} {
		intents := readLine(reader, test.lines)
		if len(intents) != strings.Count(test.lines, ";")+1 {
			t.Errorf("%s: %d intents", test.lines, len(intents))
		}
		for _, in := range intents {
			if in.Op != test.op || in.Project != test.project {
				t.Errorf("%v: got %d and %d, want %d and %d", in.Command.Args, in.Op, in.Project, test.op, test.project)
			}
		}
	}
}

func TestNamedAndLookups(t *testing.T) {
	reader := scene{env: []string{"NPM_CONFIG_@E:REGISTRY=https://e.example"}, files: map[string]string{
		".npmrc":   "tag=next\nbefore=2020-01-01\nignore-scripts=true\n@s:registry=https://s.example\n",
		"~/.npmrc": "//default.example/:_authToken=t1\n",
	}}.reader(t)
	if p := reader.Named("-a").Packages[0]; p.Spec != "-a" {
		t.Errorf("got %q", p.Spec)
	}
	if got, want := describePackage(reader.Named("@s/a").Packages[0]), "[tag=next from=https://s.example]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	var scopes []string
	for _, registry := range reader.Lookups().Scopes {
		scopes = append(scopes, registry.Scope+" "+registry.URL)
	}
	if got, want := fmt.Sprint(scopes), "[@e https://e.example @s https://s.example]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	reader.NPMRegistry = func() string { return "https://default.example/" }
	registry := reader.Named("@private/a").Packages[0].Registry
	if printed := fmt.Sprintf("%v %+v %#v", registry, registry, registry); registry.Authorization.Reveal() != "Bearer t1" || strings.Contains(printed, "t1") {
		t.Errorf("got %q, printed as %s", registry.Authorization.Reveal(), printed)
	}
}

func TestCatalogue(t *testing.T) {
	for _, entry := range managers.Catalogue() {
		for _, program := range entry.Programs {
			if found, _ := managers.Find(program); found.Manager != entry.Manager {
				t.Errorf("%s is %q's, and listed for %s", program, found.Manager, entry.Manager)
			}
		}
	}
	if _, found := managers.Find("git"); found {
		t.Error("git is a manager")
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"npx -n --no $X a", "pnpm m pm -C x dlx -c", "yarn workspaces foreach", "bun -p x", "deno -c", "docker exec", "sail bin"} {
		f.Add(seed, "registry=${A}\n[x]")
	}
	reader := scene{files: map[string]string{"package.json": `{"workspaces":["**"],"scripts":{"a":"yarn a"}}`}}.reader(f)
	f.Fuzz(func(_ *testing.T, line, text string) {
		// The line is only read, so the files are written in its own view alone.
		write := "echo '" + strings.ReplaceAll(text, "'", "") + "' | tee .npmrc .yarnrc .yarnrc.yml bunfig.toml deno.json pnpm-workspace.yaml\n"
		for _, in := range readLine(reader, write+line) {
			in.Rewrite(intent.Fixes{Delay: time.Hour, Now: noon, ScriptsOff: true})
		}
	})
}

func BenchmarkRead(b *testing.B) {
	reader := scene{files: installedNPM("11.10.0", map[string]string{"package.json": "{}", ".npmrc": "fund=false\n"})}.reader(b)
	for b.Loop() {
		readLine(reader, "npm install -D left-pad")
	}
}
