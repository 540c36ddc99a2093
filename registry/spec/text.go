package spec

import (
	"strconv"
	"strings"
)

const blanks = " \t\r\n"

func isDigit(c rune) bool  { return '0' <= c && c <= '9' }
func isLetter(c rune) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlnum(c rune) bool  { return isDigit(c) || isLetter(c) }

// consistsOf reports whether s has only ASCII letters, digits and the marks, and is not empty.
func consistsOf(s, marks string) bool {
	return s != "" && !strings.ContainsFunc(s, func(c rune) bool { return !isAlnum(c) && !strings.ContainsRune(marks, c) })
}

// isWord is consistsOf for names that also begin and end with a letter or a digit.
func isWord(s, marks string) bool {
	return consistsOf(s, marks) && strings.Trim(s, marks) == s
}

func isNumber(s string) bool {
	_, rest := cutWhile(s, isDigit)
	return s != "" && rest == ""
}

// cutWhile splits s after its longest prefix of characters that satisfy ok.
func cutWhile(s string, ok func(rune) bool) (prefix, rest string) {
	rest = strings.TrimLeftFunc(s, ok)
	return s[:len(s)-len(rest)], rest
}

// cutAny splits s before the first of chars.
func cutAny(s, chars string) (prefix, rest string) {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

// cutFirst takes from s the first of the prefixes that it starts with.
func cutFirst(s string, prefixes ...string) (prefix, rest string) {
	for _, p := range prefixes {
		if rest, ok := strings.CutPrefix(s, p); ok {
			return p, rest
		}
	}
	return "", s
}

// protocolOf returns the lower-case scheme that s starts with, or "". A drive letter is none.
func protocolOf(s string) string {
	scheme, _, found := strings.Cut(s, ":")
	if !found || len(scheme) < 2 || !isLetter(rune(scheme[0])) || !consistsOf(scheme, "+-") {
		return ""
	}
	return strings.ToLower(scheme)
}

// startsAsPath reports whether s begins as only a path does.
func startsAsPath(s string) bool {
	prefix, _ := cutFirst(s, ".", "/", `\`, "~/", `~\`)
	return prefix != "" || len(s) > 1 && isLetter(rune(s[0])) && s[1] == ':'
}

// isSCP reports whether s has the form user@dotted.host:path.
func isSCP(s string) bool {
	user, rest, _ := strings.Cut(s, "@")
	host, path, _ := strings.Cut(rest, ":")
	return user != "" && path != "" && strings.Contains(host, ".") && isWord(host, ".-_")
}

// joinOperators splits s at blanks, and joins an operator that stands alone to the word after it.
func joinOperators(s string) []string {
	var words []string
	for word := range strings.FieldsSeq(s) {
		if last := len(words) - 1; last >= 0 && strings.Trim(words[last], "<>=!~^") == "" {
			words[last] += word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// cutNumbers takes numbers separated by dots from the start of s. It stops
// before one that is too large to have a successor.
func cutNumbers(s string) (numbers []uint64, rest string) {
	numbers, rest = make([]uint64, 0, 4), s
	for more := true; more; s, more = strings.CutPrefix(rest, ".") {
		digits, after := cutWhile(s, isDigit)
		n, err := strconv.ParseUint(digits, 10, 63)
		if err != nil {
			break
		}
		numbers, rest = append(numbers, n), after
	}
	return numbers, rest
}
