package cmd

import (
	"strings"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/grammar/internal/rule"
)

// a & b. The operators bind ever tighter in the order & || && |.
type sequence struct {
	Commands []alternatives `parser:"@@ (Ampersand @@?)*"`
}

func (s sequence) Lower(span ast.Span) ast.Command {
	if len(s.Commands) == 1 {
		return s.Commands[0].lower()
	}
	return &ast.List{Span: span, Commands: lowerAll(s.Commands)}
}

// a || b
type alternatives struct {
	Commands []conjunction `parser:"@@ (Or @@)*"`
}

func (a alternatives) lower() ast.Command { return chainOf(lowerAll(a.Commands), false) }

// a && b
type conjunction struct {
	Commands []pipeline `parser:"@@ (And @@)*"`
}

func (c conjunction) lower() ast.Command { return chainOf(lowerAll(c.Commands), true) }

// a | b
type pipeline struct {
	Commands []command `parser:"@@ (Pipe @@)*"`
}

func (p pipeline) lower() ast.Command {
	if len(p.Commands) == 1 {
		return p.Commands[0].Command
	}
	sides := make([]ast.Command, len(p.Commands))
	for i, side := range p.Commands {
		sides[i] = &ast.CmdPiped{Span: side.Pos(), Command: side.Command}
	}
	return &ast.Pipeline{Span: cover(sides), Commands: sides}
}

func lowerAll[P interface{ lower() ast.Command }](productions []P) []ast.Command {
	lowered := make([]ast.Command, len(productions))
	for i, production := range productions {
		lowered[i] = production.lower()
	}
	return lowered
}

func chainOf(all []ast.Command, onSuccess bool) ast.Command {
	if len(all) == 1 {
		return all[0]
	}
	chain := &ast.Chain{Span: cover(all), First: all[0]}
	for _, next := range all[1:] {
		chain.Links = append(chain.Links, ast.Link{OnSuccess: onSuccess, Command: next})
	}
	return chain
}

func cover(all []ast.Command) ast.Span {
	return ast.Span{Start: all[0].Pos().Start, End: all[len(all)-1].Pos().End}
}

// npm install >log, or a block with its redirections, which may stand anywhere.
type simple struct {
	Elements []element `parser:"@@+"`
}

func (s simple) Lower(span ast.Span) ast.Command {
	call := &ast.Call{Span: ast.Span{Start: span.Start, End: span.Start}}
	var body ast.Command
	for _, e := range s.Elements {
		switch node := e.Node.(type) {
		case *ast.Redirect:
			call.Redirects = append(call.Redirects, node)
		case *ast.Word:
			call.Args = append(call.Args, node)
		case ast.Command:
			body = node
		}
		// Blanks at the end are an argument with an empty span.
		if at := e.Pos(); at.End > at.Start {
			call.End = at.End
		}
	}
	switch {
	case body == nil:
		return call
	case call.Redirects == nil:
		return body
	}
	return &ast.Redirected{Span: span, Command: body, Redirects: call.Redirects}
}

// 2>>log
type redirection struct {
	Op     string       `parser:"@Redirect"`
	Target plexer.Token `parser:"@Word"`
}

func (r redirection) Lower(span ast.Span) *ast.Redirect {
	op := strings.TrimLeft(r.Op, "0123456789")
	lowered := &ast.Redirect{Span: span, Descriptor: r.Op[:len(r.Op)-len(op)], Target: wordOf(&r.Target)}
	switch op {
	case "<":
		lowered.Op = ast.ReadFrom
	case ">":
		lowered.Op = ast.WriteTo
	case ">>":
		lowered.Op = ast.AppendTo
	case "<&":
		lowered.Op = ast.CopyInput
	default:
		lowered.Op = ast.CopyOutput
	}
	return lowered
}

// ( a & b ), over any number of lines
type block struct {
	Lines []commands `parser:"LParen @@ (LineEnd @@)* RParen"`
}

func (b block) Lower(span ast.Span) ast.Command {
	list := &ast.List{Span: span}
	for _, line := range b.Lines {
		list.Commands = append(list.Commands, line.Command)
	}
	return list
}

// if /i not a==b (c) else d. A branch reaches to the end of its line.
type ifClause struct {
	If         plexer.Token   `parser:"@If"`
	IgnoreCase bool           `parser:"@IgnoreCase?"`
	Not        bool           `parser:"@Not?"`
	LateSwitch bool           `parser:"@IgnoreCase?"`
	Unary      string         `parser:"( @Unary"`
	Left       []plexer.Token `parser:"| @Word"`
	Binary     string         `parser:"  @Binary )"`
	Right      plexer.Token   `parser:"@Word"`
	Then       commands       `parser:"@@"`
	Else       commands       `parser:"(Else @@)?"`
}

func (c ifClause) Lower(span ast.Span) ast.Command {
	header := ast.Span{Start: c.If.Pos.Offset, End: rule.SpanOf(&c.Right).End}
	var condition ast.Command = &ast.CmdTest{
		Span: header, Op: c.Unary + c.Binary, IgnoreCase: c.IgnoreCase || c.LateSwitch, Operands: wordsOf(append(c.Left, c.Right)),
	}
	if c.Not {
		condition = &ast.Not{Span: header, Command: condition}
	}
	return &ast.If{Span: span, Branches: []ast.Branch{{Condition: condition, Body: c.Then.Command}}, Else: c.Else.Command}
}

// for /f "tokens=2" %v in (set) do body
type forLoop struct {
	Options  []forOption `parser:"For @@*"`
	Variable string      `parser:"@Variable"`
	Set      []setWord   `parser:"In LParen @@* RParen"`
	Body     commands    `parser:"Do @@"`
}

type forOption struct {
	Switch string       `parser:"  @Switch"`
	Word   plexer.Token `parser:"| @Word"`
}

type setWord struct {
	Word plexer.Token `parser:"@Word"`
}

func (l forLoop) Lower(span ast.Span) ast.Command {
	loop := &ast.CmdFor{Span: span, Variable: l.Variable, Body: l.Body.Command}
	for _, option := range l.Options {
		if loop.Switches += option.Switch; option.Switch == "" {
			loop.Options = append(loop.Options, wordOf(&option.Word))
		}
	}
	for _, item := range l.Set {
		loop.Set = append(loop.Set, wordOf(&item.Word))
	}
	return loop
}
