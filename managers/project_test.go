package managers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"curfew/managers/intent"
)

func TestTooManyDependenciesAsk(t *testing.T) {
	var list, table strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&list, "p%d\n-r list.txt\n", i)
		fmt.Fprintf(&table, `"a/p%d":"1",`, i)
	}
	entries := "{" + table.String() + `"a/last":"1"}`
	reader := scene{files: map[string]string{
		"list.txt": list.String(), "package.json": `{"dependencies":` + entries + "}", "composer.json": `{"require":` + entries + "}",
	}}.reader(t)
	for _, in := range readLine(reader, "uv pip install -r list.txt; npm install; composer install") {
		if len(in.Unknowns) == 0 || len(in.Packages) > 5001 {
			t.Errorf("%s: %d unknowns and %d packages", in.Manager, len(in.Unknowns), len(in.Packages))
		}
	}
}

func TestPeersThatAreNotFetched(t *testing.T) {
	reader := scene{files: map[string]string{
		"package.json": `{}`, "node_modules/host/package.json": `{"name":"host","version":"1.0.0"}`,
	}}.reader(t)
	for line, want := range map[string][2]bool{
		"npm i a":                    {true, false},
		"npm i a host":               {false, false},
		"npx a":                      {false, false},
		"npm i a --legacy-peer-deps": {true, true},
		"yarn add a":                 {true, true},
	} {
		in := readLine(reader, line)[0]
		if got := [2]bool{in.SkipsPeer("host@>=1"), in.SkipsPeer("host@2")}; got != want {
			t.Errorf("%s skips an installed peer and another: got %v, want %v", line, got, want)
		}
	}
}

func TestManifests(t *testing.T) {
	const lock = `{"lockfileVersion":3,"packages":{"":{"dependencies":{"g":"github:a/g"}},
		"node_modules/a":{"version":"1.5.0"},"node_modules/b":{"version":"1.0.0"},"node_modules/deep":{"version":"1.0.0"}}}`
	scene{files: map[string]string{
		"n/package.json": `{"workspaces":["ui"],"dependencies":{"a":"^1","b":"^2","g":"github:a/g","h":"github:a/h","ui":"*","here":"1"},
			"optionalDependencies":{"o":"1"},"peerDependencies":{"p":"1","q":"1"},"peerDependenciesMeta":{"q":{"optional":true}},
			"overrides":{"x":{"deep":"npm:other@2"},"unused":"1"}}`,
		"n/package-lock.json":              lock,
		"n/node_modules/here/package.json": `{"name":"here","version":"1.1.0"}`,
		"n/ui/package.json":                `{"name":"ui","devDependencies":{"u":"latest"}}`,
		"u/package.json":                   `{"dependencies":{"a":"^1","b":"1.0.0"}}`,
		"u/package-lock.json":              lock,
		"p/package.json":                   `{"dependencies":{"c":"catalog:","d":"1","w":"workspace:*","@s/j":"jsr:^1"}}`,
		"p/pnpm-workspace.yaml":            "catalog: {c: ^3}\noverrides: {d: 2.0.0, 'x@>1>y': 3.0.0}\n",
		"d/deno.json":                      `{"workspace":["m"],"imports":{"a":"npm:a@1/sub","m":"jsr:@s/m","./x":"./y.ts"}}`,
		"d/m/deno.jsonc":                   `{"name":"@s/m","imports":{"fs":"jsr:@std/fs@^1"},}`,
	}, lines: map[string]string{
		"cd n && npm i":                   "b@^2 h@github:a/h o@1[maybe] p@1 u@latest deep@npm:other@2[maybe] in:n",
		"cd n && npm ci":                  "",
		"cd u && npm i":                   "",
		"cd u && npm i --no-package-lock": "a@^1 b@1.0.0 in:u",
		"cd u && npm update":              "a@^1 in:u",
		"cd u && npm update b":            "",
		"cd u && bun update --latest":     "a b in:u",
		"cd u && pnpm add b@2":            "b@2 a@^1 in:u",
		"cd u && npx x; npm i -g y":       "x in:u y in:u global",
		"cd p && pnpm i":                  "jsr:@s/j@^1 c@^3 d@2.0.0 y@3.0.0[maybe] in:p",
		"cd d && deno install":            "a@1[off] jsr:@std/fs@^1[off] in:d",
		`cd "$D" && npm i`:                "",
		"cd u && docker exec web npm i":   "",
		`echo '{"dependencies":{"e":"1"}}' > package.json; npm i`: "e@1",
		"curl -o package.json https://r.example/p && npm i":       "unknown",
	}}.check(t)
}

func TestLocksAndDependencies(t *testing.T) {
	reader := scene{files: map[string]string{
		"package.json":      `{"dependencies":{"a":"1"},"overrides":{"b":"2.0.0"}}`,
		".npmrc":            "@s:registry=https://s.example",
		"package-lock.json": `{"packages":{"node_modules/a":{"version":"1.0.0","dependencies":{"b":"*"}},"node_modules/b":{"version":"2.0.0"}}}`,
	}}.reader(t)
	for line, want := range map[string]string{"npm ci": "[a] [a b] ", "npm i a@2": "[a b] ", "npm update b": "[a] ", "npm update": "", "npm rm a": ""} {
		var got strings.Builder
		for _, lock := range readLine(reader, line)[0].Locks {
			for i := range lock.Packages {
				fmt.Fprint(&got, lock.Chain(i), " ")
			}
		}
		if got.String() != want {
			t.Errorf("%s: got %q, want %q", line, &got, want)
		}
	}
	in := readLine(reader, "npm i x --ignore-scripts")[0]
	for text, want := range map[string]string{"b@^1": "b@2.0.0[off]", "@s/c@1": "@s/c@1[from=https://s.example off]"} {
		if p := in.Dependency(text); p.Spec+describePackage(p) != want {
			t.Errorf("%s: got %s, want %s", text, p.Spec+describePackage(p), want)
		}
	}
}

func TestCreatedBy(t *testing.T) {
	reader := scene{files: map[string]string{"package.json": "{}", "web/package.json": "{}"}}.reader(t)
	for line, want := range map[string]bool{
		"git clone https://g.example/a/site.git && cd site && npm install": true,
		"git clone --depth 1 -b x g:a/b dir && npm --prefix dir ci":        true,
		`git clone "$URL" "$D" && cd "$D" && pnpm i`:                       true,
		"gh repo clone a/site -- --depth 1; cd site; yarn":                 true,
		"npm create vite site -- --template react && cd site && npm i x":   true,
		"npx create-next-app@latest . && npm install":                      true,
		"npx degit a/b site && cd site && bun install":                     true,
		"git clone g:a/site vendor/site && npm install":                    false,
		"git clone g:a/site && cd web && npm install":                      false,
		`git clone g:a/site && cd "$OTHER" && npm ci`:                      false,
		"git clone g:a/site && cd site && npm i -g x":                      false,
		"npm create vite site && npm install":                              false,
		"npm install && git clone g:a/site .":                              false,
		"mkdir site && cd site && npm init -y && npm i x":                  false,
	} {
		intents := readLine(reader, line)
		if got := slices.ContainsFunc(intents, func(in intent.Intent) bool { return in.CreatedBy != nil }); got != want {
			t.Errorf("%s: got %t", line, got)
		}
	}
}
