package grammar_test

import (
	"reflect"
	"testing"

	"curfew/grammar"
)

func TestPowerShellTrees(t *testing.T) {
	for text, want := range map[string]string{
		`a 1+2 -b:$c d, 'e' @f`:      "List([Invocation([a 1+2 Named(-b: Param(c)) Array([d 'e']) Splat(f)])])",
		`1 + 2 * 3, 4 -eq 5 ? 6 : 7`: "List([Emit(Ternary(Operation([Operation([Number(1) Operation([Number(2) Array([Number(3) Number(4)])] [*])] [+]) Number(5)] [-eq]) Number(6) Number(7)))])",
		`-not [int]$a.b(1)[2]++`:     "List([Emit(Unary(-not Cast(Attribute(int) Unary(++ Index(Member(Param(a) b Call [Number(1)]) Number(2)) Postfix))))])",
		`. $a"b" c$d.e $f.g 2>h`:     "List([Redirected(Invocation(Dot [DoubleQuoted([Param(a) 'b']) DoubleQuoted(['c' Param(d) '.e']) Member(Param(f) g)]) [Redirect(2 Op1 h)])])",
		"a\n| b && $c += d":          "List([Chain(Stream([Invocation([a]) Invocation([b])]) [Link(OnSuccess Store(Param(c) + Invocation([d])))])])",
		`a –b ‘c’ --% $d; e`:         "List([Invocation([a Named(–b) 'c' Verbatim($d; e)])])",
		`foreach ($a in b) { c }`:    "List([Labeled(For(a [Group(( Invocation([b]))] List([Invocation([c])])))])",
		`a; trap { b }`:              "Try(List([Invocation([a])]) [List([Invocation([b])])] Resumes)",
	} {
		if script, err := grammar.PowerShell(text, new(grammar.Budget)); err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := spell(reflect.ValueOf(script.End)); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPowerShellRefuses(t *testing.T) {
	for _, text := range []string{`a |`, `a | 1`, `a < b`, `"a`, "@'a\n'@", `<# a`, `if (a)`, `(a`, `a }`, `[a`, `${a`, `1 2`, `a -b:`} {
		if _, err := grammar.PowerShell(text, new(grammar.Budget)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
