package managers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRequirementsFiles(t *testing.T) {
	scene{env: activeEnvironment, files: map[string]string{
		"r.txt":        "\uFEFF# a note \\\r\na==1 \\\r\n  --hash=sha256:0\t# why\r\nb \\\n>=2 ; os_name == 'nt'\n-e git+https://git/c#egg=c\n",
		"dev/r.txt":    "-r base.txt\n--requirement=r.txt\n-c ../pins.txt\na\nb>=1\n",
		"dev/base.txt": "b<3\n",
		"pins.txt":     "a==1\nunused==1\nb==9; os_name == 'nt'\n",
		"index.txt":    "a\n--index https://${USER}:${WORD}@x/\n--extra-index-url ${MORE}\n--pre --no-binary :all:\n",
		"remote.txt":   "-r https://x/r.txt\n",
		"secret.txt":   "TOKEN=hunter2\na\n",
		"pylock.toml":  "lock-version = '1.0'\n[[packages]]\nname = 'a'\nversion = '1'\n",
	}, lines: map[string]string{
		"pip install -r r.txt":                        "pypi:a==1 pypi:b >=2 ; os_name == 'nt' pypi:git+https://git/c#egg=c",
		"pip install -r dev/r.txt":                    "pypi:b <3,>=1 pypi:a ==1 pypi:b <3,>=1",
		"pip install -c pins.txt 'a[x]>0' b":          "pypi:a[x] >0,==1 pypi:b",
		"uv pip install --override pins.txt 'a>1'":    "pypi:a==1",
		"PIP_REQUIREMENT=dev/base.txt pip install":    "pypi:b<3",
		"pip install -i https://y -r index.txt":       "pypi:a[pre build from=https://x/ or=?]",
		"uv pip sync dev/base.txt":                    "pypi:b<3",
		"pipenv install -r dev/base.txt":              "pypi:b<3",
		"pip install -r remote.txt":                   "unknown",
		"pip install -r secret.txt":                   "pypi:a unknown",
		"pip install -r missing.txt -r pylock.toml":   "",
		"echo z > n.txt; pip install -r n.txt":        "pypi:z",
		"echo z | uv pip install -r -":                "pypi:z",
		"pip freeze > n.txt; pip install -r n.txt":    "",
		"curl -o n https://x/n; pip install -r n":     "unknown",
		"docker exec app pip install -r dev/base.txt": "",
	}}.check(t)
}

func TestInstalledRequirements(t *testing.T) {
	scene{files: map[string]string{
		"r.txt": "my-a>=1\nb>=2\n",
		".venv/lib/python3.12/site-packages/My_A-1.5.dist-info/METADATA": "",
		".venv/lib/python3.12/site-packages/b-1.0.dist-info/METADATA":    "",
	}, lines: map[string]string{
		".venv/bin/pip install -r r.txt":    "pypi:b>=2",
		"uv pip install -r r.txt":           "pypi:b>=2",
		".venv/bin/pip install -U -r r.txt": "pypi:my-a>=1 pypi:b>=2",
	}}.check(t)
}

func TestPythonManifests(t *testing.T) {
	scene{env: activeEnvironment, files: map[string]string{
		"pyproject.toml": `[project]
name = "app"
dependencies = ["a>=1", "member"]
optional-dependencies = { x = ["b"], all = ["app[x]"] }
[dependency-groups]
dev = [{ include-group = "lint" }]
lint = ["a<3"]
[tool.uv]
workspace.members = ["member"]
override-dependencies = ["c==2"]`,
		"member/pyproject.toml": "[project]\nname = 'member'\ndependencies = ['c==1']\n",
		"tool.py":               "#!/usr/bin/env python\r\n# /// script\r\n# dependencies = ['s']\r\n#\r\n# [tool.uv]\r\n# index-url = 'https://x'\r\n# ///\r\n",
		"verse/pyproject.toml": `[tool.poetry.dependencies]
python = "^3.9"
a = "^1"
b = [{ version = "1", python = "<3.10" }, { version = "2", python = ">=3.10" }]
c = { git = "https://git/c" }
d = { version = "*", allow-prereleases = true }`,
		"pipe/Pipfile": "[packages]\na = '*'\n[docs]\nb = { version = '>=1', extras = ['x'] }\n[requires]\npython_version = '3'\n",
	}, lines: map[string]string{
		"uv sync":                              "pypi:a >=1,<3 pypi:b pypi:c ==2,==1",
		"uv add b==1":                          "pypi:b==1 pypi:a >=1,<3 pypi:c ==2,==1",
		"uv run --no-sync x; uv sync --frozen": "",
		"uv run tool.py":                       "pypi:s[from=https://x]",
		"pipx run tool.py; pdm run tool.py":    "pypi:s pypi:s",
		"pip install -e '.[all]'":              "pypi:.[all] pypi:a>=1 pypi:member pypi:b",
		"pip install --no-deps ./member":       "pypi:./member",
		"pip install --group dev":              "pypi:a<3",
		"pdm install --prod -G x":              "pypi:a>=1 pypi:member pypi:b",
		"poetry -C verse install":              "pypi:a ^1 pypi:b 1 pypi:b 2 pypi:c @ git+https://git/c pypi:d[pre] in:verse",
		"cd pipe && pipenv install":            "pypi:b[x] >=1 pypi:a in:pipe",
		`cd "$X" && uv sync`:                   "",
	}}.check(t)
}

