package realtool_test

import (
	"runtime"
	"testing"

	"curfew/corpus/realtool"
)

// ending records how a test was ended.
type ending struct {
	testing.TB
	how string
}

func (e *ending) Fatalf(string, ...any) { e.how = "failed"; runtime.Goexit() }
func (e *ending) Skipf(string, ...any)  { e.how = "skipped"; runtime.Goexit() }

func TestFind(t *testing.T) {
	for _, tc := range []struct{ tool, ci, want string }{
		{"go", "true", "found"},
		{"no-such-tool", "", "skipped"},
		{"no-such-tool", "true", "failed"},
	} {
		t.Setenv("CI", tc.ci)
		got, done := &ending{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			if realtool.Find(got, tc.tool) != "" {
				got.how = "found"
			}
		}()
		<-done
		if got.how != tc.want {
			t.Errorf("Find(%q) with CI=%q: %s, want %s", tc.tool, tc.ci, got.how, tc.want)
		}
	}
}
