package grammar

import (
	"curfew/ast"
	"curfew/grammar/internal/powershell"
	pslexer "curfew/lexer/powershell"
)

// PowerShell parses a whole script, as PowerShell does before it runs any of it.
// The error is a [*SyntaxError] or a [LimitError].
func PowerShell(text string, budget *Budget) (*ast.ScriptBlock, error) {
	tokens, err := pslexer.Script(text, budget)
	if err != nil {
		return nil, err
	}
	return powershell.Script(tokens, ast.Span{End: len(text)})
}

// PowerShellTemplate parses text as if it stood in double quotes.
func PowerShellTemplate(text string, budget *Budget) (ast.Part, error) {
	tokens, err := pslexer.Template(text, budget)
	if err != nil {
		return nil, err
	}
	return powershell.Value(tokens)
}
