// Package cmd is the grammar of cmd.exe, and its lowering to the shared tree.
//
// The productions are the structs with parser tags. This file holds the
// nonterminals that choose among them by the next token.
package cmd

import (
	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/grammar/internal/rule"
	token "curfew/lexer/cmd"
)

// Command parses the tokens of a complete command.
func Command(tokens []plexer.Token) (ast.Command, error) {
	var parsed commands
	if err := rule.All(tokens, parsed.Parse); err != nil {
		return nil, err
	}
	return parsed.Command, nil
}

var (
	sequenceRule rule.Rule[sequence, ast.Command]
	simpleRule   rule.Rule[simple, ast.Command]
	blockRule    rule.Rule[block, ast.Command]
	ifRule       rule.Rule[ifClause, ast.Command]
	forRule      rule.Rule[forLoop, ast.Command]
	redirectRule rule.Rule[redirection, *ast.Redirect]
)

// commands is a sequence, wherever a production has one.
type commands struct{ ast.Command }

func (c *commands) Parse(tokens *plexer.PeekingLexer) (err error) {
	c.Command, err = sequenceRule.Parse(token.Definition, tokens)
	return err
}

// A command is one command of a pipeline.
type command struct{ ast.Command }

func (c *command) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch tokens.Peek().Type {
	case token.Word, token.Redirect, token.LParen, token.Remark:
		c.Command, err = simpleRule.Parse(token.Definition, tokens)
	case token.If:
		c.Command, err = ifRule.Parse(token.Definition, tokens)
	case token.For:
		c.Command, err = forRule.Parse(token.Definition, tokens)
	default:
		err = participle.NextMatch
	}
	return err
}

// An element is a word, a redirection, a block or a remark.
type element struct{ ast.Node }

func (e *element) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch tokens.Peek().Type {
	case token.Word, token.Argument:
		e.Node = wordOf(tokens.Next())
	case token.Redirect:
		e.Node, err = redirectRule.Parse(token.Definition, tokens)
	case token.LParen:
		e.Node, err = blockRule.Parse(token.Definition, tokens)
	case token.Remark:
		e.Node = &ast.List{Span: rule.SpanOf(tokens.Next())}
	default:
		err = participle.NextMatch
	}
	return err
}

func wordOf(t *plexer.Token) *ast.Word {
	span := rule.SpanOf(t)
	return &ast.Word{Span: span, Parts: []ast.Part{&ast.Literal{Span: span, Text: t.Value}}}
}

func wordsOf(tokens []plexer.Token) []*ast.Word {
	words := make([]*ast.Word, len(tokens))
	for i := range tokens {
		words[i] = wordOf(&tokens[i])
	}
	return words
}
