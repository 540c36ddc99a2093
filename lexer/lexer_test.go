package lexer_test

import (
	"fmt"
	"strings"
	"testing"

	plexer "github.com/alecthomas/participle/v2/lexer"

	"curfew/lexer"
	"curfew/lexer/bash"
)

func TestBudget(t *testing.T) {
	repeat := func(times int, step func(*lexer.Budget)) (fault error) {
		defer func() { fault, _ = recover().(error) }()
		var budget lexer.Budget
		for range times {
			step(&budget)
		}
		return nil
	}
	for _, c := range []struct {
		name  string
		times int
		step  func(*lexer.Budget)
		want  string
	}{
		{"at the depth limit", lexer.MaxDepth, (*lexer.Budget).Descend, "<nil>"},
		{"past the depth limit", lexer.MaxDepth + 1, (*lexer.Budget).Descend, string(lexer.ErrTooDeep)},
		{"side by side", 1000, func(b *lexer.Budget) { b.Descend(); b.Ascend() }, "<nil>"},
		{"one large text", 1, func(b *lexer.Budget) { b.SpendBytes(1 << 20) }, "<nil>"},
		{"many large texts", 1000, func(b *lexer.Budget) { b.SpendBytes(1 << 20) }, string(lexer.ErrTooMuchWork)},
		{"too much for a short command", 1, func(b *lexer.Budget) { b.Fit(100); b.Spend(1_000_000) }, string(lexer.ErrTooMuchWork)},
		{"not for a long one", 1, func(b *lexer.Budget) { b.Fit(100_000); b.Spend(1_000_000) }, "<nil>"},
		{"nor for one that runs a script", 1, func(b *lexer.Budget) { b.Fit(100); b.Lift(); b.Spend(1_000_000) }, "<nil>"},
		{"endless empty texts", 100_000_000, func(b *lexer.Budget) { b.SpendBytes(0) }, string(lexer.ErrTooMuchWork)},
	} {
		if got := fmt.Sprint(repeat(c.times, c.step)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func ExampleDefinition() {
	stream, _ := bash.Definition().Lex("", strings.NewReader("npm  ci"))
	tokens, _ := plexer.ConsumeAll(stream)
	for _, token := range tokens {
		start, end := lexer.Bounds(&token)
		fmt.Printf("%q %d %d\n", token.Value, start, end)
	}
	// Output:
	// "npm" 0 3
	// "ci" 5 7
	// "" 7 7
}
