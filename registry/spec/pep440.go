package spec

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A pep440 is a Python version: [epoch!]release[{a|b|rc}N][.postN][.devN][+local].
type pep440 struct {
	epoch   uint64
	release []uint64
	phase   Stability // Stable unless there is an a, b or rc part
	pre     int64
	post    int64 // absent if there is none
	dev     int64 // absent if there is none
	local   string
}

const absent = -1

func parsePEP440(text string) (v pep440, ok bool) {
	text, local, hasLocal := strings.Cut(strings.ToLower(strings.TrimSpace(text)), "+")
	v.release, text = cutNumbers(strings.TrimPrefix(text, "v"))
	if rest, found := strings.CutPrefix(text, "!"); found && len(v.release) == 1 {
		v.epoch = v.release[0]
		v.release, text = cutNumbers(rest)
	}
	var label string
	if label, v.pre, text = cutSegment(text, "alpha", "a", "beta", "b", "preview", "pre", "rc", "c"); label != "" {
		v.phase = phaseOf(label)
	}
	if len(text) > 1 && text[0] == '-' && isDigit(rune(text[1])) {
		text = "post" + text[1:]
	}
	_, v.post, text = cutSegment(text, "post", "rev", "r")
	_, v.dev, text = cutSegment(text, "dev")
	v.local = local
	return v, len(v.release) > 0 && text == "" && (!hasLocal || isWord(local, "-_."))
}

func phaseOf(label string) Stability {
	switch label[0] {
	case 'a':
		return Alpha
	case 'b':
		return Beta
	}
	return RC
}

// cutSegment takes a part such as ".post2" from the start of text, if it has one of the labels.
func cutSegment(text string, labels ...string) (label string, number int64, rest string) {
	_, rest = cutFirst(text, ".", "-", "_")
	if label, rest = cutFirst(rest, labels...); label == "" {
		return "", absent, text
	}
	_, rest = cutFirst(rest, ".", "-", "_")
	digits, rest := cutWhile(rest, isDigit)
	number, _ = strconv.ParseInt(digits, 10, 64) // no digits mean 0, too many the maximum
	return label, number, rest
}

func (v pep440) stability() Stability {
	if v.dev != absent {
		return Dev
	}
	return v.phase
}

func (v pep440) compare(w pep440) int {
	if order := v.comparePublic(w); order != 0 {
		return order
	}
	return slices.CompareFunc(localParts(v.local), localParts(w.local), compareLocalParts)
}

func (v pep440) comparePublic(w pep440) int {
	return cmp.Or(
		v.compareBase(w),
		cmp.Compare(w.phaseRank(), v.phaseRank()),
		cmp.Compare(v.pre, w.pre),
		cmp.Compare(v.post, w.post),
		cmp.Compare(v.devRank(), w.devRank()),
	)
}

func (v pep440) compareBase(w pep440) int {
	return cmp.Or(cmp.Compare(v.epoch, w.epoch), compareNumbers(v.release, w.release))
}

// phaseRank puts 1.0.dev1 before 1.0a1, but leaves 1.0.post1.dev1 after 1.0.
func (v pep440) phaseRank() Stability {
	if v.phase == Stable && v.post == absent {
		return v.stability()
	}
	return v.phase
}

func (v pep440) devRank() int64 {
	if v.dev == absent {
		return math.MaxInt64
	}
	return v.dev
}

func localParts(local string) []string {
	return strings.FieldsFunc(local, func(c rune) bool { return !isAlnum(c) })
}

// compareLocalParts puts words before numbers.
func compareLocalParts(a, b string) int {
	switch {
	case isNumber(a) && isNumber(b):
		a, b = strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	case isNumber(a):
		return 1
	case isNumber(b):
		return -1
	}
	return cmp.Compare(a, b)
}
