package bash

import (
	"curfew/ast"
	"curfew/grammar/internal/rule"
)

// [[ -f a && (b == c || ! d) ]]
type testCommand struct {
	Expression testExpression `parser:"TestStart @@ TestEnd"`
}

type testExpression struct {
	First testTerm   `parser:"@@"`
	Links []testLink `parser:"@@*"`
}

type testLink struct {
	Op   string   `parser:"@AndOr"`
	Term testTerm `parser:"@@"`
}

type testTerm struct {
	Not      *testTerm       `parser:"  Bang @@"`
	Group    *testExpression `parser:"| LParen @@ RParen"`
	Unary    string          `parser:"| @Unary"`
	Operand  word            `parser:"  @@"`
	Left     word            `parser:"| @@"`
	Operator string          `parser:"  ( @Binary"`
	Right    word            `parser:"    @@ )?"`
}

func (t testCommand) Lower(span ast.Span) ast.Command {
	return &ast.List{Span: span, Commands: []ast.Command{t.Expression.lower()}}
}

// lower groups the terms, since && binds more tightly than || here.
func (e *testExpression) lower() ast.Command {
	var alternatives, conjuncts []ast.Link
	first := e.First.lower()
	endAlternative := func() {
		alternatives = append(alternatives, ast.Link{Command: chainOf(first, conjuncts)})
	}
	for _, link := range e.Links {
		if link.Op == "&&" {
			conjuncts = append(conjuncts, ast.Link{OnSuccess: true, Command: link.Term.lower()})
			continue
		}
		endAlternative()
		first, conjuncts = link.Term.lower(), nil
	}
	endAlternative()
	return chainOf(alternatives[0].Command, alternatives[1:])
}

func (t *testTerm) lower() ast.Command {
	switch {
	case t.Not != nil:
		return not(t.Not.lower())
	case t.Group != nil:
		return t.Group.lower()
	case t.Unary != "":
		return &ast.Test{Span: t.Operand.Span, Op: t.Unary, Operands: []*ast.Word{t.Operand.Word}}
	case t.Operator != "":
		return &ast.Test{Span: rule.Between(t.Left, t.Right), Op: t.Operator, Operands: []*ast.Word{t.Left.Word, t.Right.Word}}
	}
	return &ast.Test{Span: t.Left.Span, Op: "-n", Operands: []*ast.Word{t.Left.Word}}
}
