package cmd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
	"curfew/lexer/cmd"
)

// config expands %P to a value with syntax in it.
func config() cmd.Config {
	return cmd.Config{Budget: new(lexer.Budget), Expand: func(line string, at int) (string, int) {
		if strings.HasPrefix(line[at:], "%P") {
			return "x & y", 2
		}
		return line[at : at+1], 1
	}}
}

func spell(tokens []plexer.Token) string {
	names := plexer.SymbolsByRune(cmd.Definition())
	spelled := make([]string, len(tokens))
	for i, token := range tokens {
		if spelled[i] = names[token.Type]; token.Type <= cmd.Redirect && token.Value != "" {
			spelled[i] = "«" + token.Value + "»"
		}
	}
	return strings.Join(spelled, " ")
}

func ExampleCommand() {
	tokens, _, _ := cmd.Command(`n^pm i "a&b" && echo done`, 0, cmd.Config{Budget: new(lexer.Budget)})
	for _, token := range tokens {
		fmt.Printf("%q ", token.Value)
	}
	// Output: "npm" " i" " \"a&b\"" " " "&&" "echo" " done"
}

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		`;@a,b=c `:                        "«a» «,b» «=c» « »",
		`a "b & c`:                        `«a» « "b & c»`,
		`a ^"b & c`:                       `«a» « "b» « » Ampersand «c»`,
		`echo(a)`:                         "«echo» «(a)»",
		`a2>b 2>>c <&3`:                   "«a2» «>» «b» « » «2>>» «c» « » «<&» «3»",
		`a ^2>b`:                          "«a» « 2» «>» «b»",
		"a ^\r\n&b":                       "«a» « &b»",
		"a^\n\nb":                         "«a\nb»",
		"a %P":                            "«a» « x» « » Ampersand «y»",
		"(a\n\n rem b)\n:: c\n)>d":        "LParen «a» LineEnd Remark LineEnd Remark RParen «>» «d»",
		`) a & b`:                         "Remark",
		`I^F/i not a == b (c)else(d)`:     "If IgnoreCase Not «a» Binary «b» LParen «c» RParen Else LParen «d» RParen",
		`if exist a b else c`:             "If Unary «a» «b» « else» « c»",
		`(if (a)==() b)`:                  "LParen If «(a)» Binary «()» «b» RParen",
		"for /F \"a b\" %i in(c,\nd)do e": "For Switch «\"a b\"» Variable In LParen «c» «d» RParen Do «e»",
		"if a==b ^\n  c":                  "If «a» Binary «b» «c»",
		`iffy|format||remark`:             "«iffy» Pipe «format» Or «remark»",
	} {
		if tokens, next, err := cmd.Command(text, 0, config()); err != nil || next != len(text) || spell(tokens) != want {
			t.Errorf("%q: got %s, %v up to %d; want %s", text, spell(tokens), err, next, want)
		}
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"(a\nb":            "a parenthesis is not closed",
		"(a) b":            "unexpected b",
		"a >":              "unexpected end of line",
		"if a b":           "if has no comparison",
		"for %ab in (c) d": "the variable of for is not one character",
		"for %a in (c) d":  "for has no do",
	} {
		if _, _, err := cmd.Command(text, 0, config()); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSpansPointAtTheTextAsWritten(t *testing.T) {
	const text = "first\r\nn^pm  %P z\r\n"
	tokens, _, err := cmd.Command(text, len("first\r\n"), config())
	var got []string
	for _, token := range tokens {
		start, end := lexer.Bounds(&token)
		got = append(got, text[start:end])
	}
	if want := []string{"n^pm", "%P", "%P", "%P", "%P", "z"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestLabels(t *testing.T) {
	got := cmd.Labels(":A note\r\n::b\n x:c\n@ :d:e\n")
	if want := []cmd.Label{{Name: "a", Next: 9}, {Name: "d", Next: 25}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
