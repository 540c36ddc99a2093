package sh

import (
	"runtime"
	"strconv"
	"strings"

	"curfew/corpus/internal/oracle"
	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// Tools names the real programs that a sandbox has on its PATH, beside the stubs.
var Tools = strings.Fields(`bash dash env timeout nice nohup time flock stdbuf setsid xargs find
	cat tee tr echo true mkdir chmod cp mv ln dirname`)

const activate = `VIRTUAL_ENV="$HOME/project/.venv"
export VIRTUAL_ENV
PATH="$VIRTUAL_ENV/bin:$PATH"
export PATH
hash -r 2>/dev/null
`

// A sandbox is a home directory whose bin is all of PATH.
type sandbox struct {
	*oracle.Home
	shell   string
	reading trace.Shell
}

func newSandbox(dir, shell string, reading trace.Shell) (*sandbox, error) {
	files := map[string]string{
		"web/": "", "lib/web/": "", "lib/deep/web/": "", "lib/tools/": "", "project/link": "-> ../lib/deep",
		"project/web/web/web/web/": "", "project/api/web/": "", "project/my dir/web/": "",
		"project/one.txt": "first\n", "project/two.txt": "second\n", "project/.hidden": "", "project/.env": "PIP_INDEX_URL=from-file\n",
		"project/.venv/pyvenv.cfg": "home = /usr/bin\n", "project/.venv/bin/activate": activate,
	}
	links := map[string]string{"bin/sh": "dash", "as-bash/sh": "bash"}
	for _, tool := range Tools {
		links["bin/"+tool] = tool
	}
	scripts := oracle.StubScripts(">&" + strconv.Itoa(reportDescriptor))
	for name, source := range map[string]string{"sudo": "sudo", "doas": "sudo", "su": "su", "watch": "watch"} {
		text, err := embedded.ReadFile("standins/" + source)
		if err != nil {
			return nil, err
		}
		scripts[name] = string(text)
	}
	home, err := oracle.NewHome(dir, oracle.Fixture{Files: files, Tools: links, Scripts: scripts})
	return &sandbox{home, shell, reading}, err
}

func (s *sandbox) environment() []string {
	return []string{
		"HOME=" + s.Dir, "PATH=" + s.Path("bin"), "PWD=" + s.Path("project"), "LC_ALL=C.UTF-8",
		"INHERITED=from outside", "INHERITED_MANAGER=npm",
	}
}

// Prepare implements [oracle.Sandbox].
func (s *sandbox) Prepare(files map[string]string) (expand.Options, error) {
	machine := host.Host{Files: host.Disk{}, Env: s.environment(), OS: runtime.GOOS}
	return expand.Options{Shell: s.reading, Host: machine, Dir: s.Path("project")}, s.Reset(files)
}
