package pwsh

import (
	"os"

	"curfew/grammar"
)

// A Verdict holds each parser's complaint about a text, or "" where the parser accepts it.
type Verdict struct{ Text, Shell, Curfew string }

// Parse gives texts to PowerShell's parser and to curfew's. Nothing is run.
func Parse(texts []string) ([]Verdict, error) {
	dir, err := os.MkdirTemp("", "curfew-pwsh-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	parser, err := startDriver(dir, "parse.ps1", nil)
	if err != nil {
		return nil, err
	}
	defer parser.close()
	verdicts := make([]Verdict, len(texts))
	for i, text := range texts {
		verdicts[i].Text = text
		if verdicts[i].Shell, err = parser.ask(text); err != nil {
			return nil, err
		}
		budget := new(grammar.Budget)
		budget.Fit(len(text))
		if _, err := grammar.PowerShell(text, budget); err != nil {
			verdicts[i].Curfew = err.Error()
		}
	}
	return verdicts, nil
}
