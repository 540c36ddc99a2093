package bash_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	plexer "github.com/alecthomas/participle/v2/lexer"
	"github.com/google/go-cmp/cmp"

	"curfew/lexer"
	"curfew/lexer/bash"
)

// spell writes tokens as Type(value). A plain word is only its text.
func spell(tokens []plexer.Token) string {
	names := plexer.SymbolsByRune(bash.Definition())
	spelled := make([]string, len(tokens))
	for i, token := range tokens {
		switch {
		case token.Type == bash.Word || token.Type >= bash.Bang:
			spelled[i] = token.Value
			if token.Type != bash.Word {
				spelled[i] = names[token.Type]
			}
		case token.Value == "" || token.Type == bash.Close:
			spelled[i] = names[token.Type]
		default:
			spelled[i] = names[token.Type] + "(" + token.Value + ")"
		}
	}
	return strings.Join(spelled, " ")
}

// scan spells each complete command of text, with " | " between them. A fault ends the result.
func scan(text string, config bash.Config) string {
	config.Budget = new(lexer.Budget)
	var commands []string
	for input := bash.NewInput(text); !input.Done(); {
		tokens, rest, err := bash.Command(input, config)
		if err != nil {
			return strings.Join(append(commands, "error: "+err.Error()), " | ")
		}
		if input = rest; len(tokens) > 0 {
			commands = append(commands, strings.TrimSuffix(spell(tokens), " Separator(\n)"))
		}
	}
	return strings.Join(commands, " | ")
}

type scanCase struct{ name, text, want string }

func runScans(t *testing.T, config bash.Config, cases []scanCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, scan(c.text, config)); diff != "" {
				t.Errorf("%q (-want +got):\n%s", c.text, diff)
			}
		})
	}
}

func TestCommands(t *testing.T) {
	runScans(t, bash.Config{}, []scanCase{
		{"blanks and comments", "\n  # a\n\ta b#c # d\n", "a b#c"},
		{"a line is a command", "a; b\nc", "a Separator(;) b | c"},
		{"operators", "a&&b||c|d|&e&", "a AndOr(&&) b AndOr(||) c Pipe(|) d Pipe(|&) e Separator(&)"},
		{"an operator carries on", "a &&\n\nb |\nc", "a AndOr(&&) b Pipe(|) c"},
		{"a compound carries on", "{\na\n}\nb", "LBrace a Separator(\n) RBrace | b"},
		{"reserved only at the start", "echo if done }", "echo if done }"},
		{"not reserved after an assignment", "x=1 if", "Assign(x) Operator(=) 1 if"},
		{"not reserved in quotes", `\if`, "WordOpen Quoted(i) Literal(f) Close"},
		{"time", "time -p -- a | time b", "Time a Pipe(|) time b"},
		{"a lone bang", "!\n", "Bang Nothing"},
		{"for", "for do in do done; do a; done", "For Name(do) In do done Do a Separator(;) Done"},
		{"case", "case in in (esac|b) ;& c) d;; esac", "Case in In esac b RParen()) CaseEnd(;&) c RParen()) d CaseEnd(;;) Esac"},
		{"function", "f ( )\n{ a; }", "f Parens(()) LBrace a Separator(;) RBrace"},
		{"arithmetic", "((a<b))", "ArithStart((() Quoted(a<b) Close"},
		{"two subshells", "((a); b)", "LParen(() LParen(() a RParen()) Separator(;) b RParen())"},
		{"test", "[[ -f a && b < c ]]", "TestStart Unary(-f) a AndOr(&&) b Binary(<) c TestEnd"},
		{"regex", "[[ a =~ (b c)|d ]]", "TestStart a Binary(=~) WordOpen Literal(() Literal(b c) Literal()) Literal(|d) Close TestEnd"},
		{"named coprocess", "coproc c { a; }", "Coproc Name c LBrace a Separator(;) RBrace"},
		{"plain coprocess", "coproc a} time", "Coproc a} time"},
		{"stray separator", "a\n; b", "a | error: unexpected ;"},
	})
}

