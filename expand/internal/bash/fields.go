package bash

import (
	"slices"
	"strings"
	"unicode/utf8"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

const blanks = " \t\n"

// appendFields expands a word in full, to any number of arguments.
func (sh *shell) appendFields(fields []trace.Word, word *ast.Word) []trace.Word {
	return sh.appendExpanded(fields, word, !sh.posix() && looksAssigned(word))
}

// appendExpanded is appendFields, told whether tildes count as in an assignment.
func (sh *shell) appendExpanded(fields []trace.Word, word *ast.Word, assigned bool) []trace.Word {
	span := sh.Source.Locate(word.Span)
	if text := literalOf(word); text != "" && !strings.ContainsAny(text, "*?[{~("+state.HoleMark) {
		sh.Budget.Spend(1)
		return append(fields, trace.Text(text).At(span))
	}
	for _, parts := range sh.braces(word.Parts) {
		for _, field := range sh.split(sh.expand(parts, assigned)) {
			sh.Budget.Spend(3)
			fields = append(fields, sh.glob(field, span)...)
		}
	}
	return fields
}

// separators returns the value of IFS, which a shell does not inherit.
func (sh *shell) separators() trace.Word {
	switch value := sh.Get(walk.VariableKey("IFS")); value.Kind {
	case state.Inherited, state.Unset:
		return trace.Text(blanks)
	default:
		return scalar(value)
	}
}

// split cuts a word into fields at the separators in its unquoted expansions.
func (sh *shell) split(chunks []chunk) [][]chunk {
	var s splitter
	for _, c := range chunks {
		switch {
		case c.role == boundary:
			s.endField()
		case c.role == quoted || c.role == literal && c.hole == nil:
			s.field, s.afterBlank = append(s.field, c), false
		case c.hole != nil:
			// Digits hold no blank, and so stay one word.
			c.hole = splitting(c.hole, c.hole.Splits || c.hole.Source != trace.Number)
			s.field = append(s.field, c)
		default:
			if separators, ok := sh.separators().Known(); ok {
				sh.Budget.SpendBytes(8 * len(c.text))
				s.splitText(c.text, separators)
			} else {
				hole := trace.Hole{Span: sh.Span, Cause: "a value that is split by an unknown IFS", Splits: true}
				s.field = append(s.field, chunk{hole: &hole})
			}
		}
	}
	s.endField()
	return s.fields
}

type splitter struct {
	fields     [][]chunk
	field      []chunk
	afterBlank bool // a blank ended the last field, and a separator after it ends no other
}

func (s *splitter) endField() {
	if s.afterBlank = len(s.field) > 0 || s.afterBlank; len(s.field) > 0 {
		s.fields, s.field = append(s.fields, s.field), nil
	}
}

func (s *splitter) splitText(text, separators string) {
	for text != "" {
		at := strings.IndexAny(text, separators)
		if at < 0 {
			at = len(text)
		}
		if at > 0 {
			s.field, s.afterBlank = append(s.field, chunk{text: text[:at], role: expanded}), false
		}
		if text = text[at:]; text == "" {
			return
		}
		_, size := utf8.DecodeRuneInString(text)
		isBlank := strings.Contains(blanks, text[:size])
		if !isBlank && len(s.field) == 0 && !s.afterBlank {
			s.field = []chunk{{}}
		}
		s.endField()
		s.afterBlank, text = s.afterBlank && isBlank, text[size:]
	}
}

// fieldOf returns a field as a word. Unlike flatten, it keeps holes that split.
func fieldOf(chunks []chunk) trace.Word {
	if !slices.ContainsFunc(chunks, func(c chunk) bool { return c.hole != nil }) {
		return flatten(chunks)
	}
	var b trace.Builder
	for _, c := range chunks {
		if b.AddText(c.text); c.hole != nil {
			b.AddHole(c.hole)
		}
	}
	return b.Word()
}
