package oracle

import (
	"slices"

	plexer "github.com/alecthomas/participle/v2/lexer"
)

const terminalPrefix = "token "

// Terminals names a lexer's kinds of token. Each grammar is LL(1), so each of its
// productions and alternatives starts with a token of its own.
func Terminals(definition plexer.Definition, absent ...plexer.TokenType) (names []string) {
	for name, kind := range definition.Symbols() {
		if kind != plexer.EOF && !slices.Contains(absent, kind) {
			names = append(names, terminalPrefix+name)
		}
	}
	slices.Sort(names)
	return names
}

// TerminalsOf names the kind of each token as [Terminals] does.
func TerminalsOf(definition plexer.Definition, tokens []plexer.Token) (names []string) {
	kinds := plexer.SymbolsByRune(definition)
	for _, token := range tokens {
		names = append(names, terminalPrefix+kinds[token.Type])
	}
	return names
}
