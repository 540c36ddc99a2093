package state

import (
	"strings"

	"curfew/ast"
	"curfew/expand/trace"
)

// HoleMark stands in a [Source]'s text for each of its holes. No shell can be
// given this byte, and every lexer takes it for a letter of a word.
const HoleMark = "\x00"

// A Source is a text that is being read as code.
type Source struct {
	Text   string
	Hole   *trace.Hole // what each HoleMark stands for, or nil
	Origin trace.Origin
	Name   string     // of the script, as the command spelled it, or ""
	Span   trace.Span // of what brought the text in
	Exact  bool       // the text stands in the command as given, at Span
	// Unknown is set when a hole in the text may be any code.
	Unknown bool

	usesLastWord *bool
}

// UsesLastWord reports whether the text may read $_, the last word of the command before.
func (s *Source) UsesLastWord() bool {
	if s.usesLastWord == nil {
		s.usesLastWord = new(strings.Contains(s.Text, "$_") || strings.Contains(s.Text, "${_}"))
	}
	return *s.usesLastWord
}

// Locate returns where a span of the text stands in the command as given.
func (s *Source) Locate(span ast.Span) trace.Span {
	if !s.Exact {
		return s.Span
	}
	return trace.Span{Start: s.Span.Start + span.Start, End: s.Span.Start + max(span.Start, span.End)}
}

// Word returns a piece of the text as a word, with the holes put back.
func (s *Source) Word(text string) trace.Word {
	if s.Hole == nil || !strings.Contains(text, HoleMark) {
		return trace.Text(text)
	}
	var b trace.Builder
	for i, piece := range strings.Split(text, HoleMark) {
		if i > 0 {
			b.AddHole(s.Hole)
		}
		b.AddText(piece)
	}
	return b.Word()
}

// Marked returns a word's text with a HoleMark for each hole. Like the shells,
// it drops any such byte of the text itself.
func Marked(word trace.Word) string {
	if text, ok := word.Known(); ok {
		return strings.ReplaceAll(text, HoleMark, "")
	}
	var b strings.Builder
	for text, hole := range word.Pieces() {
		b.WriteString(strings.ReplaceAll(text, HoleMark, ""))
		if hole != nil {
			b.WriteString(HoleMark)
		}
	}
	return b.String()
}
