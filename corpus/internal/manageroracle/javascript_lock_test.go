package manageroracle_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	oracle "curfew/corpus/internal/manageroracle"
	"curfew/corpus/standin"
)

// checkLockfile has the real manager write its lockfile, and reads an install from it.
func checkLockfile(t *testing.T, world *standin.World, tool oracle.Tool, m jsManager) {
	install := oracle.Words(string(m.name) + " install")
	install.Files = map[string]string{
		"package.json": `{"name":"app","dependencies":{"carrier-lib":"^1.0.0","@acme/old-lib":"^1","alias":"npm:week-lib@1.0.0"}}`,
	}
	tool.Env = append(slices.Clone(tool.Env), "CI=false")
	in := oracle.ReadAfter(t, world, tool, install, string(m.name)+" install")
	if len(in.Packages) > 0 || len(in.Locks) != 1 {
		t.Fatalf("got the packages %+v and the locks %+v", in.Packages, in.Locks)
	}
	got := map[string]string{}
	for i, pin := range in.Locks[0].Packages {
		got[pin.Package.Label(pin.Version)] = fmt.Sprint(in.Locks[0].Chain(i))
	}
	want := map[string]string{
		"@acme/old-lib@1.2.0": "[@acme/old-lib]", "week-lib@1.0.0": "[week-lib]", "carrier-lib@1.0.0": "[carrier-lib]",
		"middle-lib@1.0.0": "[carrier-lib middle-lib]", "evil-lib@1.0.0": "[carrier-lib middle-lib evil-lib]",
	}
	if !maps.Equal(got, want) {
		t.Errorf("%s %s\n got %v\nwant %v", in.Locks[0].File, in.Locks[0].Problem, got, want)
	}
}
