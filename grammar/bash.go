package grammar

import (
	"curfew/ast"
	"curfew/grammar/internal/bash"
	bashlexer "curfew/lexer/bash"
)

// BashConfig is the state of the shell that decides how bash or POSIX sh is read.
type BashConfig = bashlexer.Config

// A BashScript is bash or POSIX sh text that is yet to be parsed. It is a
// value, so the same place can be read under several configurations.
type BashScript struct{ input bashlexer.Input }

// Bash returns the start of a script.
func Bash(text string) BashScript { return BashScript{bashlexer.NewInput(text)} }

// Rest returns the text that is left.
func (s BashScript) Rest() string { return s.input.Rest() }

// Next parses one complete command, and returns it with the rest of the script.
// The command is nil where only blanks and comments were left. The error is a
// [*SyntaxError] or a [LimitError].
func (s BashScript) Next(config BashConfig) (command ast.Command, rest BashScript, err error) {
	tokens, input, err := bashlexer.Command(s.input, config)
	if err == nil && len(tokens) > 0 {
		command, err = bash.Command(tokens)
	}
	if err != nil {
		return nil, s, err
	}
	return command, BashScript{input}, nil
}

// BashTemplate parses the text of an [ast.Template].
func BashTemplate(text string, config BashConfig) (*ast.Word, error) {
	tokens, err := bashlexer.Text(text, config)
	if err != nil {
		return nil, err
	}
	return bash.Word(tokens)
}
