package managers_test

import (
	"encoding/base64"
	"testing"
)

// installedNPM returns the files of an npm that is first on PATH.
func installedNPM(version string, more map[string]string) map[string]string {
	more["~/bin/npm"] = "-> ../lib/node_modules/npm/bin/npm-cli.js"
	more["~/lib/node_modules/npm/bin/npm-cli.js"] = "#!/usr/bin/env node\n"
	more["~/lib/node_modules/npm/package.json"] = `{"name":"npm","version":"` + version + `"}`
	return more
}

func TestNPMCommands(t *testing.T) {
	scene{files: map[string]string{"web/package.json": "{}"}, lines: map[string]string{
		"npm i a @s/b@2":                               "a @s/b@2",
		"npm isntall a":                                "a",
		"npm installTest a":                            "a",
		"npm install-t a":                              "a",
		"npm ex a":                                     "",
		"npm view a":                                   "",
		"npm i a --help":                               "",
		"npm link a":                                   "a[maybe]",
		"npm --loglevel error i -DE a":                 "a",
		"npm i --cache a --save false b":               "b",
		"npm i --save=a":                               "a",
		"npm i --brand-new a":                          "a",
		"npm i -g a":                                   "a global",
		"npm rm --location=global a":                   "global",
		"npm -C web i a":                               "a in:web",
		`npm --prefix "$D" i a`:                        "a in:…",
		`npm i "$X" a`:                                 "a unknown",
		`npm i --cache "$D" a`:                         "a",
		`npm i --cache $D a`:                           "a unknown",
		`npm "$VERB" a`:                                "unknown",
		`npm view "$X"; npm rm $X`:                     "",
		"NPM.CMD i a":                                  "a",
		"node /usr/lib/npm/bin/npm-cli.js i a":         "a",
		"node node_modules/npm/index.js i a":           "a",
		"node scripts/setup.js install a":              "",
		`node "$CLI" install a`:                        "a unknown",
		`node "$CLI" --version`:                        "",
		"corepack npm@11.10.0 i a --min-release-age=2": "a[48h] delay:172800",
	}}.check(t)
}

func TestNPMDownloads(t *testing.T) {
	scene{files: map[string]string{
		"package.json":                `{"bin":{"own":"cli.js"}}`,
		"node_modules/.bin/tsc":       "#!/usr/bin/env node\n",
		"node_modules/x/package.json": `{"name":"x","version":"1.9.0"}`,
	}, lines: map[string]string{
		"npx -y a b":                  "a",
		`npx a "$FILE" --package=b`:   "a",
		"npx -p a -p b tool":          "a b",
		"npx --cache dir a":           "a",
		"npx --brand-new a b":         "a",
		"npx --no a --package=b":      "",
		"npx --no-install a":          "",
		"npx -n x a":                  "a",
		"npm exec a --package=b":      "b",
		"npm exe a -- --package=b":    "a",
		`npm x a "$MODE"`:             "a unknown",
		`npm x a -- "$MODE"`:          "a",
		"npm_config_package=b npx a":  "b a",
		"npx tsc; npx own; npx x@^1":  "",
		"npx x@2; npx x@latest":       "x@2 x@latest",
		"npx -c 'npm i a'":            "a",
		"npx pnpm@9 add a":            "pnpm@9 a",
		"npx pnpm@10.1.0 add a":       "pnpm@10.1.0 a[off]",
		"npm create vite@5 site":      "create-vite@5",
		"npm init @s@2; npm ini @s/x": "@s/create@2 @s/create-x",
		"npm init -y":                 "",
	}}.check(t)
}

func TestNPMOverrides(t *testing.T) {
	scene{lines: map[string]string{
		"npm i a --min-release-age=2.5":                             "a delay:216000",
		"npm i a --before 2026-06-10T12:00:00Z":                     "a[120h] delay:432000",
		"npm i a --enjoy-by=2026-06-16":                             "a delay:-43200",
		"npm i a --before=soon":                                     "a delay",
		"npm i a b --before=2026-06-15 --min-release-age-exclude=b": "a[12h] b delay:43200 exempt:b",
		"npm_config_before=2026-06-15 npm i a":                      "a[12h] delay:43200",
		"npm_config_before=2026-06-15; npm i a":                     "a delay:43200",
		"npm i a --ignore-scripts":                                  "a[off]",
		"npm ci --no-ign":                                           "scripts-on",
		"npm rebuild --ignore-scripts=false":                        "scripts-on",
		"npm i --allow-scripts=a,b":                                 "scripts-on:a:b",
		"read npm_config_ignore_scripts; npm ci":                    "scripts-on",
		"npm_config_ignore_scripts=false npm test":                  "",
		"npm i a b@1.0.0 --tag next":                                "a[tag=next] b@1.0.0",
		"npm_config_tag=next; npm i a":                              "a[tag=next] a",
		"read npm_config_tag; npm i a":                              "a unknown",
		"npm i a --reg https://u:p@r.example/":                      "a[from=https://r.example/]",
		"npm i a @s/b --@s:registry=https://r.example":              "a @s/b[from=https://r.example]",
		"Npm_Config_Registry=https://r.example npm i a":             "a[from=https://r.example]",
		"npm_config_registry=https://r.example; npm i a":            "a[or=https://r.example]",
		"echo npm_config_registry=x; npm i a":                       "a",
		`export "APP_$K=1"; npm i a`:                                "a",
		`node -e 'process.env.npm_config_registry = u'; npm i a`:    "a[or=?]",
	}}.check(t)
}

