package manageroracle_test

import (
	"slices"
	"strings"
	"testing"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/realtool"
	"curfew/corpus/standin"
)

// TestFlatLockfiles has each real manager lock carrier-lib, which needs evil-lib
// through middle-lib, and reads the install that follows.
func TestFlatLockfiles(t *testing.T) {
	const (
		chained = "carrier-lib@1.0.0 carrier-lib>middle-lib>evil-lib@1.0.0 carrier-lib>middle-lib@1.0.0"
		flat    = "carrier-lib@1.0.0 evil-lib@1.0.0 middle-lib@1.0.0"
	)
	for _, test := range []struct {
		lock, install, want string
	}{
		{"uv add --no-sync carrier-lib", "uv sync", chained},
		{"pip lock carrier-lib", "pip install -r pylock.toml", flat},
		{"poetry add --lock carrier-lib", "poetry install", chained},
		{"pdm add --no-sync carrier-lib", "pdm install", chained},
		{"pipenv lock", "pipenv install", flat},
		{"composer require --no-install --no-audit acme/carrier-lib", "composer install", chained},
	} {
		line := oracle.Words(test.lock)
		t.Run(line.Args[0], func(t *testing.T) {
			program := realtool.Find(t, line.Args[0])
			if line.Args[0] == "pip" {
				program = modernPip(t)
			}
			t.Parallel()
			world := standin.Start()
			defer world.Close()
			var tool oracle.Tool
			if line.Args[0] == "composer" {
				tool = composerTool(t, program)
			} else {
				environment := scratchEnvironment(t, program, "--without-pip")
				tool = pythonTool(t, program, "VIRTUAL_ENV="+environment, "PDM_PYTHON="+environment+"/bin/python", "LANG=C.UTF-8")
				tool.Files["Pipfile"] += "carrier-lib = \"*\"\n"
			}
			in := oracle.ReadAfter(t, world, tool, line, test.install)
			if len(in.Packages) > 0 || len(in.Locks) != 1 || in.Locks[0].Problem != "" {
				t.Fatalf("%s wants %v and has the lockfiles %v", test.install, in.Packages, in.Locks)
			}
			var pins []string
			for i, pin := range in.Locks[0].Packages {
				pins = append(pins, strings.ReplaceAll(strings.Join(in.Locks[0].Chain(i), ">"), "acme/", "")+"@"+pin.Version)
			}
			slices.Sort(pins)
			if want := slices.Sorted(strings.FieldsSeq(test.want)); !slices.Equal(pins, want) {
				t.Errorf("got %v, want %v", pins, want)
			}
		})
	}
}
