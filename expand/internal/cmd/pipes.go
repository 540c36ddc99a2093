package cmd

import (
	"strings"

	"curfew/ast"
	"curfew/expand/internal/walk"
)

// piped runs one side of a pipe. Anything but a simple command goes to another
// cmd as text, before its !NAME! are expanded.
func (sh *shell) piped(command ast.Command) walk.Outcome {
	if c, ok := command.(*ast.Call); ok {
		return sh.simple(c, sh.apart)
	}
	var w writer
	w.command(command)
	sh.Budget.SpendBytes(8 * w.Len())
	return sh.child(sh.Frame, sh.State, sh.withLoopVariables(w.String()), sh.Span)
}

// A writer turns a tree into one line of text again. Like cmd, it does not put
// back the carets that parsing took out.
type writer struct{ strings.Builder }

func (w *writer) write(texts ...string) {
	for _, text := range texts {
		w.WriteString(text)
	}
}

func (w *writer) command(command ast.Command) {
	switch c := command.(type) {
	case *ast.Call:
		w.write(joined(c.Args, literal))
		w.redirects(c.Redirects)
	case *ast.Redirected:
		w.command(c.Command)
		w.redirects(c.Redirects)
	case *ast.List:
		w.block(c.Commands...)
	case *ast.Chain:
		w.chain(c)
	case *ast.Pipeline:
		w.separated(c.Commands, " | ")
	case *ast.CmdPiped:
		w.command(c.Command)
	case *ast.If:
		w.ifClause(c)
	case *ast.CmdFor:
		w.forLoop(c)
	}
}

func (w *writer) separated(commands []ast.Command, separator string) {
	for i, command := range commands {
		if i > 0 {
			w.write(separator)
		}
		w.command(command)
	}
}

func (w *writer) block(commands ...ast.Command) {
	if w.write("("); len(commands) == 0 {
		w.write("break") // for a remark, which would swallow the rest of the line
	}
	w.separated(commands, " & ")
	w.write(" )")
}

func (w *writer) chain(c *ast.Chain) {
	w.command(c.First)
	for _, link := range c.Links {
		if link.OnSuccess {
			w.write(" && ")
		} else {
			w.write(" || ")
		}
		w.command(link.Command)
	}
}

func (w *writer) redirects(redirects []*ast.Redirect) {
	spellings := [...]string{ast.ReadFrom: "<", ast.WriteTo: ">", ast.AppendTo: ">>", ast.CopyInput: "<&", ast.CopyOutput: ">&"}
	for _, r := range redirects {
		w.write(" ", r.Descriptor, spellings[r.Op], literal(r.Target))
	}
}

func (w *writer) ifClause(c *ast.If) {
	condition, not := c.Branches[0].Condition, ""
	if negated, ok := condition.(*ast.Not); ok {
		condition, not = negated.Command, "not "
	}
	test, _ := condition.(*ast.CmdTest)
	if w.write("if "); test.IgnoreCase {
		w.write("/i ")
	}
	if w.write(not); len(test.Operands) == 2 {
		w.write(literal(test.Operands[0]), " ")
	}
	w.write(test.Op, " ", literal(test.Operands[len(test.Operands)-1]), " ")
	if w.command(c.Branches[0].Body); c.Else != nil {
		w.write(" else ")
		w.command(c.Else)
	}
}

func (w *writer) forLoop(c *ast.CmdFor) {
	spaced := func(word *ast.Word) string { return " " + literal(word) }
	w.write("for")
	for _, letter := range c.Switches {
		w.write(" /", string(letter))
	}
	w.write(joined(c.Options, spaced), " %", c.Variable, " in (", joined(c.Set, spaced), ") do ")
	w.command(c.Body)
}