func TestNPMChanges(t *testing.T) {
	scene{lines: map[string]string{
		"npm config set registry=https://r.example && npm ci": "changed(npm config set registry)",
		"npm ci; npm c delete before":                         "changed(npm config delete before)",
		"npm set fund false; pnpm i":                          "changed(npm config set fund)",
		"npm config set a 1; npm config set b 2":              "",
		"npm config get registry && npm i":                    "",
		"npm pkg set overrides.a=1 && npm i":                  "changed(npm pkg set overrides.a)",
		"npm pkg set type=module scripts.test=jest && npm i":  "",
		"npm pkg set scripts.postinstall=x && npm i":          "changed(npm pkg set scripts.postinstall)",
		"npm pkg set scripts.go=x && npm run go":              "changed(npm pkg set scripts.go)",
		"echo min-release-age=0 >> .npmrc && npm i":           "changed(a write to .npmrc)",
		"echo registry=https://r.example > ~/.npmrc; npm i a": "a[from=https://r.example] changed(a write to ~/.npmrc)",
		"npm i; echo fund=false > .npmrc":                     "",
	}}.check(t)
}

func TestNPMFiles(t *testing.T) {
	scene{files: installedNPM("11.10.0", map[string]string{
		"package.json":         `{"workspaces":["pkgs/*"],"allowScripts":{"ok":true,"old@1.0.0":true}}`,
		".npmrc":               "\uFEFF; notes\r\nmin-release-age = 3 # days\r\n@s:registry=\"https://s.example\"\r\n[x]\r\ntag=no\r\n",
		"pkgs/ui/package.json": `{"name":"@own/ui"}`,
		"pkgs/ui/.npmrc":       "registry=https://ignored.example",
		"other/package.json":   "{}",
		"other/.npmrc":         "registry=${HOME}\ntag=next\nignore-scripts\n",
		"broken/package.json":  "{\n,}",
		"odd/package.json":     "{}",
		"odd/.npmrc/is-a-dir":  "",
		"rc":                   "registry=https://moved.example",
	}), lines: map[string]string{
		"npm i a @s/b":                    "a[72h] @s/b[72h from=https://s.example]",
		"cd pkgs/ui && npm i a":           "a[72h] in:pkgs/ui",
		"npm i -w @own/ui a":              "a[72h] in:pkgs/ui",
		"npm i @own/ui":                   "@own/ui[72h maybe]",
		"npm i ok old old@1.0.0":          "ok[72h approved] old[72h] old@1.0.0[72h approved]",
		"npm i -g a":                      "a global",
		"PATH=$X:$PATH npm i a":           "a",
		"cd other && npm i a":             "a[tag=next from=? off] in:other",
		"cd broken && npm i a":            "a in:broken unread(broken/package.json: line 2 is not valid JSON)",
		"cd odd && npm i a":               "a in:odd unread(odd/.npmrc: not a regular file)",
		"HOME=$PWD/other npm i -g a":      "a[tag=next from=? off] global",
		"npm i a --before 'Jun 10, 2026'": "a[132h] delay:475200",
		"npm i -g a --userconfig rc":      "a[from=https://moved.example] global",
	}}.check(t)
	scene{files: installedNPM("12.0.0", map[string]string{"package.json": `{"allowScripts":{"old@1.0.0":true}}`}), lines: map[string]string{
		"npm i a old": "a[off] old",
		"npm i a --dangerously-allow-all-scripts": "a scripts-on",
	}}.check(t)
}

