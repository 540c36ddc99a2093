package batch

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"curfew/corpus/internal/oracle"
	"curfew/corpus/internal/wine"
	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

var (
	//go:embed native/stub.c
	stubSource []byte
	//go:embed native/driver.c
	driverSource []byte
)

// A machine is Wine with the stubs installed. All sandboxes share it.
type machine struct {
	*wine.Prefix
	drivers []*exec.Cmd
}

func newMachine(dir string) (*machine, error) {
	prefix, err := wine.New(dir)
	if err != nil {
		return nil, err
	}
	stub := prefix.Path("stubs/stub.exe")
	faults := []error{
		os.Mkdir(filepath.Dir(stub), 0o755),
		wine.Compile(stubSource, stub, `-DWATCHED="`+strings.Join(oracle.Watched, `","`)+`"`),
		wine.Compile(driverSource, prefix.Path("driver.exe")),
	}
	for _, name := range oracle.Stubs {
		faults = append(faults, os.Link(stub, prefix.Path("stubs/"+name+".exe")))
	}
	return &machine{Prefix: prefix}, errors.Join(faults...)
}

func (m *machine) close() {
	m.Close()
	for _, driver := range m.drivers {
		_ = driver.Wait() // it was ended with the rest
	}
}

// A sandbox is a home directory, and a driver that starts cmd in its project.
type sandbox struct {
	home    string
	fixture map[string]bool // the paths that every program finds
	lines   io.Writer
	answers *bufio.Reader
}

func (m *machine) newSandbox(dir string) (*sandbox, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	s := &sandbox{home: dir + "/home", fixture: map[string]bool{}}
	var faults []error
	for _, name := range []string{"web", "project/web/web/web/web", "project/api/web", "project/my dir/web", "project/tools"} {
		faults = append(faults, os.MkdirAll(s.home+"/"+name, 0o755))
	}
	for name, text := range map[string]string{"one.txt": "first\r\n", "two.txt": "second\r\n", "vars.env": "PIP_INDEX_URL=from-file\r\n"} {
		faults = append(faults, os.WriteFile(s.project(name), []byte(text), 0o644))
	}
	faults = append(faults, filepath.WalkDir(s.home, func(path string, _ fs.DirEntry, err error) error {
		s.fixture[path] = true
		return err
	}))
	return s, errors.Join(append(faults, m.startDriver(s))...)
}

func (s *sandbox) project(name string) string { return filepath.Join(s.home, "project", name) }
func (s *sandbox) reports() string            { return s.home + "/reports" }

func (m *machine) startDriver(s *sandbox) error {
	driver := m.Command(`C:\driver.exe`, "PATH", `C:\stubs;C:\windows\system32`, "REPORTS", wine.WindowsPath(s.reports()),
		"USERPROFILE", wine.WindowsPath(s.home), "INHERITED", "from outside", "INHERITED_MANAGER", "npm")
	driver.Dir = s.project("")
	lines, err := driver.StdinPipe()
	if err != nil {
		return err
	}
	answers, err := driver.StdoutPipe()
	if err != nil {
		return err
	}
	s.lines, s.answers, m.drivers = lines, bufio.NewReader(answers), append(m.drivers, driver)
	return driver.Start()
}

// Prepare implements [oracle.Sandbox].
func (s *sandbox) Prepare(files map[string]string) (expand.Options, error) {
	err := oracle.Clear(s.home, s.fixture)
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return expand.Options{}, fmt.Errorf("the file %q is outside the project", name)
		}
		err = errors.Join(err, os.WriteFile(s.project(name), []byte(text), 0o644))
	}
	machine := host.Host{Files: host.Disk{}, Env: []string{"USERPROFILE=" + s.home}, OS: "linux"}
	return expand.Options{Shell: trace.Cmd, Host: machine, Dir: s.project("")}, err
}

// Run implements [oracle.Sandbox].
func (s *sandbox) Run(line string) ([]oracle.Start, error) {
	if strings.Contains(line, "\n") {
		return nil, errors.New("cmd /c takes one line")
	}
	if _, err := fmt.Fprintf(s.lines, "cmd.exe /d /s /c \"%s\"\n", line); err != nil {
		return nil, err
	}
	answer, err := s.answers.ReadString('\n')
	if answer = strings.TrimSpace(answer); err != nil || answer != "" {
		return nil, errors.Join(err, errors.New("the driver: "+answer))
	}
	data, err := os.ReadFile(s.reports())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	starts, err := oracle.ParseReports(string(data))
	for i := range starts {
		starts[i].Dir = strings.ReplaceAll(strings.TrimPrefix(starts[i].Dir, "Z:"), `\`, "/")
	}
	return starts, err
}
