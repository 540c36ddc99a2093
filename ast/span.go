package ast

// A Span is a range of bytes in the text that was parsed. End is exclusive.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Pos returns the span itself, so that a node satisfies [Node] by embedding it.
func (s Span) Pos() Span { return s }

// A Node is any part of the tree.
type Node interface{ Pos() Span }