func TestWords(t *testing.T) {
	runScans(t, bash.Config{}, []scanCase{
		{"quotes", `a'b c'"d\"\e"\f`, `WordOpen Literal(a) Quoted(b c) Quoted(d"\e) Quoted(f) Close`},
		{"dollar quotes", `$'\x6e\160\'\0z'$"m"`, "WordOpen Quoted(np') Quoted(m) Close"},
		{"variables", `$a1$12$@`, "WordOpen Variable(a1) Variable(1) Literal(2) Variable(@) Close"},
		{"a lone dollar", `a $`, "a $"},
		{"operator", `${!a[1]/b/c}`, "WordOpen ParamOpen(!) Name(a) IndexOpen([) Literal(1) Close Operator(/) Literal(b) Operator(/) Literal(c) Close Close"},
		{"length or count", `${#a}${#}`, "WordOpen ParamOpen(#) Name(a) Close ParamOpen Name(#) Close Close"},
		{"single quotes in a quoted default", `"${a-'$b}'}"`, "WordOpen QuoteOpen ParamOpen Name(a) Operator(-) Template('$b}') Close Close Close"},
		{"dollar quotes in a quoted default", `"${a-$'\x24b'}"`, "WordOpen QuoteOpen ParamOpen Name(a) Operator(-) Template($b) Close Close Close"},
		{"escapes in a quoted default", `"${a-"n\pm"}"`, "WordOpen QuoteOpen ParamOpen Name(a) Operator(-) Quoted(npm) Close Close Close"},
		{"process in a quoted default", `"${a-<(b })}"`, "WordOpen QuoteOpen ParamOpen Name(a) Operator(-) Template(<(b })) Close Close Close"},
		{"backquotes", "`a \\`b\\` \\$c \\d`", "WordOpen Backquote(a `b` $c \\d) Close"},
		{"case in a substitution", "$(case a in b) esac)", "WordOpen SubstOpen($() Case a In b RParen()) Esac Close Close"},
		{"subshell in a substitution", "$((a); b)", "WordOpen Backquote((a); b) Close"},
		{"subshell in a process", "<((a))", "WordOpen SubstOpen(<() Deferred((a)) Close Close"},
		{"open brace in arithmetic", "$((${))", "WordOpen ArithOpen Quoted($) Quoted({) Close Close"},
		{"open quote", `a "b`, `error: a " is not closed`},
		{"open substitution", `$(a # )`, `error: $( lacks its )`},
	})
}

func TestAssignmentsAndRedirections(t *testing.T) {
	runScans(t, bash.Config{}, []scanCase{
		{"only before the program", "a+=1 b c=2", "Assign(a) Operator(+=) 1 b c=2"},
		{"array", "a=(b # c\n[1]=d)", "Assign(a) Operator(=) ArrayOpen(() b Assign IndexOpen([) Literal(1) Close Operator(=) d Close"},
		{"blanks in a subscript", "a[ ; b]=1", "Assign(a) IndexOpen(a[) Literal( ; b) Close Operator(=) 1"},
		{"but not after a late redirection", "x=1 >f a[ ; b", "Assign(x) Operator(=) 1 Redirect(>) f a[ Separator(;) b"},
		{"declaration", "local a=1 b=(c)", "local a=1 Assign(b) Operator(=) ArrayOpen(() c Close"},
		{"descriptors", "2>a {b}<c {d[1]}>e f2>g", "Descriptor(2) Redirect(>) a Descriptor(b) Redirect(<) c Descriptor(d) Redirect(>) e f2 Redirect(>) g"},
		{"closing", "a >&-b", "a Redirect(>&) - b"},
		{"both streams", "a &>>b", "a Redirect(&>>) b"},
	})
}

func TestContinuations(t *testing.T) {
	runScans(t, bash.Config{}, []scanCase{
		{"in a word", "np\\\nm \\\n i", "npm i"},
		{"in a reserved word", "i\\\nf", "If"},
		{"in an operator", "a &\\\n& b", "a AndOr(&&) b"},
		{"in an expansion", "$\\\na\\\nb", "WordOpen Variable(ab) Close"},
		{"in double quotes", "\"a\\\nb\"", "WordOpen Quoted(ab) Close"},
		{"not in single quotes", "'a\\\nb'", "WordOpen Quoted(a\\\nb) Close"},
		{"not in a comment", "a # b \\\nc", "a | c"},
		{"not after an escaped backslash", "a\\\\\nb", "WordOpen Literal(a) Quoted(\\) Close | b"},
		{"not before CRLF", "a \\\r\nb\r\n", "a WordOpen Quoted(\r) Close | b\r"},
	})
}

