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

// A token is a word, a quoted name or a sign. A string is the sign ', and a command
// of the client itself is the sign ;.
type token struct {
	text string
	// keyword is the text in upper case, if it is a bare word.
	keyword string
	// inner is the client's command, or the text of a string in dollar quotes.
	inner string
}

func (d sqlDialect) tokens(text string) []token {
	var tokens []token
	for lineStart, first := true, true; text != ""; {
		if size := d.blank(text); size > 0 {
			lineStart = lineStart || text[0] == '\n'
			text = text[size:]
			continue
		}
		next, size := d.token(text, lineStart)
		if d == mysql && first && next.is("USE", "SOURCE") { // the client's own, which a line break ends
			if size = strings.IndexAny(text, ";\n"); size < 0 {
				size = len(text)
			}
			next = token{text: ";", inner: text[:size]}
		}
		tokens, text, lineStart, first = append(tokens, next), text[size:], false, next.text == ";"
	}
	return tokens
}

// blank returns the size of the white space or the comment that starts text.
func (d sqlDialect) blank(text string) int {
	switch {
	case text[0] <= ' ':
		return 1
	case strings.HasPrefix(text, "--") && (d != mysql || len(text) == 2 || text[2] <= ' '), d == mysql && text[0] == '#':
		if end := strings.IndexAny(text, "\r\n"); end > 0 && d == postgres {
			return end
		}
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
	case c == '\\' && d == mysql && !strings.HasPrefix(text, `\.`), strings.HasPrefix(text, `\\`):
		return token{text: ";"}, min(2, len(text))
	case c == '\\', c == '.' && lineStart: // up to the end of the line, or psql's next backslash
		if size = 1 + strings.IndexAny(text[1:], "\\\n"); size == 0 {
			size = len(text)
		}
		return token{text: ";", inner: text[:size]}, size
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
			end := upTo(text, tag+1, text[:tag+1])
			return token{text: "'", inner: text[tag+1 : end]}, min(len(text), end+tag+1)
		}
	}
	if size = wordSize(text); size > 0 {
		return token{text: text[:size], keyword: strings.ToUpper(text[:size])}, size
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
