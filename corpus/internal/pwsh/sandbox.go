package pwsh

import (
	"errors"
	"runtime"

	"curfew/corpus/internal/oracle"
	"curfew/expand"
	"curfew/expand/host"
	"curfew/expand/trace"
)

// Tools names the real programs that a sandbox needs. They and the stubs are all that its PATH has.
var Tools = []string{"pwsh", "bash", "dash", "env"}

// A sandbox is a home directory, and a pwsh that runs programs in its project.
type sandbox struct {
	*oracle.Home
	*driver
}

func newSandbox(dir string) (*sandbox, error) {
	files := map[string]string{
		"web/": "", "lib/deep/web/": "", "project/web/web/web/web/": "", "project/api/web/": "", "project/my dir/web/": "",
		"project/tools/": "", "project/link": "-> ../lib/deep", "project/one.txt": "first\n", "project/two.txt": "second\n",
	}
	tools := map[string]string{"bin/bash": "bash", "bin/dash": "dash", "bin/env": "env"}
	home, err := oracle.NewHome(dir, oracle.Fixture{Files: files, Tools: tools, Scripts: oracle.StubScripts(`>>"$REPORTS"`)})
	if err != nil {
		return nil, err
	}
	environment := []string{"HOME=" + home.Dir, "REPORTS=" + home.Path(oracle.ReportFile), "INHERITED=from outside", "INHERITED_MANAGER=npm"}
	driver, err := startDriver(dir, "run.ps1", environment, home.Path("bin"), home.Path("project"))
	return &sandbox{home, driver}, err
}

// Prepare implements [oracle.Sandbox].
func (s *sandbox) Prepare(files map[string]string) (expand.Options, error) {
	machine := host.Host{Files: host.Disk{}, Env: []string{"HOME=" + s.Dir}, OS: runtime.GOOS}
	return expand.Options{Shell: trace.PowerShell, Host: machine, Dir: s.Path("project")}, s.Reset(files)
}

// Run implements [oracle.Sandbox].
func (s *sandbox) Run(line string) ([]oracle.Start, error) {
	switch fault, err := s.ask(line); {
	case err != nil:
		return nil, err
	case fault != "":
		return nil, errors.New("pwsh cannot parse the program: " + fault)
	}
	return s.Starts()
}
