package cmd

import (
	"strings"
)

// sequence scans commands and the operators between them, up to the end of the
// line, of the block or of a branch.
func (s *scanner) sequence() {
	s.Budget.Descend()
	defer s.Budget.Ascend()
	for {
		s.command()
		switch s.skipDelimiters(); {
		case strings.HasPrefix(s.rest(), "&&"):
			s.take(And, 2)
		case strings.HasPrefix(s.rest(), "||"):
			s.take(Or, 2)
		case s.peek() == '&':
			s.take(Ampersand, 1)
		case s.peek() == '|':
			s.take(Pipe, 1)
		default:
			return
		}
	}
}

// command scans one command, if there is one.
func (s *scanner) command() {
	for s.skipDelimiters(); s.peek() == '@' || s.atRedirect(); s.skipDelimiters() {
		if s.peek() == '@' {
			s.at++
		} else {
			s.redirect()
		}
	}
	start := s.offset()
	switch c := s.peek(); {
	case c == '(':
		s.block()
		return
	case c == ':', c == ')' && s.blocks == 0:
		s.remark(start)
		return
	}
	if s.keyword(If, "if") {
		s.ifClause()
		return
	}
	if s.keyword(For, "for") {
		s.forLoop()
		return
	}
	switch name := s.word("("); {
	case strings.EqualFold(name, "rem") && s.peek() != '(':
		s.remark(start)
	case name != "":
		s.emit(Word, name, start)
		s.arguments()
	}
}

func (s *scanner) remark(start int) {
	s.at += strings.IndexByte(s.rest(), '\n')
	s.emit(Remark, "", start)
}

// arguments scans the rest of a simple command. Its delimiters are kept, since
// each program splits its own command line.
func (s *scanner) arguments() {
	for {
		from := s.at
		s.skipDelimiters()
		text, start := s.line[from:s.at], s.offset()
		if !s.atRedirect() || s.at == from && s.peek() != '<' && s.peek() != '>' {
			text += s.word("")
		}
		if text != "" {
			s.emit(Argument, text, start)
		}
		if s.atRedirect() {
			s.redirect()
		} else if !isDelimiter(s.peek()) {
			return
		}
	}
}

func (s *scanner) block() {
	s.take(LParen, 1)
	s.blocks++
	for first := true; s.skipLineEnds() != ')'; first = false {
		if !first {
			s.emit(LineEnd, "\n", s.offset())
		}
		if s.sequence(); s.peek() != '\n' && s.peek() != ')' {
			s.unexpected()
		}
	}
	s.blocks--
	s.take(RParen, 1)
	for s.skipDelimiters(); s.atRedirect(); s.skipDelimiters() {
		s.redirect()
	}
}

// skipLineEnds moves to the next thing inside parentheses, and returns its first byte.
func (s *scanner) skipLineEnds() byte {
	for s.skipDelimiters(); s.peek() == '\n'; s.skipDelimiters() {
		if !s.pastLineEnd() {
			s.fail("a parenthesis is not closed")
		}
	}
	return s.peek()
}

// atRedirect reports whether a redirection starts here, at the start of a word.
func (s *scanner) atRedirect() bool {
	c := s.peek()
	if '0' <= c && c <= '9' {
		c = s.line[s.at+1]
	}
	return c == '<' || c == '>'
}

func (s *scanner) redirect() {
	rest := s.rest()
	width := strings.IndexAny(rest, "<>") + 1
	if strings.HasPrefix(rest[width-1:], ">>") {
		width++
	}
	if rest[width] == '&' {
		width++
	}
	s.take(Redirect, width)
	s.operand()
}

// operand scans a word that must be there.
func (s *scanner) operand() {
	s.skipDelimiters()
	start := s.offset()
	text := s.word("")
	if text == "" {
		s.unexpected()
	}
	s.emit(Word, text, start)
}

// word scans up to a delimiter, an operator or one of stops.
func (s *scanner) word(stops string) string {
	var text strings.Builder
	for quoted := false; ; s.at++ {
		switch c := s.peek(); {
		case c == '\n':
			return text.String()
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '^':
			// At the end of a line, a caret escapes the first character of the next.
			if s.at++; s.peek() == '\n' && !s.pastLineEnd() {
				return text.String()
			}
			if s.peek() == '\n' {
				if !s.pastLineEnd() {
					return text.String()
				}
				text.WriteByte('\n')
				s.at--
				continue
			}
		case isDelimiter(c), c == '&', c == '|', c == '<', c == '>', c == ')' && s.blocks > 0, strings.IndexByte(stops, c) >= 0:
			return text.String()
		}
		text.WriteByte(s.peek())
	}
}
