package sh

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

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
	home    string
	shell   string
	reading trace.Shell
	fixture map[string]bool // the paths that every program finds
}

func newSandbox(dir, shell string, reading trace.Shell) (*sandbox, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &sandbox{home: dir + "/home", shell: shell, reading: reading, fixture: map[string]bool{}}
	var faults []error
	for _, name := range []string{
		"bin", "as-bash", "web", "lib/web", "lib/deep/web", "lib/tools",
		"project/web/web/web/web", "project/api/web", "project/my dir/web", "project/.venv/bin",
	} {
		faults = append(faults, os.MkdirAll(s.path(name), 0o755))
	}
	for name, text := range map[string]string{
		"one.txt": "first\n", "two.txt": "second\n", ".hidden": "", ".env": "PIP_INDEX_URL=from-file\n",
		".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/bin/activate": activate,
	} {
		faults = append(faults, s.write("project/"+name, text))
	}
	faults = append(faults, os.Symlink("../lib/deep", s.path("project/link")), s.fillBin())
	faults = append(faults, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error {
		s.fixture[path] = true
		return err
	}))
	return s, errors.Join(faults...)
}

func (s *sandbox) path(name string) string { return s.home + "/" + name }

// fillBin links the real tools and writes the stubs. A stub is a dash script,
// which starts several times faster than a Go program. It names dash by a link,
// so that curfew takes it for a program and does not read it as a script.
func (s *sandbox) fillBin() error {
	var faults []error
	links := map[string]string{"bin/sh": "dash", "bin/recorder": "dash", "as-bash/sh": "bash"}
	for _, tool := range Tools {
		links["bin/"+tool] = tool
	}
	for link, tool := range links {
		path, err := exec.LookPath(tool)
		if err != nil {
			return err
		}
		faults = append(faults, os.Symlink(path, s.path(link)))
	}
	header := "#!" + s.path("bin/recorder") + "\n"
	for _, stub := range oracle.Stubs {
		faults = append(faults, s.write("bin/"+stub, header+stubText(stub)))
	}
	for name, source := range map[string]string{"sudo": "sudo", "doas": "sudo", "su": "su", "watch": "watch"} {
		text, err := embedded.ReadFile("standins/" + source)
		faults = append(faults, err, s.write("bin/"+name, header+string(text)))
	}
	return errors.Join(faults...)
}

// stubText returns a script that reports its start in one write, as fields that
// end in NUL: the directory, each watched variable, the number of arguments, the
// stub's name and the arguments.
func stubText(name string) string {
	var b strings.Builder
	b.WriteString(`cd -P .; printf '%s\0' "$PWD"`)
	for _, variable := range oracle.Watched {
		fmt.Fprintf(&b, ` "${%s+=$%[1]s}"`, variable)
	}
	fmt.Fprintf(&b, ` $# %s "$@" >&%d`+"\n", name, reportDescriptor)
	switch name {
	case "fails":
		b.WriteString("exit 1\n")
	case "curl":
		b.WriteString("echo 'npm i downloaded'\n")
	case "probe":
		b.WriteString("case $1 in script) echo 'npm i printed';; directory) echo web;; *) echo 'printed words';; esac\n")
	}
	return b.String()
}

func (s *sandbox) write(name, text string) error {
	// A child forked meanwhile would hold the file open, and it could not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(s.path(name), []byte(text), 0o755)
}

func (s *sandbox) environment() []string {
	return []string{
		"HOME=" + s.home, "PATH=" + s.path("bin"), "PWD=" + s.path("project"), "LC_ALL=C.UTF-8",
		"INHERITED=from outside", "INHERITED_MANAGER=npm",
	}
}

// Prepare implements [oracle.Sandbox].
func (s *sandbox) Prepare(files map[string]string) (expand.Options, error) {
	err := oracle.Clear(s.home, s.fixture)
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return expand.Options{}, fmt.Errorf("the file %q is outside the project", name)
		}
		err = errors.Join(err, s.write("project/"+name, text))
	}
	machine := host.Host{Files: host.Disk{}, Env: s.environment(), OS: runtime.GOOS}
	return expand.Options{Shell: s.reading, Host: machine, Dir: s.path("project")}, err
}
