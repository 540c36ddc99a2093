package versions

import (
	"math/rand/v2"
	"slices"
	"strings"

	"curfew/registry"
	"curfew/registry/spec"
)

// A trial is a package's releases, a range and the manager's settings. Days count from 1970.
type trial struct {
	Range    string    `json:"range"`
	Releases []release `json:"releases"`

	Tag    string `json:"tag"`
	Latest string `json:"latest"`
	Next   string `json:"next"`
	Prefer string `json:"prefer"`
	Before int    `json:"before"`

	Prereleases  registry.Prereleases `json:"prereleases"`
	Stability    spec.Stability       `json:"stability"`
	PreferStable bool                 `json:"preferStable"`
}

type release struct {
	Version    string `json:"version"`
	Day        int    `json:"day"`
	Deprecated bool   `json:"deprecated"`
}

// A generator draws from few numbers, so that versions often lie on the edges of ranges.
type generator struct{ *rand.Rand }

func (g generator) of(options ...string) string { return options[g.IntN(len(options))] }

// rarely returns one of the options one time in four, and otherwise "".
func (g generator) rarely(options ...string) string {
	if g.IntN(4) > 0 {
		return ""
	}
	return g.of(options...)
}

func (g generator) several(least, most int, separator string, part func() string) string {
	parts := make([]string, least+g.IntN(most-least+1))
	for i := range parts {
		parts[i] = part()
	}
	return strings.Join(parts, separator)
}

func (g generator) numbers(least, most int) string {
	return g.several(least, most, ".", func() string { return g.of("0", "0", "0", "1", "1", "1", "2", "2", "10") })
}

// releases returns distinct versions, and a function that gives one of them or a new one.
func (g generator) releases(e spec.Ecosystem, version func() string) (list []release, nearby func() string) {
	for range 1 + g.IntN(16) {
		v := version()
		if !slices.ContainsFunc(list, func(r release) bool { return e.Compare(r.Version, v) == 0 }) {
			list = append(list, release{v, 1 + g.IntN(100), g.IntN(5) == 0})
		}
	}
	return list, func() string { return g.of(list[g.IntN(len(list))].Version, version()) }
}

func (g generator) npm() (t trial) {
	var nearby func() string
	t.Releases, nearby = g.releases(spec.NPM, func() string {
		return g.numbers(3, 3) + g.rarely("-0", "-alpha", "-alpha.1", "-alpha.10", "-alpha.beta", "-rc.2", "-1.a-b")
	})
	operand := func() string {
		return g.rarely("v") + g.of(nearby(), nearby()+g.rarely("+build.1"), g.numbers(1, 2)+g.rarely(".x", ".*", ".X"), g.of("*", "x", "1.x.x", g.numbers(3, 3)+"beta"))
	}
	term := func() string {
		return g.of("", "=", "^", "^", "~", "~>", ">", ">=", "<", "<=") + g.rarely(" ") + operand() + g.rarely("", "", "", "", ",")
	}
	t.Range = g.several(1, 1+g.IntN(3), g.of("||", " || "), func() string {
		return g.of(term(), term(), term()+" "+term(), operand()+" - "+operand())
	})
	switch g.IntN(10) {
	case 0:
		t.Range = ""
	case 1:
		t.Range, t.Tag = "", g.of("latest", "next", "missing")
	}
	t.Latest, t.Next = t.Releases[g.IntN(len(t.Releases))].Version, t.Releases[g.IntN(len(t.Releases))].Version
	t.Prefer, t.Before = g.rarely("next", "missing"), max(0, g.IntN(300)-200)
	// node-semver reads >=0.0.0 as "*", but not >=v0.0.0. curfew reads both so.
	t.Range = strings.ReplaceAll(strings.TrimSpace(t.Range), "v0.0.0", "0.0.0")
	return t
}

func (g generator) python() (t trial) {
	var nearby func() string
	t.Releases, nearby = g.releases(spec.PyPI, func() string {
		return g.rarely("", "", "1!") + g.numbers(1, 3) + g.rarely("a1", "b2", "rc1", ".RC2", "_alpha", "c1") +
			g.rarely(".post1", ".post0", "rev2") + g.rarely("", ".dev0", ".dev3") + g.rarely("", "", "+cpu", "+1", "+cpu.2")
	})
	t.Range = g.several(0, 3, g.of(",", ", "), func() string {
		if g.IntN(6) == 0 {
			return g.of("==", "!=") + g.numbers(1, 3) + ".*"
		}
		if g.IntN(6) == 0 { // packaging misreads "~=" before other spellings, such as v1.2 and 1.2.RC1
			return "~=" + g.numbers(2, 3) + g.rarely("a1", "rc1", ".post1", ".dev0")
		}
		return g.of("==", "==v", "!=", "<", "<=", ">", ">=", ">=v", ">= ") + nearby()
	})
	if g.IntN(30) == 0 {
		t.Range = "===" + nearby()
	}
	t.Prereleases = registry.Prereleases(max(0, g.IntN(5)-2))
	return t
}

func (g generator) composer() (t trial) {
	var nearby func() string
	t.Releases, nearby = g.releases(spec.Composer, func() string {
		return g.rarely("v") + g.numbers(2, 4) + g.rarely("-alpha", "-alpha2", "-a.10", "-beta1", "b2", "-RC1", "-rc.2", "-p1", "-patch2")
	})
	term := func() string {
		operator := g.of("", "=", "==", "^", "^", "~", "~", ">", ">=", ">= ", "<", "<=", "!=", "<>")
		flagged := g.of(operator+g.numbers(1, 3), g.numbers(1, 3)+g.of(".*", ".x"), "*") + g.rarely("@stable", "@RC", "@beta", "@alpha")
		return g.of(operator+nearby(), flagged)
	}
	hyphenated := func() string { // never backwards: Composer merges such a range into its neighbour
		ends := []string{nearby(), g.of(nearby(), g.numbers(1, 3))}
		slices.SortFunc(ends, spec.Composer.Compare)
		return strings.Join(ends, " - ")
	}
	t.Range = g.several(1, 1+g.IntN(3), g.of("|", " || "), func() string {
		return g.of(term(), term(), term()+g.of(" ", ",", ", ")+term(), hyphenated())
	})
	t.Stability, t.PreferStable = spec.Stability(max(0, g.IntN(7)-3)), g.IntN(2) == 0
	return t
}
