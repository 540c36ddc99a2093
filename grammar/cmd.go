package grammar

import (
	"curfew/ast"
	"curfew/grammar/internal/cmd"
	cmdlexer "curfew/lexer/cmd"
)

type (
	// CmdConfig is the state of the shell that decides how cmd.exe reads text.
	CmdConfig = cmdlexer.Config
	// A CmdLabel is a line of a batch file that goto and call can find.
	CmdLabel = cmdlexer.Label
)

// CmdDelimiters are the characters that separate the words of cmd.exe.
const CmdDelimiters = cmdlexer.Delimiters

// Cmd parses the complete command of cmd.exe that starts at an offset of text,
// and returns it with the offset of the next. The command is nil for a blank
// line. The error is a [*SyntaxError] or a [LimitError].
func Cmd(text string, offset int, config CmdConfig) (command ast.Command, next int, err error) {
	tokens, next, err := cmdlexer.Command(text, offset, config)
	if err != nil || len(tokens) == 0 {
		return nil, next, err
	}
	command, err = cmd.Command(tokens)
	return command, next, err
}

// CmdLabels returns the labels of a batch file, in order.
func CmdLabels(text string) []CmdLabel { return cmdlexer.Labels(text) }

// CmdLabelName returns the name of the label that the argument of a goto stands for.
func CmdLabelName(text string) string { return cmdlexer.LabelName(text) }
