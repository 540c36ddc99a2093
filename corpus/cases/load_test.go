package cases

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
)

// A group is some cases and the site that they run in.
type group struct {
	Name, Entry, Tool, Cwd string
	Flags                  []string
	Files, Committed, Env  map[string]string

	DenySays []string `toml:"deny_says"`
	AskSays  []string `toml:"ask_says"`
	WarnSays []string `toml:"warn_says"`

	// Each is a command or a table.
	Deny, Ask, Stop, Warn, Pass, Through []toml.Primitive

	cases []testCase
}

// A testCase is one tool call and what it must get.
type testCase struct {
	Run, Tool   string
	Input       map[string]any // a tool's arguments are any JSON
	Says, Never []string

	accepted []outcome
}

// An outcome is what a hook call comes to.
type outcome string

const (
	deny outcome = "deny"
	ask  outcome = "ask"
	warn outcome = "warn"
	pass outcome = "pass"
)

// forEachGroup runs a parallel subtest for each group of each case file.
func forEachGroup(t *testing.T, test func(*testing.T, group)) {
	dependOnTheProduct(t)
	paths, err := filepath.Glob("*.toml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case files: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(path, ".toml"), func(t *testing.T) {
			t.Parallel()
			for _, g := range load(t, path) {
				t.Run(g.Name, func(t *testing.T) {
					t.Parallel()
					test(t, g)
				})
			}
		})
	}
}

func load(t *testing.T, path string) []group {
	var file struct{ Group []group }
	meta, err := toml.DecodeFile(path, &file)
	if err != nil {
		t.Fatal(err)
	}
	for i := range file.Group {
		g := &file.Group[i]
		add := func(list []toml.Primitive, says []string, accepted ...outcome) {
			for _, item := range list {
				c := testCase{accepted: accepted}
				if meta.PrimitiveDecode(item, &c.Run) != nil {
					check(t, meta.PrimitiveDecode(item, &c))
				}
				if c.Says == nil {
					c.Says = says
				}
				c.Tool = cmp.Or(c.Tool, g.Tool, "Bash")
				g.cases = append(g.cases, c)
			}
		}
		add(g.Deny, g.DenySays, deny)
		add(g.Ask, g.AskSays, ask)
		add(g.Stop, nil, deny, ask)
		add(g.Warn, g.WarnSays, warn)
		add(g.Pass, nil, pass)
		add(g.Through, nil, pass, warn)
		if len(g.cases) == 0 {
			t.Errorf("%q has no cases", g.Name)
		}
	}
	for _, key := range meta.Undecoded() {
		if inInput := len(key) > 2 && key[2] == "input"; !inInput {
			t.Errorf("%s is not a known key", key)
		}
	}
	return file.Group
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
