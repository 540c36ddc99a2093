// Package powershell is the lexer of PowerShell 5.1 and 7.
//
// PowerShell reads text in two modes. Among a command's arguments, 1+2 is a
// word; in an expression it is a sum. Which mode holds depends on how the
// statement began and on every bracket since, so the lexer follows the syntax
// far enough to know. It also tells keywords from commands and casts from types,
// and drops the line ends that end no statement.
//
// Where the versions differ, or where PowerShell refuses something whose
// meaning is plain, the lexer accepts it: that can only find more commands.
package powershell

import (
	"strings"
	"unicode"
	"unicode/utf8"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
	"curfew/lexer/internal/fault"
)

// Script returns the tokens of a whole script. The error is a
// [*lexer.SyntaxError] or a [lexer.LimitError].
func Script(text string, budget *lexer.Budget) ([]plexer.Token, error) {
	s := scanner{text: text, budget: budget, tokens: make([]plexer.Token, 0, 16)}
	return s.run(func() {
		if s.body(); s.peek() != end {
			s.unexpected()
		}
	})
}

// Template returns the tokens of text that is expanded as if in double quotes.
func Template(text string, budget *lexer.Budget) ([]plexer.Token, error) {
	s := scanner{text: text, budget: budget}
	return s.run(func() {
		w := s.beginWord()
		for s.peek() != end {
			w.expandable()
		}
		w.finish(Text)
	})
}

type scanner struct {
	text   string
	at     int
	budget *lexer.Budget
	tokens []plexer.Token
}

// run turns the panics that end a scan into its error.
func (s *scanner) run(scan func()) (tokens []plexer.Token, err error) {
	depth := s.budget.Depth()
	defer func() {
		s.budget.Unwind(depth)
		err = fault.Of(recover())
	}()
	s.budget.SpendBytes(len(s.text))
	scan()
	return s.tokens, nil
}

func (s *scanner) fail(message string) { panic(&lexer.SyntaxError{Offset: s.at, Message: message}) }

func (s *scanner) unexpected() {
	switch r := s.peek(); {
	case r == end:
		s.fail("the command is not finished")
	case isLineEnd(r):
		s.fail("unexpected end of line")
	default:
		s.fail("unexpected " + string(r))
	}
}

// end is what peek returns when no text is left.
const end rune = -1

func (s *scanner) rest() string { return s.text[s.at:] }

func (s *scanner) peek() rune { return s.runeAt(s.at) }

func (s *scanner) runeAt(offset int) rune {
	if offset >= len(s.text) {
		return end
	}
	r, _ := utf8.DecodeRuneInString(s.text[offset:])
	return r
}

// second returns the character after the next one.
func (s *scanner) second() rune {
	_, size := utf8.DecodeRuneInString(s.rest())
	return s.runeAt(s.at + size)
}

// next moves past one character, and returns it as it is written.
func (s *scanner) next() string {
	_, size := utf8.DecodeRuneInString(s.rest())
	s.at += size
	return s.text[s.at-size : s.at]
}

func (s *scanner) has(prefix string) bool { return strings.HasPrefix(s.rest(), prefix) }

// span returns the characters from offset on that pass a test.
func (s *scanner) span(offset int, test func(rune) bool) string {
	rest := s.text[offset:]
	if size := strings.IndexFunc(rest, func(r rune) bool { return !test(r) }); size >= 0 {
		rest = rest[:size]
	}
	s.budget.Spend(len(rest) / 32)
	return rest
}

// emit adds a token that runs from start to the present position.
func (s *scanner) emit(kind plexer.TokenType, value string, start int) {
	s.budget.SpendToken(len(s.tokens))
	s.tokens = append(s.tokens, lexer.NewToken(kind, value, start, s.at))
}

// take makes a token of the next size bytes.
func (s *scanner) take(kind plexer.TokenType, size int) {
	s.at += size
	s.emit(kind, s.text[s.at-size:s.at], s.at-size)
}

// accept makes a token of some text, if that is what follows.
func (s *scanner) accept(kind plexer.TokenType, text string) bool {
	found := s.has(text)
	if found {
		s.take(kind, len(text))
	}
	return found
}

// expect is accept for text that must follow, on this line or a later one.
func (s *scanner) expect(kind plexer.TokenType, text string) {
	if s.skipLines(); !s.accept(kind, text) {
		s.unexpected()
	}
}

// enclosed scans what stands between two brackets.
func (s *scanner) enclosed(kind plexer.TokenType, open, shut string, inside func()) {
	s.budget.Descend()
	s.expect(kind, open)
	s.skipLines()
	inside()
	s.expect(Close, shut)
	s.budget.Ascend()
}

// skipBlanks moves past blanks, comments and escaped line ends.
func (s *scanner) skipBlanks() {
	for {
		switch r := s.peek(); {
		case isBlank(r):
			s.next()
		case r == '`' && (isBlank(s.second()) || isLineEnd(s.second())):
			if s.next(); s.next() == "\r" && s.has("\n") {
				s.next()
			}
		case r == '#':
			s.at += len(s.span(s.at, func(r rune) bool { return !isLineEnd(r) }))
		case s.has("<#"):
			size := strings.Index(s.text[s.at+len("<#"):], "#>")
			if size < 0 {
				s.fail("a comment is not closed")
			}
			s.at += size + len("<##>")
		default:
			return
		}
	}
}

// skipLines is skipBlanks, and moves past line ends too.
func (s *scanner) skipLines() {
	for s.skipBlanks(); isLineEnd(s.peek()); s.skipBlanks() {
		s.at++
	}
}

// ahead moves past line ends only if what follows them passes a test.
func (s *scanner) ahead(test func() bool) bool {
	start := s.at
	if s.skipLines(); test() {
		return true
	}
	s.budget.SpendBytes(s.at - start)
	s.at = start
	return false
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func isBlank(r rune) bool { return !isLineEnd(r) && unicode.IsSpace(r) }

// PowerShell takes the quotes and dashes of word processors for plain ones.

func isSingleQuote(r rune) bool { return r == '\'' || '‘' <= r && r <= '‛' }

func isDoubleQuote(r rune) bool { return r == '"' || '“' <= r && r <= '„' }

func isQuote(r rune) bool { return isSingleQuote(r) || isDoubleQuote(r) }

func isDash(r rune) bool { return r == '-' || '–' <= r && r <= '―' }

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isNamePart also holds for NUL, which stands for text that is not known.
func isNamePart(r rune) bool { return r == '_' || r == 0 || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isOneOf(r rune, set string) bool { return r != end && strings.ContainsRune(set, r) }

// endsWord reports whether a character ends an unquoted word.
func endsWord(r rune) bool { return r == end || unicode.IsSpace(r) || isOneOf(r, "&(),;{|}") }
