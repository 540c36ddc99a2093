package oracle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// A Home is the directory of a sandbox. Programs start in its folder "project".
type Home struct {
	Dir     string          // with its symlinks resolved
	fixture map[string]bool // the paths that every program finds
}

// NewHome makes a home below dir with the files that every program finds. A name
// that ends in "/" is a directory, and the text "-> target" makes a symlink.
func NewHome(dir string, files map[string]string) (*Home, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	h := &Home{Dir: dir + "/home", fixture: map[string]bool{}}
	for name, text := range files {
		err = errors.Join(err, h.create(name, text))
	}
	return h, errors.Join(err, filepath.WalkDir(h.Dir, func(path string, _ fs.DirEntry, err error) error {
		h.fixture[path] = true
		return err
	}))
}

// Path returns where a path of the home lies.
func (h *Home) Path(name string) string { return h.Dir + "/" + name }

func (h *Home) create(name, text string) error {
	dir, file := filepath.Split(h.Path(name))
	if err := os.MkdirAll(dir, 0o755); err != nil || file == "" {
		return err
	}
	if target, ok := strings.CutPrefix(text, "-> "); ok {
		return os.Symlink(target, dir+file)
	}
	// A child forked meanwhile would hold the file open, and it could not be executed.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(dir+file, []byte(text), 0o755)
}

// Reset clears away what the last program has left, and writes the next one's files into the project.
func (h *Home) Reset(files map[string]string) error {
	err := Clear(h.Dir, h.fixture)
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the file %q is outside the project", name)
		}
		err = errors.Join(err, h.create("project/"+name, text))
	}
	return err
}

// ReportFile is the file of the home in which stubs may report.
const ReportFile = "reports"

// Starts returns what stubs have written to [ReportFile] since the last reset.
func (h *Home) Starts() ([]Start, error) {
	data, err := os.ReadFile(h.Path(ReportFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return ParseReports(string(data))
}

// StubScript returns one of [Stubs] as a script for dash, which starts several
// times faster than a Go program. It reports through a redirection, in one write.
func StubScript(name, redirection string) string {
	var b strings.Builder
	b.WriteString(`cd -P .; printf '%s\0' "$PWD"`)
	for _, variable := range Watched {
		fmt.Fprintf(&b, ` "${%s+=$%[1]s}"`, variable)
	}
	fmt.Fprintf(&b, ` $# %s "$@" %s`+"\n", name, redirection)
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
