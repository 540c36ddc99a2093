package sh

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"curfew/corpus/internal/oracle"
)

// reportDescriptor is where the stubs report. It is a pipe that every process
// of a program inherits, so its end also says that the last of them has gone.
const reportDescriptor = 9

// patience is only there for a production that hangs by mistake.
const patience = time.Minute

// Run implements [oracle.Sandbox].
func (s *sandbox) Run(line string) ([]oracle.Start, error) {
	reports, writeEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reports.Close()
	shell := exec.Command(s.Path("bin/"+s.shell), "-c", "--", line)
	shell.Dir, shell.Env = s.Path("project"), s.environment()
	shell.ExtraFiles = []*os.File{reportDescriptor - 3: writeEnd} // the first stands for descriptor 3
	stop := isolate(shell)
	if err := errors.Join(shell.Start(), writeEnd.Close(), reports.SetReadDeadline(time.Now().Add(patience))); err != nil {
		return nil, err
	}
	data, err := io.ReadAll(reports)
	if err != nil {
		stop()
	}
	_ = shell.Wait() // a program may end with any status
	if err != nil {
		return nil, fmt.Errorf("the program did not end: %w", err)
	}
	return oracle.ParseReports(string(data))
}
