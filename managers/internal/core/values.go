package core

import (
	"slices"
	"strconv"

	"curfew/expand/trace"
	"curfew/internal/argv"
	"curfew/managers/intent"
)

// A Value is one value that a setting may have.
type Value struct {
	trace.Word
	Setting intent.Setting
	// Final is set when the manager is sure to get this value or an earlier one,
	// so that no later one counts.
	Final bool
}

// IsDefault reports whether the value stands for a setting that nobody made.
func (v Value) IsDefault() bool { return v.Setting.Level == intent.Default }

// Overrides reports whether the value comes from an option or a variable.
func (v Value) Overrides() bool { return v.Setting.Level >= intent.Environment }

// Values are the values of one setting, the one that takes precedence first.
// Join the values from several places with [slices.Concat].
type Values []Value

// Possible returns the values that the manager may end up with. The last one is
// the default, an empty Word, if no other is final.
func (vs Values) Possible() Values {
	if i := slices.IndexFunc(vs, func(v Value) bool { return v.Final }); i >= 0 {
		return vs[: i+1 : i+1]
	}
	return append(slices.Clip(vs), Value{Final: true})
}

// Uncertain returns the values as ones that the manager may or may not read.
func (vs Values) Uncertain() Values {
	uncertain := slices.Clone(vs)
	for i := range uncertain {
		uncertain[i].Final = false
	}
	return uncertain
}

// UncertainUnless returns the values as they are if the manager is sure to read
// them, and as [Values.Uncertain] otherwise.
func (vs Values) UncertainUnless(sure bool) Values {
	if sure {
		return vs
	}
	return vs.Uncertain()
}

// Surely reports whether the setting is made, and each possible value is known
// and passes the test.
func (vs Values) Surely(test func(string) bool) bool {
	return !slices.ContainsFunc(vs.Possible(), func(v Value) bool {
		text, known := v.Known()
		return v.IsDefault() || !known || !test(text)
	})
}

// Maybe reports whether any possible value is unknown or passes the test.
func (vs Values) Maybe(test func(string) bool) bool {
	return slices.ContainsFunc(vs.Possible(), func(v Value) bool {
		text, known := v.Known()
		return !v.IsDefault() && (!known || test(text))
	})
}

// FromOption returns the value of the last use of an option with one of these
// names. A switch has the value "true" or "false".
func FromOption(line *argv.Line, names ...string) Values {
	option, ok := line.Last(names...)
	if !ok {
		return nil
	}
	return Values{OptionValue(option)}
}

// OptionValue returns the value of one use of an option.
func OptionValue(option argv.Option) Value {
	word := option.Value
	if !option.HasValue {
		word = trace.Text(strconv.FormatBool(!option.Negated))
	}
	setting := intent.Setting{Name: option.Flag(), Level: intent.Option, Span: option.Span}
	return Value{Word: word.At(option.Span), Setting: setting, Final: true}
}

// Override records an option or a variable that may weaken a policy. Of several
// of one kind that one unknown word may stand for, the first is kept.
func (c *Call) Override(override intent.Override) {
	same := func(old intent.Override) bool {
		return old.Kind == override.Kind && old.Setting.Span == override.Setting.Span &&
			old.Seconds == nil && override.Seconds == nil && len(old.Names) == 0 &&
			(old.Setting.Name == override.Setting.Name || old.Setting.Level == intent.Line)
	}
	if len(c.Overrides) >= maxNotes {
		c.Doubt(trace.Span{}, "what the command overrides", "more options and variables than are read")
	} else if !slices.ContainsFunc(c.Overrides, same) {
		c.Overrides = append(c.Overrides, override)
	}
}

// OverrideIf records each possible value that comes from an option or a variable
// and is unknown or passes the test.
func (c *Call) OverrideIf(kind intent.OverrideKind, values Values, weakens func(string) bool) {
	for _, value := range values.Possible() {
		if text, known := value.Known(); value.Overrides() && (!known || weakens(text)) {
			c.Override(intent.Override{Kind: kind, Setting: value.Setting, Unknown: !known})
		}
	}
}

// NotEmpty is the test for a setting that counts whenever it has a value.
func NotEmpty(text string) bool { return text != "" }
