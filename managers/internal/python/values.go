package python

import (
	"slices"
	"strings"
	"unicode"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/internal/core"
)

// Each returns a value for each use of an option that may be repeated.
func Each(line *argv.Line, names ...string) core.Values {
	var values core.Values
	for _, option := range line.All(names...) {
		values = append(values, core.OptionValue(option))
	}
	return values
}

// Items returns the items of each value, which are split by split. An unknown
// value is one item.
func Items(values core.Values, split func(string) []string) core.Values {
	var items core.Values
	for _, value := range values {
		text, known := value.Known()
		if !known {
			items = append(items, value)
		}
		for _, item := range split(text) {
			value.Word = trace.Text(item).At(value.Span)
			items = append(items, value)
		}
	}
	return items
}

// Words returns the words of the values.
func Words(values core.Values) []trace.Word {
	words := make([]trace.Word, len(values))
	for i, value := range values {
		words[i] = value.Word
	}
	return words
}

// Filled drops the empty values, which a tool takes for a setting that is not made.
func Filled(values core.Values) core.Values {
	return slices.DeleteFunc(slices.Clone(values), func(value core.Value) bool { return value.Is("") })
}

// Variable returns the values of a variable that counts only in its own letter
// case, and only if it is not empty.
func Variable(c *core.Call, name string) core.Values { return Filled(c.Variable(name, core.Exact)) }

// Listed returns a list in a file as one value, with commas between its items.
func Listed(list core.Tree) core.Values {
	if !list.Exists() {
		return nil
	}
	return core.Values{list.File.Value(list.Key, trace.Text(strings.Join(list.Texts(), ",")))}
}

// Interpolated returns the address of an index in which the tool replaces
// variables. It is unknown unless they stand only in the credentials.
func Interpolated(address core.Tree) core.Values {
	if text, ok := address.Scalar(); ok {
		return core.Values{address.File.Value(address.Key, interpolated(text, address.File.Path))}
	}
	return address.Values()
}

func interpolated(address, file string) trace.Word {
	if strings.Contains(address, "$") {
		address, _ = core.SplitCredentials(address)
	}
	if strings.Contains(address, "$") {
		return trace.Unknown(trace.Hole{Cause: "a variable in " + file})
	}
	return trace.Text(address)
}

// Split splits a word into arguments as Python's shlex does. An unknown word
// stays whole, and may be any number of them.
func Split(word trace.Word) []trace.Word {
	text, known := word.Known()
	if !known {
		hole := *word.Hole()
		hole.Splits = true
		return []trace.Word{trace.Unknown(hole).At(word.Span)}
	}
	var args []trace.Word
	var arg strings.Builder
	var quote rune
	var started, escaped bool
	for _, r := range text + " " {
		switch {
		case escaped:
			if escaped = false; quote == '"' && r != '"' && r != '\\' {
				arg.WriteByte('\\')
			}
			arg.WriteRune(r)
		case r == '\\' && quote != '\'':
			started, escaped = true, true
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			started, quote = true, r
		case quote != 0 || !unicode.IsSpace(r):
			started = true
			arg.WriteRune(r)
		case started:
			args, started = append(args, trace.Text(arg.String()).At(word.Span)), false
			arg.Reset()
		}
	}
	return args
}
