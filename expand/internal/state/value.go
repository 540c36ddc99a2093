package state

import (
	"slices"

	"curfew/ast"
	"curfew/expand/trace"
)

// A Value is what a name holds. The zero Value is one that the line has not
// touched. Values are immutable.
type Value struct {
	Kind  Kind
	Flags Flags
	Text  trace.Word
	Items []Item // of a List or a Map, in order
	Block *Block
}

// A Kind says what a [Value] is.
type Kind uint8

// The kinds of value.
const (
	Inherited Kind = iota // as it was before the line
	Unset
	Text
	List
	Map
	Code      // a function or a script block, in Block
	Reference // a name that stands for the one in Text: a nameref, a symlink, a descriptor's file
	Directory
)

// Flags are the attributes of a [Value].
type Flags uint16

// The attributes.
const (
	Exported Flags = 1 << iota
	ReadOnly
	Integer
	Lowercase
	Uppercase
	// Any marks the unknown value that stands for all further alternatives.
	Any
	// Fresh marks a Directory that holds nothing from before the line.
	Fresh
	// Outer marks a saved value that was Inherited, to tell it from none.
	Outer
	// OwnFlags is the first of the flags that a dialect may give a meaning of its own.
	OwnFlags
)

// An Item is an element of a list or a map. One whose word splits stands for
// any number of elements.
type Item struct {
	Index int    // in a List
	Key   string // in a Map
	Word  trace.Word
	Value *Value // the element itself, where Word only sums it up; or nil
}

// A Block is parsed code together with the text that its spans refer to.
type Block struct {
	Body   ast.Node
	Source *Source
}

// TextOf returns a Text value.
func TextOf(word trace.Word) Value { return Value{Kind: Text, Text: word} }

// ListOf returns a List of words, counted from zero.
func ListOf(words []trace.Word) Value {
	items := make([]Item, len(words))
	for i, word := range words {
		items[i] = Item{Index: i, Word: word}
	}
	return Value{Kind: List, Items: items}
}

// Words returns the words of a value's items.
func (v Value) Words() []trace.Word {
	words := make([]trace.Word, len(v.Items))
	for i, item := range v.Items {
		words[i] = item.Word
	}
	return words
}

// Counted reports whether the number and the places of a value's items are known.
func (v Value) Counted() bool {
	return v.Flags&Any == 0 && !slices.ContainsFunc(v.Items, func(item Item) bool { return item.Word.Splits() })
}

// Size returns about how many bytes it takes to copy or compare the value.
func (v Value) Size() int { return v.Text.Size() + 8*len(v.Items) }

// Equal reports whether two values are the same.
func (v Value) Equal(other Value) bool {
	return v.Kind == other.Kind && v.Flags == other.Flags && v.Text.Equal(other.Text) && v.Block.Same(other.Block) &&
		slices.EqualFunc(v.Items, other.Items, func(a, b Item) bool {
			return a.Index == b.Index && a.Key == b.Key && a.Word.Equal(b.Word) &&
				(a.Value == b.Value || a.Value != nil && b.Value != nil && a.Value.Equal(*b.Value))
		})
}

// Same reports whether two blocks are the same code, even if it was parsed twice.
func (b *Block) Same(other *Block) bool {
	if b == nil || other == nil {
		return b == other
	}
	return b.Body.Pos() == other.Body.Pos() && b.Source.Text == other.Source.Text
}

// MaxAlternatives is how many values a name may have before the rest is a hole.
const MaxAlternatives = 16

// A Slot holds the values that a name may have, one for each way that the line
// may have gone. A nil Slot holds only the Inherited value.
type Slot []Value

var untouched = Slot{{}}

// Values returns the slot's values, of which there is at least one.
func (s Slot) Values() []Value {
	if s == nil {
		return untouched
	}
	return s
}

// Union returns the values of both slots. It is s itself if other adds none.
func (s Slot) Union(other Slot) Slot {
	union := s
	for _, value := range other.Values() {
		switch values := union.Values(); {
		case slices.ContainsFunc(values, value.Equal), value.Flags&Any != 0 && union.IsOpen():
		case len(values) < MaxAlternatives:
			union = append(slices.Clip(values), value)
		default:
			return union.Opened("one of too many possible values", other)
		}
	}
	return union
}

// Opened returns the slot with a hole for every value that it lacks, such as
// those of more.
func (s Slot) Opened(cause string, more Slot) Slot {
	if s.IsOpen() {
		return s
	}
	return append(slices.Clip(s.Values()), append(slices.Clip(s), more...).Blur(cause))
}

// Blur returns one unknown value that stands for all of the slot's.
func (s Slot) Blur(cause string) Value {
	blurred := Value{Kind: Text, Flags: Any}
	var words []trace.Word
	for _, value := range s {
		blurred.Flags |= value.Flags & (Exported | Integer)
		if value.Kind != Inherited {
			words = append(append(words, value.Text), value.Words()...)
		}
	}
	blurred.Text = trace.Unknown(trace.Hole{Cause: cause, Source: SourceOf(words...)})
	return blurred
}

// SourceOf returns the source of text that is made from words.
func SourceOf(words ...trace.Word) trace.Source {
	if slices.ContainsFunc(words, func(w trace.Word) bool { return w.From(trace.Download) }) {
		return trace.Download
	}
	return trace.Computed
}

// IsOpen reports whether the slot has a hole that stands for all further values.
func (s Slot) IsOpen() bool {
	return slices.ContainsFunc(s, func(v Value) bool { return v.Flags&Any != 0 })
}

func (s Slot) same(other Slot) bool {
	return len(s) == len(other) && (len(s) == 0 || &s[0] == &other[0])
}
