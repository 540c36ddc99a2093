package managers_test

import "testing"

// installedTool returns the files of a Python tool that is first on PATH.
func installedTool(name, version string, more map[string]string) map[string]string {
	more["~/bin/"+name] = "-> ../tool/bin/" + name
	more["~/tool/bin/"+name] = ""
	more["~/tool/lib/python3.12/site-packages/"+name+"-"+version+".dist-info/METADATA"] = ""
	return more
}

func TestPoetry(t *testing.T) {
	scene{files: installedTool("poetry", "2.4.0", map[string]string{
		"pyproject.toml": `[tool.poetry]
source = [{ name = "Corp", url = "https://corp", priority = "explicit" }]
group.dev.dependencies.pinned = { version = "*", source = "corp" }`,
		"poetry.lock":         "[[package]]\nname = 'pinned'\nversion = '1'\n",
		"aged/pyproject.toml": "",
		"aged/poetry.toml":    "[solver]\nmin-release-age = 2\nmin-release-age-exclude = ['B']\n[installer]\nno-binary = ['b']\n",
		"many/pyproject.toml": `[tool.poetry]
source = [{ name = "z", url = "https://z", priority = "supplemental" }, { name = "x", url = "https://x" }, { name = "PyPI" }]`,
	}), lines: map[string]string{
		"poetry add -G dev a@^1 --optional x":           "pypi:a@^1",
		"poetry add --optional a":                       "pypi:a",
		"poetry --allow-prereleases add a":              "pypi:a[pre]",
		"poetry 'self add' a":                           "pypi:a global",
		"poetry show a; poetry update a":                "",
		"poetry add pinned":                             "pypi:pinned[from=https://corp]",
		"poetry add --source corp a":                    "pypi:a[from=https://corp]",
		"poetry add --source pypi pinned":               "pypi:pinned",
		"poetry add --source none a":                    "pypi:a[from=?]",
		"poetry add a b --dir aged":                     "pypi:a[48h] pypi:b[build] in:aged",
		"poetry -C aged -P ../many add a":               "pypi:a[from=https://x or=https://z or=] in:many",
		"poetry -C aged run npm i a":                    "a in:aged",
		"POETRY_SOLVER_MIN_RELEASE_AGE=1 poetry add a":  "pypi:a[24h] delay:86400",
		"POETRY_INSTALLER_NO_BINARY=true poetry add a":  "pypi:a[build]",
		"poetry source add x https://x; poetry install": "changed(poetry source add)",
		"poetry config --unset x; poetry lock":          "changed(poetry config x)",
		"poetry config x; poetry lock":                  "",

		"POETRY_SOLVER_MIN_RELEASE_AGE_EXCLUDE_SOURCE=pypi poetry -C aged add a": "pypi:a in:aged exempt",
	}}.check(t)
	scene{files: installedTool("poetry", "1.8.5", map[string]string{}), lines: map[string]string{
		"poetry add --optional a b":                    "pypi:b pypi:a",
		"POETRY_SOLVER_MIN_RELEASE_AGE=1 poetry add a": "pypi:a delay:86400",
	}}.check(t)
}

func TestPDM(t *testing.T) {
	scene{files: installedTool("pdm", "2.26.9", map[string]string{
		"pyproject.toml": `[tool.pdm.scripts]
plain = "pip install"
pre_plain = { shell = "true && npm i before" }
words = { cmd = ["npm", "i", "{args:fallback}", "last"], env = { npm_config_tag = "next" } }
all = { composite = ["words", "all"] }`,
		"set/pyproject.toml": `[tool.pdm]
options.add = ["--pre"]
resolution = { exclude-newer = "2d", no-binary = "b" }
source = [{ name = "pypi", url = "https://${USER}:${WORD}@x/" }, { name = "y", url = "https://${HOST}/" }]`,
		"stored/pyproject.toml": "[tool.pdm.scripts]\npost_install = 'npm i after'\n",
		"stored/pdm.toml":       "[pypi]\nurl = 'https://x'\n[pypi.more]\nurl = 'https://y'\n",
	}), lines: map[string]string{
		"pdm add -dG test a -e ./lib":           "pypi:./lib pypi:a",
		"pdm add --venv x --prerel a":           "pypi:a[pre]",
		"pdm add -u 'a<2'":                      "pypi:a",
		"pdm add -g a":                          "pypi:a global",
		"pdm self add --pip-args=--pre a":       "pypi:a[pre] global",
		"cd set && pdm add b":                   "pypi:b[pre build 48h from=https://x/ or=?] in:set",
		"PDM_PROJECT=stored pdm add a":          "pypi:a[from=https://x or=https://y] in:stored after in:stored",
		"PDM_PYPI_URL=https://z pdm add a":      "pypi:a[from=https://z]",
		"pdm lock --exclude-newer 2026-06-15":   "delay:43200",
		"pdm config -d pypi.url; pdm sync":      "changed(pdm config pypi.url)",
		"pdm run pip install a":                 "pypi:a",
		"pdm plain a":                           "before pypi:a",
		"pdm run words a@'>1'":                  "a@>1[tag=next] last[tag=next]",
		"pdm run words":                         "fallback[tag=next] last[tag=next]",
		"pdm all | head -1; pdm list; pdm none": "fallback[tag=next] last[tag=next] fallback[tag=next] last[tag=next]",
	}}.check(t)
}

func TestPipenv(t *testing.T) {
	const public = "[from=https://pypi.org/simple]"
	scene{files: installedTool("pipenv", "2026.6.2", map[string]string{
		"Pipfile": `[[source]]
name = "pypi"
url = "https://pypi.org/simple"
[[source]]
name = "corp"
url = "https://corp"
[docs]
Pinned = { index = "corp" }
[scripts]
get = "pip install"`,
		"Pipfile.lock": `{"docs": {"pinned": {"version": "==1"}}}`,
		"all/Pipfile": "source = [{ url = '$FIRST' }, { url = 'https://y' }]\n" +
			"[pipenv]\ninstall_search_all_sources = true\nallow_prereleases = true\ncool-down-period = '2d'\n",
	}), lines: map[string]string{
		"pipenv --python 3.12 install -d a -e .":        "pypi:." + public + " pypi:a" + public,
		"pipenv install --system --deploy":              "global",
		"pipenv upgrade a; pipenv graph":                "pypi:a" + public,
		"pipenv install pinned":                         "pypi:pinned[from=https://corp]",
		"pipenv install -i corp a":                      "pypi:a[from=https://corp]",
		"pipenv install --pypi-mirror https://x a":      "pypi:a[from=https://x]",
		"PIP_INDEX_URL=https://x pipenv install a":      "pypi:a[from=https://pypi.org/simple or=https://x]",
		"pipenv install --extra-pip-args=--pre a":       "pypi:a[pre from=https://pypi.org/simple]",
		"PIPENV_PIPFILE=all/Pipfile pipenv install a":   "pypi:a[pre 48h from=? or=https://y] in:all",
		"pipenv run get a; pipenv run pip install -U b": "pypi:a pypi:b",
	}}.check(t)
}
