package jsregexp

import "unicode"

// A set holds the first and the last character of each of its ranges.
type set []rune

var (
	digits   = set{'0', '9'}
	word     = set{'0', '9', 'A', 'Z', '_', '_', 'a', 'z'}
	lineEnds = set{'\n', '\n', '\r', '\r', 0x2028, 0x2029}
	spaces   = set{
		'\t', '\r', ' ', ' ', 0xA0, 0xA0, 0x1680, 0x1680, 0x2000, 0x200A, 0x2028, 0x2029,
		0x202F, 0x202F, 0x205F, 0x205F, 0x3000, 0x3000, 0xFEFF, 0xFEFF,
	}
)

// classOf returns the set that a letter stands for after a backslash, or nil.
func classOf(letter rune) set {
	switch letter {
	case 'd':
		return digits
	case 'w':
		return word
	case 's':
		return spaces
	case 'D', 'W', 'S':
		return classOf(unicode.ToLower(letter)).complement()
	default:
		return nil
	}
}

// complement takes a set whose ranges are in order.
func (s set) complement() set {
	rest := set{0}
	for i := 0; i < len(s); i += 2 {
		rest = append(rest, s[i]-1, s[i+1]+1)
	}
	return append(rest, unicode.MaxRune)
}

func (s set) single() bool { return len(s) == 2 && s[0] == s[1] }

func (s set) has(r rune) bool {
	for i := 0; i < len(s); i += 2 {
		if s[i] <= r && r <= s[i+1] {
			return true
		}
	}
	return false
}
