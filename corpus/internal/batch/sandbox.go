package batch

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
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
	*oracle.Home
	lines   io.Writer
	answers *bufio.Reader
}

func (m *machine) newSandbox(dir string) (*sandbox, error) {
	home, err := oracle.NewHome(dir, oracle.Fixture{Files: map[string]string{
		"web/": "", "project/web/web/web/web/": "", "project/api/web/": "", "project/my dir/web/": "", "project/tools/": "",
		"project/one.txt": "first\r\n", "project/two.txt": "second\r\n", "project/vars.env": "PIP_INDEX_URL=from-file\r\n",
	}})
	if err != nil {
		return nil, err
	}
	s := &sandbox{Home: home}
	return s, m.startDriver(s)
}

func (m *machine) startDriver(s *sandbox) error {
	driver := m.Command(`C:\driver.exe`, "PATH", `C:\stubs;C:\windows\system32`, "REPORTS", wine.WindowsPath(s.Path(oracle.ReportFile)),
		"USERPROFILE", wine.WindowsPath(s.Dir), "INHERITED", "from outside", "INHERITED_MANAGER", "npm")
	driver.Dir = s.Path("project")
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
	machine := host.Host{Files: host.Disk{}, Env: []string{"USERPROFILE=" + s.Dir}, OS: "linux"}
	return expand.Options{Shell: trace.Cmd, Host: machine, Dir: s.Path("project")}, s.Reset(files)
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
	starts, err := s.Starts()
	for i := range starts {
		dir := strings.ReplaceAll(strings.TrimPrefix(starts[i].Dir, "Z:"), `\`, "/")
		// Wine keeps the case that cd was given. All names in the home are in lower case.
		if below, ok := strings.CutPrefix(dir, s.Dir); ok {
			dir = s.Dir + strings.ToLower(below)
		}
		starts[i].Dir = dir
	}
	return starts, err
}
