package spec

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// A Stability says how finished a version is. Greater is less stable.
type Stability uint8

// The stabilities, by Composer's names. Every pre-release of npm or JSR is Beta.
const (
	Stable Stability = iota
	RC
	Beta
	Alpha
	Dev
)

func stabilityNames() []string { return []string{"stable", "rc", "beta", "alpha", "dev"} }

// ParseStability reads a value of Composer's minimum-stability, in any case.
func ParseStability(name string) (Stability, bool) {
	for s := range Dev + 1 {
		if strings.EqualFold(name, s.String()) {
			return s, true
		}
	}
	return Stable, false
}

// String returns the name that [ParseStability] reads.
func (s Stability) String() string { return stabilityNames()[s] }

// A version is one ecosystem's parsed version.
type version[V any] interface {
	compare(V) int
	stability() Stability
}

// rules is what an ecosystem knows of versions that are given as text.
type rules interface {
	stability(text string) (s Stability, valid bool)
	compare(a, b string) int
	order(versions []string) []int
}

// A parser derives the rules from the function that reads a version.
type parser[V version[V]] func(text string) (V, bool)

func (e Ecosystem) rules() rules {
	switch e {
	case PyPI:
		return parser[pep440](parsePEP440)
	case Composer:
		return parser[composerVersion](parseComposerVersion)
	default:
		return parser[npmVersion](parseNPMVersion)
	}
}

func (parse parser[V]) stability(text string) (Stability, bool) {
	if v, ok := parse(text); ok {
		return v.stability(), true
	}
	return Dev, false
}

func (parse parser[V]) compare(a, b string) int {
	x, validX := parse(a)
	y, validY := parse(b)
	switch {
	case validX && validY:
		return x.compare(y)
	case validX:
		return 1
	case validY:
		return -1
	}
	return cmp.Compare(a, b)
}

func (parse parser[V]) order(versions []string) []int {
	parsed, indexes := make([]V, len(versions)), make([]int, 0, len(versions))
	for i, text := range versions {
		if v, ok := parse(text); ok {
			parsed[i], indexes = v, append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return parsed[j].compare(parsed[i]) })
	return indexes
}

// ValidVersion reports whether text is a version. A Composer branch is none.
func (e Ecosystem) ValidVersion(text string) bool {
	_, valid := e.rules().stability(text)
	return valid
}

// Stability returns how finished a version is. What is no version is [Dev].
func (e Ecosystem) Stability(version string) Stability {
	s, _ := e.rules().stability(version)
	return s
}

// Compare orders two versions as the ecosystem does, so that 1.0 equals 1.0.0
// on PyPI. What is no version comes before all that is.
func (e Ecosystem) Compare(a, b string) int { return e.rules().compare(a, b) }

// Descending returns the indexes of the valid versions, from the highest to the lowest.
func (e Ecosystem) Descending(versions []string) []int { return e.rules().order(versions) }

// A Range is a set of versions, from [Ecosystem.ParseRange].
type Range struct {
	contains  func(version string) bool
	exact     string
	stability Stability
	flagged   bool // the stability is Composer's explicit @flag
}

var errRange = errors.New("not a version range")

// ParseRange reads a range of node-semver, a PEP 440 specifier set (with
// Poetry's ^, ~, || and bare versions), or a Composer constraint. The empty
// text is the widest range.
func (e Ecosystem) ParseRange(text string) (Range, error) {
	if len(text) > maxLength {
		return Range{}, errRange
	}
	switch e {
	case PyPI:
		return parsePythonRange(text)
	case Composer:
		return parseComposerRange(text)
	default:
		return parseNPMRange(text)
	}
}

// Contains reports whether version is in the range. For npm and JSR that
// includes the rule on pre-releases; Python's and Composer's managers filter
// them apart from the range, with the help of [Range.Stability].
func (r Range) Contains(version string) bool { return r.contains(version) }

// Exact returns the version that the range pins, if it admits no other.
func (r Range) Exact() (version string, ok bool) { return r.exact, r.exact != "" }

// Stability returns the least stable kind of version that a Python or Composer
// manager takes from the range, when otherwise it goes down to minimum.
// ">=2.0b1", "^2@beta" and "dev-main" ask for more, and "^2@stable" for less.
func (r Range) Stability(minimum Stability) Stability {
	if r.flagged {
		return r.stability
	}
	return max(r.stability, minimum)
}

// holds reports whether a comparison's result satisfies its operator.
func holds(operator string, order int) bool {
	switch operator {
	case "<":
		return order < 0
	case "<=":
		return order <= 0
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "!=":
		return order != 0
	}
	return order == 0
}

// all reports whether every element of s satisfies ok.
func all[T any](s []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(s, func(v T) bool { return !ok(v) })
}

// caretPlace returns how many of a version's leading numbers "^" holds fixed:
// up to the first that is not zero.
func caretPlace(numbers []uint64) int {
	if i := slices.IndexFunc(numbers, func(n uint64) bool { return n != 0 }); i >= 0 {
		return i + 1
	}
	return len(numbers)
}

// successor returns the first numbers that do not start with the given ones.
func successor(numbers []uint64) []uint64 {
	next := slices.Clone(numbers)
	next[len(next)-1]++
	return next
}

// numberAt returns one number of a version, where those left out are zero.
func numberAt(numbers []uint64, i int) uint64 {
	if i < len(numbers) {
		return numbers[i]
	}
	return 0
}

func compareNumbers(a, b []uint64) int {
	for i := range max(len(a), len(b)) {
		if order := cmp.Compare(numberAt(a, i), numberAt(b, i)); order != 0 {
			return order
		}
	}
	return 0
}
