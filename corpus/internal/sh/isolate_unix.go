//go:build unix

package sh

import (
	"os/exec"
	"syscall"
)

// isolate gives a shell a session of its own, away from the terminal, and
// returns a function that ends all of its processes.
func isolate(shell *exec.Cmd) (stop func()) {
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
}
