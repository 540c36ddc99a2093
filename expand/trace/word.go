package trace

import (
	"iter"
	"slices"
	"strings"
)

// A Word is text that may have holes: an argument, a path, a variable's value
// or a whole script. The zero Word is the empty text. Words are immutable.
type Word struct {
	// Span is where the word stands in the command as given. Inside a nested
	// command line or a file it is the span of what brought that text in.
	Span Span
	// Pattern is the file name pattern that gave this word, such as "dist/*",
	// or "". A pattern that matches nothing is kept as the word's text.
	Pattern string

	text  string // the known pieces, end to end
	holes []placedHole
}

type placedHole struct {
	at int // offset in text
	*Hole
}

// A Hole stands for text that cannot be known without running the command.
type Hole struct {
	Span   Span
	Cause  string // a noun phrase, such as "the variable NAME" or "the output of jq"
	Source Source
	Path   string // the file, if Source is FileText
	Splits bool   // it is unquoted, so it may be no word or several
	Quoted bool   // in a command line, it adds no syntax: it is escaped, or is a file's name
	// NotEmpty is set when the shell has made sure of that, as ${NAME:?} does.
	NotEmpty bool
}

// A Source says where a hole's text would come from.
type Source uint8

// The sources of unknown text.
const (
	Computed  Source = iota // worked out by the shell in a way that is not followed
	Inherited               // a variable or an input that the line does not set
	Number                  // digits, such as an exit status or a process id
	FileText                // the whole text of a file on disk
	Output                  // what a program prints
	Download                // fetched from the network, or made from something that was
)

// Text returns a word that is known in full.
func Text(text string) Word { return Word{text: text} }

// Texts returns a known word for each of texts.
func Texts(texts ...string) []Word {
	words := make([]Word, len(texts))
	for i, text := range texts {
		words[i] = Text(text)
	}
	return words
}

// Unknown returns a word that is one hole.
func Unknown(hole Hole) Word {
	return Word{Span: hole.Span, holes: []placedHole{{0, &hole}}}
}

// Concat joins words end to end. The result has the first word's span.
func Concat(words ...Word) Word {
	var b Builder
	for _, word := range words {
		b.AddWord(word)
	}
	if len(words) == 0 {
		return Word{}
	}
	return b.Word().At(words[0].Span)
}

// Join joins words with sep between them. The result has the first word's span.
func Join(words []Word, sep string) Word {
	spaced := make([]Word, 0, 2*len(words))
	for i, word := range words {
		if i > 0 {
			spaced = append(spaced, Text(sep))
		}
		spaced = append(spaced, word)
	}
	return Concat(spaced...)
}

// At returns the word with another span.
func (w Word) At(span Span) Word {
	w.Span = span
	return w
}

// Known returns the word's text if it has no hole.
func (w Word) Known() (text string, ok bool) {
	if len(w.holes) > 0 {
		return "", false
	}
	return w.text, true
}

// Is reports whether the word is known to be exactly text.
func (w Word) Is(text string) bool { return len(w.holes) == 0 && w.text == text }

// Hole returns the word's first hole, or nil if the word is known.
func (w Word) Hole() *Hole {
	if len(w.holes) == 0 {
		return nil
	}
	return w.holes[0].Hole
}

// Splits reports whether the word may turn out to be no word, or several.
func (w Word) Splits() bool {
	return slices.ContainsFunc(w.holes, func(h placedHole) bool { return h.Splits })
}

// From reports whether any of the word's holes has that source.
func (w Word) From(source Source) bool {
	return slices.ContainsFunc(w.holes, func(h placedHole) bool { return h.Source == source })
}

// Prefix returns the text before the first hole: all of it, if there is none.
func (w Word) Prefix() string {
	if len(w.holes) == 0 {
		return w.text
	}
	return w.text[:w.holes[0].at]
}

// Suffix returns the text after the last hole: all of it, if there is none.
func (w Word) Suffix() string {
	if len(w.holes) == 0 {
		return w.text
	}
	return w.text[w.holes[len(w.holes)-1].at:]
}

// Skip returns the word without its first n bytes, which must lie in its prefix.
func (w Word) Skip(n int) Word {
	w.text = w.text[n:]
	w.holes = slices.Clone(w.holes)
	for i := range w.holes {
		w.holes[i].at -= n
	}
	return w
}

// Cut splits the word around the first sep in its prefix, as in --name=value.
func (w Word) Cut(sep string) (before string, after Word, found bool) {
	before, _, found = strings.Cut(w.Prefix(), sep)
	if !found {
		return "", Word{}, false
	}
	return before, w.Skip(len(before) + len(sep)), true
}

// Pieces yields each run of known text, which may be empty, with the hole that
// follows it. The last hole is nil.
func (w Word) Pieces() iter.Seq2[string, *Hole] {
	return func(yield func(string, *Hole) bool) {
		start := 0
		for _, hole := range w.holes {
			if !yield(w.text[start:hole.at], hole.Hole) {
				return
			}
			start = hole.at
		}
		yield(w.text[start:], nil)
	}
}

// Size returns the number of known bytes and holes in the word.
func (w Word) Size() int { return len(w.text) + len(w.holes) }

// Equal reports whether two words have the same text and the same holes.
func (w Word) Equal(other Word) bool {
	return w.text == other.text && slices.EqualFunc(w.holes, other.holes, func(a, b placedHole) bool {
		return a.at == b.at && *a.Hole == *b.Hole
	})
}

// String returns the word's text with an ellipsis for each hole.
func (w Word) String() string {
	if len(w.holes) == 0 {
		return w.text
	}
	var b strings.Builder
	for text, hole := range w.Pieces() {
		b.WriteString(text)
		if hole != nil {
			b.WriteString("…")
		}
	}
	return b.String()
}

// A Builder puts a word together from left to right. The zero value is ready.
type Builder struct {
	text  strings.Builder
	holes []placedHole
}

// AddText appends known text.
func (b *Builder) AddText(text string) { b.text.WriteString(text) }

// AddHole appends a hole.
func (b *Builder) AddHole(hole *Hole) { b.holes = append(b.holes, placedHole{b.text.Len(), hole}) }

// AddWord appends a word's text and holes.
func (b *Builder) AddWord(word Word) {
	for _, hole := range word.holes {
		b.holes = append(b.holes, placedHole{b.text.Len() + hole.at, hole.Hole})
	}
	b.text.WriteString(word.text)
}

// Word returns what has been appended so far.
func (b *Builder) Word() Word { return Word{text: b.text.String(), holes: slices.Clip(b.holes)} }
