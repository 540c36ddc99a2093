package powershell

import (
	"curfew/ast"
	"curfew/grammar/internal/rule"
)

// a + b, c -eq d ? e : f
type operation struct {
	First operand    `parser:"@@"`
	Terms []term     `parser:"@@*"`
	Then  expression `parser:"( Question @@"`
	Else  expression `parser:"  Colon @@ )?"`
}

type term struct {
	Op      string  `parser:"@(Binary | Comma)"`
	Operand operand `parser:"@@"`
}

func (o operation) Lower(span ast.Span) ast.Part {
	lowered, _ := climb(o.First.Part, o.Terms, 0)
	if o.Then.Part != nil {
		return &ast.Ternary{Span: span, Condition: lowered, Then: o.Then.Part, Else: o.Else.Part}
	}
	return lowered
}

// climb joins first with the terms whose operators bind at least as tightly as least.
func climb(first ast.Part, terms []term, least int) (joined ast.Part, rest []term) {
	for len(terms) > 0 && precedence(terms[0].Op) >= least {
		level := precedence(terms[0].Op)
		operands, ops := []ast.Part{first}, []string(nil)
		for len(terms) > 0 && precedence(terms[0].Op) == level {
			var next ast.Part
			ops = append(ops, terms[0].Op)
			next, terms = climb(terms[0].Operand.Part, terms[1:], level+1)
			operands = append(operands, next)
		}
		if ops[0] == "," {
			first = arrayOf(operands)
		} else {
			first = &ast.Operation{Span: rule.Between(first, operands[len(ops)]), Operands: operands, Ops: ops}
		}
	}
	return first, terms
}

func precedence(op string) int {
	switch op {
	case "-and", "-or", "-xor":
		return 0
	case "-band", "-bor", "-bxor":
		return 1
	case "??":
		return 3
	case "+", "-":
		return 4
	case "*", "/", "%":
		return 5
	case "-f":
		return 6
	case "..":
		return 7
	case ",":
		return 8
	}
	return 2 // comparisons, -join and the like
}

func arrayOf(elements []ast.Part) ast.Part {
	if len(elements) == 1 {
		return elements[0]
	}
	return &ast.Array{Span: rule.Between(elements[0], elements[len(elements)-1]), Elements: elements}
}

// -not a, [int] a
type prefixed struct {
	Op      string    `parser:"( @Unary"`
	Cast    attribute `parser:"| @@ )"`
	Operand operand   `parser:"@@"`
}

func (p prefixed) Lower(span ast.Span) ast.Part {
	switch p.Op {
	case "":
		return &ast.Cast{Span: span, To: p.Cast.Attribute, Operand: p.Operand.Part}
	case ",":
		return &ast.Array{Span: span, Elements: []ast.Part{p.Operand.Part}}
	}
	return &ast.Unary{Span: span, Op: p.Op, Operand: p.Operand.Part}
}

// [Parameter(Mandatory, Position = 0)]
type attributeCall struct {
	Name string              `parser:"@Attribute"`
	Args []attributeArgument `parser:"(CallOpen @@* Close)?"`
}

type attributeArgument struct {
	Key   expression `parser:"@@"`
	Value expression `parser:"(Assign @@)? Separator?"`
}

func (a attributeCall) Lower(ast.Span) ast.Attribute {
	lowered := ast.Attribute{Name: a.Name}
	for _, arg := range a.Args {
		entry := ast.Entry{Key: arg.Key.Part}
		if arg.Value.Part != nil {
			entry.Value = emit(arg.Value.Part)
		}
		lowered.Args = append(lowered.Args, entry)
	}
	return lowered
}

// [a], .Name, ::Name(a, b)
type suffix struct {
	Index expression   `parser:"  IndexOpen @@ Close"`
	Op    string       `parser:"| @Member"`
	Name  value        `parser:"  @@"`
	Call  bool         `parser:"  ( @CallOpen"`
	Args  []expression `parser:"    (@@ Separator?)* Close )?"`
}

func (s suffix) Lower(ast.Span) suffix { return s }

// after returns the node for an object with the suffix.
func (s suffix) after(object ast.Part, span ast.Span) ast.Part {
	if s.Op == "" {
		return &ast.Index{Span: span, Object: object, Index: s.Index.Part}
	}
	member := &ast.Member{Span: span, Object: object, Name: s.Name.Part, Static: s.Op == "::", Call: s.Call}
	for _, arg := range s.Args {
		member.Args = append(member.Args, arg.Part)
	}
	return member
}

// "a $b $(c)"
type expandable struct {
	Parts []value `parser:"StringOpen @@* Close"`
}

func (e expandable) Lower(span ast.Span) ast.Part {
	lowered := &ast.DoubleQuoted{Span: span}
	for _, part := range e.Parts {
		lowered.Parts = append(lowered.Parts, part.Part)
	}
	return lowered
}

// (a), $(a; b), @(a; b)
type group struct {
	Open string     `parser:"@ParenOpen"`
	Body statements `parser:"@@ Close"`
}

func (g group) Lower(span ast.Span) ast.Part {
	body := g.Body.Command
	if list, ok := body.(*ast.List); ok && len(list.Commands) == 1 {
		body = list.Commands[0]
	}
	return &ast.Group{Span: span, Open: g.Open, Body: body}
}

// @{ a = 1; b = 2 }
type table struct {
	Entries []entry `parser:"TableOpen @@* Close"`
}

type entry struct {
	Key   operand   `parser:"@@ Assign"`
	Value statement `parser:"@@ Separator"`
}

func (t table) Lower(span ast.Span) ast.Part {
	lowered := &ast.Table{Span: span}
	for _, e := range t.Entries {
		lowered.Entries = append(lowered.Entries, ast.Entry{Key: e.Key.Part, Value: e.Value.Command})
	}
	return lowered
}

// { param($a) b }
type scriptBlock struct {
	Body body `parser:"BlockOpen @@ Close"`
}

func (s scriptBlock) Lower(span ast.Span) ast.Part {
	s.Body.Span = span
	return s.Body.ScriptBlock
}
