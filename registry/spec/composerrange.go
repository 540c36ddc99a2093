package spec

import (
	"cmp"
	"slices"
	"strings"
)

// A composerVersion is a tagged release: up to four numbers, then perhaps a
// suffix such as -beta2, -p1 or -dev.
type composerVersion struct {
	numbers []uint64
	rank    rank
	serial  []uint64 // the 2 of -beta2
	dev     bool     // -dev after a suffix
	plain   bool     // written without any suffix
}

// A rank orders suffixes as PHP's version_compare does.
type rank uint8

const (
	rankDev rank = iota
	rankAlpha
	rankBeta
	rankRC
	rankStable
	rankPatch
)

func parseComposerVersion(text string) (v composerVersion, ok bool) {
	text, _, _ = strings.Cut(strings.ToLower(strings.TrimSpace(text)), "+")
	v.numbers, text = cutNumbers(strings.TrimPrefix(text, "v"))
	v.rank, v.plain = rankStable, text == ""
	_, text = cutFirst(text, ".", "-", "_")
	label, text := cutFirst(text, "stable", "beta", "b", "rc", "alpha", "a", "patch", "pl", "p")
	if label != "" {
		v.rank = rankOf(label)
		_, text = cutFirst(text, ".", "-")
		v.serial, text = cutNumbers(text)
		_, text = cutFirst(text, ".", "-")
	}
	if text, v.dev = strings.CutPrefix(text, "dev"); v.dev && label == "" {
		v.rank, v.dev = rankDev, false
	}
	return v, text == "" && len(v.numbers) > 0 && len(v.numbers) <= 4
}

func rankOf(label string) rank {
	return [...]rank{rankAlpha, rankBeta, rankRC, rankStable, rankPatch}[strings.IndexByte("abrsp", label[0])]
}

func (v composerVersion) stability() Stability {
	if v.dev {
		return Dev
	}
	return [...]Stability{Dev, Alpha, Beta, RC, Stable, Stable}[v.rank]
}

func (v composerVersion) compare(w composerVersion) int {
	order := cmp.Or(compareNumbers(v.numbers, w.numbers), cmp.Compare(v.rank, w.rank), slices.Compare(v.serial, w.serial))
	switch {
	case order != 0 || v.dev == w.dev:
		return order
	case v.dev:
		return -1
	}
	return 1
}

// earliest returns the first thing that counts as v: for 1.2 that is 1.2-dev.
func (v composerVersion) earliest() composerVersion {
	if v.plain {
		v.rank = rankDev
	}
	return v
}

type constraint struct {
	operator string
	bound    composerVersion
}

// between returns the constraints from v up to the end of its first numbers.
func between(v composerVersion, fixed int) []constraint {
	return []constraint{{">=", v.earliest()}, before(successor(v.numbers[:fixed]))}
}

func before(numbers []uint64) constraint {
	return constraint{"<", composerVersion{numbers: numbers, rank: rankDev}}
}

func parseComposerRange(text string) (Range, error) {
	var r Range
	var sets [][]constraint
	text, _, _ = strings.Cut(text, " as ")
	for alternative := range strings.SplitSeq(strings.ReplaceAll(text, "||", "|"), "|") {
		terms := joinOperators(strings.ReplaceAll(alternative, ",", " "))
		set, ok := parseConstraints(terms)
		if !ok || len(terms) == 0 && strings.TrimSpace(text) != "" {
			return Range{}, errRange
		}
		sets = append(sets, set)
	}
	r.stability, r.flagged = askedStability(text)
	if pinned, _, _ := strings.Cut(strings.TrimLeft(text, "= "), "@"); len(sets) == 1 && len(sets[0]) == 1 && Composer.ValidVersion(pinned) {
		r.exact = strings.TrimSpace(pinned)
	}
	r.contains = func(text string) bool {
		v, ok := parseComposerVersion(text)
		return ok && slices.ContainsFunc(sets, func(set []constraint) bool {
			return all(set, func(c constraint) bool { return holds(c.operator, v.compare(c.bound)) })
		})
	}
	return r, nil
}

