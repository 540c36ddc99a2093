package usage

import (
	"strings"
	"testing"

	"curfew/expand/trace"
)

func TestFit(t *testing.T) {
	forms := Forms{
		{Programs: "box crate", Verbs: "pull tap,* set,*@* plugin,* **,drop up,$", Except: "plugin,list", Options: "name,n= unless,s"},
		{Programs: "box", Verbs: "down", Options: "needs,volumes,v host,h="},
		{Programs: "farm", Options: "needs,destroy", OneDash: true},
	}
	for want, lines := range map[bool][]string{
		true: {
			"crate PULL a", "box -n x +new pull", "box tap a/b", "box set a@1", "box plugin add", "box a b drop c", "box up",
			"box pull --dry-run=false", "box down -qv", "box -h a down --volumes", "farm -destroy a",
		},
		false: {
			"bo pull", "box -n pull", "box get pull", "box tap", "box set a", "box plugin list", "box up a", "box pull -s", "box pull -h",
			"box down", "box down --volumes=false", "crate down -v", "farm -destroy -help", "box",
		},
	} {
		for _, line := range lines {
			words := strings.Fields(line)
			if got := forms.Fit(words[0], trace.Texts(words[1:]...)); got != want {
				t.Errorf("%s: got %v", line, got)
			}
		}
	}
}

func TestListed(t *testing.T) {
	for name, want := range map[string]bool{"rm": true, "rmdir": true, "del": true, "dir": false, "r": false, "": false, "rmdir rm": false} {
		if got := Listed("rmdir rm\n\tdel", name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}
