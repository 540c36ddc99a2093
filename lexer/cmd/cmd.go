// Package cmd is the lexer of cmd.exe.
//
// cmd reads a line in phases. It first fills in %NAME%, so a value may hold
// syntax. Only then does it look at carets, quotes and operators. The lexer does
// both, a line at a time, and reads on for as long as a block is open. What cmd
// does later (loop variables, !NAME!, splitting arguments) is left in the text.
package cmd

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
	"curfew/lexer/internal/fault"
)

// Delimiters are the characters that separate words.
const Delimiters = " \t,;=\v\f"

// A Config is the state of the shell that decides how text is read.
type Config struct {
	// Expand is given a line and the offset of a percent sign or a NUL in it. It
	// returns the text that takes the place of the next width bytes, at least
	// one. If it is nil, lines stay as they are.
	Expand func(line string, at int) (text string, width int)
	Budget *lexer.Budget
}

// Command returns the tokens of the complete command that starts at an offset
// of text, and the offset of the next. A blank line has no tokens. The error is
// a [*lexer.SyntaxError] or a [lexer.LimitError].
func Command(text string, offset int, config Config) (tokens []plexer.Token, next int, err error) {
	s := &scanner{input: input{Config: config, text: text, next: offset}}
	depth := config.Budget.Depth()
	defer func() {
		config.Budget.Unwind(depth)
		if err = fault.Of(recover()); err != nil {
			next = s.next
		}
	}()
	if s.load() {
		s.sequence()
		if s.skipDelimiters(); s.peek() != '\n' {
			s.unexpected()
		}
	}
	return s.tokens, s.next, nil
}

type scanner struct {
	input
	tokens []plexer.Token
	blocks int // parentheses that are open
}

// emit adds a token that runs from start to the present position.
func (s *scanner) emit(kind plexer.TokenType, value string, start int) {
	s.Budget.SpendToken(len(s.tokens))
	s.tokens = append(s.tokens, lexer.NewToken(kind, value, start, max(start, s.endOffset())))
}

// take adds a token for the next width bytes.
func (s *scanner) take(kind plexer.TokenType, width int) {
	start := s.offset()
	s.at += width
	s.emit(kind, s.line[s.at-width:s.at], start)
}

func (s *scanner) fail(message string) {
	panic(&lexer.SyntaxError{Offset: s.offset(), Message: message})
}

func (s *scanner) unexpected() {
	if s.peek() == '\n' {
		s.fail("unexpected end of line")
	}
	s.fail("unexpected " + string([]rune(s.rest()[:min(4, len(s.rest()))])[0]))
}

func isDelimiter(c byte) bool { return strings.IndexByte(Delimiters, c) >= 0 }