func TestHeredocs(t *testing.T) {
	runScans(t, bash.Config{}, []scanCase{
		{"plain", "a <<E; b\n$c\nE\nd", "a Redirect(<<) Template($c\n) Separator(;) b | d"},
		{"two on a line", "<<A <<'B'\na\nA\nb\nB\nc", "Redirect(<<) Template(a\n) Redirect(<<) Heredoc(b\n) | c"},
		{"quotes in the delimiter", "<<a\"b\"\\c$'d'\nx\nabcd\ne", "Redirect(<<) Heredoc(x\n) | e"},
		{"nothing expands in the delimiter", "<<$a\nx\n$a\nb", "Redirect(<<) Template(x\n) | b"},
		{"a continuation in the delimiter", "<<E\\\nF\nx\nEF\na", "Redirect(<<) Template(x\n) | a"},
		{"an empty delimiter", "<<''\nx\n\na", "Redirect(<<) Heredoc(x\n) | a"},
		{"the whole line must match", "<<E\n E\nE \nE\r\nE\na", "Redirect(<<) Template( E\nE \nE\r\n) | a"},
		{"CRLF throughout", "<<E\r\nx\r\nE\r\na", "Redirect(<<) Template(x\r\n) | a"},
		{"tabs", "<<-E\n\t\tx\n E\n\tE\na", "Redirect(<<-) Template(x\n E\n) | a"},
		{"a continuation hides the end", "<<E\nx\\\nE\nE\na", "Redirect(<<) Template(xE\n) | a"},
		{"a continuation makes the end", "<<-EF\n\tE\\\nF\na", "Redirect(<<-) Template | a"},
		{"no continuation if quoted", "<<'E'\nx\\\nE\na", "Redirect(<<) Heredoc(x\\\n) | a"},
		{"no end", "<<E\na", "Redirect(<<) Template(a\n)"},
		{"a substitution does not hide the end", "<<E\n$(a\nE\nb", "Redirect(<<) Template($(a\n) | b"},
		{"ended by a parenthesis", "$(<<E\nx\nE) a", "WordOpen SubstOpen($() Redirect(<<) Template(x\n) Separator(\n) Close Close a"},
		{"body after the substitution", "$(<<E)\nx\nE\na", "WordOpen SubstOpen($() Redirect(<<) Template(x\n) Close Close | a"},
		{"a semicolon that bash may lose", "$(<<E\nE\na; b)", "WordOpen SubstOpen($() Redirect(<<) Template Separator(\n) a Separator(;) b Misprinted Close Close"},
		{"in a name", "for $(<<E) do a; done\nb", "For Name Do a Separator(;) Done | b"},
	})
}

func aliases(name string) (text string, ok bool) {
	text, ok = map[string]string{
		"i": "npm i", "ls": "ls -l", "ping": "pong a", "pong": "ping b", "sudo": "sudo ", "open": "{", "empty": "",
		"two": "echo 2", "quote": "echo 'a", "d": "do", "lines": "a\nb", "doc": "cat <<E\nx\nE", "if": "x",
	}[name]
	return text, ok
}

func TestAliases(t *testing.T) {
	runScans(t, bash.Config{Alias: aliases}, []scanCase{
		{"first word only", "i i; i", "npm i i Separator(;) npm i"},
		{"not if quoted", `\i`, "WordOpen Quoted(i) Close"},
		{"once", "ls", "ls -l"},
		{"once in a cycle", "ping", "ping b a"},
		{"after a trailing blank", "sudo sudo i i", "sudo sudo npm i i"},
		{"a redirection ends the chain", "sudo >f i", "sudo Redirect(>) f i"},
		{"after an assignment", "x=1 i", "Assign(x) Operator(=) 1 npm i"},
		{"after a redirection", ">f i", "Redirect(>) f npm i"},
		{"not after both", "x=1 >f i", "Assign(x) Operator(=) 1 Redirect(>) f i"},
		{"to a reserved word", "open a; }", "LBrace a Separator(;) RBrace"},
		{"to do", "for x in a; d b; done", "For Name(x) In a Do b Separator(;) Done"},
		{"of a reserved word", "if", "x"},
		{"empty", "empty i", "npm i"},
		{"no descriptor across its end", "two>f", "echo 2 Redirect(>) f"},
		{"a quote across its end", "quote b'", "echo WordOpen Quoted(a b) Close"},
		{"several lines", "lines c", "a | b c"},
		{"a heredoc's lines count as commands", "doc", "cat Redirect(<<) Template | x | E"},
		{"left for later in a substitution", "$(i)", "WordOpen SubstOpen($() i Close Close"},
	})
}

