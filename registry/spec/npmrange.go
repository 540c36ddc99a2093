package spec

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Versions are the semver library's. Its constraints are not used: they differ
// from node-semver on pre-releases, commas, ~0.0.0 and ^*, and a range that is
// read otherwise than by npm checks the wrong version.

type npmVersion struct{ *semver.Version }

func (v npmVersion) compare(w npmVersion) int { return v.Compare(w.Version) }

func (v npmVersion) stability() Stability {
	if v.Prerelease() != "" {
		return Beta
	}
	return Stable
}

func parseNPMVersion(text string) (npmVersion, bool) {
	p, ok := parsePartial(strings.TrimSpace(text))
	if !ok || !p.whole() {
		return npmVersion{}, false
	}
	return p.floor(), true
}

// A partial is a version that may end early or in wildcards, such as 1.x.
type partial struct {
	numbers []uint64 // those before the first wildcard
	pre     string
}

// parsePartial reads in node-semver's loose mode, as npm does: "=v01.2.3beta" is a version.
func parsePartial(text string) (partial, bool) {
	text, build, hasBuild := strings.Cut(strings.TrimLeft(text, "v="), "+")
	if hasBuild && !isIdentifiers(build) {
		return partial{}, false
	}
	numbers, rest := cutNumbers(text)
	switch {
	case len(numbers) > 3:
		return partial{}, false
	case len(numbers) < 3:
		if len(numbers) == 0 {
			rest = "." + rest
		}
		return partial{numbers: numbers}, isWildcardTail(rest, 3-len(numbers))
	case rest == "":
		return partial{numbers: numbers}, true
	}
	pre := strings.TrimPrefix(rest, "-")
	return partial{numbers, pre}, isIdentifiers(pre)
}

// isWildcardTail reports whether tail is nothing, or at most room parts such as ".x.x".
func isWildcardTail(tail string, room int) bool {
	tail, pre, hasPre := strings.Cut(tail, "-")
	parts := strings.Split(tail, ".")
	if hasPre && (len(parts)-1 != room || !isIdentifiers(pre)) {
		return false
	}
	return parts[0] == "" && len(parts)-1 <= room && all(parts[1:], func(part string) bool {
		return part == "x" || part == "X" || part == "*" || isNumber(part) && len(part) < 16
	})
}

func isIdentifiers(s string) bool {
	return consistsOf(s, "-.") && s[0] != '.' && s[len(s)-1] != '.' && !strings.Contains(s, "..")
}

func (p partial) whole() bool { return len(p.numbers) == 3 }

// floor returns the lowest release that p stands for.
func (p partial) floor() npmVersion {
	return npmVersion{semver.New(numberAt(p.numbers, 0), numberAt(p.numbers, 1), numberAt(p.numbers, 2), p.pre, "")}
}

// below returns the bound that excludes the release of these numbers and its pre-releases.
func below(numbers []uint64) comparator { return comparator{"<", partial{numbers, "0"}.floor()} }

type comparator struct {
	operator string
	bound    npmVersion
}

// comparators turns one term such as ^1.2 into plain comparisons.
func (p partial) comparators(operator string) []comparator {
	fixed := len(p.numbers)
	switch {
	case fixed == 0 && (operator == "<" || operator == ">"):
		return []comparator{below(nil)}
	case fixed == 0:
		return nil
	case operator == "^":
		fixed = caretPlace(p.numbers)
	case operator == "~" || operator == "~>":
		fixed = min(fixed, 2)
	case p.whole():
		return []comparator{{operator, p.floor()}}
	case operator == ">":
		return []comparator{{">=", partial{numbers: successor(p.numbers)}.floor()}}
	case operator == ">=":
		return []comparator{{">=", p.floor()}}
	case operator == "<":
		return []comparator{below(p.numbers)}
	case operator == "<=":
		return []comparator{below(successor(p.numbers))}
	}
	return []comparator{{">=", p.floor()}, below(successor(p.numbers[:fixed]))}
}

// parseComparators reads one alternative of a range. Like npm, it drops the
// terms that it cannot read, and fails only if that leaves none.
func parseComparators(text string) (set []comparator, ok bool) {
	terms := joinOperators(text)
	if len(terms) == 3 && terms[1] == "-" {
		_, okLow := parsePartial(terms[0])
		if _, okHigh := parsePartial(terms[2]); okLow && okHigh {
			terms = []string{">=" + terms[0], "<=" + terms[2]}
		}
	}
	for _, term := range terms {
		operator, rest := cutFirst(term, "<=", ">=", "~>", "<", ">", "~", "^")
		if p, valid := parsePartial(rest); valid {
			set, ok = append(set, p.comparators(operator)...), true
		}
	}
	return slices.DeleteFunc(set, comparator.admitsAll), ok || len(terms) == 0
}

// admitsAll reports whether c is >=0.0.0, which node-semver reads as "*".
func (c comparator) admitsAll() bool {
	b := c.bound
	return c.operator == ">=" && b.Major()|b.Minor()|b.Patch() == 0 && b.Prerelease() == ""
}

func parseNPMRange(text string) (Range, error) {
	var sets [][]comparator
	for alternative := range strings.SplitSeq(text, "||") {
		if set, ok := parseComparators(alternative); ok {
			sets = append(sets, set)
		}
	}
	if len(sets) == 0 {
		return Range{}, errRange
	}
	if slices.ContainsFunc(sets, func(set []comparator) bool { return len(set) == 0 }) {
		sets = [][]comparator{nil} // "*" swallows the others, and their pre-releases with them
	}
	r := Range{contains: func(text string) bool {
		v, ok := parseNPMVersion(text)
		return ok && slices.ContainsFunc(sets, v.satisfies)
	}}
	if v, ok := parseNPMVersion(text); ok {
		r.exact = v.String()
	}
	return r, nil
}

// satisfies admits a pre-release only if a comparator names one of the same release.
func (v npmVersion) satisfies(set []comparator) bool {
	if !all(set, func(c comparator) bool { return holds(c.operator, v.compare(c.bound)) }) {
		return false
	}
	return v.Prerelease() == "" || slices.ContainsFunc(set, func(c comparator) bool {
		b := c.bound
		return b.Prerelease() != "" && b.Major() == v.Major() && b.Minor() == v.Minor() && b.Patch() == v.Patch()
	})
}
