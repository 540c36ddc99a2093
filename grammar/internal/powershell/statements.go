package powershell

import (
	"slices"

	"curfew/ast"
)

// listOf returns statements as one command. A trap holds for all of them,
// wherever it stands.
func listOf(span ast.Span, all []ast.Command) ast.Command {
	var handlers []ast.Command
	all = slices.DeleteFunc(all, func(c ast.Command) bool {
		trap, ok := c.(*ast.Try)
		if ok = ok && trap.Resumes; ok {
			handlers = append(handlers, trap.Catches...)
		}
		return ok
	})
	var list ast.Command = &ast.List{Span: span, Commands: all}
	if handlers != nil {
		list = &ast.Try{Span: span, Body: list, Catches: handlers, Resumes: true}
	}
	return list
}

type block struct {
	Body statements `parser:"BlockOpen @@ Close"`
}

type condition struct {
	Value statement `parser:"ParenOpen @@ Close"`
}

func truthOf(c ast.Command) ast.Command { return &ast.Truth{Span: c.Pos(), Command: c} }

// if (a) { b } elseif (c) { d } else { e }
type ifStatement struct {
	Branches []branch `parser:"If @@ (ElseIf @@)*"`
	Else     *block   `parser:"(Else @@)?"`
}

type branch struct {
	Condition condition `parser:"@@"`
	Block     block     `parser:"@@"`
}

func (s ifStatement) Lower(span ast.Span) ast.Command {
	lowered := &ast.If{Span: span}
	for _, b := range s.Branches {
		lowered.Branches = append(lowered.Branches, ast.Branch{Condition: truthOf(b.Condition.Value.Command), Body: b.Block.Body.Command})
	}
	if s.Else != nil {
		lowered.Else = s.Else.Body.Command
	}
	return lowered
}

// :outer while (a) { b }
type labeledLoop struct {
	Label string    `parser:"@Label"`
	Loop  statement `parser:"@@"`
}

func (l labeledLoop) Lower(ast.Span) ast.Command {
	loop := l.Loop.Command
	if list, ok := loop.(*ast.List); ok { // a for loop, after its first statement
		loop = list.Commands[1]
	}
	if labeled, ok := loop.(*ast.Labeled); ok {
		labeled.Label = l.Label
	}
	return l.Loop.Command
}

func unlabeled(loop ast.Command) ast.Command { return &ast.Labeled{Span: loop.Pos(), Loop: loop} }

// while (a) { b }
type whileLoop struct {
	Branch branch `parser:"While @@"`
}

func (l whileLoop) Lower(span ast.Span) ast.Command {
	return unlabeled(&ast.While{Span: span, Condition: truthOf(l.Branch.Condition.Value.Command), Body: l.Branch.Block.Body.Command})
}

// do { a } until (b)
type doLoop struct {
	Block     block     `parser:"Do @@"`
	Keyword   string    `parser:"@While"`
	Condition condition `parser:"@@"`
}

func (l doLoop) Lower(span ast.Span) ast.Command {
	done := truthOf(l.Condition.Value.Command)
	if l.Keyword == "while" {
		done = &ast.Not{Span: done.Pos(), Command: done}
	}
	leave := &ast.If{Span: span, Branches: []ast.Branch{{Condition: done, Body: &ast.Jump{Span: span, Keyword: "break"}}}}
	return unlabeled(&ast.While{Span: span, Condition: &ast.List{Span: span}, Body: l.Block.Body.Command, Step: leave})
}

// for ($i = 0; $i -lt 3; $i++) { a }
type forLoop struct {
	First     statement `parser:"For ParenOpen @@? Separator"`
	Condition statement `parser:"@@? Separator"`
	Step      statement `parser:"@@? Separator Close"`
	Block     block     `parser:"@@"`
}

func (l forLoop) Lower(span ast.Span) ast.Command {
	loop := &ast.While{Span: span, Condition: &ast.List{Span: span}, Body: l.Block.Body.Command, Step: l.Step.Command}
	if l.Condition.Command != nil {
		loop.Condition = truthOf(l.Condition.Command)
	}
	if l.First.Command == nil {
		return unlabeled(loop)
	}
	return &ast.List{Span: span, Commands: []ast.Command{l.First.Command, unlabeled(loop)}}
}

// foreach ($x in a) { b }
type forEachLoop struct {
	Name   string    `parser:"ForEach ParenOpen @Variable"`
	Values statement `parser:"In @@ Close"`
	Block  block     `parser:"@@"`
}

func (l forEachLoop) Lower(span ast.Span) ast.Command {
	return unlabeled(&ast.For{Span: span, Name: l.Name, Words: []*ast.Word{wordOf(valueOf(l.Values.Command))}, Body: l.Block.Body.Command})
}

func valueOf(c ast.Command) ast.Part { return &ast.Group{Span: c.Pos(), Open: "(", Body: c} }

