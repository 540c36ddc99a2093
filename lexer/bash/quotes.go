package bash

import (
	"strings"

	"curfew/internal/escapes"
)

// singleQuoted steps over the text after a ' and the ' that closes it.
func (in *Input) singleQuoted() (text string, closed bool) {
	if text, _, closed = strings.Cut(in.Rest(), "'"); closed {
		in.pos++
	}
	in.pos += len(text)
	return text, closed
}

// dollarQuoted steps over the text after $' and its closing ', and decodes it.
func (in *Input) dollarQuoted() (text string, closed bool) {
	for end := in.pos; end < len(in.text); end++ {
		switch in.text[end] {
		case '\\':
			end++
		case '\'':
			text, _ = escapes.Decode(in.text[in.pos:end], escapes.DollarQuote)
			text, _, _ = strings.Cut(text, "\x00") // a C string ends there
			in.pos = end + 1
			return text, true
		}
	}
	in.pos = len(in.text)
	return "", false
}
