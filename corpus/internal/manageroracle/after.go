package manageroracle

import (
	"os"
	"path/filepath"
	"testing"

	"curfew/corpus/standin"
	"curfew/expand"
	"curfew/managers/intent"
)

// ReadAfter runs a line, which has the manager write its lockfile, and returns what
// a command means in a fresh checkout of the project that this leaves.
func ReadAfter(t *testing.T, world *standin.World, tool Tool, line Line, command string) intent.Intent {
	t.Helper()
	box := newSandbox(t, tool, line, world.URL, refusingProxy(t))
	if output, err := box.run(t.Context()); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, tail(output))
	}
	if err := os.RemoveAll(filepath.Join(box.project, "node_modules")); err != nil {
		t.Fatal(err)
	}
	reader := box.reader()
	return reader.Read(expand.Run(command, expand.Options{Host: reader.Host, Dir: reader.Dir}))[0]
}
