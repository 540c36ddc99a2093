package manageroracle

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/expand/trace"
	"curfew/managers"
	"curfew/managers/intent"
)

// ReadAgain runs a line, removes some paths of the project, and returns what the
// same line means among the files that the manager has written.
func ReadAgain(t *testing.T, world *standin.World, tool Tool, line Line, remove ...string) intent.Intent {
	t.Helper()
	box := newSandbox(t, tool, line, world.URL, refusingProxy(t))
	if output, err := box.run(t.Context()); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, tail(output))
	}
	for _, name := range remove {
		if err := os.RemoveAll(filepath.Join(box.project, name)); err != nil {
			t.Fatal(err)
		}
	}
	dir := filepath.ToSlash(box.project)
	reader := managers.Reader{Host: host.Host{Files: host.Disk{}, Env: box.env, OS: runtime.GOOS}, Dir: dir, Now: time.Now()}
	command := &trace.Command{Args: trace.Texts(box.args...), Dir: trace.Text(dir), Files: host.Disk{}}
	return reader.Read(&trace.Trace{Commands: []*trace.Command{command}})[0]
}
