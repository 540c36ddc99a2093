package managers_test

import (
	"encoding/base64"
	"testing"
)

func basic(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }

// activeEnvironment keeps pip from counting as a change of the machine.
var activeEnvironment = []string{"VIRTUAL_ENV=/srv/venv"}

func TestPipCommands(t *testing.T) {
	scene{env: activeEnvironment, lines: map[string]string{
		"pip install a 'b>=2'":                 "pypi:a pypi:b>=2",
		"pip3.12 --timeout 9 install -qU a":    "pypi:a",
		"pip install -Ut a --targ b c":         "pypi:c",
		"pip install -e ./lib -e. -- a":        "pypi:./lib pypi:. pypi:a",
		"pip download a; pip wheel -w out b":   "pypi:a pypi:b",
		"pip install --brand-new a b":          "pypi:a[maybe] pypi:b",
		"pip --brand-new x install a":          "pypi:a",
		"pip inst a; pip show a; pip-audit a":  "",
		"pip install a --help":                 "",
		"python3 -I -m pip install a":          "pypi:a",
		"py -3 -m pip.__main__ install a":      "pypi:a",
		"python lib/pip/__main__.py install a": "pypi:a",
		"python pip.pyz install a":             "pypi:a",
		"python -m pipdeptree install a":       "",
		"python setup.py install":              "",
		`python "$TOOL" install a`:             "pypi:a unknown",
		`python "$TOOL" --check`:               "",
		`pip "$VERB" a`:                        "unknown",
		`pip install a "$B"`:                   "pypi:a unknown",
		`pip install -r "$FILE"`:               "unknown",
		`pip install --log "$LOG" a`:           "pypi:a",
		`pip show "$A"`:                        "",

		"pip config set global.pre 1; pipx run a": "pypi:a changed(pip config set global.pre)",
		"pip config get global.pre; pip wheel a":  "pypi:a",
	}}.check(t)
}

func TestPipChoices(t *testing.T) {
	scene{env: activeEnvironment, lines: map[string]string{
		"pip install --pre a": "pypi:a[pre]",
		"pip install --all-releases :all: --only-final b a b":   "pypi:a[pre] pypi:b[final]",
		"PIP_Pre=on pip install a":                              "pypi:a[pre]",
		"PIP_PRE=1; pip install a":                              "pypi:a pypi:a[pre]",
		"PIP_PRE=1 pip --isolated install a":                    "pypi:a",
		"PIP_PRE=1 pip --isol install a":                        "pypi:a[pre]",
		"PIP_PRE=$X pip install a":                              "pypi:a unknown",
		"pip install --no-binary :all: --only-binary B_c a b.c": "pypi:a[build] pypi:b.c[off]",
		"pip install --only-binary b --no-binary :all: b":       "pypi:b[build]",
		"pip install --no-binary a --no-binary :none:,b a b":    "pypi:a pypi:b[build]",
		"pip install --uploaded-prior-to P3D a":                 "pypi:a[72h] delay:259200",
		"pip install --uploaded=2026-06-10 a":                   "pypi:a[132h] delay:475200",
		"PIP_UPLOADED_PRIOR_TO=P3D pip install a":               "pypi:a delay:259200", // the version is unknown
		"pip install -ihttps://x/ -f wheels a":                  "pypi:a[from=https://x/ or=wheels]",
		"pip install --no-index -f wheels a":                    "pypi:a[from=wheels]",
		"PIP_PYPI_URL=https://x/ pip install a":                 "pypi:a[from=https://x/]",
		"PIP_INDEX_URL= pip install a":                          "pypi:a",
		"pip install -i https://me:word@x/ a":                   "pypi:a[from=https://x/]",
		"PIP_EXTRA_INDEX_URL='https://x https://y' pip wheel a": "pypi:a[or=https://x or=https://y]",
	}}.check(t)
}

