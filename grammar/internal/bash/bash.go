// Package bash is the grammar of bash, and its lowering to the shared tree.
// POSIX sh is the same grammar over a lexer that leaves out bash's extensions.
//
// The productions are the structs with parser tags. This file holds the
// nonterminals that choose among them by the next token.
package bash

import (
	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/grammar/internal/rule"
	"curfew/lexer"
	token "curfew/lexer/bash"
)

// Command parses the tokens of a complete command.
func Command(tokens []plexer.Token) (ast.Command, error) {
	var parsed commands
	err := rule.All(tokens, parsed.Parse)
	return parsed.Command, err
}

// Word parses the tokens of one word.
func Word(tokens []plexer.Token) (*ast.Word, error) {
	var parsed word
	err := rule.All(tokens, parsed.Parse)
	return parsed.Word, err
}

var (
	listRule         rule.Rule[list, ast.Command]
	callRule         rule.Rule[call, ast.Command]
	groupRule        rule.Rule[group, ast.Command]
	subshellRule     rule.Rule[subshell, ast.Command]
	ifRule           rule.Rule[ifClause, ast.Command]
	whileRule        rule.Rule[whileLoop, ast.Command]
	forRule          rule.Rule[forLoop, ast.Command]
	caseRule         rule.Rule[caseClause, ast.Command]
	functionRule     rule.Rule[function, ast.Command]
	coprocessRule    rule.Rule[coprocess, ast.Command]
	arithmeticRule   rule.Rule[arithmeticCommand, ast.Command]
	testRule         rule.Rule[testCommand, ast.Command]
	redirectRule     rule.Rule[redirection, *ast.Redirect]
	assignmentRule   rule.Rule[assignment, *ast.Assign]
	wordRule         rule.Rule[compoundWord, *ast.Word]
	doubleQuotedRule rule.Rule[doubleQuoted, ast.Part]
	parameterRule    rule.Rule[parameter, ast.Part]
	substitutionRule rule.Rule[substitution, ast.Part]
	expressionRule   rule.Rule[arithmeticExpansion, ast.Part]
)

// commands is a list, wherever a production has one.
type commands struct{ ast.Command }

func (c *commands) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch tokens.Peek().Type {
	case plexer.EOF, token.Close, token.RParen, token.RBrace, token.CaseEnd, token.Esac:
		return participle.NextMatch
	}
	c.Command, err = listRule.Parse(token.Definition, tokens)
	return err
}

// A command is one command of a pipeline.
type command struct {
	ast.Command
	compound bool
}

func (c *command) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch next := tokens.Peek(); next.Type {
	case token.Word, token.WordOpen, token.Assign, token.Descriptor, token.Redirect:
		c.Command, err = callRule.Parse(token.Definition, tokens)
	case token.Function:
		c.Command, err = functionRule.Parse(token.Definition, tokens)
	case token.Coproc:
		c.Command, err = coprocessRule.Parse(token.Definition, tokens)
	case token.Nothing:
		c.Command = &ast.List{Span: rule.SpanOf(tokens.Next())}
	default:
		c.compound = true
		if c.Command, err = parseCompound(tokens); err == nil {
			c.Command, err = parseRedirects(c.Command, tokens)
		}
	}
	if fault, ok := c.Command.(malformed); ok {
		return &lexer.SyntaxError{Offset: fault.Start, Message: fault.message}
	}
	return err
}

// malformed is what a production lowers to when it breaks a rule that its tags
// cannot state.
type malformed struct {
	*ast.List
	message string
}

func refuse(span ast.Span, message string) ast.Command {
	return malformed{&ast.List{Span: span}, message}
}

func parseCompound(tokens *plexer.PeekingLexer) (ast.Command, error) {
	switch tokens.Peek().Type {
	case token.LBrace:
		return groupRule.Parse(token.Definition, tokens)
	case token.LParen:
		return subshellRule.Parse(token.Definition, tokens)
	case token.If:
		return ifRule.Parse(token.Definition, tokens)
	case token.While:
		return whileRule.Parse(token.Definition, tokens)
	case token.For:
		return forRule.Parse(token.Definition, tokens)
	case token.Case:
		return caseRule.Parse(token.Definition, tokens)
	case token.ArithStart:
		return arithmeticRule.Parse(token.Definition, tokens)
	case token.TestStart:
		return testRule.Parse(token.Definition, tokens)
	}
	return nil, participle.NextMatch
}

// parseRedirects adds the redirections that follow a compound command.
func parseRedirects(compound ast.Command, tokens *plexer.PeekingLexer) (ast.Command, error) {
	if _, refused := compound.(malformed); refused {
		return compound, nil
	}
	var redirects []*ast.Redirect
	for next := tokens.Peek(); next.Type == token.Descriptor || next.Type == token.Redirect; next = tokens.Peek() {
		redirect, err := redirectRule.Parse(token.Definition, tokens)
		if err != nil {
			return nil, err
		}
		redirects = append(redirects, redirect)
	}
	if redirects == nil {
		return compound, nil
	}
	span := ast.Span{Start: compound.Pos().Start, End: redirects[len(redirects)-1].End}
	return &ast.Redirected{Span: span, Command: compound, Redirects: redirects}, nil
}

// An element is a word, an assignment or a redirection of a simple command.
type element struct{ ast.Node }

func (e *element) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch tokens.Peek().Type {
	case token.Assign:
		e.Node, err = assignmentRule.Parse(token.Definition, tokens)
	case token.Descriptor, token.Redirect:
		e.Node, err = redirectRule.Parse(token.Definition, tokens)
	default:
		var w word
		err = w.Parse(tokens)
		e.Node = w.Word
	}
	return err
}

// A word is any word. Most are a single token, and need no parser.
type word struct{ *ast.Word }

func (w *word) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch next := tokens.Peek(); next.Type {
	case token.Word:
		span := rule.SpanOf(tokens.Next())
		w.Word = wordOf(&ast.Literal{Span: span, Text: next.Value})
	case token.WordOpen:
		w.Word, err = wordRule.Parse(token.Definition, tokens)
	default:
		err = participle.NextMatch
	}
	return err
}

// A part is a piece of a word.
type part struct{ ast.Part }

func (p *part) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch next := tokens.Peek(); next.Type {
	case token.Literal:
		p.Part = &ast.Literal{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Quoted, token.Heredoc:
		p.Part = &ast.Quoted{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Template:
		p.Part = &ast.Template{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Variable:
		p.Part = &ast.Param{Span: rule.SpanOf(tokens.Next()), Name: next.Value}
	case token.Backquote:
		p.Part = &ast.Substitution{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.QuoteOpen:
		p.Part, err = doubleQuotedRule.Parse(token.Definition, tokens)
	case token.ParamOpen:
		p.Part, err = parameterRule.Parse(token.Definition, tokens)
	case token.SubstOpen:
		p.Part, err = substitutionRule.Parse(token.Definition, tokens)
	case token.ArithOpen:
		p.Part, err = expressionRule.Parse(token.Definition, tokens)
	default:
		err = participle.NextMatch
	}
	return err
}
