package bash

import (
	"cmp"

	"curfew/ast"
)

// a"b"$c
type compoundWord struct {
	Parts []part `parser:"WordOpen @@* Close"`
}

func (w compoundWord) Lower(span ast.Span) *ast.Word { return lowerParts(span, w.Parts) }

// "a $b"
type doubleQuoted struct {
	Parts []part `parser:"QuoteOpen @@* Close"`
}

func (d doubleQuoted) Lower(span ast.Span) ast.Part {
	return &ast.DoubleQuoted{Span: span, Parts: lowerParts(span, d.Parts).Parts}
}

// ${!name[index]/pattern/text}
type parameter struct {
	Prefix    string     `parser:"@ParamOpen"`
	Name      string     `parser:"@Name"`
	Index     *index     `parser:"@@?"`
	Arguments []argument `parser:"@@* Close"`
}

type index struct {
	Parts []part `parser:"IndexOpen @@* Close"`
}

type argument struct {
	Op    string `parser:"@Operator"`
	Parts []part `parser:"@@*"`
}

func (p parameter) Lower(span ast.Span) ast.Part {
	lowered := &ast.Param{Span: span, Name: p.Name, Length: p.Prefix == "#", Indirect: p.Prefix == "!", Index: p.Index.lower(span)}
	for _, a := range p.Arguments {
		lowered.Op = cmp.Or(lowered.Op, ast.ParamOp(a.Op), ast.BadOp)
		lowered.Args = append(lowered.Args, lowerParts(span, a.Parts))
	}
	if p.Name == "" || lowered.Length && lowered.Op != ast.NoOp {
		lowered.Op = ast.BadOp
	}
	return lowered
}

func (i *index) lower(span ast.Span) *ast.Word {
	if i == nil {
		return nil
	}
	return lowerParts(span, i.Parts)
}

// $(a), <(a), >(a)
type substitution struct {
	Opener     string   `parser:"@SubstOpen"`
	Deferred   *string  `parser:"( @Deferred"`
	Body       commands `parser:"| @@ )?"`
	Misprinted bool     `parser:"@Misprinted?"`
	Text       string   `parser:"@Close"`
}

func (s substitution) Lower(span ast.Span) ast.Part {
	lowered := &ast.Substitution{Span: span, Body: orEmpty(s.Body, span), Text: s.Text, Misprinted: s.Misprinted}
	if s.Deferred != nil {
		lowered.Body, lowered.Text = nil, *s.Deferred
	}
	switch s.Opener {
	case "<(":
		lowered.Kind = ast.InputFile
	case ">(":
		lowered.Kind = ast.OutputFile
	}
	return lowered
}

// $((1 + 2))
type arithmeticExpansion struct {
	Parts []part `parser:"ArithOpen @@* Close"`
}

func (a arithmeticExpansion) Lower(span ast.Span) ast.Part {
	return &ast.Arithmetic{Span: span, Expression: lowerParts(span, a.Parts)}
}

// name[index]+=value, or name=(a [5]=b)
type assignment struct {
	Name     string    `parser:"@Assign"`
	Index    *index    `parser:"@@?"`
	Op       string    `parser:"@Operator"`
	Value    word      `parser:"( @@"`
	Elements []element `parser:"| ArrayOpen @@* Close )"`
}

func (a assignment) Lower(span ast.Span) *ast.Assign {
	lowered := &ast.Assign{Span: span, Name: a.Name, Index: a.Index.lower(span), Append: a.Op == "+=", Value: a.Value.Word}
	for _, e := range a.Elements {
		switch node := e.Node.(type) {
		case *ast.Word:
			lowered.Array = append(lowered.Array, node)
		case *ast.Assign:
			lowered.Array = append(lowered.Array, wordOf(node))
		}
	}
	return lowered
}

// plainText returns the text of a word that has no quote or expansion, or "".
func plainText(w *ast.Word) string {
	if len(w.Parts) == 1 {
		if literal, ok := w.Parts[0].(*ast.Literal); ok {
			return literal.Text
		}
	}
	return ""
}

func wordOf(p ast.Part) *ast.Word { return &ast.Word{Span: p.Pos(), Parts: []ast.Part{p}} }

func lowerParts(span ast.Span, parts []part) *ast.Word {
	lowered := &ast.Word{Span: span, Parts: make([]ast.Part, len(parts))}
	for i, p := range parts {
		lowered.Parts[i] = p.Part
	}
	return lowered
}

func lowerWords(words []word) []*ast.Word {
	lowered := make([]*ast.Word, len(words))
	for i, w := range words {
		lowered[i] = w.Word
	}
	return lowered
}
