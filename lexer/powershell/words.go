package powershell

import (
	"strconv"
	"strings"
	"unicode"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// A wordScan gathers a string or an unquoted word. That is one token, until an
// expansion turns up in it.
type wordScan struct {
	*scanner
	start   int
	pending strings.Builder
	opened  bool
}

func (s *scanner) beginWord() *wordScan { return &wordScan{scanner: s, start: s.at} }

func (w *wordScan) keep() { w.pending.WriteString(w.next()) }

// flush emits the text so far as a part of a string with expansions.
func (w *wordScan) flush() {
	if !w.opened {
		w.emit(StringOpen, "", w.start)
		w.opened = true
	}
	if w.pending.Len() > 0 {
		w.emit(Text, w.pending.String(), w.start)
		w.pending.Reset()
	}
}

func (w *wordScan) finish(kind plexer.TokenType) {
	if !w.opened {
		w.emit(kind, w.pending.String(), w.start)
		return
	}
	w.flush()
	w.emit(Close, "", w.at)
}

// bareWord scans a word that starts with no quote, though it may hold some.
func (s *scanner) bareWord() {
	if endsWord(s.peek()) {
		s.unexpected()
	}
	w := s.beginWord()
	for !endsWord(s.peek()) {
		switch {
		case isQuote(s.peek()):
			w.inQuotes()
		case s.peek() == '`' && isLineEnd(s.second()):
			w.next()
			w.keep()
		default:
			w.expandable()
		}
	}
	if w.pending.Len() == s.at-w.start {
		w.finish(Bare)
	} else {
		w.finish(Text)
	}
}

// quoted scans a string or a here-string.
func (s *scanner) quoted() {
	w := s.beginWord()
	if s.has("@") {
		w.hereString()
	} else {
		w.inQuotes()
	}
	w.finish(Text)
}

// opening moves past a quote, and returns how to know its end and to read its inside.
func (w *wordScan) opening() (closes func(rune) bool, read func()) {
	single := isSingleQuote(w.peek())
	if w.next(); single {
		return isSingleQuote, w.keep
	}
	return isDoubleQuote, w.expandable
}

func (w *wordScan) inQuotes() {
	for closes, read := w.opening(); ; {
		switch {
		case w.peek() == end:
			w.fail("a string is not closed")
		case !closes(w.peek()):
			read()
		case closes(w.second()):
			w.next()
			w.keep()
		default:
			w.next()
			return
		}
	}
}

func (w *wordScan) hereString() {
	w.next()
	closes, read := w.opening()
	if w.at += len(w.span(w.at, isBlank)); !isLineEnd(w.peek()) {
		w.fail("text follows the start of a here-string on its line")
	}
	for first := true; w.peek() != end; first = false {
		if !isLineEnd(w.peek()) {
			w.hereCharacter(read)
			continue
		}
		lineEnd := w.next()
		if lineEnd == "\r" && w.has("\n") {
			lineEnd += w.next()
		}
		if closes(w.peek()) && w.second() == '@' {
			w.next()
			w.next()
			return
		}
		if !first {
			w.pending.WriteString(lineEnd)
		}
	}
	w.fail("a here-string is not closed")
}

// hereCharacter keeps a backtick from hiding the line end before a here-string's end.
func (w *wordScan) hereCharacter(read func()) {
	if w.peek() == '`' && isLineEnd(w.second()) {
		w.keep()
	} else {
		read()
	}
}

// expandable reads one character, escape or expansion.
func (w *wordScan) expandable() {
	switch {
	case w.has("$("):
		w.flush()
		w.enclosed(ParenOpen, "$(", ")", w.statements)
	case w.has("$") && w.startsVariable():
		w.flush()
		w.variable()
	case w.has("`") && w.second() != end:
		w.pending.WriteString(w.escape())
	default:
		w.keep()
	}
}

// escape moves past a backtick and what it escapes, and returns what they stand for.
func (s *scanner) escape() string {
	s.next()
	if s.has("u{") {
		digits := s.span(s.at+len("u{"), func(r rune) bool { return unicode.Is(unicode.ASCII_Hex_Digit, r) })
		if code, err := strconv.ParseInt(digits, 16, 32); err == nil && s.runeAt(s.at+len("u{")+len(digits)) == '}' {
			s.at += len("u{}") + len(digits)
			return string(rune(code))
		}
	}
	escaped := s.next()
	if i := strings.Index("0abefnrtv", escaped); i >= 0 {
		return "\x00\a\b\x1b\f\n\r\t\v"[i : i+1]
	}
	return escaped
}

// startsVariable reports whether a name follows the $ that is next.
func (s *scanner) startsVariable() bool {
	return isNamePart(s.second()) || isOneOf(s.second(), "{$?^:")
}

func (s *scanner) variable() {
	start := s.at
	s.emit(Variable, s.variableName(), start)
}

// variableName moves past $name or ${name}, and returns the name.
func (s *scanner) variableName() string {
	s.next()
	if isOneOf(s.peek(), "$?^") {
		return s.next()
	}
	if !s.has("{") {
		start := s.at
		for isNamePart(s.peek()) || s.has("?") || s.has(":") && !s.has("::") {
			s.next()
		}
		return s.text[start:s.at]
	}
	var name strings.Builder
	for s.next(); !s.has("}"); {
		switch s.peek() {
		case end:
			s.fail("the name of a variable is not closed")
		case '`':
			name.WriteString(s.escape())
		default:
			name.WriteString(s.next())
		}
	}
	s.next()
	return name.String()
}