func TestPipFiles(t *testing.T) {
	mine := "https://mine/ vouched " + basic("me:word")
	scene{env: activeEnvironment, files: map[string]string{
		"~/.config/pip/pip.conf": "\uFEFF; a note\r\n[global]\r\nIndex_URL: https://me:word@mine/\r\n\r\n" +
			"[download]\r\nextra-index-url =\r\n  https://x\r\n  # not this\r\n\r\n  https://y\r\n",
		"~/.pip/pip.conf": "[global]\nindex-url = https://legacy/\n[wheel]\npre = yes\n",
		"~/.netrc":        "default login all password all\nmachine y\n  login you password phrase\n",
		"other.conf":      "[DEFAULT]\nindex-url = https://other/\n[install]\n",
		"noted.conf":      "[global]\ntimeout = 9 # slow\npre = yes # for now\n",
		"broken.conf":     "index-url = https://other/\n",
	}, lines: map[string]string{
		"pip install a":                             "pypi:a[from=" + mine + "]",
		"pip install -i https://MINE a":             "pypi:a[from=https://MINE vouched " + basic("me:word") + "]",
		"pip install -i https://else/ a":            "pypi:a[from=https://else/]",
		"pip install -i https://y/ a":               "pypi:a[from=https://y/ " + basic("you:phrase") + "]",
		"pip wheel a":                               "pypi:a[pre from=" + mine + "]",
		"pip download a":                            "pypi:a[from=" + mine + " or=https://x vouched or=https://y vouched " + basic("you:phrase") + "]",
		"pip install --isolated a":                  "pypi:a",
		"PIP_CONFIG_FILE=/dev/null pip install a":   "pypi:a",
		"PIP_CONFIG_FILE=other.conf pip install a":  "pypi:a[from=https://other/]",
		"PIP_CONFIG_FILE=broken.conf pip install a": "pypi:a unread(broken.conf: line 1 is neither a section nor a setting in one)",

		"PIP_CONFIG_FILE=noted.conf pip install a": "pypi:a unread(noted.conf: pip takes the quotes or the comment after pre for a part of its value)",
		"XDG_CONFIG_HOME=x pip install a":          "pypi:a[from=" + mine + "] unread(~/.config/pip/pip.conf: the command moves it by setting XDG_CONFIG_HOME)",

		`printf '[install]\nindex-url=https://new/' > ~/.pip/pip.conf; pip install a`: "pypi:a[from=https://new/] changed(a write to ~/.pip/pip.conf)",
	}}.check(t)
}

func TestPipEnvironments(t *testing.T) {
	scene{files: map[string]string{
		"env/pyvenv.cfg":   "",
		"env/pip.conf":     "[install]\nuploaded-prior-to = P2D\n",
		"env/bin/activate": "export VIRTUAL_ENV=$PWD/env\ndeactivate() { unset VIRTUAL_ENV; }\n",
		"env/lib/python3.12/site-packages/pip-26.1.dist-info/METADATA": "",
	}, lines: map[string]string{
		"pip install a":                                    "pypi:a global",
		"pip uninstall a":                                  "global",
		"pip download a; pip install -t out b":             "pypi:a pypi:b",
		"env/bin/python -m pip install a":                  "pypi:a[48h]",
		"env/bin/pip install --user a":                     "pypi:a[48h] global",
		"pip --python env install a":                       "pypi:a[48h]",
		". env/bin/activate && pip install a":              "pypi:a[48h]",
		"(. env/bin/activate); pip install a":              "pypi:a global",
		". env/bin/activate; deactivate; pip install a":    "pypi:a global",
		". env/bin/activate; /usr/bin/pip3 uninstall a":    "global",
		`"$VENV/bin/pip" install a; .venv/bin/pip wheel b`: "pypi:a pypi:b",
		`"$PREFIX/bin/pip" install a`:                      "pypi:a global",
		"conda activate ml && pip install a":               "pypi:a",
		"conda activate base && pip install a":             "pypi:a global",
		"poetry run pip install a":                         "pypi:a",
	}}.check(t)
}

func TestPipx(t *testing.T) {
	scene{files: map[string]string{"tool.py": ""}, lines: map[string]string{
		"pipx install a b --preinstall c":              "pypi:a pypi:b pypi:c global",
		"pipx install --index https://x/ a":            "pypi:a[from=https://x/] global",
		`pipx install a --pip-args="-q 'b >=1' --pre"`: "pypi:b >=1[pre] pypi:a[pre] global",
		`pipx install a --pip-args "$MORE"`:            "pypi:a global unknown",
		"pipx inject env a":                            "pypi:a global",
		"pipx inject env -r list":                      "global unknown",
		"pipx install-all list":                        "global unknown",
		"pipx upgrade a":                               "pypi:a[maybe] global",
		"pipx run --with b a --with c":                 "pypi:b pypi:a",
		"pipx run --spec a tool":                       "pypi:a",
		"pipx run tool.py; pipx list":                  "",
		"pipx run https://x/tool.py":                   "unknown",
		"pipx run poetry==2.1 add a":                   "pypi:poetry==2.1 pypi:a",
		"pipx runpip env 'install -U a'":               "pypi:a",

		"UV_INDEX=https://x pipx run --backend uv a": "pypi:a pypi:a[or=https://x]",
	}}.check(t)
}