func parseConstraints(terms []string) (set []constraint, ok bool) {
	for len(terms) > 0 {
		var more []constraint
		if len(terms) >= 3 && terms[1] == "-" {
			more, ok = parseHyphenated(terms[0], terms[2])
			terms = terms[3:]
		} else {
			more, ok = parseConstraint(terms[0])
			terms = terms[1:]
		}
		if !ok {
			return nil, false
		}
		set = append(set, more...)
	}
	return set, true
}

func parseHyphenated(from, to string) ([]constraint, bool) {
	to, _, _ = strings.Cut(to, "@")
	low, okLow := parseComposerVersion(from)
	high, okHigh := parseComposerVersion(to)
	if !okLow || !okHigh {
		return nil, false
	}
	if high.plain && len(high.numbers) < 3 {
		return []constraint{{">=", low.earliest()}, before(successor(high.numbers))}, true
	}
	return []constraint{{">=", low.earliest()}, {"<=", high}}, true
}

func parseConstraint(term string) ([]constraint, bool) {
	term, flag, flagged := strings.Cut(term, "@")
	stability, known := ParseStability(flag)
	operator, operand := cutFirst(term, "<>", "!=", ">=", "<=", "==", "<", ">", "=", "^", "~")
	v, isVersion := parseComposerVersion(operand)
	switch {
	case flagged && !known:
		return nil, false
	case !isVersion && isBranch(operand):
		return []constraint{before(nil)}, true // no tagged release is a branch
	case !isVersion:
		set, ok := parseWildcard(operand)
		return set, ok && operator == ""
	}
	switch operator {
	case "^":
		return between(v, caretPlace(v.numbers[:min(3, len(v.numbers))])), true
	case "~":
		return between(v, max(1, len(v.numbers)-1)), true
	case "<>":
		operator = "!="
	}
	if stability != Stable && v.plain && strings.Trim(operator, "=") != "" {
		v.rank = rankStable - rank(stability)
	} else if operator == "<" || operator == ">=" {
		v = v.earliest()
	}
	return []constraint{{operator, v}}, true
}

// parseWildcard reads "*" or "1.2.*".
func parseWildcard(text string) ([]constraint, bool) {
	numbers, rest := cutNumbers(strings.TrimPrefix(strings.ToLower(text), "v"))
	if len(numbers) == 0 {
		return nil, strings.Trim(rest, "x*.") == ""
	}
	ok := len(numbers) <= 3 && len(rest) > 1 && rest[0] == '.' && strings.Trim(rest, "x*.") == ""
	return between(composerVersion{numbers: numbers, plain: true}, len(numbers)), ok
}

func isBranch(text string) bool {
	text, _, _ = strings.Cut(strings.ToLower(text), "#")
	return strings.HasPrefix(text, "dev-") || strings.HasSuffix(text, "-dev")
}

// askedStability follows Composer's root package: flags such as @beta decide,
// and without any the versions do that are named in a term without a blank.
func askedStability(text string) (asked Stability, hasFlag bool) {
	var flagged, named Stability
	terms := strings.FieldsFunc(text, func(c rune) bool { return strings.ContainsRune("|,"+blanks, c) })
	for i, term := range terms {
		spaced := i > 0 && strings.Trim(terms[i-1], "<>=!-") == "" || i+1 < len(terms) && terms[i+1] == "-"
		operand, flag, _ := strings.Cut(strings.TrimLeft(term, "<>=!~^"), "@")
		if s, ok := ParseStability(flag); ok {
			flagged, hasFlag = max(flagged, s), true
		}
		if v, ok := parseComposerVersion(operand); ok && !spaced {
			named = max(named, v.stability())
		} else if !ok && isBranch(operand) {
			return Dev, false
		}
	}
	if hasFlag {
		return flagged, true
	}
	return named, false
}