// switch -regex (a) { b { c } default { d } }
type switchStatement struct {
	Options []string `parser:"Switch @Parameter*"`
	Subject primary  `parser:"@@ Parameter*"`
	Clauses []clause `parser:"TableOpen @@* Close"`
}

type clause struct {
	Pattern primary `parser:"@@"`
	Block   block   `parser:"@@ Separator"`
}

func (s switchStatement) Lower(span ast.Span) ast.Command {
	lowered := &ast.Switch{Span: span, Options: s.Options, Subject: s.Subject.Part}
	for _, c := range s.Clauses {
		lowered.Clauses = append(lowered.Clauses, ast.Clause{Pattern: c.Pattern.Part, Body: c.Block.Body.Command})
	}
	return unlabeled(lowered)
}

// try { a } catch { b } finally { c }
type tryStatement struct {
	Block   block     `parser:"Try @@"`
	Catches []handler `parser:"(Catch @@)*"`
	Finally *block    `parser:"(Finally @@)?"`
}

type handler struct {
	Types []string `parser:"@Type*"`
	Block block    `parser:"@@"`
}

func (s tryStatement) Lower(span ast.Span) ast.Command {
	lowered := &ast.Try{Span: span, Body: s.Block.Body.Command}
	for _, c := range s.Catches {
		lowered.Catches = append(lowered.Catches, c.Block.Body.Command)
		lowered.CatchesAll = len(c.Types) == 0
	}
	if s.Finally != nil {
		lowered.Finally = s.Finally.Body.Command
	}
	return lowered
}

// trap { a }
type trapStatement struct {
	Block block `parser:"Trap Type* @@"`
}

func (s trapStatement) Lower(span ast.Span) ast.Command {
	return &ast.Try{Span: span, Body: &ast.List{Span: span}, Catches: []ast.Command{s.Block.Body.Command}, Resumes: true}
}

// return a
type jump struct {
	Keyword string    `parser:"@Jump"`
	Value   statement `parser:"@@?"`
}

func (j jump) Lower(span ast.Span) ast.Command {
	return &ast.Jump{Span: span, Keyword: j.Keyword, Value: j.Value.Command}
}

// class Name { a }
type class struct {
	Members []statement `parser:"Class BlockOpen (@@ Separator)* Close"`
}

func (c class) Lower(span ast.Span) ast.Command {
	lowered := &ast.Class{Span: span}
	for _, member := range c.Members {
		lowered.Members = append(lowered.Members, member.Command)
	}
	return lowered
}

// function Name($a) { b }
type function struct {
	Keyword    string      `parser:"@Function"`
	Name       string      `parser:"@(Bare | Text)"`
	Parameters []parameter `parser:"(ParenOpen @@* Close)?"`
	Body       value       `parser:"@@"`
}

func (f function) Lower(span ast.Span) ast.Command {
	body, _ := f.Body.Part.(*ast.ScriptBlock)
	body.Parameters = append(lowerParameters(f.Parameters), body.Parameters...)
	if f.Keyword == "filter" && body.Process == nil {
		body.Process, body.End = body.End, nil
	}
	return &ast.Function{Span: span, Name: f.Name, Body: body}
}

// [string] $Name = 'a',
type parameter struct {
	Attributes []attribute `parser:"@@*"`
	Name       string      `parser:"@Variable"`
	Default    expression  `parser:"(Assign @@)? Separator?"`
}

func lowerParameters(parameters []parameter) (lowered []ast.Parameter) {
	for _, p := range parameters {
		lowered = append(lowered, ast.Parameter{Attributes: lowerAttributes(p.Attributes), Name: p.Name, Default: p.Default.Part})
	}
	return lowered
}

func lowerAttributes(attributes []attribute) (lowered []ast.Attribute) {
	for _, a := range attributes {
		lowered = append(lowered, a.Attribute)
	}
	return lowered
}

// [CmdletBinding()] param($a) begin { b } process { c }
type sections struct {
	Attributes []attribute `parser:"@@*"`
	Parameters []parameter `parser:"(Param ParenOpen @@* Close)?"`
	Sections   []section   `parser:"@@*"`
	Rest       statements  `parser:"@@"`
}

type section struct {
	Name  string `parser:"@Section"`
	Block block  `parser:"@@"`
}

func (s sections) Lower(span ast.Span) *ast.ScriptBlock {
	named := func(names ...string) (all []ast.Command) {
		for _, name := range names {
			for _, section := range s.Sections {
				if section.Name == name {
					all = append(all, section.Block.Body.Command)
				}
			}
		}
		return all
	}
	lowered := &ast.ScriptBlock{Attributes: lowerAttributes(s.Attributes), Parameters: lowerParameters(s.Parameters)}
	for part, all := range map[*ast.Command][]ast.Command{
		&lowered.Begin:   named("dynamicparam", "begin"),
		&lowered.Process: named("process"),
		&lowered.End:     append(named("end", "clean"), s.Rest.Command),
	} {
		if all != nil {
			*part = &ast.List{Span: span, Commands: all}
		}
	}
	return lowered
}
