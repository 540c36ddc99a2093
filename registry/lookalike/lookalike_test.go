package lookalike

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"curfew/registry/lookalike/internal/names"
	"curfew/registry/spec"
)

var pairs = flag.String("pairs", "", "a file of known attacks to measure against: squat, intended name and ecosystem, separated by tabs")

func TestOf(t *testing.T) {
	for name, want := range map[string]string{
		"react": "", "preact": "", "JSONStream": "", "pypi:Typing_Extensions": "", "@types/node": "",
		"lodahs": "lodash", "expres": "express", "reactt": "react", "wepback": "webpack", "React": "react",
		"date_fns": "date-fns", "v-u-e": "vue", "typescirpts": "typescript", "@tpyes/node": "@types/node",
		"parser-body": "body-parser", "fastifyjs": "fastify", "fastify.js": "fastify",
		"pypi:sqlalchemi": "sqlalchemy", "pypi:learn-scikit": "scikit-learn", "pypi:pyfastapi": "fastapi", "pypi:uvicorn-py": "uvicorn",
		"chokadir": "chokidar", "expresjs": "express", "pypi:pytest-hxxl": "", "vuq": "", "exprzzs": "", "@acme/lodash": "", "composer:monolog/monolgo": "", "jsr:@tpyes/node": "",
		"old-lib": "", "fresh-lib": "", "pypi:week-lib": "",
	} {
		if got, found := Of(spec.Parse(name).Package()); got.Name != want || found != (want != "") {
			t.Errorf("%s looks like %q, want %q", name, got.Name, want)
		}
	}
}

func TestDistance(t *testing.T) {
	for _, tt := range []struct {
		a, b string
		want int
	}{{"", "ab", 2}, {"ab", "ab", 0}, {"ab", "ba", 1}, {"abc", "ac", 1}, {"ca", "abc", 3}, {"kitten", "sitting", 3}} {
		if got, back := distance(tt.a, tt.b), distance(tt.b, tt.a); got != tt.want || back != tt.want {
			t.Errorf("distance(%q, %q) = %d and %d, want %d", tt.a, tt.b, got, back, tt.want)
		}
	}
}

func ranked(list names.List) (all []string) {
	for _, entry := range slices.SortedFunc(list.All, func(a, b names.Entry) int { return a.Rank() - b.Rank() }) {
		all = append(all, entry.Name)
	}
	return all
}

// TestFalseAlarms takes the least popular names off each list, as the nearest
// thing to honest packages that are not on it, and counts those that are hits.
func TestFalseAlarms(t *testing.T) {
	const heldOut, tolerated = 2000, 0.07
	for e, list := range map[spec.Ecosystem]names.List{spec.NPM: npmNames, spec.PyPI: pypiNames} {
		all := ranked(list)
		if names.New(all) != list {
			t.Fatalf("the list of %s is not as the generator writes it", e)
		}
		rest := names.New(all[:len(all)-heldOut])
		var alarms []string
		for _, name := range all[len(all)-heldOut:] {
			if popular := imitated(rest, name, affixesOf(e)); popular != "" {
				alarms = append(alarms, name+"~"+popular)
			}
		}
		t.Logf("%s: %d false alarms in %d names: %v", e, len(alarms), heldOut, alarms)
		if len(alarms) > heldOut*tolerated {
			t.Errorf("%s: too many false alarms", e)
		}
	}
}

func TestKnownAttacks(t *testing.T) {
	if *pairs == "" {
		t.Skip("needs -pairs")
	}
	text, err := os.ReadFile(*pairs)
	if err != nil {
		t.Fatal(err)
	}
	var total, intended int
	var missed []string
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || fields[2] != "npm" && fields[2] != "pypi" {
			continue
		}
		e := spec.Ecosystem(fields[2])
		total++
		if popular, found := Of(e.Package(fields[0])); !found {
			missed = append(missed, fields[0])
		} else if popular == e.Package(fields[1]) {
			intended++
		}
	}
	t.Logf("caught %d of %d, %d of them with the intended name; missed %v", total-len(missed), total, intended, missed)
	if len(missed)*10 > total*3 {
		t.Error("missed more than 30%")
	}
}

func BenchmarkOf(b *testing.B) {
	for _, name := range []string{"react", "old-lib", "some-longer-name"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(spec.NPM.Package(name))
			}
		})
	}
}

func ExampleOf() {
	fmt.Println(Of(spec.PyPI.Package("Flaskk")))
	// Output: pypi:flask true
}
