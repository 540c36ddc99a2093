// Package escapes decodes the backslash escapes of $'…', printf and echo, which
// differ in small ways.
package escapes

import (
	"strconv"
	"strings"
)

// A Style is one set of escapes.
type Style uint8

// The styles.
const (
	DollarQuote Style = iota // $'…': \cX is a control character
	Format                   // printf's format
	Echo                     // bash's echo -e: octal needs a leading zero, and \c stops the output
	Argument                 // printf's %b and dash's echo: like Echo, but the zero is optional
)

// Decode returns text with its escapes decoded. stopped reports a \c that ends
// all output.
func Decode(text string, style Style) (decoded string, stopped bool) {
	var b strings.Builder
	for {
		plain, rest, found := strings.Cut(text, `\`)
		b.WriteString(plain)
		switch {
		case !found:
			return b.String(), false
		case style >= Echo && strings.HasPrefix(rest, "c"):
			return b.String(), true
		}
		value, size := decodeOne(rest, style)
		b.WriteString(value)
		text = rest[size:]
	}
}

// decodeOne decodes what follows a backslash, and says how much of it that took.
func decodeOne(text string, style Style) (value string, size int) {
	const letters, values = `abeEfnrtv\`, "\a\b\x1b\x1b\f\n\r\t\v\\"
	if text == "" {
		return `\`, 0
	}
	switch c := text[0]; {
	case strings.IndexByte(letters, c) >= 0:
		i := strings.IndexByte(letters, c)
		return values[i : i+1], 1
	case style < Echo && (c == '\'' || c == '"' || c == '?'):
		return text[:1], 1
	case style == DollarQuote && c == 'c' && len(text) > 1:
		return control(text)
	case style >= Echo && c == '0':
		code, n := number(text[1:], 8, 3)
		return string([]byte{byte(code)}), 1 + n
	case style != Echo && '0' <= c && c <= '7':
		code, n := number(text, 8, 3)
		return string([]byte{byte(code)}), n
	case style == DollarQuote && strings.HasPrefix(text, "x{"):
		return bracedHex(text)
	case c == 'x' || c == 'u' || c == 'U':
		return hex(text)
	}
	return `\`, 0
}

func control(text string) (value string, size int) {
	switch {
	case text[1] == '?':
		return "\x7f", 2
	case strings.HasPrefix(text, `c\\`):
		return "\x1c", 3
	}
	return string([]byte{text[1] & 0x1f}), 2
}

func hex(text string) (value string, size int) {
	code, n := number(text[1:], 16, 2<<strings.IndexByte("xuU", text[0]))
	switch {
	case n == 0:
		return `\`, 0
	case text[0] == 'x':
		return string([]byte{byte(code)}), 1 + n
	}
	return string(rune(code)), 1 + n
}

// bracedHex decodes \x{6e}, which takes any number of digits and keeps the last two.
func bracedHex(text string) (value string, size int) {
	code, n := number(text[2:], 16, len(text))
	if size = 2 + n; strings.HasPrefix(text[size:], "}") {
		size++
	}
	return string([]byte{byte(code)}), size
}

// number reads at most limit digits.
func number(text string, base, limit int) (value uint32, digits int) {
	for ; digits < min(limit, len(text)); digits++ {
		digit, err := strconv.ParseUint(text[digits:digits+1], base, 8)
		if err != nil {
			break
		}
		value = value*uint32(base) + uint32(digit)
	}
	return value, digits
}
