package powershell

import (
	"strings"

	"curfew/ast"
	"curfew/grammar/internal/rule"
)

// a | b && c || d &
type chain struct {
	First      pipeline `parser:"@@"`
	Links      []link   `parser:"@@*"`
	Background bool     `parser:"@Ampersand?"`
}

type link struct {
	Op       string   `parser:"@AndOr"`
	Pipeline pipeline `parser:"@@"`
}

func (c chain) Lower(span ast.Span) ast.Command {
	lowered := c.First.lower()
	if len(c.Links) > 0 {
		links := make([]ast.Link, len(c.Links))
		for i, link := range c.Links {
			links[i] = ast.Link{OnSuccess: link.Op == "&&", Command: link.Pipeline.lower()}
		}
		lowered = &ast.Chain{Span: span, First: lowered, Links: links}
	}
	if c.Background {
		return &ast.Background{Span: span, Command: lowered}
	}
	return lowered
}

type pipeline struct {
	Stages []stage `parser:"@@ (Pipe @@)*"`
}

func (p pipeline) lower() ast.Command {
	if len(p.Stages) == 1 {
		return p.Stages[0].Command
	}
	all := make([]ast.Command, len(p.Stages))
	for i, stage := range p.Stages {
		all[i] = stage.Command
	}
	return &ast.Stream{Span: rule.Between(all[0], all[len(all)-1]), Commands: all}
}

// & $tool -Name:a, b @more >log
type invocation struct {
	Operator string    `parser:"@Command"`
	Elements []element `parser:"@@+"`
}

func (c invocation) Lower(span ast.Span) ast.Command {
	lowered := &ast.Invocation{Span: span, Dot: c.Operator == "."}
	var redirects []*ast.Redirect
	for rest := c.Elements; len(rest) > 0; {
		if redirect, ok := rest[0].Node.(*ast.Redirect); ok {
			redirects, rest = append(redirects, redirect), rest[1:]
			continue
		}
		var arg ast.Part
		arg, rest = firstArgument(rest)
		if named, ok := arg.(*ast.Named); ok && strings.HasSuffix(named.Text, ":") {
			named.Value, rest = firstArgument(rest)
			named.Span = rule.Between(named, named.Value)
		}
		lowered.Args = append(lowered.Args, arg)
	}
	return redirected(lowered, redirects)
}

// firstArgument takes one value from elements, or several with commas between them.
func firstArgument(elements []element) (arg ast.Part, rest []element) {
	var parts []ast.Part
	for rest = elements; ; rest = rest[1:] {
		arg, _ = rest[0].Node.(ast.Part)
		if parts, rest = append(parts, arg), rest[1:]; len(rest) == 0 || !rest[0].comma {
			return arrayOf(parts), rest
		}
	}
}

func redirected(command ast.Command, redirects []*ast.Redirect) ast.Command {
	if len(redirects) == 0 {
		return command
	}
	return &ast.Redirected{Span: rule.Between(command, redirects[len(redirects)-1]), Command: command, Redirects: redirects}
}

// 2>>log, 2>&1
type redirection struct {
	Merge  string  `parser:"  @Merge"`
	Op     string  `parser:"| @Redirect"`
	Target primary `parser:"  @@"`
}

func (r redirection) Lower(span ast.Span) *ast.Redirect {
	stream, rest, _ := strings.Cut(r.Merge+r.Op, ">")
	lowered := &ast.Redirect{Span: span, Descriptor: stream, Op: ast.WriteTo}
	switch {
	case r.Merge != "":
		lowered.Op, r.Target.Part = ast.CopyOutput, &ast.Literal{Span: span, Text: rest[1:]}
	case rest != "":
		lowered.Op = ast.AppendTo
	}
	lowered.Target = wordOf(r.Target.Part)
	return lowered
}

// $x + 1 >log, or $x += statement
type evaluation struct {
	Expression expression `parser:"@@"`
	Op         string     `parser:"( @Assign"`
	Value      statement  `parser:"  @@ )?"`
	Redirects  []redirect `parser:"@@*"`
}

func (e evaluation) Lower(span ast.Span) ast.Command {
	if e.Op != "" {
		return &ast.Store{Span: span, Target: e.Expression.Part, Op: strings.TrimSuffix(e.Op, "="), Value: e.Value.Command}
	}
	redirects := make([]*ast.Redirect, len(e.Redirects))
	for i, r := range e.Redirects {
		redirects[i] = r.Redirect
	}
	return redirected(emit(e.Expression.Part), redirects)
}

func emit(value ast.Part) ast.Command { return &ast.Emit{Span: value.Pos(), Value: value} }
