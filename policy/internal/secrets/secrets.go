// Package secrets finds credentials in text. It gives their kinds and places,
// and never their values.
//
// Every text that an agent writes goes through here, so there is no regular
// expression: each search is one pass that looks closer only at a likely start.
package secrets

import (
	"cmp"
	"slices"
	"strings"
)

// A Kind is a noun phrase for a kind of credential: "a GitHub token".
type Kind string

// A Match is a credential in a text. Start and End bound its value in bytes.
type Match struct {
	Kind       Kind
	Start, End int
}

// Line returns the number of the line of text on which the match starts.
func (m Match) Line(text string) int { return 1 + strings.Count(text[:m.Start], "\n") }

// Find returns the credentials in text, in order and without overlaps.
// Placeholders, references to variables and documented examples are none.
func Find(text string) []Match {
	found := slices.Concat(privateKeys(text), tokens(text), urlPasswords(text), settings(text))
	slices.SortStableFunc(found, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	apart := found[:0]
	for _, match := range found {
		if last := len(apart) - 1; last >= 0 && match.Start < apart[last].End {
			apart[last].End = max(apart[last].End, match.End)
		} else {
			apart = append(apart, match)
		}
	}
	return apart
}

// Masked stands in the place of a credential.
const Masked = "***"

// Mask returns text with [Masked] for each credential. Mask a text before it is
// cut short, since a part of a credential is not recognised.
func Mask(text string) string { return mask(text, Find(text)) }

// mask hides matches that are in order and do not overlap.
func mask(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var b strings.Builder
	end := 0
	for _, match := range matches {
		b.WriteString(text[end:match.Start])
		b.WriteString(Masked)
		end = match.End
	}
	return b.String() + text[end:]
}

// An alphabet is the signs that a value may hold besides letters and digits.
type alphabet string

const (
	alphanumeric alphabet = ""
	urlSafe      alphabet = "-_"
	dotted       alphabet = "-_."
	base64       alphabet = "+/="
)

// span returns how many bytes at the start of text belong to the alphabet.
func (a alphabet) span(text string) int {
	for i := range len(text) {
		if c := text[i]; !isAlphanumeric(c) && strings.IndexByte(string(a), c) < 0 {
			return i
		}
	}
	return len(text)
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }
