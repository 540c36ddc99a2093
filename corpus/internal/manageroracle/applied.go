package manageroracle

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"curfew/corpus/standin"
	"curfew/policy"
	"curfew/policy/tool"
	"curfew/registry/spec"
)

// An Outcome is what comes of a line once a policy has been applied.
type Outcome struct {
	// Verdict is the hook's, from before the line runs.
	Verdict policy.Verdict
	// Taken are the versions that the manager fetched, as "name version".
	Taken     []string
	Requests  int
	ScriptRan bool
	Err       error
	Output    string
}

// RunApplied applies the policy among the tool's and the line's files, and then runs the line.
func RunApplied(t *testing.T, world *standin.World, manager Tool, line Line, options policy.ApplyOptions) Outcome {
	t.Helper()
	box := newSandbox(t, manager, line, world.URL, refusingProxy(t))
	reader := box.reader()
	judge, err := policy.New(policy.Options{
		Host: reader.Host, Project: reader.Dir, Registry: world.Registry(spec.NPM), Index: world.Registry(spec.PyPI),
		Packagist: world.Registry(spec.Composer), JSR: world.Registry(spec.JSR),
	})
	if err != nil {
		t.Fatal(err)
	}
	if applied := judge.Apply(reader.Dir, options); len(applied.Errors) > 0 || len(applied.Changed()) == 0 {
		t.Fatalf("nothing was applied: %v", applied.Errors)
	}
	outcome := Outcome{Verdict: judge.Installs(t.Context(), tool.Call{Kind: tool.Shell, Dir: reader.Dir, Command: Line{Args: box.args}.String()})}
	world.TakeRequests()
	output, err := box.run(t.Context())
	outcome.Output, outcome.Err = tail(output), err
	requests := world.TakeRequests()
	outcome.Requests = len(requests)
	for _, f := range fetchesOf(requests, manager.Ignore) {
		if f.version != "" {
			outcome.Taken = append(outcome.Taken, f.Name+" "+f.version)
		}
	}
	slices.Sort(outcome.Taken)
	_, err = os.Stat(filepath.Join(box.root, "home", ScriptMark))
	outcome.ScriptRan = err == nil
	return outcome
}
