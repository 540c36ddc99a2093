// Package powershell is the grammar of PowerShell, and its lowering to the
// shared tree.
//
// The productions are the structs with parser tags. This file holds the
// nonterminals that choose among them by the next token.
package powershell

import (
	"github.com/alecthomas/participle/v2"
	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/grammar/internal/rule"
	token "curfew/lexer/powershell"
)

// Script parses the tokens of a whole script.
func Script(tokens []plexer.Token, span ast.Span) (*ast.ScriptBlock, error) {
	var parsed body
	if err := rule.All(tokens, parsed.Parse); err != nil {
		return nil, err
	}
	parsed.Span = span
	return parsed.ScriptBlock, nil
}

// Value parses the tokens of one value.
func Value(tokens []plexer.Token) (ast.Part, error) {
	var parsed value
	err := rule.All(tokens, parsed.Parse)
	return parsed.Part, err
}

var (
	bodyRule        rule.Rule[sections, *ast.ScriptBlock]
	chainRule       rule.Rule[chain, ast.Command]
	invocationRule  rule.Rule[invocation, ast.Command]
	evaluationRule  rule.Rule[evaluation, ast.Command]
	ifRule          rule.Rule[ifStatement, ast.Command]
	labelRule       rule.Rule[labeledLoop, ast.Command]
	whileRule       rule.Rule[whileLoop, ast.Command]
	doRule          rule.Rule[doLoop, ast.Command]
	forRule         rule.Rule[forLoop, ast.Command]
	forEachRule     rule.Rule[forEachLoop, ast.Command]
	switchRule      rule.Rule[switchStatement, ast.Command]
	tryRule         rule.Rule[tryStatement, ast.Command]
	trapRule        rule.Rule[trapStatement, ast.Command]
	functionRule    rule.Rule[function, ast.Command]
	jumpRule        rule.Rule[jump, ast.Command]
	classRule       rule.Rule[class, ast.Command]
	redirectRule    rule.Rule[redirection, *ast.Redirect]
	attributeRule   rule.Rule[attributeCall, ast.Attribute]
	operationRule   rule.Rule[operation, ast.Part]
	prefixedRule    rule.Rule[prefixed, ast.Part]
	suffixRule      rule.Rule[suffix, suffix]
	stringRule      rule.Rule[expandable, ast.Part]
	groupRule       rule.Rule[group, ast.Part]
	tableRule       rule.Rule[table, ast.Part]
	scriptBlockRule rule.Rule[scriptBlock, ast.Part]
)

// A body is the inside of a script or a script block. Most are only statements.
type body struct{ *ast.ScriptBlock }

func (b *body) Parse(tokens *plexer.PeekingLexer) (err error) {
	start := tokens.MakeCheckpoint()
	for tokens.Peek().Type == token.Attribute {
		if err := new(attribute).Parse(tokens); err != nil {
			return err
		}
	}
	// Attributes belong to the block if param follows, and are otherwise casts.
	next := tokens.Peek().Type
	if tokens.LoadCheckpoint(start); next == token.Param || next == token.Section {
		b.ScriptBlock, err = bodyRule.Parse(token.Definition, tokens)
		return err
	}
	var plain statements
	err = plain.Parse(tokens)
	b.ScriptBlock = &ast.ScriptBlock{End: plain.Command}
	return err
}

// statements is any number of them, each with the Separator after it.
type statements struct{ ast.Command }

func (s *statements) Parse(tokens *plexer.PeekingLexer) error {
	start := tokens.Peek().Pos.Offset
	var all []ast.Command
	for next := tokens.Peek(); !next.EOF() && next.Type != token.Close; next = tokens.Peek() {
		if next.Type == token.Separator {
			tokens.Next()
			continue
		}
		var one statement
		if err := one.Parse(tokens); err != nil {
			return &participle.UnexpectedTokenError{Unexpected: *tokens.Peek()}
		}
		all = append(all, one.Command)
	}
	s.Command = listOf(rule.SpanFrom(start, tokens), all)
	return nil
}

type statement struct{ ast.Command }

func (s *statement) Parse(tokens *plexer.PeekingLexer) (err error) {
	parse := chainRule.Parse
	switch tokens.Peek().Type {
	case token.Separator, token.Close:
		return participle.NextMatch
	case token.If:
		parse = ifRule.Parse
	case token.Label:
		parse = labelRule.Parse
	case token.While:
		parse = whileRule.Parse
	case token.Do:
		parse = doRule.Parse
	case token.For:
		parse = forRule.Parse
	case token.ForEach:
		parse = forEachRule.Parse
	case token.Switch:
		parse = switchRule.Parse
	case token.Try:
		parse = tryRule.Parse
	case token.Trap:
		parse = trapRule.Parse
	case token.Function:
		parse = functionRule.Parse
	case token.Jump:
		parse = jumpRule.Parse
	case token.Class:
		parse = classRule.Parse
	}
	s.Command, err = parse(token.Definition, tokens)
	return err
}

