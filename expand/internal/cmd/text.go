package cmd

import (
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/trace"
	"curfew/grammar"
)

// A mark is the number of a hole between two of these.
const markEdge = state.HoleMark

const (
	delimiters = grammar.CmdDelimiters
	blanks     = " \t"
)

func isKnown(text string) bool { return !strings.Contains(text, markEdge) }

func (p *process) mark(hole trace.Hole) string {
	hole.Splits, hole.Quoted = false, false
	number, ok := p.numbers[hole]
	if !ok {
		if p.numbers == nil {
			p.numbers = map[trace.Hole]int{}
		}
		number = len(p.holes)
		p.holes, p.numbers[hole] = append(p.holes, hole), number
	}
	return markEdge + strconv.Itoa(number) + markEdge
}

// marked returns a word as text.
func (p *process) marked(word trace.Word) string {
	if word.Hole() == nil {
		return state.Marked(word)
	}
	var b strings.Builder
	for text, hole := range word.Pieces() {
		if b.WriteString(strings.ReplaceAll(text, markEdge, "")); hole != nil {
			b.WriteString(p.mark(*hole))
		}
	}
	return b.String()
}

// word returns text as a word.
func (p *process) word(text string) trace.Word {
	if isKnown(text) {
		return trace.Text(text)
	}
	var b trace.Builder
	p.add(&b, text, false)
	return b.Word()
}

// add appends text to a word. Its holes may split if it stands outside quotes.
func (p *process) add(b *trace.Builder, text string, unquoted bool) {
	for i, piece := range strings.Split(text, markEdge) {
		if i%2 == 0 {
			b.AddText(piece)
			continue
		}
		hole := trace.Hole{Cause: "unknown text"} // if a mark was cut in two
		if number, err := strconv.ParseUint(piece, 10, 31); err == nil && int(number) < len(p.holes) {
			hole = p.holes[number]
		}
		hole.Splits = unquoted && hole.Source != trace.Number
		b.AddHole(&hole)
	}
}

// unknown returns the mark for text that stands at the command.
func (sh *shell) unknown(cause string, source trace.Source) string {
	return sh.mark(trace.Hole{Span: sh.Span, Cause: cause, Source: source})
}

// partOf returns the mark for text that is made from text with a hole.
func (sh *shell) partOf(text string) string {
	word := sh.word(text)
	hole := *word.Hole()
	hole.Cause, hole.Path = "a part of "+strings.TrimPrefix(hole.Cause, "a part of "), ""
	if hole.Source != trace.Number || !state.IsNumber(word) {
		hole.Source = state.SourceOf(word)
	}
	return sh.mark(hole)
}

// indexUnquoted returns the offset of the first of some characters outside quotes, or len(text).
func indexUnquoted(text, characters string) int {
	quoted := false
	for i := range len(text) {
		if text[i] == '"' {
			quoted = !quoted
		} else if !quoted && strings.IndexByte(characters, text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

// cutField returns the first field of text, with its quotes, and what follows it.
func cutField(text string) (field, rest string) {
	text = strings.TrimLeft(text, delimiters)
	end := indexUnquoted(text, delimiters)
	return text[:end], text[end:]
}

// fields splits text as cmd does for a batch file or a loop. Quotes stay.
func fields(text string) (all []string) {
	for field, rest := cutField(text); field != ""; field, rest = cutField(rest) {
		all = append(all, field)
	}
	return all
}

func withoutQuotes(text string) string { return strings.ReplaceAll(text, `"`, "") }

// unwrapped removes the quotes around text, as the ~ of %~1 does.
func unwrapped(text string) string {
	if inner, ok := strings.CutPrefix(text, `"`); ok {
		return strings.TrimSuffix(inner, `"`)
	}
	return text
}

// cutPrefixFold is strings.CutPrefix in any case.
func cutPrefixFold(text, prefix string) (after string, found bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
