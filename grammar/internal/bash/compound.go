package bash

import (
	"strings"

	"curfew/ast"
)

// { a; b; }
type group struct {
	Body commands `parser:"LBrace @@ RBrace"`
}

func (g group) Lower(span ast.Span) ast.Command {
	return &ast.List{Span: span, Commands: []ast.Command{g.Body.Command}}
}

// (a; b)
type subshell struct {
	Body commands `parser:"LParen @@ RParen"`
}

func (s subshell) Lower(span ast.Span) ast.Command {
	return &ast.Subshell{Span: span, Body: s.Body.Command}
}

// if a; then b; elif c; then d; else e; fi
type ifClause struct {
	Branches []branch `parser:"If @@ (Elif @@)*"`
	Else     commands `parser:"(Else @@)? Fi"`
}

type branch struct {
	Condition commands `parser:"@@"`
	Body      commands `parser:"Then @@"`
}

func (c ifClause) Lower(span ast.Span) ast.Command {
	lowered := &ast.If{Span: span, Else: c.Else.Command}
	for _, b := range c.Branches {
		lowered.Branches = append(lowered.Branches, ast.Branch{Condition: b.Condition.Command, Body: b.Body.Command})
	}
	return lowered
}

// while a; do b; done
type whileLoop struct {
	Keyword   string   `parser:"@While"`
	Condition commands `parser:"@@"`
	Body      commands `parser:"Do @@ Done"`
}

func (w whileLoop) Lower(span ast.Span) ast.Command {
	lowered := &ast.While{Span: span, Condition: w.Condition.Command, Body: w.Body.Command}
	if w.Keyword == "until" {
		lowered.Condition = not(lowered.Condition)
	}
	return lowered
}

// for x in a b; do c; done, or for ((i = 0; i < 3; i++)) { c; }
type forLoop struct {
	Keyword string             `parser:"@For"`
	Clauses *arithmeticCommand `parser:"( @@"`
	Name    string             `parser:"| @Name"`
	In      bool               `parser:"  ( @In"`
	Words   []word             `parser:"    @@* )? )"`
	Body    commands           `parser:"( Do @@ Done | LBrace @@ RBrace )"`
}

func (f forLoop) Lower(span ast.Span) ast.Command {
	if f.Clauses != nil {
		return f.lowerCounting(span)
	}
	lowered := &ast.For{Span: span, Name: f.Name, Words: lowerWords(f.Words), Body: f.Body.Command, Select: f.Keyword == "select"}
	if !f.In {
		all := &ast.Param{Span: span, Name: "@"}
		lowered.Words = []*ast.Word{wordOf(&ast.DoubleQuoted{Span: span, Parts: []ast.Part{all}})}
	}
	return lowered
}

// lowerCounting turns for ((start; condition; step)) into a while loop.
func (f forLoop) lowerCounting(span ast.Span) ast.Command {
	clauses := []*ast.Word{{Span: span}}
	for _, p := range f.Clauses.Parts {
		pieces := []ast.Part{p.Part}
		if quoted, ok := p.Part.(*ast.Quoted); ok {
			pieces = nil
			for text := range strings.SplitSeq(quoted.Text, ";") {
				pieces = append(pieces, &ast.Quoted{Span: quoted.Span, Text: text})
			}
		}
		for i, piece := range pieces {
			if i > 0 {
				clauses = append(clauses, &ast.Word{Span: span})
			}
			last := clauses[len(clauses)-1]
			last.Parts = append(last.Parts, piece)
		}
	}
	if len(clauses) != 3 {
		return refuse(span, "for (( )) needs three expressions")
	}
	clause := func(i int) ast.Command { return &ast.Arithmetic{Span: span, Expression: clauses[i]} }
	loop := &ast.While{Span: span, Condition: clause(1), Body: f.Body.Command, Step: clause(2)}
	return &ast.List{Span: span, Commands: []ast.Command{clause(0), loop}}
}

// case x in a | b) c ;; esac
type caseClause struct {
	Word word  `parser:"Case @@ In"`
	Arms []arm `parser:"@@* Esac"`
}

type arm struct {
	Patterns []word   `parser:"@@ @@* RParen"`
	Body     commands `parser:"@@?"`
	End      string   `parser:"@CaseEnd?"`
}

func (c caseClause) Lower(span ast.Span) ast.Command {
	lowered := &ast.Case{Span: span, Word: c.Word.Word}
	for _, a := range c.Arms {
		arm := ast.Arm{Patterns: lowerWords(a.Patterns), Body: orEmpty(a.Body, span)}
		switch a.End {
		case ";&":
			arm.End = ast.FallThrough
		case ";;&":
			arm.End = ast.TryNext
		}
		lowered.Arms = append(lowered.Arms, arm)
	}
	return lowered
}

func orEmpty(c commands, span ast.Span) ast.Command {
	if c.Command == nil {
		return &ast.List{Span: span}
	}
	return c.Command
}

// function name { a; }
type function struct {
	Name string  `parser:"Function @Name Parens?"`
	Body command `parser:"@@"`
}

func (f function) Lower(span ast.Span) ast.Command {
	if !f.Body.compound {
		return refuse(span, "a function's body must be a compound command")
	}
	return &ast.Function{Span: span, Name: f.Name, Body: f.Body.Command}
}

// coproc name { a; }
type coprocess struct {
	Name    word    `parser:"Coproc (Name @@)?"`
	Command command `parser:"@@"`
}

func (c coprocess) Lower(span ast.Span) ast.Command {
	lowered := &ast.Coprocess{Span: span, Name: "COPROC", Command: c.Command.Command}
	if c.Name.Word == nil {
		return lowered
	}
	if name := plainText(c.Name.Word); name != "" {
		lowered.Name = name
		return lowered
	}
	// bash expands the name, which may run commands. So does a case without arms.
	return &ast.List{Span: span, Commands: []ast.Command{&ast.Case{Span: c.Name.Span, Word: c.Name.Word}, lowered}}
}

// ((x = 1 + 2))
type arithmeticCommand struct {
	Parts []part `parser:"ArithStart @@* Close"`
}

func (a arithmeticCommand) Lower(span ast.Span) ast.Command {
	return &ast.Arithmetic{Span: span, Expression: lowerParts(span, a.Parts)}
}