func TestPOSIX(t *testing.T) {
	runScans(t, bash.Config{POSIX: true, Alias: aliases}, []scanCase{
		{"no &>", "a &>f b", "a Separator(&) Redirect(>) f b"},
		{"no [[", "[[ a || b ]]", "[[ a AndOr(||) b ]]"},
		{"no ((", "((a))", "LParen(() LParen(() a RParen()) RParen())"},
		{"no dollar quotes", `$'a\' b`, `WordOpen Literal($) Quoted(a\) Close b`},
		{"no +=", "a+=1", "a+=1"},
		{"one digit", "a 12>f", "a 12 Redirect(>) f"},
		{"any function body", "f() a", "f LooseParens(()) a"},
		{"function names", "a.b() c", "error: a function cannot have that name"},
		{"quotes in arithmetic", `$((")) a`, `WordOpen ArithOpen Quoted(") Close Close a`},
		{"a swallowed quote", `${'} a`, "WordOpen ParamOpen Name Operator Close Close a"},
		{"a substitution hides a heredoc's end", "<<E\n$(a\nE\n)\nE\nb", "Redirect(<<) Template($(a\nE\n)\n) | b"},
		{"a continuation is no end", "<<EF\nE\\\nF\nEF\na", "Redirect(<<) Template(E\\\nF\n) | a"},
		{"no body after the substitution", "$(<<E)\na", "WordOpen SubstOpen($() Redirect(<<) Template Close Close | a"},
		{"a plain dollar in the delimiter", "<<${\nx\n${\na", "Redirect(<<) Template(x\n) | a"},
		{"aliases at once in a substitution", "$(i)", "WordOpen SubstOpen($() npm i Close Close"},
		{"no alias of a reserved word", "if", "If"},
	})
}

func TestExtGlob(t *testing.T) {
	runScans(t, bash.Config{ExtGlob: true}, []scanCase{
		{"group", "a @(b|c d)e", "a WordOpen Literal(@) Literal(() Literal(b|c d) Literal()) Literal(e) Close"},
	})
}

func TestLimits(t *testing.T) {
	for _, opener := range []string{"(", "{ ", "$(", "${a:-", `"$(`, "$((", "a=($(", "[[ $(", "if ", "<(", "$[", "coproc $("} {
		_, _, err := bash.Command(bash.NewInput(strings.Repeat(opener, 100_000)), bash.Config{Budget: new(lexer.Budget)})
		if _, ok := errors.AsType[lexer.LimitError](err); !ok {
			t.Errorf("%q over and over: got %v, want a limit", opener, err)
		}
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		"a <<-E | b\n\t$(c)\n\tE\n", "sudo i \"${a[1]/b/$'c'}\" `d`", "case $((1)) in (a) ((b)) ;;& esac", "x=([1]=a) {f}>g coproc c { :; }",
		"[[ ! a =~ (b) ]] && for x do open <((y)); }; done", "f() { quote \\\n'; }; doc\nlines @(a)",
	} {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(7))
	}
	f.Fuzz(func(t *testing.T, text string, mode uint8) {
		config := bash.Config{POSIX: mode&1 != 0, ExtGlob: mode&2 != 0, Budget: new(lexer.Budget)}
		if mode&4 != 0 {
			config.Alias = aliases
		}
		check := func(tokens []plexer.Token) {
			for _, token := range tokens {
				if start, end := lexer.Bounds(&token); start < 0 || start > end || end > len(text) {
					t.Fatalf("%s covers %d to %d of %d bytes", spell([]plexer.Token{token}), start, end, len(text))
				}
			}
			if depth := config.Budget.Depth(); depth != 0 {
				t.Fatalf("the budget is left at depth %d", depth)
			}
		}
		if tokens, err := bash.Text(text, config); err == nil {
			check(tokens)
		}
		for input := bash.NewInput(text); !input.Done(); {
			tokens, rest, err := bash.Command(input, config)
			if err != nil {
				return
			}
			check(tokens)
			input = rest
		}
	})
}

func BenchmarkCommand(b *testing.B) {
	const line = `cd "$HOME/web" && CI=1 npm test -- --reporter=dot 2>&1 | grep -v '^npm warn' | tail -n "${LINES:-20}"`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if _, _, err := bash.Command(bash.NewInput(line), bash.Config{Budget: new(lexer.Budget)}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleCommand() {
	tokens, rest, err := bash.Command(bash.NewInput("npm i left-pad\nls"), bash.Config{Budget: new(lexer.Budget)})
	for _, token := range tokens {
		fmt.Printf("%q ", token.Value)
	}
	fmt.Println(rest.Rest(), err)
	// Output: "npm" "i" "left-pad" "\n" ls <nil>
}
