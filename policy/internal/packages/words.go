package packages

import (
	"slices"
	"strings"
)

// capitalized starts a sentence with a noun phrase, unless that starts with a name.
func capitalized(phrase string) string {
	if first, _, _ := strings.Cut(phrase, " "); slices.Contains([]string{"a", "an", "the", "what", "which"}, first) {
		return strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return phrase
}
