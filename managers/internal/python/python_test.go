package python

import (
	"slices"
	"testing"

	"curfew/expand/trace"
	"curfew/managers/internal/core"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string][]string{
		"":                    nil,
		"  --pre\t-q ":        {"--pre", "-q"},
		`a 'b c' "d 'e'" ''`:  {"a", "b c", "d 'e'", ""},
		`a\ b "c\"d\e" 'f\'g`: {"a b", `c"d\e`, `f\g`},
	} {
		if got := Split(trace.Text(text)); !slices.EqualFunc(got, want, trace.Word.Is) {
			t.Errorf("Split(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("a b", `it's \ "c"`)
	f.Fuzz(func(t *testing.T, first, second string) {
		want := trace.Texts(string([]rune(first)), string([]rune(second)))
		if got := Split(trace.Text(core.Quote(want))); !slices.EqualFunc(got, want, trace.Word.Equal) {
			t.Errorf("%q came back as %q", want, got)
		}
	})
}

func TestSelection(t *testing.T) {
	type step struct {
		list   string
		answer Answer
		sure   bool
	}
	for name, test := range map[string]struct {
		steps []step
		a, b  Answer
	}{
		"nothing":              {nil, Unsaid, Unsaid},
		"a name beats all":     {[]step{{":all:", Yes, true}, {"A", No, true}}, No, Yes},
		"all clears names":     {[]step{{"a", No, true}, {":all:", Yes, true}}, Yes, Yes},
		"none spares opposite": {[]step{{":all:", Yes, true}, {"a", No, true}, {":none:", Yes, true}}, No, Unsaid},
		"unsure keeps earlier": {[]step{{"a", No, true}, {":all:", Yes, false}}, No | Yes, Unsaid | Yes},
	} {
		var s Selection
		for _, step := range test.steps {
			s.List(core.Values{{Word: trace.Text(step.list), Final: step.sure}}, step.answer)
		}
		if s.Of("a") != test.a || s.Of("b") != test.b {
			t.Errorf("%s: got %03b and %03b, want %03b and %03b", name, s.Of("a"), s.Of("b"), test.a, test.b)
		}
	}
}

func TestParseNetrc(t *testing.T) {
	got := parseNetrc("# machine no\r\nmachine a login machine password \"x\"\r\ndefault login any\nmachine b\n account c\n password y\n")
	got = slices.DeleteFunc(got, func(l login) bool { return l.machine == "" })
	if want := []login{{"a", "machine", "x"}, {"b", "", "y"}}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