// lockedIn describes each package that a line keeps of a lockfile, with its chain.
func lockedIn(t *testing.T, s scene, line string) string {
	t.Helper()
	var facts []string
	for _, in := range readLine(s.reader(t), line) {
		for _, p := range in.Packages {
			facts = append(facts, strings.TrimSuffix(p.Spec+" now "+p.Current, " now "))
		}
		for _, lock := range in.Locks {
			for i, pin := range lock.Packages {
				facts = append(facts, strings.Join(lock.Chain(i), ">")+"@"+pin.Version)
			}
			facts = append(facts, lock.Problem)
		}
	}
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", ")
}

func TestFlatLocks(t *testing.T) {
	s := scene{files: map[string]string{
		"pyproject.toml": "[project]\nname = 'app'\ndependencies = ['a', 'b>=1', 'fork @ git+https://git/fork']\n",
		"uv.lock": `version = 1
package = [
  { name = "a", version = "1", source.registry = "x", dependencies = [{ name = "deep" }] },
  { name = "b", version = "1", source.registry = "x" },
  { name = "deep", version = "3", source.registry = "x", dependencies = [{ name = "a" }] },
  { name = "fork", version = "1", source.git = "x" },
]`,
		"poetry.lock":   "[metadata]\nlock-version = '7.0'\n",
		"pdm.lock":      "<<<<<<< HEAD\n",
		"composer.json": `{"require": {"php": "*", "x/a": "^1", "x/part": "^1", "x/branch": "^2", "x/new": "*"}}`,
		"composer.lock": `{"packages": [{"name": "x/a", "version": "v1.2", "require": {"x/part": "*"}, "replace": []},
			{"name": "x/whole", "version": "3", "replace": {"x/part": "*"}}], "packages-dev": [{"name": "x/branch", "version": "dev-main"}]}`,
	}}
	const all = "pypi:a, pypi:b>=1, pypi:fork @ git+https://git/fork, "
	for line, want := range map[string]string{
		"uv run pytest":          "a@1, b@1, a>deep@3",
		"uv remove a":            "b@1",
		"uv add a==2":            "pypi:a==2, b@1",
		"uv lock -P b":           "pypi:b>=1 now 1, a@1, a>deep@3",
		"uv sync -U":             "pypi:a now 1, pypi:b>=1 now 1, pypi:fork @ git+https://git/fork",
		"poetry install":         all + `version "7.0" of its format is not known`,
		"pdm install":            all + "it is not a valid lockfile",
		"composer install":       "composer:x/new:*, x/a@v1.2, x/part>x/whole@3, x/branch@dev-main",
		"composer update 'x/a*'": "composer:x/a:^1 now v1.2, composer:x/new:*, x/part>x/whole@3, x/branch@dev-main",
	} {
		if got := lockedIn(t, s, line); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", line, got, want)
		}
	}
}

// BenchmarkUVRun reads a project whose uv.lock has 200 packages of 20 wheels each.
func BenchmarkUVRun(b *testing.B) {
	var lock strings.Builder
	lock.WriteString("version = 1\n")
	for i := range 200 {
		fmt.Fprintf(&lock, "[[package]]\nname = \"p%d\"\nversion = \"1\"\nsource = { registry = \"x\" }\ndependencies = [{ name = \"p%d\" }]\nwheels = [\n", i, i+1)
		lock.WriteString(strings.Repeat(`    { url = "`+strings.Repeat("u", 150)+`", hash = "`+strings.Repeat("0", 71)+"\" },\n", 20) + "]\n")
	}
	reader := scene{files: map[string]string{"pyproject.toml": "[project]\nname = 'app'\ndependencies = ['p0']\n", "uv.lock": lock.String()}}.reader(b)
	for b.Loop() {
		if in := readLine(reader, "uv run pytest")[0]; len(in.Locks[0].Packages) != 200 {
			b.Fatal(in.Locks)
		}
	}
}