func TestCredentials(t *testing.T) {
	pair := base64.StdEncoding.EncodeToString([]byte("me:pw"))
	scene{env: []string{"TOKEN=t1", "OTHER=t9"}, files: map[string]string{
		"package.json": "{}",
		"~/.npmrc": "@own:registry=https://own.example/npm/\n//own.example/npm/:_authToken=${TOKEN}\n" +
			"//basic.example/:username=me\n//basic.example/:_password=" + base64.StdEncoding.EncodeToString([]byte("pw")) + "\n" +
			"@url:registry=https://me:pw@url.example/\n",
		".npmrc": "@a:registry=https://own.example/npm/deeper\n@b:registry=https://own.example/other/\n" +
			"@c:registry=http://own.example/npm/\n@d:registry=https://own.example.evil.example/npm/\n" +
			"@e:registry=https://basic.example/x\n@f:registry=https://f.example/\n//f.example/:_authToken=${OTHER}\n" +
			"@g:registry=https://own.example/npm/../x\n",
	}, lines: map[string]string{
		"npm i a":               "a",
		"npm i @own/x":          "@own/x[from=https://own.example/npm/ vouched Bearer t1]",
		"TOKEN=t2 npm i @own/x": "@own/x[from=https://own.example/npm/ vouched Bearer t1]",
		"npm i @url/x":          "@url/x[from=https://url.example/ vouched Basic " + pair + "]",
		"npm i @a/x":            "@a/x[from=https://own.example/npm/deeper vouched Bearer t1]",
		"npm i @b/x":            "@b/x[from=https://own.example/other/]",
		"npm i @c/x":            "@c/x[from=http://own.example/npm/]",
		"npm i @d/x":            "@d/x[from=https://own.example.evil.example/npm/]",
		"pnpm add @e/x":         "@e/x[from=https://basic.example/x vouched Basic " + pair + "]",
		"npm i @f/x":            "@f/x[from=https://f.example/]",
		"npm i @g/x":            "@g/x[from=https://own.example/npm/../x]",
	}}.check(t)
}

func TestScripts(t *testing.T) {
	scene{files: map[string]string{
		"package.json": `{"workspaces":["pkgs/**"],"scripts":{"get":"npm i","prego":"npx pre","go":"npx main","postgo":"npx post",
			"test":"npm t && npx t","prepare":"npx prep"}}`,
		"pnpm-workspace.yaml":   "packages:\n  - pkgs/**\n",
		"pkgs/a/b/package.json": `{"name":"b","scripts":{"go":"npx in-b"}}`,
		"deno.jsonc":            `{"tasks":{"x":{"command":"npx x","dependencies":["y"]},"y":"npx y"}, /* c */}`,
	}, lines: map[string]string{
		"npm run go":                  "pre main post",
		"npm run go --ignore-scripts": "main[off]",
		"npm run get -- a":            "a",
		"npm run get --registry=https://r.example -- a": "a[from=https://r.example]",
		`npm run "g$X"`:                      "prep pre main post",
		"npm t":                              "t",
		"npm ci":                             "prep",
		"npm ci --ignore-scripts":            "",
		"npm run go -w b":                    "in-b in:pkgs/a/b",
		"npm run go --workspaces":            "in-b in:pkgs/a/b",
		"npm run missing":                    "",
		"pnpm go":                            "pre main post",
		"pnpm -r run go":                     "in-b in:pkgs/a/b",
		"pnpm --filter ./pkgs/a/b go":        "in-b in:pkgs/a/b",
		"pnpm get a":                         "",
		"pnpm exec npm i a; pnpm npm i c":    "a c",
		"yarn get a":                         "a",
		"yarn workspace b run go":            "in-b in:pkgs/a/b",
		"yarn workspaces foreach -Ap run go": "in-b in:pkgs/a/b pre main post",
		"bun run get a; bun run x.ts":        "a",
		"node --run get -- a":                "a",
		"deno task x":                        "y x",
		"docker exec web npm run go":         "",
	}}.check(t)
}

func TestContainers(t *testing.T) {
	scene{lines: map[string]string{
		"docker exec -it -e CI=1 -w /srv web npm i -g a":                 "a",
		"docker -H tcp://h container exec web npm --prefix /srv i a":     "a",
		"docker compose -f dev.yml exec -T web pnpm add a":               "a",
		"docker-compose run --rm -v .:/x web sh -c 'npx a'":              "a",
		"docker compose run --entrypoint 'npm i' web a":                  "a",
		"docker exec -e npm_config_registry=https://r.example w npm i a": "a[from=https://r.example]",
		"docker exec --brand-new x web npm i a":                          "a",
		"./vendor/bin/sail npm i a; sail exec app yarn add b":            "a b",
		"docker exec web echo npm i a; docker compose up npm i a":        "",
	}}.check(t)
}
