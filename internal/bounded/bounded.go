// Package bounded parses TOML, YAML and JSON with comments from files that
// anybody may have written.
//
// The parsers recurse, copy the path to each value, and unfold YAML's merges, so
// a few kilobytes can take them minutes or overflow the stack. Such a file is
// refused before they see it. No file that people write comes near the limits.
package bounded

import (
	"errors"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/tailscale/hujson"
)

// The path to a value weighs the bytes of its keys, and levelWeight for each level.
const (
	maxWeight   = 1024
	levelWeight = 16
)

// ErrTooComplex is the error for a file that is refused.
var ErrTooComplex = errors.New("it is nested too deeply, or has too many entries")

// JSONC parses JSON that may have comments and trailing commas.
func JSONC(text string) (hujson.Value, error) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch c, rest := text[i], text[i:]; {
		case c == '"':
			i += span(rest, `"`, `"`) - 1
		case strings.HasPrefix(rest, "//"):
			i += span(rest, "//", "\n") - 1
		case strings.HasPrefix(rest, "/*"):
			i += span(rest, "/*", "*/") - 1
		case c == ']' || c == '}':
			depth--
		case c == '[' || c == '{':
			if depth++; depth*levelWeight > maxWeight {
				return hujson.Value{}, ErrTooComplex
			}
		}
	}
	return hujson.Parse([]byte(text + "\n")) // the parser wants a line end after a last comment
}

// TOML decodes a file into a value.
func TOML[T any](text string, into *T) error {
	if isTooDeepTOML(text) {
		return ErrTooComplex
	}
	return toml.Unmarshal([]byte(text), into)
}

// isTooDeepTOML weighs each table's header, and each path below it, on their own.
func isTooDeepTOML(text string) bool {
	outer := []int{0} // the weights of the open brackets
	weight, keyStart, inHeader := 0, 0, true
	for i := 0; i < len(text) && weight <= maxWeight; i++ {
		switch c := text[i]; c {
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case '"', '\'':
			i += tomlString(text[i:]) - 1
		case '.':
			weight += levelWeight
		case '=':
			weight, inHeader = weight+i-keyStart, false
		case '[', '{':
			weight += levelWeight
			outer, keyStart = append(outer, weight), i
		case ']', '}':
			if outer = outer[:max(len(outer)-1, 1)]; inHeader {
				weight, inHeader = weight+i-keyStart, false
			}
		case ',', '\n':
			weight, keyStart, inHeader = outer[len(outer)-1], i, c == '\n' && len(outer) == 1
		}
	}
	return weight > maxWeight
}

// tomlString returns the length of the string that text starts with.
func tomlString(text string) int {
	quote := text[:1]
	triple := quote + quote + quote
	if !strings.HasPrefix(text, triple) {
		return span(text, quote, quote)
	}
	// Its text may end in quotes of its own.
	return len(text) - len(strings.TrimLeft(text[span(text, triple, triple):], quote))
}

// span returns the length of the string or comment that text starts with. Between double quotes a backslash escapes.
func span(text, opening, closing string) int {
	for i := len(opening); i < len(text); i++ {
		if text[i] == '\\' && closing[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], closing) {
			return i + len(closing)
		}
	}
	return len(text)
}
