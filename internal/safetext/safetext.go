// Package safetext makes text from a registry, a repository or a command safe
// to show to a person or a model: short, visible and without credentials.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Limit is the most characters that [Clean] and [Quote] keep.
const Limit = 400

// Clean returns text as one visible line of at most [Limit] characters, with
// the credentials in its URLs redacted.
func Clean(text string) string { return Cut(Escape(Redact(text)), Limit) }

// Quote returns text as [Clean] does, in double quotes that it cannot close.
func Quote(text string) string {
	text = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(Redact(text))
	return `"` + Cut(Escape(text), Limit) + `"`
}

// Cut returns text if it has at most limit characters, and otherwise its start
// and an ellipsis, limit characters in all.
func Cut(text string, limit int) string {
	count, end := 0, 0
	for i := range text {
		if count++; count == limit {
			end = i
		} else if count > limit {
			return text[:end] + "…"
		}
	}
	return text
}

// Escape writes control characters, line breaks, invisible characters and
// bytes that are not UTF-8 as escapes such as \n and \u{200B}.
func Escape(text string) string {
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\r':
			b.WriteString(`\r`)
		case r == '\t':
			b.WriteString(`\t`)
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02X`, text[0])
		case invisible(r):
			fmt.Fprintf(&b, `\u{%X}`, r)
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func invisible(r rune) bool {
	const blankBraille = '\u2800'
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return !unicode.IsGraphic(r) || r == blankBraille ||
		unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
