package versions

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"curfew/corpus/realtool"
	"curfew/registry"
	"curfew/registry/spec"
)

var (
	cases = flag.Int("cases", 3000, "generated cases for each ecosystem")
	seed  = flag.Uint64("seed", 1, "seed of the generator")
)

func TestNPM(t *testing.T) {
	compare(t, spec.NPM, generator.npm, realtool.Find(t, "node"), "testdata/judge.cjs", realPath(t, "npm"))
}

func TestPython(t *testing.T) {
	python := filepath.Join(filepath.Dir(realPath(t, "pip")), "python3")
	compare(t, spec.PyPI, generator.python, realtool.Find(t, python), "testdata/judge.py")
}

func TestComposer(t *testing.T) {
	compare(t, spec.Composer, generator.composer, realtool.Find(t, "php"), "testdata/judge.php")
}

func realPath(t *testing.T, tool string) string {
	path, err := filepath.EvalSymlinks(realtool.Find(t, tool))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// An answer is what a library makes of a trial.
type answer struct {
	Valid   bool
	Order   []int // of each release against the first
	Matches []bool
	Chosen  string
}

func compare(t *testing.T, e spec.Ecosystem, generate func(generator) trial, judge ...string) {
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	trials := make([]trial, *cases)
	for i := range trials {
		trials[i] = generate(g)
	}
	name, answers := askJudge(t, trials, judge)
	valid, chosen, wrong := 0, 0, 0
	for i, want := range answers {
		if !want.Valid {
			continue // the manager would refuse the command, so curfew's reading does not matter
		}
		valid++
		if want.Chosen != "" {
			chosen++
		}
		if diff := cmp.Diff(want, askCurfew(t, e, trials[i])); diff != "" {
			if wrong++; wrong <= 5 {
				t.Errorf("%+v (-%s +curfew):\n%s", trials[i], name, diff)
			}
		}
	}
	t.Logf("%s: %d valid cases, %d with a version to choose, %d differences", name, valid, chosen, wrong)
	if chosen < len(trials)/3 {
		t.Error("too few cases had a version to choose")
	}
}

func askJudge(t *testing.T, trials []trial, judge []string) (name string, answers []answer) {
	var stderr strings.Builder
	command := exec.Command(judge[0], judge[1:]...)
	command.Stdin, command.Stderr = bytes.NewReader(encode(t, trials)), &stderr
	out, err := command.Output()
	var reply struct {
		Judge, Lacks string
		Answers      []answer
	}
	if err != nil || json.Unmarshal(out, &reply) != nil {
		t.Fatalf("%v: %v\n%.500s\n%s", judge, err, out, &stderr)
	}
	if reply.Lacks != "" {
		realtool.Missing(t, reply.Lacks)
	}
	return reply.Judge, reply.Answers
}

func askCurfew(t *testing.T, e spec.Ecosystem, c trial) (a answer) {
	versions, err := e.ParseRange(c.Range)
	if a.Valid = err == nil; !a.Valid {
		return a
	}
	for _, r := range c.Releases {
		a.Order = append(a.Order, e.Compare(r.Version, c.Releases[0].Version))
		a.Matches = append(a.Matches, versions.Contains(r.Version))
	}
	q := registry.Query{
		Spec:     spec.Spec{Kind: spec.Registry, Ecosystem: e, Name: "lib", Range: c.Range, Tag: c.Tag},
		Registry: registry.Endpoint{URL: "http://127.0.0.1"},
		Choice:   registry.Choice{Tag: c.Prefer, Prereleases: c.Prereleases, MinStability: c.Stability, PreferStable: c.PreferStable},
	}
	if c.Before != 0 {
		q.Choice.Before = date(c.Before)
	}
	if r := registry.New(registry.Options{Transport: document(encode(t, c.document(e)))}).Lookup(t.Context(), q); !r.PastCutoff {
		a.Chosen = r.Release.Version
	}
	return a
}

func date(day int) time.Time { return time.Unix(0, 0).UTC().AddDate(0, 0, day) }

type object map[string]any

func (c trial) document(e spec.Ecosystem) object {
	versions, times := object{}, object{}
	var list []object
	for _, r := range c.Releases {
		versions[r.Version], times[r.Version] = r, date(r.Day)
		list = append(list, object{"version": r.Version, "filename": "lib-" + r.Version + ".tar.gz"})
	}
	return map[spec.Ecosystem]object{
		spec.NPM:      {"versions": versions, "time": times, "dist-tags": object{"latest": c.Latest, "next": c.Next}},
		spec.PyPI:     {"files": list},
		spec.Composer: {"packages": object{"lib": list}},
	}[e]
}

// A document is a transport that answers every request with itself.
type document []byte

func (d document) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(d))}, nil
}

func encode(t *testing.T, value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
