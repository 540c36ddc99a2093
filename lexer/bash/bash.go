// Package bash is the lexer of bash and of POSIX sh.
//
// What a piece of shell text means depends on where it stands: "done" is
// reserved only where a command may start, ")" may end a pattern, a subshell or
// a substitution, and a heredoc's body lies lines away from its operator. The
// lexer follows just enough of the syntax to settle all that, expands aliases,
// and drops the line ends that end no command. Whether the tokens make a
// well-formed command is left to the grammar.
package bash

import (
	"slices"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
	"curfew/lexer/internal/fault"
)

// A Config is the state of the shell that decides how text is read.
type Config struct {
	POSIX   bool // leave out bash's extensions
	ExtGlob bool // @(a|b) and its kin are patterns
	// Alias returns the text of an alias. It may be nil.
	Alias  func(name string) (text string, ok bool)
	Budget *lexer.Budget
}

// Command returns the tokens of the next complete command, which is as much as
// the shell reads before it runs anything, and the input that is left. It
// returns no tokens where only blanks and comments are left. The error is a
// [*lexer.SyntaxError] or a [lexer.LimitError].
func Command(input Input, config Config) (tokens []plexer.Token, rest Input, err error) {
	s := scanner{Input: input, Config: config, tokens: make([]plexer.Token, 0, 16)}
	err = s.run(func() { s.commands(endAtLineEnd) })
	return s.tokens, s.Input, err
}

// Text returns the tokens of one word for the text of a [Template] token. Only
// $, ` and \ are special in it.
func Text(text string, config Config) (tokens []plexer.Token, err error) {
	s := scanner{Input: NewInput(text), Config: config}
	err = s.run(func() {
		s.emit(WordOpen, "", 0)
		s.parts(inTemplate)
		s.emit(Close, "", s.offset())
	})
	return s.tokens, err
}

type scanner struct {
	Input
	Config
	tokens   []plexer.Token
	heredocs []heredoc // those whose bodies start at the next line end, in the order of their tokens
}

// run turns the panics that end a scan into its error.
func (s *scanner) run(scan func()) (err error) {
	depth, start := s.Budget.Depth(), s.Remaining()
	defer func() {
		s.Budget.Unwind(depth)
		err = fault.Of(recover())
	}()
	scan()
	s.Budget.SpendBytes(max(start-s.Remaining(), 0))
	return nil
}

func (s *scanner) fail(message string) {
	panic(&lexer.SyntaxError{Offset: s.offset(), Message: message})
}

// emit adds a token that runs from start to the present position.
func (s *scanner) emit(kind plexer.TokenType, value string, start int) {
	s.Budget.SpendToken(len(s.tokens))
	s.tokens = append(s.tokens, lexer.NewToken(kind, value, start, s.endOffset()))
}

// collapse replaces the tokens from index first on with a single one.
func (s *scanner) collapse(first int, kind plexer.TokenType, value string) {
	s.tokens[first] = lexer.NewToken(kind, value, s.tokens[first].Pos.Offset, s.endOffset())
	s.tokens = s.tokens[:first+1]
	s.forgetHeredocs(first)
}

// forgetHeredocs drops the heredocs whose tokens, from index first on, are gone.
func (s *scanner) forgetHeredocs(first int) {
	for n := len(s.heredocs); n > 0 && s.heredocs[n-1].token >= first; n-- {
		s.heredocs = slices.Clip(s.heredocs[:n-1])
	}
}

// attempt runs scan, and takes it all back if scan returns false or meets a
// syntax error. What is taken back has still been paid for, which bounds
// attempts within attempts.
func (s *scanner) attempt(scan func() bool) (kept bool) {
	before, depth := *s, s.Budget.Depth()
	defer func() {
		fault := recover()
		if _, isSyntax := fault.(*lexer.SyntaxError); fault != nil && !isSyntax {
			panic(fault)
		}
		if !kept {
			s.Budget.SpendBytes(max(before.Remaining()-s.Remaining(), 0))
			s.Budget.Unwind(depth)
			before.tokens = s.tokens[:len(before.tokens)]
			*s = before
		}
	}()
	return scan()
}

func (s *scanner) last() *plexer.Token { return &s.tokens[len(s.tokens)-1] }

// withoutAliases scans text in which aliases are left as they are.
func (s *scanner) withoutAliases(scan func()) {
	alias := s.Alias
	s.Alias = nil
	scan()
	s.Alias = alias
}
