package cmd

import (
	"sort"
	"strings"
)

// An input hands out the lines of a text as they are after percent expansion.
type input struct {
	Config
	text string
	next int // offset in text of the line after this one

	line   string // ends with a line feed
	at     int
	pieces []piece
}

// A piece says where a part of the line comes from.
type piece struct {
	at       int // offset in the line
	from, to int // offsets in the text
	expanded bool
}

// load moves to the next line, if there is one.
func (in *input) load() bool {
	if in.next >= len(in.text) {
		return false
	}
	start, raw := in.next, in.text[in.next:]
	if end := strings.IndexAny(raw, "\n\x1a"); end >= 0 { // Ctrl-Z ends a line too
		raw = raw[:end]
	}
	in.next = min(start+len(raw)+1, len(in.text))
	in.Budget.SpendBytes(len(raw))
	in.at, in.pieces = 0, in.pieces[:0]
	var line strings.Builder
	for at := 0; at < len(raw); {
		text, width, expanded := in.read(raw, at)
		if text = strings.ReplaceAll(text, "\r", ""); text != "" {
			in.pieces = append(in.pieces, piece{line.Len(), start + at, start + at + width, expanded})
			line.WriteString(text)
		}
		at += width
	}
	in.pieces = append(in.pieces, piece{line.Len(), start + len(raw), start + len(raw), true})
	in.line = line.String() + "\n"
	return true
}

// read returns what the next piece of a raw line becomes.
func (in *input) read(raw string, at int) (text string, width int, expanded bool) {
	switch width = strings.IndexAny(raw[at:], "%\x00\r"); {
	case width < 0:
		return raw[at:], len(raw) - at, false
	case width > 0:
		return raw[at : at+width], width, false
	case raw[at] == '\r' || in.Expand == nil:
		return raw[at : at+1], 1, false
	}
	text, width = in.Expand(raw, at)
	in.Budget.SpendBytes(8 * len(text))
	return text, width, true
}

func (in *input) peek() byte   { return in.line[in.at] }
func (in *input) rest() string { return in.line[in.at:] }

// pastLineEnd moves over a line feed, and reports whether any text follows.
func (in *input) pastLineEnd() bool {
	if in.at+1 < len(in.line) { // it came from a variable
		in.at++
		return true
	}
	return in.load()
}

func (in *input) skipDelimiters() {
	for isDelimiter(in.peek()) {
		in.at++
	}
}

func (in *input) pieceAt(at int) piece {
	return in.pieces[sort.Search(len(in.pieces), func(i int) bool { return in.pieces[i].at > at })-1]
}

// offset returns where the next byte stands in the text.
func (in *input) offset() int {
	p := in.pieceAt(in.at)
	if p.expanded {
		return p.from
	}
	return p.from + in.at - p.at
}

// endOffset returns where the last byte that was read ends in the text.
func (in *input) endOffset() int {
	if in.at == 0 {
		return in.offset()
	}
	p := in.pieceAt(in.at - 1)
	if p.expanded {
		return p.to
	}
	return p.from + in.at - p.at
}
