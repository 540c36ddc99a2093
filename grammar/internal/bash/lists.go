package bash

import (
	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/ast"
	"curfew/grammar/internal/rule"
)

// a; b & c
type list struct {
	First chain      `parser:"@@"`
	Rest  []listItem `parser:"@@*"`
}

type listItem struct {
	Separator string `parser:"@Separator"`
	Next      *chain `parser:"@@?"`
}

func (l list) Lower(ast.Span) ast.Command {
	all := []ast.Command{l.First.lower()}
	for _, item := range l.Rest {
		if last := &all[len(all)-1]; item.Separator == "&" {
			*last = &ast.Background{Span: (*last).Pos(), Command: *last}
		}
		if item.Next != nil {
			all = append(all, item.Next.lower())
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return &ast.List{Span: rule.Between(all[0], all[len(all)-1]), Commands: all}
}

// a && b || c
type chain struct {
	First pipeline `parser:"@@"`
	Links []link   `parser:"@@*"`
}

type link struct {
	Op       string   `parser:"@AndOr"`
	Pipeline pipeline `parser:"@@"`
}

func (c *chain) lower() ast.Command {
	links := make([]ast.Link, len(c.Links))
	for i, link := range c.Links {
		links[i] = ast.Link{OnSuccess: link.Op == "&&", Command: link.Pipeline.lower()}
	}
	return chainOf(c.First.lower(), links)
}

func chainOf(first ast.Command, links []ast.Link) ast.Command {
	if len(links) == 0 {
		return first
	}
	return &ast.Chain{Span: rule.Between(first, links[len(links)-1].Command), First: first, Links: links}
}

// ! time a | b
type pipeline struct {
	Prefixes []string `parser:"(@Bang | Time)*"`
	First    command  `parser:"@@"`
	Stages   []stage  `parser:"@@*"`
}

type stage struct {
	Pipe    string  `parser:"@Pipe"`
	Command command `parser:"@@"`
}

func (p *pipeline) lower() ast.Command {
	lowered := p.First.Command
	if len(p.Stages) > 0 {
		all := []ast.Command{lowered}
		for i, s := range p.Stages {
			if s.Pipe == "|&" {
				all[i] = withErrors(all[i])
			}
			all = append(all, s.Command.Command)
		}
		lowered = &ast.Pipeline{Span: rule.Between(all[0], all[len(all)-1]), Commands: all}
	}
	if len(p.Prefixes)%2 == 1 {
		return not(lowered)
	}
	return lowered
}

// withErrors adds the 2>&1 that |& stands for, after a command's own redirections.
func withErrors(c ast.Command) ast.Command {
	end := ast.Span{Start: c.Pos().End, End: c.Pos().End}
	redirect := &ast.Redirect{Span: end, Descriptor: "2", Op: ast.CopyOutput, Target: wordOf(&ast.Literal{Span: end, Text: "1"})}
	switch c := c.(type) {
	case *ast.Call:
		c.Redirects = append(c.Redirects, redirect)
	case *ast.Redirected:
		c.Redirects = append(c.Redirects, redirect)
	default:
		return &ast.Redirected{Span: c.Pos(), Command: c, Redirects: []*ast.Redirect{redirect}}
	}
	return c
}

func not(c ast.Command) ast.Command { return &ast.Not{Span: c.Pos(), Command: c} }

// CI=1 npm install >log, or name() { …; }
type call struct {
	Elements  []element `parser:"@@+"`
	Body      *command  `parser:"( Parens @@"`
	LooseBody *command  `parser:"| LooseParens @@ )?"`
}

func (c call) Lower(span ast.Span) ast.Command {
	lowered := &ast.Call{Span: rule.Between(c.Elements[0], c.Elements[len(c.Elements)-1])}
	for _, e := range c.Elements {
		switch node := e.Node.(type) {
		case *ast.Redirect:
			lowered.Redirects = append(lowered.Redirects, node)
		case *ast.Word:
			lowered.Args = append(lowered.Args, node)
		case *ast.Assign:
			if lowered.Args == nil {
				lowered.Assigns = append(lowered.Assigns, node)
			} else {
				lowered.Args = append(lowered.Args, wordOf(node))
			}
		}
	}
	switch {
	case c.Body == nil && c.LooseBody == nil:
		return lowered
	case len(c.Elements) > 1:
		return refuse(span, "unexpected (")
	}
	name := plainText(lowered.Args[0])
	if c.LooseBody != nil {
		return &ast.Function{Span: span, Name: name, Body: c.LooseBody.Command}
	}
	return function{name, *c.Body}.Lower(span)
}

// 2>&1, <<EOF
type redirection struct {
	Descriptor string       `parser:"@Descriptor?"`
	Op         plexer.Token `parser:"@Redirect"`
	Target     word         `parser:"( @@"`
	Body       part         `parser:"| @@ )"`
}

func (r redirection) Lower(span ast.Span) *ast.Redirect {
	lowered := &ast.Redirect{Span: span, Descriptor: r.Descriptor, Op: redirectOp(r.Op.Value), Target: r.Target.Word}
	if r.Body.Part != nil {
		// The body lies on later lines, and is not counted as part of the command.
		lowered.Span, lowered.Target = rule.SpanOf(&r.Op), wordOf(r.Body.Part)
	}
	return lowered
}

func redirectOp(text string) ast.RedirectOp {
	switch text {
	case "<":
		return ast.ReadFrom
	case ">>":
		return ast.AppendTo
	case "<>":
		return ast.ReadWrite
	case "<&":
		return ast.CopyInput
	case ">&":
		return ast.CopyOutput
	case "&>":
		return ast.WriteAllTo
	case "&>>":
		return ast.AppendAllTo
	case "<<", "<<-":
		return ast.Heredoc
	case "<<<":
		return ast.HereString
	}
	return ast.WriteTo
}
