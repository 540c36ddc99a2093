package grammar_test

import (
	"reflect"
	"testing"

	"curfew/ast"
	"curfew/grammar"
)

func parseCmd(text string) (ast.Command, error) {
	command, _, err := grammar.Cmd(text, 0, grammar.CmdConfig{Budget: new(grammar.Budget)})
	return command, err
}

var cmdTrees = map[string]string{
	`a&b&`:                      "List([<a> <b>])",
	`a||b&&c`:                   "Chain(<a> [Link(Chain(<b> [Link(OnSuccess <c>)]))])",
	`a&&b|c`:                    "Chain(<a> [Link(OnSuccess Pipeline([CmdPiped(<b>) CmdPiped(<c>)]))])",
	`2>f a`:                     "Call([a] [Redirect(2 Op1 f)])",
	">f (a\nb)":                 "Redirected(List([<a> <b>]) [Redirect(Op1 f)])",
	`if not exist a b&c`:        "If([Branch(Not(CmdTest(exist [a])) List([<b> <c>]))])",
	`if /i a EQU b (c) else d`:  "If([Branch(CmdTest(equ IgnoreCase [a b]) List([<c>]))] <d>)",
	"(if a==b c\nd)":            "List([If([Branch(CmdTest(== [a b]) <c>)]) <d>])",
	`a&rem b&c`:                 "List([<a> List()])",
	`for /d /r a %i in () do b`: "CmdFor(dr [a] i <b>)",
	`for %i in (a;b) do c&&d`:   "CmdFor(i [a b] Chain(<c> [Link(OnSuccess <d>)]))",
}

func TestCmdTrees(t *testing.T) {
	for text, want := range cmdTrees {
		if command, err := parseCmd(text); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := spell(reflect.ValueOf(command)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestCmdRefuses(t *testing.T) {
	for _, text := range []string{`& a`, `a &&`, `a | | b`, `()`, `if a==b`, `if a==b (c) else`, `for %i in (a) do`, `>f if a==b c`} {
		if _, err := parseCmd(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func FuzzCmd(f *testing.F) {
	for text := range cmdTrees {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		config := grammar.CmdConfig{Budget: new(grammar.Budget)}
		for at := 0; at < len(text); {
			command, next, _ := grammar.Cmd(text, at, config)
			if next <= at || next > len(text) {
				t.Fatalf("went from %d to %d of %d bytes", at, next, len(text))
			}
			walk(reflect.ValueOf(command), func(node ast.Node) {
				if span := node.Pos(); span.Start < at || span.Start > span.End || span.End > next {
					t.Fatalf("%T covers %v, outside %d to %d", node, span, at, next)
				}
			})
			at = next
		}
	})
}
