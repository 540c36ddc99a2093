package ast_test

import (
	"fmt"

	"curfew/ast"
	"curfew/grammar"
)

// Each node's span leads back to the text that it was parsed from.
func Example() {
	const text = "cd web && npm i left-pad"
	command, _, _ := grammar.Bash(text).Next(grammar.BashConfig{Budget: new(grammar.Budget)})
	install := command.(*ast.Chain).Links[0].Command.(*ast.Call)
	for _, word := range install.Args {
		fmt.Println(word.Start, text[word.Start:word.End])
	}
	// Output:
	// 10 npm
	// 14 i
	// 16 left-pad
}
