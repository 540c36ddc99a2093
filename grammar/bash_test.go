package grammar_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/ast"
	"curfew/grammar"
)

func parseBash(text string, config grammar.BashConfig) (commands []ast.Command, err error) {
	config.Budget = new(grammar.Budget)
	for script := grammar.Bash(text); script.Rest() != "" && err == nil; {
		var command ast.Command
		if command, script, err = script.Next(config); command != nil {
			commands = append(commands, command)
		}
	}
	return commands, err
}

var bashTrees = []struct{ text, want string }{
	{"a b\nc", "<a b> <c>"},
	{"a; b & c &", "List([<a> Background(<b>) Background(<c>)])"},
	{"a && b || ! c | d", "Chain(<a> [Link(OnSuccess <b>) Link(Not(Pipeline([<c> <d>])))])"},
	{"a >f |& (b) |& c", "Pipeline([Call([a] [Redirect(Op1 f) Redirect(2 Op5 1)]) Redirected(Subshell(<b>) [Redirect(2 Op5 1)]) <c>])"},
	{"! time ! a", "<a>"},
	{"time", "List()"},
	{"(a) >f", "Redirected(Subshell(<a>) [Redirect(Op1 f)])"},
	{"if a; then b; elif c; then d; else e; fi", "If([Branch(<a> <b>) Branch(<c> <d>)] <e>)"},
	{"until a; do b; done", "While(Not(<a>) <b>)"},
	{"for x in a b; { c; }", "For(x [a b] <c>)"},
	{"for x in; do c; done", "For(x [] <c>)"},
	{"select x do a; done", "For(x [DoubleQuoted([Param(@)])] <a> Select)"},
	{"for ((a;b;c)) do d; done", "List([Arithmetic('a') While(Arithmetic('b') <d> Arithmetic('c'))])"},
	{"case a in b|c) d;& e) ;;& f) g; esac", "Case(a [Arm([b c] <d> End1) Arm([e] List() End2) Arm([f] <g>)])"},
	{"f() (a)", "Function(f Subshell(<a>))"},
	{"function f { a; } <g", "Function(f Redirected(List([<a>]) [Redirect(g)]))"},
	{"coproc a b", "Coprocess(COPROC <a b>)"},
	{"coproc c (a)", "Coprocess(c Subshell(<a>))"},
	{"coproc `n` (a)", "List([Case(Substitution(n)) Coprocess(COPROC Subshell(<a>))])"},
	{"[[ a || -f b && ! (c == d) ]]", "List([Chain(Test(-n [a]) [Link(Chain(Test(-f [b]) [Link(OnSuccess Not(Test(== [c d])))]))])])"},
	{"x=1 y[2]+=(a [3]=b) c 2>>d e", "Call([Assign(x 1) Assign(y 2 Append [a Assign(3 b)])] [c e] [Redirect(2 Op2 d)])"},
	{"declare -a x=(a)", "<declare -a Assign(x [a])>"},
	{"a <<E <<'F' <<<g\n$b\nE\n$c\nF", "Call([a] [Redirect(Op8 Template($b\n)) Redirect(Op8 '$c\n') Redirect(Op9 g)])"},
	{"$(a <<E)\nb\nE", "<Substitution(Call([a] [Redirect(Op8 Template(b\n))]) a <<E\nb\nE)>"},
	{`a"b $c"'d'`, "<a+DoubleQuoted(['b ' Param(c)])+'d'>"},
	{"${#a[@]} ${!b} ${c:-d e} ${f//g/h} ${i:1:2} ${j k}", "<Param(a Length @) Param(b Indirect) Param(c :- [d e]) Param(f // [g h]) Param(i : ['1' '2']) Param(j bad [ k])>"},
	{"$(a) `b` <(c) >((d)) $(($e)) $[1]", "<Substitution(<a> a) Substitution(b) Substitution(Kind1 <c> c) Substitution(Kind2 (d)) Arithmetic(Param(e)) Arithmetic('1')>"},
}

func TestBashTrees(t *testing.T) {
	for _, c := range bashTrees {
		commands, err := parseBash(c.text, grammar.BashConfig{})
		if diff := cmp.Diff(c.want, spellAll(reflect.ValueOf(commands), " ")); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", c.text, err, diff)
		}
	}
}

func TestPOSIXTrees(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"f() g() a", "Function(f Function(g <a>))"},
		{"((a))", "Subshell(Subshell(<a>))"},
		{"time function", "<time function>"},
		{"${a/b/c}", "<Param(a bad [b/c])>"},
	} {
		commands, err := parseBash(c.text, grammar.BashConfig{POSIX: true})
		if diff := cmp.Diff(c.want, spellAll(reflect.ValueOf(commands), " ")); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", c.text, err, diff)
		}
	}
}

