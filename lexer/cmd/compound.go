package cmd

import (
	"strings"
	"unicode/utf8"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

// keyword scans one of some words, in any case and with any carets in it, and
// reports whether it was there.
func (s *scanner) keyword(kind plexer.TokenType, words ...string) bool {
	s.skipDelimiters()
	for _, word := range words {
		width := spelling(s.rest(), word)
		if width == 0 {
			continue
		}
		next := s.line[s.at+width]
		opens := next == '(' && (kind == In || kind == Do || kind == Else)
		switches := next == '/' && (kind == If || kind == For || kind == Switch) || next == '"' && kind == Switch
		if isDelimiter(next) || next == '\n' || opens || switches || next == '^' && s.line[s.at+width+1] == '\n' && s.continues(width) {
			start := s.offset()
			s.at += width
			s.emit(kind, strings.TrimPrefix(word, "/"), start)
			return true
		}
	}
	return false
}

// continues reports whether the line after a final caret starts with a blank.
func (s *scanner) continues(width int) bool {
	return s.at+width+2 == len(s.line) && s.next < len(s.text) && isDelimiter(s.text[s.next])
}

// spelling returns how many bytes at the start of text spell a lower-case word, or 0.
func spelling(text, word string) (width int) {
	for i := range len(word) {
		if text[width] == '^' {
			width++
		}
		c := text[width]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		if width++; c != word[i] {
			return 0
		}
	}
	return width
}

// skipContinuations also moves over a caret that carries a header on to an indented line.
func (s *scanner) skipContinuations() {
	for s.skipDelimiters(); strings.HasPrefix(s.rest(), "^\n") && s.continues(0); s.skipDelimiters() {
		s.load()
	}
}

// ifClause scans what follows "if".
func (s *scanner) ifClause() {
	s.keyword(IgnoreCase, "/i")
	s.keyword(Not, "not")
	s.keyword(IgnoreCase, "/i")
	// A parenthesis in an operand closes no block: if (%1)==() is an old idiom.
	blocks := s.blocks
	s.blocks = 0
	if !s.keyword(Unary, "exist", "defined", "errorlevel", "cmdextversion") {
		s.operand()
		s.comparison()
	}
	s.operand()
	s.blocks = blocks
	s.body()
	if s.keyword(Else, "else") {
		s.body()
	}
}

func (s *scanner) body() {
	s.skipContinuations()
	s.sequence()
}

func (s *scanner) comparison() {
	for s.peek() != '=' && isDelimiter(s.peek()) {
		s.at++
	}
	if strings.HasPrefix(s.rest(), "==") {
		s.take(Binary, 2)
	} else if !s.keyword(Binary, "equ", "neq", "lss", "leq", "gtr", "geq") {
		s.fail("if has no comparison")
	}
}

// forLoop scans what follows "for".
func (s *scanner) forLoop() {
	for !s.variable() {
		if !s.keyword(Switch, "/d", "/f", "/l", "/r") {
			s.operand()
		}
	}
	if s.skipContinuations(); !s.keyword(In, "in") {
		s.fail("for has no in")
	}
	if s.skipContinuations(); s.peek() != '(' {
		s.unexpected()
	}
	s.take(LParen, 1)
	for s.blocks++; s.skipLineEnds() != ')'; {
		s.operand()
	}
	s.blocks--
	s.take(RParen, 1)
	if s.skipContinuations(); !s.keyword(Do, "do") {
		s.fail("for has no do")
	}
	s.body()
}

// variable scans the variable of a loop, and reports whether it was there.
func (s *scanner) variable() bool {
	if s.skipContinuations(); s.peek() != '%' {
		return false
	}
	start := s.offset()
	letter := s.word("")[1:]
	if utf8.RuneCountInString(letter) != 1 {
		s.fail("the variable of for is not one character")
	}
	s.emit(Variable, letter, start)
	return true
}
