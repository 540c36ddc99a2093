package core

import (
	"strings"

	"curfew/expand/trace"
)

// WithText returns a part of a file with another text, as when a manager fills in
// the placeholders of a script.
func (t Tree) WithText(text string) Tree {
	t.node = text
	return t
}

// Quote writes words as text for sh. An unknown one becomes a variable that nothing sets.
func Quote(words []trace.Word) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = `"$ARGUMENT"`
		if text, known := word.Known(); known {
			quoted[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Assignment returns a variable that the call sets for what it launches.
func (c *Call) Assignment(name, value string) trace.Assignment {
	span := c.Command.Span
	return trace.Assignment{Name: trace.Text(name).At(span), Value: trace.Text(value).At(span), Span: span}
}
