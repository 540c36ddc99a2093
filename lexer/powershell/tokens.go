package powershell

import (
	"strings"
	"sync"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
)

// The types of token. One whose name ends in Open is matched by a Close.
const (
	// Values.
	Bare       plexer.TokenType = iota // a word with no quote or expansion
	Text                               // text that was quoted or escaped, decoded
	Number                             // as written
	Variable                           // $env:PATH, without the $
	Type                               // [int] as a value, without the brackets
	StringOpen                         // text with expansions: its parts follow
	ParenOpen                          // ( $( @(
	TableOpen                          // @{
	BlockOpen                          // {
	Close

	// Operators, in lower case and with a plain dash.
	Attribute // [int] or [Alias('n')] before what it applies to
	Unary
	Binary
	Increment // ++ or -- after a value
	Member    // . or ::
	CallOpen  // ( after the name of a method or an attribute
	IndexOpen // [ after a value
	Comma
	Question
	Colon
	Assign // = and += and their kin

	// Commands.
	Command   // & or . before a command, or else empty
	Parameter // -Name, or -Name: before its value
	Splat     // @name, without the @
	Verbatim  // the text after --%
	Redirect  // > 2>> *> before a file
	Merge     // 2>&1
	Pipe
	AndOr
	Ampersand
	Separator // ; or a line end after a statement, or a comma that makes no list

	// Keywords.
	If
	ElseIf
	Else
	Label // :name before a loop
	While // also until
	Do
	For
	ForEach
	In
	Switch
	Try
	Catch
	Finally
	Trap
	Function // also filter
	Param
	Section // begin, process, end, clean or dynamicparam
	Jump    // return, exit, throw, break or continue
	Class   // also enum, data and configuration
)

// tokenNames follows the order of the constants.
const tokenNames = `Bare Text Number Variable Type StringOpen ParenOpen TableOpen BlockOpen Close Attribute Unary Binary
	Increment Member CallOpen IndexOpen Comma Question Colon Assign Command Parameter Splat Verbatim Redirect Merge Pipe AndOr
	Ampersand Separator If ElseIf Else Label While Do For ForEach In Switch Try Catch Finally Trap Function Param Section Jump Class`

// Definition returns the lexer for participle.
func Definition() *lexer.Definition { return definition() }

var definition = sync.OnceValue(func() *lexer.Definition {
	names := make(map[string]plexer.TokenType, Class+1)
	for kind, name := range strings.Fields(tokenNames) {
		names[name] = plexer.TokenType(kind)
	}
	return &lexer.Definition{Names: names, Scan: func(text string) ([]plexer.Token, error) {
		return Script(text, new(lexer.Budget))
	}}
})

// isBinaryWord reports whether -word is an operator between two values.
func isBinaryWord(word string) bool {
	switch word {
	case "and", "or", "xor", "band", "bor", "bxor", "shl", "shr", "f", "join", "is", "isnot", "as":
		return true
	}
	return isComparison(word) || word != "" && (word[0] == 'c' || word[0] == 'i') && isComparison(word[1:])
}

func isComparison(word string) bool {
	switch word {
	case "eq", "ne", "gt", "ge", "lt", "le", "like", "notlike", "match", "notmatch", "replace", "split",
		"contains", "notcontains", "in", "notin":
		return true
	}
	return false
}

func isUnaryWord(word string) bool {
	switch word {
	case "not", "bnot", "join", "split", "isplit", "csplit":
		return true
	}
	return false
}
