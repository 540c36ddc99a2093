package managers_test

import "testing"

func TestUVCommands(t *testing.T) {
	scene{lines: map[string]string{
		"uv add --extra a b":                        "pypi:b",
		"uv -q pip --no-cache install -e . a":       "pypi:. pypi:a",
		"uv pip install --system a":                 "pypi:a global",
		"uv pip install -p .venv/bin/python a":      "pypi:a",
		"uv tool install a --with 'b>=1,<2,c[x,y]'": "pypi:b>=1,<2 pypi:c[x,y] pypi:a global",
		"uv tool upgrade a":                         "pypi:a[maybe] global",
		"uv python install 3.13":                    "global",
		"uv tool list; uv pip list; uv venv":        "",
		"uv lock -P a -P b==2":                      "pypi:b==2",
		"uvx a@1.2 --with b":                        "pypi:a@1.2",
		"uvx --from a tool":                         "pypi:a",
		"uvx --brand-new a b":                       "pypi:a pypi:b",
		"uvx python@3.12 -m pip install a":          "pypi:a",
		"uvx python-lsp-server":                     "pypi:python-lsp-server",
		`uvx a "$FILE"`:                             "pypi:a",
		`uvx "$TOOL"`:                               "unknown",
		"uv run -w a main.py --with b":              "pypi:a",
		"uv run -m pip install a":                   "pypi:a",
		"uv run -- uv add a":                        "pypi:a",
		"uv run https://x/main.py":                  "unknown",
		`uv run "$DIR/main.py" $ARGS`:               "",
		"python -m uv add a":                        "pypi:a",
		"uv --directory x add --project y a":        "pypi:a in:x/y",
		"UV_PROJECT=x uv add a":                     "pypi:a in:x",
		"UV_PROJECT=$X uv add a":                    "pypi:a in:…",
	}}.check(t)
}

func TestUVChoices(t *testing.T) {
	scene{lines: map[string]string{
		"uv add --prerelease allow --prerelease-package b=disallow a b": "pypi:a[pre] pypi:b[final]",
		"uv add --resolution lowest-direct a":                           "pypi:a[lowest]",
		"UV_NO_BINARY=1 uv add a":                                       "pypi:a[build]",
		"UV_NO_BINARY=1 uv pip install a":                               "pypi:a",
		"UV_NO_BINARY_PACKAGE='a c' uv add --no-build a b":              "pypi:a[build] pypi:b[off]",
		"uv pip install --no-binary a,c a b":                            "pypi:a[build] pypi:b",
		"uv add --exclude-newer '1w 2d, 1.5 hours ago' a":               "pypi:a[217.5h] delay:783000",
		"uv add --exclude-newer PT36H a":                                "pypi:a[36h] delay:129600",
		"uv add --exclude-newer 72:00:00 a":                             "pypi:a[72h] delay:259200",
		"uv add --exclude-newer 2026-06-13T01:00:00 a":                  "pypi:a[36h] delay:129600",
		"uv add --exclude-newer 2026-06-13T01:00:00+01:00 a":            "pypi:a[60h] delay:216000",
		"uv add --exclude-newer false a":                                "pypi:a delay:0",
		"uv add --exclude-newer '1 month' a":                            "pypi:a delay",
		"uv add --exclude-newer 3d --exclude-newer-package B=1d a b":    "pypi:a[72h] pypi:b[24h] delay:259200 exempt:pypi:b",
		"UV_EXCLUDE_NEWER=1s uv run --no-project ls":                    "",
		"uv add --index 'x=https://x https://y' -f w1,w2 a":             "pypi:a[or=https://x or=https://y or=w1 or=w2]",
		"UV_DEFAULT_INDEX=https://x uv add -i https://y a":              "pypi:a[from=https://x]",
	}}.check(t)
}

func TestUVFiles(t *testing.T) {
	scene{env: []string{"UV_INDEX_MY_OWN_USERNAME=me", "UV_INDEX_MY_OWN_PASSWORD=word"}, files: map[string]string{
		"~/.config/uv/uv.toml": "[[index]]\nname = 'my-own'\nurl = 'https://mine'\nexplicit = true\n",
		"pyproject.toml": `[project]
name = "app"
[tool.uv]
exclude-newer = "2 days"
exclude-newer-package = { free = false }
pip = { exclude-newer = "1 day" }
workspace = { members = ["libs/*"], exclude = ["libs/apart"] }
index = [{ name = "corp", url = "https://corp", explicit = true }]
sources = { Pin_Ned = { index = "corp" }, forked = { git = "https://git/x" } }`,
		"libs/core/pyproject.toml":  "[project]\nname = 'My.Core'\n[tool.uv]\nexclude-newer = '9 days'\n",
		"libs/apart/pyproject.toml": "[project]\nname = 'apart'\n",
		"libs/apart/uv.toml":        "\uFEFF[[index]]\r\nname = 'my-own'\r\nurl = 'https://theirs'\r\ndefault = true\r\n",
		"broken.toml":               "index-url = \n",
	}, lines: map[string]string{
		"uv add a free":                              "pypi:a[48h] pypi:free",
		"uv pip install a":                           "pypi:a[24h]",
		"uvx a; uv add --no-config b":                "pypi:a pypi:b",
		"uv add pin-ned":                             "pypi:pin-ned[48h from=https://corp]",
		"uv add --no-sources pin-ned":                "pypi:pin-ned[48h]",
		"uv add --index corp a":                      "pypi:a[48h or=https://corp]",
		"uv add forked my-core":                      "pypi:forked @ git+https://git/x[48h] pypi:my-core @ libs/core[48h]",
		"uv add --package my-core a":                 "pypi:a[48h] in:libs/core",
		"cd libs/core && uv add a":                   "pypi:a[48h] in:libs/core",
		"uvx --default-index my-own a":               "pypi:a[from=https://mine vouched " + basic("me:word") + "]",
		"cd libs/apart && uv add a":                  "pypi:a[from=https://theirs] in:libs/apart",
		"uv add --project libs/apart -i https://x a": "pypi:a[from=https://theirs] in:libs/apart",
		"uv add --config-file broken.toml a":         "pypi:a unread(broken.toml: line 1 is not valid TOML)",
	}}.check(t)
}
