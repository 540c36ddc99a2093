package effects

import "strings"

// A sqlDialect settles what is a string, a comment or the end of a statement.
type sqlDialect uint8

const (
	standard sqlDialect = iota
	postgres
	mysql
	transact
)

// A token is a word, a quoted name or a sign. A string is the sign ', without its text.
type token struct {
	text string
	// keyword is the text in upper case, if it is a bare word.
	keyword string
}

func (d sqlDialect) tokens(text string) []token {
	var tokens []token
	for lineStart := true; text != ""; {
		if size := d.blank(text); size > 0 {
			lineStart = lineStart || text[0] == '\n'
			text = text[size:]
			continue
		}
		next, size := d.token(text, lineStart)
		tokens, text, lineStart = append(tokens, next), text[size:], false
	}
	return tokens
}

// blank returns the size of the white space or the comment that starts text.
func (d sqlDialect) blank(text string) int {
	switch {
	case text[0] <= ' ':
		return 1
	case strings.HasPrefix(text, "--") && (d != mysql || len(text) == 2 || text[2] <= ' '), d == mysql && text[0] == '#':
		return upTo(text, 0, "\n")
	case d == mysql && strings.HasPrefix(text, "/*!"): // a comment that MySQL runs
		return len(text) - len(strings.TrimLeft(text[3:], "0123456789"))
	case d == mysql && strings.HasPrefix(text, "*/"):
		return 2
	case strings.HasPrefix(text, "/*"):
		return d.comment(text)
	default:
		return 0
	}
}

func (d sqlDialect) comment(text string) int {
	depth := 1
	for i := 2; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && (d == postgres || d == transact):
			depth, i = depth+1, i+1
		case pair == "*/":
			if depth, i = depth-1, i+1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

func (d sqlDialect) token(text string, lineStart bool) (next token, size int) {
	switch c := text[0]; {
	case c == '\\' && d == mysql:
		return token{text: ";"}, min(2, len(text))
	case c == '\\', c == '.' && lineStart: // the client's own command
		return token{text: ";"}, upTo(text, 0, "\n")
	case c == '\'', c == '"' && d == mysql:
		return token{text: "'"}, quoted(text, c, d == mysql)
	case c|0x20 == 'e' && d == postgres && strings.HasPrefix(text[1:], "'"):
		return token{text: "'"}, 1 + quoted(text[1:], '\'', true)
	case c == '"', c == '`':
		size = quoted(text, c, false)
		return token{text: strings.Trim(text[:size], "\"`")}, size
	case c == '[' && d == transact:
		size = quoted(text, ']', false)
		return token{text: strings.Trim(text[:size], "[]")}, size
	case c == '$' && d == postgres:
		if tag := 1 + wordSize(text[1:]); strings.HasPrefix(text[tag:], "$") {
			return token{text: "'"}, min(len(text), upTo(text, tag+1, text[:tag+1])+tag+1)
		}
	}
	if size = wordSize(text); size > 0 {
		return token{text[:size], strings.ToUpper(text[:size])}, size
	}
	return token{text: text[:1]}, 1
}

func wordSize(text string) int {
	for i := range len(text) {
		if c := text[i]; c < 0x80 && c != '_' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return i
		}
	}
	return len(text)
}

// quoted returns the size of the quoted text that starts text.
func quoted(text string, closer byte, backslashes bool) int {
	for i := 1; i < len(text); i++ {
		switch {
		case backslashes && text[i] == '\\', text[i] == closer && i+1 < len(text) && text[i+1] == closer:
			i++
		case text[i] == closer:
			return i + 1
		}
	}
	return len(text)
}

// upTo returns the index of the first end at or after from, or else the size of text.
func upTo(text string, from int, end string) int {
	if i := strings.Index(text[from:], end); i >= 0 {
		return from + i
	}
	return len(text)
}
