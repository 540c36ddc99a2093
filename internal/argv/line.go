package argv

import (
	"slices"

	"curfew/expand/trace"
)

// A Line is a list of arguments, sorted into options and operands. Indexes count
// from the start of the list that was parsed.
type Line struct {
	Options   []Option
	Operands  []trace.Word
	OperandAt []int // the index of each operand
	// End is the index at which options end: that of "--", that of the first
	// operand in the Leading style, or the length of the list.
	End int
	// Dashes is set when the word at End is the "--" that ends the options.
	Dashes bool
	// Opaque are the words before End that may be, or bring, options that cannot
	// be seen: "$X", --$X, and any word with an unquoted hole. One that stands
	// alone and does not start with a dash is among the operands as well.
	Opaque []trace.Word
}

// An Option is one use of an option.
type Option struct {
	// Name is the first name of its entry, or the name as written if it has none.
	Name     string
	Value    trace.Word
	HasValue bool
	// Negated is set for --no-name, and for a Nopt switch that is given "false".
	Negated bool
	// Unknown is set when the table lacks the option, or an abbreviation fits several.
	Unknown bool
	// Start and End bound the indexes of its words. Grouped letters share a word.
	Start, End int
	Span       trace.Span
}

// Flag returns the option's name with its dashes.
func (o Option) Flag() string {
	if len(o.Name) == 1 {
		return "-" + o.Name
	}
	return "--" + o.Name
}

// All returns the uses of the options with these names, in order.
func (l *Line) All(names ...string) []Option {
	var found []Option
	for _, option := range l.Options {
		if slices.Contains(names, option.Name) {
			found = append(found, option)
		}
	}
	return found
}

// Last returns the last use of an option with one of these names.
func (l *Line) Last(names ...string) (Option, bool) {
	for _, option := range slices.Backward(l.Options) {
		if slices.Contains(names, option.Name) {
			return option, true
		}
	}
	return Option{}, false
}

// Has reports whether one of these options is used, and its last use is not negated.
func (l *Line) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		option, ok := l.Last(name)
		return ok && !option.Negated
	})
}

// Value returns the value of the last use of an option with one of these names.
func (l *Line) Value(names ...string) (trace.Word, bool) {
	option, ok := l.Last(names...)
	return option.Value, ok && option.HasValue
}

// Values returns the values of all uses of the options with these names.
func (l *Line) Values(names ...string) []trace.Word {
	var values []trace.Word
	for _, option := range l.All(names...) {
		if option.HasValue {
			values = append(values, option.Value)
		}
	}
	return values
}

// Operand returns the text of operand i, or "" if it is missing or unknown.
func (l *Line) Operand(i int) string {
	if i >= len(l.Operands) {
		return ""
	}
	text, _ := l.Operands[i].Known()
	return text
}
