package bash

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/trace"
)

// maxSequence is the length of the longest {1..n} that is spelled out.
const maxSequence = 1024

// braces returns the words that {a,b} and {1..3} make of one.
func (sh *shell) braces(parts []ast.Part) [][]ast.Part {
	hasBrace := func(p ast.Part) bool { return strings.Contains(leadingText([]ast.Part{p}), "{") }
	if sh.posix() || !slices.ContainsFunc(parts, hasBrace) || sh.option("nobraceexpand") {
		return [][]ast.Part{parts}
	}
	words := sh.expandBraces(splitAtBraces(parts))
	for i, word := range words {
		words[i] = rejoin(word)
	}
	return words
}

// splitAtBraces gives each unquoted brace and comma a part of its own.
func splitAtBraces(parts []ast.Part) (pieces []ast.Part) {
	for _, part := range parts {
		p, ok := part.(*ast.Literal)
		if !ok {
			pieces = append(pieces, part)
			continue
		}
		for text := p.Text; text != ""; {
			size := max(strings.IndexAny(text+"{", "{,}"), 1)
			pieces, text = append(pieces, &ast.Literal{Span: p.Span, Text: text[:size]}), text[size:]
		}
	}
	return pieces
}

func (sh *shell) expandBraces(pieces []ast.Part) (words [][]ast.Part) {
	sh.Budget.Descend()
	defer sh.Budget.Ascend()
	words = [][]ast.Part{nil}
	for len(pieces) > 0 {
		choices, size := sh.braceGroup(pieces)
		if choices == nil {
			for i := range words {
				words[i] = append(words[i], pieces[0])
			}
			sh.Budget.Spend(len(words))
			pieces = pieces[1:]
			continue
		}
		var longer [][]ast.Part
		for _, word := range words {
			for _, choice := range choices {
				sh.Budget.Spend(8 + len(word) + len(choice))
				longer = append(longer, slices.Concat(word, choice))
			}
		}
		words, pieces = longer, pieces[size:]
	}
	return words
}

// braceGroup returns the choices of the group that pieces start with, and how
// many pieces it has. There are none if it is just text.
func (sh *shell) braceGroup(pieces []ast.Part) (choices [][]ast.Part, size int) {
	if leadingText(pieces) != "{" {
		return nil, 0
	}
	var alternatives [][]ast.Part
	for depth, start, i := 0, 1, 0; i < len(pieces); i++ {
		sh.Budget.SpendBytes(1)
		text := leadingText(pieces[i:])
		if text == "{" {
			depth++
		}
		if depth == 1 && (text == "," || text == "}" && alternatives != nil) {
			alternatives, start = append(alternatives, pieces[start:i]), i+1
		}
		if text == "}" && depth == 1 && i == 2 && alternatives == nil {
			if choices = sh.sequence(pieces[1]); choices != nil {
				return choices, 3
			}
		}
		// A "}" before any comma closes nothing: {a},b} is "a}" and "b".
		switch {
		case text != "}":
		case depth > 1:
			depth--
		case alternatives != nil:
			for _, alternative := range alternatives {
				choices = append(choices, sh.expandBraces(alternative)...)
			}
			return choices, i + 1
		case i == 1:
			return nil, 0
		}
	}
	return nil, 0
}

// sequence returns the choices of {first..last} or {first..last..step}.
func (sh *shell) sequence(inside ast.Part) (choices [][]ast.Part) {
	bounds := strings.Split(leadingText([]ast.Part{inside}), "..")
	if len(bounds) == 2 {
		bounds = append(bounds, "1")
	}
	if len(bounds) != 3 {
		return nil
	}
	first, last, format, ok := sequenceBounds(bounds[0], bounds[1])
	step, err := strconv.ParseInt(bounds[2], 10, 32)
	if !ok || err != nil {
		return nil
	}
	if step = max(step, -step, 1); last < first {
		step = -step
	}
	count := (last-first)/step + 1
	if count > maxSequence {
		hole := trace.Hole{Span: sh.Source.Locate(inside.Pos()), Cause: "a long sequence", Source: trace.Number, Splits: true}
		return [][]ast.Part{{&evaluated{&ast.Quoted{Span: inside.Pos()}, trace.Unknown(hole)}}}
	}
	for i := range count {
		choices = append(choices, []ast.Part{&ast.Literal{Span: inside.Pos(), Text: fmt.Sprintf(format, first+i*step)}})
	}
	return choices
}

func sequenceBounds(from, to string) (first, last int64, format string, ok bool) {
	isLetter := func(s string) bool { return len(s) == 1 && nameLength(s) == 1 && s != "_" }
	if isLetter(from) && isLetter(to) {
		return int64(from[0]), int64(to[0]), "%c", true
	}
	first, firstErr := strconv.ParseInt(from, 10, 48)
	last, lastErr := strconv.ParseInt(to, 10, 48)
	format = "%d"
	for _, bound := range [...]string{from, to} {
		if digits := strings.TrimPrefix(bound, "-"); len(digits) > 1 && digits[0] == '0' {
			format = "%0" + strconv.Itoa(max(len(from), len(to))) + "d"
		}
	}
	return first, last, format, firstErr == nil && lastErr == nil
}

// rejoin puts neighbouring text together again. Braces are expanded before
// anything else, so the text after $name may lengthen the name.
func rejoin(pieces []ast.Part) (parts []ast.Part) {
	for i := 0; i < len(pieces); {
		var run strings.Builder
		start := i
		for ; i < len(pieces) && leadingText(pieces[i:]) != ""; i++ {
			run.WriteString(leadingText(pieces[i:]))
		}
		if i == start {
			parts, i = append(parts, pieces[i]), i+1
			continue
		}
		text := run.String()
		if n := len(parts); n > 0 {
			if p, ok := parts[n-1].(*ast.Param); ok && p.End-p.Start == len(p.Name)+1 && nameLength(p.Name) > 0 {
				size := nameLength(p.Name+text) - len(p.Name)
				parts[n-1], text = &ast.Param{Span: p.Span, Name: p.Name + text[:size]}, text[size:]
			}
		}
		parts = append(parts, &ast.Literal{Span: pieces[start].Pos(), Text: text})
	}
	return parts
}
