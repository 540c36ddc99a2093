package oracle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// A Home is the directory of a sandbox. Programs start in its folder "project".
type Home struct {
	Dir     string          // with its symlinks resolved
	fixture map[string]bool // the paths that every program finds
}

// A Fixture is what every program finds in a home.
type Fixture struct {
	// Files holds each file's text. A name that ends in "/" is a directory, and the text "-> target" makes a symlink.
	Files map[string]string
	// Tools holds the real program that each of some paths is a link to.
	Tools map[string]string
	// Scripts holds the programs of the folder bin that are written for dash.
	Scripts map[string]string
}

// NewHome makes a home below dir.
func NewHome(dir string, fixture Fixture) (*Home, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	h := &Home{Dir: dir + "/home", fixture: map[string]bool{}}
	for name, text := range fixture.Files {
		err = errors.Join(err, h.create(name, text))
	}
	for name, tool := range fixture.Tools {
		err = errors.Join(err, h.link(name, tool))
	}
	// A script names dash by a link, so that curfew takes it for a program and does not read it.
	if len(fixture.Scripts) > 0 {
		err = errors.Join(err, h.link("bin/recorder", "dash"))
	}
	for name, text := range fixture.Scripts {
		err = errors.Join(err, h.create("bin/"+name, "#!"+h.Path("bin/recorder")+"\n"+text))
	}
	return h, errors.Join(err, filepath.WalkDir(h.Dir, func(path string, _ fs.DirEntry, err error) error {
		h.fixture[path] = true
		return err
	}))
}

// Path returns where a path of the home lies.
func (h *Home) Path(name string) string { return h.Dir + "/" + name }

func (h *Home) link(name, tool string) error {
	path, err := exec.LookPath(tool)
	if err != nil {
		return err
	}
	return h.create(name, "-> "+path)
}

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
	err := filepath.WalkDir(h.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || h.fixture[path] {
			return err
		}
		if err := os.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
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
