package sh

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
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
	shell := exec.Command(s.path("bin/"+s.shell), "-c", "--", line)
	shell.Dir, shell.Env = s.path("project"), s.environment()
	shell.ExtraFiles = append(make([]*os.File, reportDescriptor-3), writeEnd) //nolint:makezero // those before it are closed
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
	return parseReports(string(data))
}

// parseReports reads what [stubText] writes.
func parseReports(data string) ([]oracle.Start, error) {
	var starts []oracle.Start
	head := 1 + len(oracle.Watched)
	for fields := strings.Split(data, "\x00"); len(fields) > 1; {
		count, err := strconv.Atoi(fields[min(head, len(fields)-1)])
		end := head + 2 + count
		if err != nil || count < 0 || end >= len(fields) {
			return nil, fmt.Errorf("a stub's report is garbled: %q", data)
		}
		start := oracle.Start{Dir: fields[0], Args: fields[head+1 : end], Env: map[string]string{}}
		for i, name := range oracle.Watched {
			if value, set := strings.CutPrefix(fields[1+i], "="); set {
				start.Env[name] = value
			}
		}
		starts, fields = append(starts, start), fields[end:]
	}
	return starts, nil
}