// A stage is one command of a pipeline. The first may be an expression.
type stage struct{ ast.Command }

func (s *stage) Parse(tokens *plexer.PeekingLexer) (err error) {
	if tokens.Peek().Type == token.Command {
		s.Command, err = invocationRule.Parse(token.Definition, tokens)
	} else {
		s.Command, err = evaluationRule.Parse(token.Definition, tokens)
	}
	return err
}

type redirect struct{ *ast.Redirect }

func (r *redirect) Parse(tokens *plexer.PeekingLexer) (err error) {
	if next := tokens.Peek().Type; next != token.Redirect && next != token.Merge {
		return participle.NextMatch
	}
	r.Redirect, err = redirectRule.Parse(token.Definition, tokens)
	return err
}

// An element is an argument of a command, a comma between two, or a redirection.
type element struct {
	ast.Node
	comma bool
}

func (e *element) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch next := tokens.Peek(); next.Type {
	case token.Comma:
		e.Node, e.comma = rule.SpanOf(tokens.Next()), true
	case token.Parameter:
		e.Node = &ast.Named{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Splat:
		e.Node = &ast.Splat{Span: rule.SpanOf(tokens.Next()), Name: next.Value}
	case token.Verbatim:
		e.Node = &ast.Verbatim{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Redirect, token.Merge:
		e.Node, err = redirectRule.Parse(token.Definition, tokens)
	default:
		var p primary
		err = p.Parse(tokens)
		e.Node = p.Part
	}
	return err
}

// An expression is an operation in which a comma makes a list.
type expression struct{ ast.Part }

func (e *expression) Parse(tokens *plexer.PeekingLexer) (err error) {
	if next := tokens.Peek().Type; next == token.Close || next == token.Separator {
		return participle.NextMatch
	}
	e.Part, err = operationRule.Parse(token.Definition, tokens)
	return err
}

type attribute struct{ ast.Attribute }

func (a *attribute) Parse(tokens *plexer.PeekingLexer) (err error) {
	if tokens.Peek().Type != token.Attribute {
		return participle.NextMatch
	}
	a.Attribute, err = attributeRule.Parse(token.Definition, tokens)
	return err
}

// An operand is a primary with any operators before and after it.
type operand struct{ ast.Part }

func (o *operand) Parse(tokens *plexer.PeekingLexer) (err error) {
	if next := tokens.Peek().Type; next == token.Unary || next == token.Attribute {
		o.Part, err = prefixedRule.Parse(token.Definition, tokens)
		return err
	}
	var p primary
	if err = p.Parse(tokens); err != nil {
		return err
	}
	if o.Part = p.Part; tokens.Peek().Type == token.Increment {
		op := tokens.Next().Value
		o.Part = &ast.Unary{Span: rule.SpanFrom(p.Pos().Start, tokens), Op: op, Operand: p.Part, Postfix: true}
	}
	return nil
}

// A primary is a value with its members and indexes.
type primary struct{ ast.Part }

func (p *primary) Parse(tokens *plexer.PeekingLexer) error {
	var v value
	if err := v.Parse(tokens); err != nil {
		return err
	}
	for p.Part = v.Part; tokens.Peek().Type == token.Member || tokens.Peek().Type == token.IndexOpen; {
		next, err := suffixRule.Parse(token.Definition, tokens)
		if err != nil {
			return err
		}
		p.Part = next.after(p.Part, rule.SpanFrom(p.Pos().Start, tokens))
	}
	return nil
}

type value struct{ ast.Part }

func (v *value) Parse(tokens *plexer.PeekingLexer) (err error) {
	switch next := tokens.Peek(); next.Type {
	case token.Bare:
		v.Part = &ast.Literal{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Text:
		v.Part = &ast.Quoted{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Number:
		v.Part = &ast.Number{Span: rule.SpanOf(tokens.Next()), Text: next.Value}
	case token.Variable:
		v.Part = &ast.Param{Span: rule.SpanOf(tokens.Next()), Name: next.Value}
	case token.Type:
		v.Part = &ast.TypeName{Span: rule.SpanOf(tokens.Next()), Name: next.Value}
	case token.StringOpen:
		v.Part, err = stringRule.Parse(token.Definition, tokens)
	case token.ParenOpen:
		v.Part, err = groupRule.Parse(token.Definition, tokens)
	case token.TableOpen:
		v.Part, err = tableRule.Parse(token.Definition, tokens)
	case token.BlockOpen:
		v.Part, err = scriptBlockRule.Parse(token.Definition, tokens)
	default:
		err = participle.NextMatch
	}
	return err
}

func wordOf(part ast.Part) *ast.Word { return &ast.Word{Span: part.Pos(), Parts: []ast.Part{part}} }
