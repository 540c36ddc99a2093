package powershell

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// A value is Text, a List, a Map, Code, Unset for $null, or a Reference for a
// type. A Map with Text is an object of the type of that name. Text with a hole
// that splits is any value at all, or any number of them. [state.Integer] marks
// every number, whole or not.
const (
	boolean  state.Flags = state.OwnFlags << iota
	named                // the name of a parameter, kept in $args
	located              // a file, a directory or a command, which turns into its path
	alike                // any number of values that each look like the text
	indexing             // an ArrayList, whose Add returns a number, or an ordered table
	encoding             // a text encoding
)

var null = state.Value{Kind: state.Unset}

func textOf(text string) state.Value { return state.TextOf(trace.Text(text)) }

func flagged(word trace.Word, flags state.Flags) state.Value {
	return state.Value{Kind: state.Text, Flags: flags, Text: word}
}

func integerOf(n int) state.Value { return flagged(trace.Text(strconv.Itoa(n)), state.Integer) }

// integer returns a value as a whole number, as PowerShell would convert it.
func integer(v state.Value) (n int, ok bool) {
	text, known := v.Text.Known()
	if v.Kind == state.Unset || v.Flags&boolean != 0 && known {
		return int(truthOf(v) / yes), true
	}
	parsed, err := strconv.ParseInt(text, 10, 32)
	return int(parsed), v.Kind == state.Text && err == nil
}

// known returns the text of a value that is text without holes.
func known(v state.Value) (text string, ok bool) {
	text, ok = v.Text.Known()
	return text, ok && v.Kind == state.Text
}

// isOpen reports whether a value may be of any kind, or be many.
func isOpen(v state.Value) bool { return v.Kind == state.Text && v.Text.Splits() }

// A truth is the result of a test.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthIf(condition bool) truth {
	if condition {
		return yes
	}
	return no
}

// surely is truthIf for a condition whose failing rules nothing out.
func surely(condition bool) truth { return max(truthIf(condition), maybe) }

func (t truth) not() truth { return yes - t }

func truthOf(v state.Value) truth {
	switch text, ok := known(v); {
	case v.Kind == state.Unset:
		return no
	case v.Kind == state.List && len(v.Items) == 1:
		return truthOf(*v.Items[0].Value)
	case v.Kind == state.List && v.Counted():
		return truthIf(len(v.Items) > 0)
	case v.Kind == state.List, v.Kind == state.Text && !ok:
		return maybe
	case v.Flags&(boolean|state.Integer) != 0:
		return truthIf(text != "False" && strings.Trim(text, "0.") != "")
	default:
		return truthIf(v.Kind != state.Text || text != "")
	}
}

func (sh *shell) booleanOf(t truth) state.Value {
	switch t {
	case yes:
		return flagged(trace.Text("True"), boolean)
	case no:
		return flagged(trace.Text("False"), boolean)
	default:
		return flagged(sh.Hole("the result of a test", trace.Computed), boolean)
	}
}

// unknown returns a value that is made from others in a way that is not followed.
func (sh *shell) unknown(cause string, from ...state.Value) state.Value {
	sh.risky = true
	return sh.anything(cause, sourceOf(from...))
}

func (sh *shell) anything(cause string, source trace.Source) state.Value {
	return state.TextOf(trace.Unknown(trace.Hole{Span: sh.Span, Cause: cause, Source: source, Splits: true}))
}

func sourceOf(values ...state.Value) trace.Source {
	for _, v := range values {
		if state.SourceOf(append(v.Words(), v.Text)...) == trace.Download {
			return trace.Download
		}
	}
	return trace.Computed
}

// splitting returns a word whose holes all split, or none of them.
func splitting(word trace.Word, splits bool) trace.Word {
	if word.Hole() == nil {
		return word
	}
	var b trace.Builder
	for text, hole := range word.Pieces() {
		if b.AddText(text); hole != nil {
			changed := *hole
			changed.Splits = splits
			b.AddHole(&changed)
		}
	}
	changed := b.Word().At(word.Span)
	changed.Pattern = word.Pattern
	return changed
}

// weight returns how many values there are in one, however deep.
func weight(v state.Value) int {
	total := 1
	for _, item := range v.Items {
		if total++; item.Value != nil && item.Value.Items != nil {
			total += weight(*item.Value)
		}
	}
	return total
}

func (sh *shell) itemOf(key string, v state.Value) state.Item {
	sh.Budget.Spend(weight(v))
	word := v.Text
	if v.Items != nil {
		word = sh.Hole("a list or a table", sourceOf(v))
	}
	return state.Item{Key: key, Word: word, Value: &v}
}

