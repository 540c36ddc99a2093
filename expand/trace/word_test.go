package trace_test

import (
	"fmt"
	"testing"

	"curfew/expand/trace"
)

func ExampleWord_Cut() {
	unknown := trace.Unknown(trace.Hole{Cause: "the variable HOST"})
	option := trace.Concat(trace.Text("--registry=https://"), unknown, trace.Text("/npm"))
	name, value, _ := option.Cut("=")
	fmt.Println(name, value, value.Hole().Cause)
	// Output: --registry https://…/npm the variable HOST
}

func TestProgramNeedsTheLastPartOfThePath(t *testing.T) {
	unknown := trace.Unknown(trace.Hole{})
	for _, c := range []struct {
		word trace.Word
		want string
	}{
		{trace.Text(`C:\tools\NPM.CMD`), "npm"},
		{trace.Text("npm-audit.exe"), "npm-audit"},
		{trace.Concat(unknown, trace.Text("/bin/pip")), "pip"},
		{trace.Concat(unknown, trace.Text("pip")), ""},
		{trace.Concat(trace.Text("/bin/"), unknown), ""},
	} {
		if got := c.word.Program(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.word, got, c.want)
		}
	}
}

func TestAHoleIsNotTheTextAroundIt(t *testing.T) {
	word := trace.Concat(trace.Text("a"), trace.Unknown(trace.Hole{Splits: true}), trace.Text("=b"))
	if _, known := word.Known(); known || word.Is("a=b") || word.Equal(trace.Text("a=b")) {
		t.Errorf("%s counts as known", word)
	}
	if _, _, found := word.Cut("="); found || word.Prefix() != "a" || word.Suffix() != "=b" || !word.Splits() {
		t.Errorf("%s is cut at the wrong places", word)
	}
}
