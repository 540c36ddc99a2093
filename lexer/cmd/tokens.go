package cmd

import (
	"strings"
	"sync"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
)

// The types of token. Text keeps its quotes, and has lost the carets that escape.
const (
	Word     plexer.TokenType = iota // a command's name, an operand or a file
	Argument                         // a word after a command's name, with the delimiters before it
	Remark                           // rem, a label or a stray ")", with the rest of its line
	Redirect                         // < > >> <& >&, with the digit before it

	Ampersand // &
	And       // &&
	Or        // ||
	Pipe      // |
	LParen
	RParen
	LineEnd // between two commands of a block

	If
	IgnoreCase // /i
	Not
	Unary  // exist, defined, errorlevel or cmdextversion, in lower case
	Binary // ==, or equ and its kin in lower case
	Else

	For
	Switch   // /d, /f, /l or /r, as its letter in lower case
	Variable // %i, as its letter
	In
	Do
)

// Definition returns the lexer as participle takes it.
func Definition() *lexer.Definition { return definition() }

var definition = sync.OnceValue(func() *lexer.Definition {
	names := map[string]plexer.TokenType{}
	for kind, name := range strings.Fields(`Word Argument Remark Redirect Ampersand And Or Pipe LParen RParen LineEnd
		If IgnoreCase Not Unary Binary Else For Switch Variable In Do`) {
		names[name] = plexer.TokenType(kind)
	}
	return &lexer.Definition{Names: names, Scan: func(text string) ([]plexer.Token, error) {
		tokens, _, err := Command(text, 0, Config{Budget: new(lexer.Budget)})
		return tokens, err
	}}
})
