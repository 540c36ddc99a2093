// Package grammar parses shell text into the tree of package ast.
//
// A shell parses one complete command, runs it, and only then parses the next,
// so what a command does (an alias, say) changes how later text is read. The
// parsers here work the same way: each call yields one complete command, under
// the settings that the caller gives for it.
package grammar

import (
	"curfew/lexer"
)

// A Budget bounds the work of reading one command and all that is nested in it.
type Budget = lexer.Budget

// The errors of a parser.
type (
	// A SyntaxError says why the shell would refuse a command.
	SyntaxError = lexer.SyntaxError
	// A LimitError says which limit of a [Budget] was passed.
	LimitError = lexer.LimitError
)
