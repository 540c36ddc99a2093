package bash

import (
	"strings"
	"sync"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
)

// The types of token. One whose name ends in Open is matched by a Close.
const (
	// Words.
	Word       plexer.TokenType = iota // a whole word with no quote or expansion
	WordOpen                           // any other word: its parts follow
	Literal                            // unquoted text
	Quoted                             // text that was quoted or escaped, decoded
	Template                           // text that is expanded only when the command runs
	Variable                           // $name
	Backquote                          // a command that is parsed only when it runs
	Deferred                           // likewise, inside <( ) or >( )
	QuoteOpen                          // "
	ParamOpen                          // ${, with ! or # as its value
	SubstOpen                          // $( <( >(
	ArithOpen                          // $((
	IndexOpen                          // [
	ArrayOpen                          // ( after =
	Misprinted                         // before the Close of a substitution in which a ; follows a heredoc
	Close
	Name     // of a parameter, a loop variable or a function; before the word that names a coprocess
	Operator // inside ${ }, or the = of an assignment
	Assign   // the name that an assignment sets

	// Redirections.
	Descriptor // 2 or {name} before an operator
	Redirect   // < > >> and the rest
	Heredoc    // the whole body of a heredoc with a quoted delimiter

	// Operators.
	Separator // ; & or a line end, after a command
	AndOr     // && ||
	Pipe      // | |&
	LParen
	RParen
	Parens      // () after a function's name
	LooseParens // likewise in POSIX sh, where the body may be any command
	CaseEnd     // ;; ;& ;;&
	ArithStart  // (( as a command, matched by a Close
	Nothing     // the missing command of a lone ! or time

	// Inside [[ ]].
	Unary  // -f
	Binary // ==

	// Reserved words.
	Bang
	Time
	If
	Then
	Elif
	Else
	Fi
	While // also until
	For   // also select
	In
	Do
	Done
	Case
	Esac
	Function
	Coproc
	LBrace
	RBrace
	TestStart // [[
	TestEnd   // ]]
)

// tokenNames follows the order of the constants.
const tokenNames = `Word WordOpen Literal Quoted Template Variable Backquote Deferred QuoteOpen ParamOpen SubstOpen
	ArithOpen IndexOpen ArrayOpen Misprinted Close Name Operator Assign Descriptor Redirect Heredoc Separator AndOr Pipe
	LParen RParen Parens LooseParens CaseEnd ArithStart Nothing Unary Binary Bang Time If Then Elif Else Fi While For In
	Do Done Case Esac Function Coproc LBrace RBrace TestStart TestEnd`

// Definition returns the lexer for participle.
func Definition() *lexer.Definition { return definition() }

var definition = sync.OnceValue(func() *lexer.Definition {
	names := make(map[string]plexer.TokenType, TestEnd+1)
	for kind, name := range strings.Fields(tokenNames) {
		names[name] = plexer.TokenType(kind)
	}
	return &lexer.Definition{Names: names, Scan: scanAll}
})

func scanAll(text string) ([]plexer.Token, error) {
	var all []plexer.Token
	config := Config{Budget: new(lexer.Budget)}
	for input := NewInput(text); !input.Done(); {
		tokens, rest, err := Command(input, config)
		if err != nil {
			return nil, err
		}
		all, input = append(all, tokens...), rest
	}
	return all, nil
}

// reservedWord returns the type of a word that is reserved where a command starts.
func reservedWord(word string, posix bool) (plexer.TokenType, bool) {
	switch word {
	case "!":
		return Bang, true
	case "{":
		return LBrace, true
	case "}":
		return RBrace, true
	case "if":
		return If, true
	case "then":
		return Then, true
	case "elif":
		return Elif, true
	case "else":
		return Else, true
	case "fi":
		return Fi, true
	case "while", "until":
		return While, true
	case "for":
		return For, true
	case "in":
		return In, true
	case "do":
		return Do, true
	case "done":
		return Done, true
	case "case":
		return Case, true
	case "esac":
		return Esac, true
	case "select":
		return For, !posix
	case "time":
		return Time, !posix
	case "function":
		return Function, !posix
	case "coproc":
		return Coproc, !posix
	case "[[":
		return TestStart, !posix
	case "]]":
		return TestEnd, !posix
	}
	return 0, false
}
