package manageroracle

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"curfew/corpus/standin"
	"curfew/expand/host"
	"curfew/managers"
)

// ReaderAfter runs one line with a real manager, and returns a reader for the
// project that it leaves.
func ReaderAfter(t *testing.T, world *standin.World, tool Tool, line Line) managers.Reader {
	t.Helper()
	proxy := httptest.NewServer(http.NotFoundHandler())
	defer proxy.Close()
	box := newSandbox(t, tool, line, world.URL, proxy.URL)
	if output, err := box.run(t.Context()); err != nil {
		t.Fatalf("%s: %v\n%s", line, err, tail(output))
	}
	machine := host.Host{Files: host.Disk{}, Env: box.env, OS: runtime.GOOS}
	return managers.Reader{Host: machine, Dir: filepath.ToSlash(box.project), Now: time.Now()}
}
