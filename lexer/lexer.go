// Package lexer holds what the lexers of all dialects share: their place in
// participle, the budget that bounds them, and their errors. Each dialect has
// a package of its own below this one.
//
// The lexers are written by hand, and each settles everything about its
// dialect that depends on context. That keeps the grammars LL(1).
package lexer

import (
	"io"

	"github.com/alecthomas/participle/v2/lexer"
)

// NewToken returns a token that covers the bytes from start up to end. A
// participle position has no end, and lines and columns are not needed, so the
// column holds it.
func NewToken(kind lexer.TokenType, value string, start, end int) lexer.Token {
	return lexer.Token{Type: kind, Value: value, Pos: lexer.Position{Offset: start, Column: end}}
}

// Bounds returns the range of bytes that a token from [NewToken] covers.
func Bounds(token *lexer.Token) (start, end int) { return token.Pos.Offset, token.Pos.Column }

// A SyntaxError says why a shell would refuse a command.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// A Definition is a dialect's lexer in the form that participle builds on.
type Definition struct {
	// Names gives each type of token the name that productions use for it.
	Names map[string]lexer.TokenType
	// Scan returns all the tokens of a text.
	Scan func(text string) ([]lexer.Token, error)
}

// Symbols implements participle's lexer.Definition.
func (d *Definition) Symbols() map[string]lexer.TokenType { return d.Names }

// Lex implements participle's lexer.Definition.
func (d *Definition) Lex(_ string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	tokens, err := d.Scan(string(text))
	return Replay(tokens), err
}

// Replay returns a participle lexer that yields tokens and then the end of input.
func Replay(tokens []lexer.Token) lexer.Lexer { return &replay{rest: tokens} }

type replay struct {
	rest []lexer.Token
	end  int
}

func (r *replay) Next() (lexer.Token, error) {
	if len(r.rest) == 0 {
		return NewToken(lexer.EOF, "", r.end, r.end), nil
	}
	token := r.rest[0]
	r.rest = r.rest[1:]
	_, r.end = Bounds(&token)
	return token, nil
}
