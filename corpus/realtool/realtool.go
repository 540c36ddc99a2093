// Package realtool finds the real shells and package managers that tests take as their judge.
//
// The tests pass with Go alone, so a test whose tool is missing is skipped. In CI, where a skip
// would hide that nothing was checked, it fails instead.
package realtool

import (
	"os"
	"os/exec"
	"testing"
)

// Find returns the path of the program called name on PATH, and ends the test without one.
func Find(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(tb, name)
	}
	return path
}

// Missing ends a test that lacks something other than a program, such as a library.
func Missing(tb testing.TB, what string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("%s is missing: .ci/run must install it", what)
	}
	tb.Skipf("%s is not installed", what)
}