func TestBashSpans(t *testing.T) {
	alias := func(name string) (string, bool) { return "npm install", name == "ni" }
	for _, c := range []struct {
		text string
		want []string // the text of each command and word, parents first
	}{
		{"  a  'b c' # d", []string{"a  'b c'", "a", "'b c'"}},
		{"a\n\nb $(c) >d", []string{"a", "a", "b $(c) >d", "b", "$(c)", "c", "c", "d"}},
		{"if a; then b; fi; c", []string{"if a; then b; fi; c", "if a; then b; fi", "a", "a", "b", "b", "c", "c"}},
		{"é \\\n b", []string{"é \\\n b", "é", "b"}},
		{"a <<E\nbody\nE", []string{"a <<", "a", "body\n"}},
		{"ni x\nb", []string{"ni x", "ni", "ni", "x", "b", "b"}},
	} {
		commands, err := parseBash(c.text, grammar.BashConfig{Alias: alias})
		var got []string
		walk(reflect.ValueOf(commands), func(node ast.Node) {
			switch node.(type) {
			case ast.Command, *ast.Word:
				got = append(got, c.text[node.Pos().Start:node.Pos().End])
			}
		})
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", c.text, err, diff)
		}
	}
}

func TestBashErrors(t *testing.T) {
	for _, c := range []struct {
		text   string
		before int // complete commands before the faulty one
		want   grammar.SyntaxError
	}{
		{"a\nb; fi", 1, grammar.SyntaxError{Offset: 5, Message: "unexpected fi"}},
		{"if a; then b", 0, grammar.SyntaxError{Offset: 12, Message: "the command is not finished"}},
		{"a && || b", 0, grammar.SyntaxError{Offset: 5, Message: "unexpected ||"}},
		{"{ }", 0, grammar.SyntaxError{Offset: 2, Message: "unexpected }"}},
		{"f() a", 0, grammar.SyntaxError{Message: "a function's body must be a compound command"}},
		{"for ((a;b)) do c; done", 0, grammar.SyntaxError{Message: "for (( )) needs three expressions"}},
		{"a\nb\n'c", 2, grammar.SyntaxError{Offset: 6, Message: "a ' is not closed"}},
	} {
		commands, err := parseBash(c.text, grammar.BashConfig{})
		if got, ok := errors.AsType[*grammar.SyntaxError](err); !ok || *got != c.want || len(commands) != c.before {
			t.Errorf("%q: got %d commands and %#v, want %d and %#v", c.text, len(commands), err, c.before, c.want)
		}
	}
}

func TestBashTemplate(t *testing.T) {
	word, err := grammar.BashTemplate(`"$a" \$b \" ${c:-$'$d'}`, grammar.BashConfig{Budget: new(grammar.Budget)})
	if err != nil {
		t.Fatal(err)
	}
	const want = `'"'+Param(a)+'" '+'$'+'b '+'\"'+' '+Param(c :- ['$'+Template('$d')])`
	if got := spell(reflect.ValueOf(word)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzBash(f *testing.F) {
	for i, c := range bashTrees {
		f.Add(c.text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		config := grammar.BashConfig{POSIX: mode&1 != 0, ExtGlob: mode&2 != 0}
		if mode&4 != 0 {
			// The text's own words are the most surprising aliases.
			config.Alias = func(name string) (string, bool) { return text[len(text)/2:], name == "a" }
		}
		commands, err := parseBash(text, config)
		if fault, ok := errors.AsType[*grammar.SyntaxError](err); ok && (fault.Offset < 0 || fault.Offset > len(text)) {
			t.Fatalf("%v is at %d of %d bytes", err, fault.Offset, len(text))
		}
		walk(reflect.ValueOf(commands), func(node ast.Node) {
			if span := node.Pos(); span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%T covers %v of %d bytes", node, span, len(text))
			}
		})
	})
}

func BenchmarkBash(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"short", "git status --short"},
		{"pipeline", `cd "$HOME/web" && CI=1 npm test -- --reporter=dot 2>&1 | grep -v '^npm warn' | tail -n "${LINES:-20}"`},
		{"script", strings.Repeat("for f in src/*.go; do\n  if [[ -s $f ]]; then wc -l \"$f\"; fi\ndone\n", 100)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := parseBash(c.text, grammar.BashConfig{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleBash() {
	config := grammar.BashConfig{Budget: new(grammar.Budget)}
	command, rest, _ := grammar.Bash("cd web && npm ci\nls").Next(config)
	fmt.Printf("%T %v, then %q\n", command, command.Pos(), rest.Rest())
	// Output: *ast.Chain {0 16}, then "ls"
}