func (sh *shell) listOf(values ...state.Value) state.Value {
	items := make([]state.Item, len(values))
	for i, v := range values {
		items[i] = sh.itemOf("", v)
	}
	return state.Value{Kind: state.List, Items: items}
}

// elements returns what a value is as a series: a list's elements, or itself.
func elements(v state.Value) []state.Value {
	if v.Kind != state.List {
		return []state.Value{v}
	}
	values := make([]state.Value, len(v.Items))
	for i, item := range v.Items {
		values[i] = *item.Value
	}
	return values
}

// present is elements, but $null has none.
func present(v state.Value) []state.Value {
	if v.Kind == state.Unset {
		return nil
	}
	return elements(v)
}

// unwrapped returns a list of output as it is assigned: nothing, one value or many.
func unwrapped(list state.Value) state.Value {
	switch len(list.Items) {
	case 0:
		return null
	case 1:
		return *list.Items[0].Value
	}
	return list
}

// oneOf returns what one element of an open value may be.
func oneOf(v state.Value) state.Value {
	switch {
	case v.Flags&alike != 0:
		return flagged(splitting(v.Text, false), v.Flags&^alike)
	case isOpen(v) && v.Text.Size() > 1:
		return state.TextOf(splitting(trace.Unknown(trace.Hole{Span: v.Text.Span, Cause: v.Text.Hole().Cause, Source: sourceOf(v)}), true))
	}
	return v
}

// entry returns what a table or an object holds under a key, in any case.
func entry(table state.Value, key string) (v state.Value, found bool) {
	for _, item := range table.Items {
		if strings.EqualFold(item.Key, key) {
			return *item.Value, true
		}
	}
	return null, false
}

func (sh *shell) withEntry(table state.Value, key string, v state.Value) state.Value {
	sh.Budget.Spend(len(table.Items) / 8)
	at := slices.IndexFunc(table.Items, func(item state.Item) bool { return strings.EqualFold(item.Key, key) })
	if table.Items = slices.Clone(table.Items); at < 0 {
		table.Items = append(table.Items, sh.itemOf(key, v))
	} else {
		table.Items[at] = sh.itemOf(key, v)
	}
	return table
}

func (sh *shell) codeOf(body ast.Node) state.Value {
	return state.Value{Kind: state.Code, Block: &state.Block{Body: body, Source: sh.Source}}
}

// text returns a value as a string.
func (sh *shell) text(v state.Value) trace.Word {
	switch v.Kind {
	case state.Text:
		return splitting(v.Text, false)
	case state.List:
		separator := textOf(" ")
		if own := sh.lookup(state.Scoped, "ofs"); own.Kind == state.Text {
			separator = own
		}
		return sh.join(elements(v), sh.text(separator))
	case state.Code:
		source, span := v.Block.Source, v.Block.Body.Pos()
		text := source.Text[span.Start:span.End]
		if _, whole := v.Block.Body.(ast.Span); !whole && strings.HasPrefix(text, "{") {
			text = strings.TrimSuffix(text[1:], "}")
		}
		return source.Word(text)
	case state.Map, state.Reference:
		return sh.Hole("the text of an object", sourceOf(v))
	default:
		return trace.Word{}
	}
}

func (sh *shell) join(values []state.Value, separator trace.Word) trace.Word {
	var b trace.Builder
	for i, v := range values {
		if v.Kind == state.List {
			v = textOf("System.Object[]")
		}
		word := sh.text(v)
		if sh.Budget.SpendBytes(word.Size() + separator.Size()); i > 0 {
			b.AddWord(separator)
		}
		b.AddWord(word)
	}
	return b.Word()
}

func (sh *shell) concat(words ...trace.Word) state.Value {
	for _, word := range words {
		// A hole takes far more room than a letter.
		for text := range word.Pieces() {
			sh.Budget.SpendBytes(len(text))
		}
	}
	return state.TextOf(trace.Concat(words...))
}

// lower returns a value's text in lower case, with an ellipsis for each hole.
func (sh *shell) lower(v state.Value) string { return strings.ToLower(sh.text(v).String()) }

// isAmong reports whether a list of names with blanks between them holds one, in any case.
func isAmong(name, names string) bool {
	for listed := range strings.FieldsSeq(names) {
		if len(listed) == len(name) && strings.EqualFold(listed, name) {
			return true
		}
	}
	return false
}

// abbreviates reports whether a word is the start of a name in lower case.
func abbreviates(written, name string) bool { return strings.HasPrefix(name, strings.ToLower(written)) }

// cutPrefix is strings.CutPrefix for a word, in any case.
func cutPrefix(word trace.Word, prefix string) (rest trace.Word, found bool) {
	if text := word.Prefix(); len(text) < len(prefix) || !strings.EqualFold(text[:len(prefix)], prefix) {
		return word, false
	}
	return word.Skip(len(prefix)), true
}
