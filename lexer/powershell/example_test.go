package powershell_test

import (
	"fmt"

	"curfew/lexer"
	"curfew/lexer/powershell"
)

// Quotes and escapes are gone, and the statement has its end.
func ExampleScript() {
	tokens, _ := powershell.Script("n`pm i ‘left-pad’", new(lexer.Budget))
	for _, token := range tokens {
		if token.Value != "" {
			fmt.Printf("%q ", token.Value)
		}
	}
	// Output: "npm" "i" "left-pad" ";"
}
