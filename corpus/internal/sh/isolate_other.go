//go:build !unix

package sh

import "os/exec"

// isolate returns a function that ends a shell.
func isolate(shell *exec.Cmd) (stop func()) {
	return func() { _ = shell.Process.Kill() }
}
