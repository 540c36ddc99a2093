package oracle

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"curfew/corpus/internal/generate"
	"curfew/expand/trace"
)

type variables []trace.Variable

func (v variables) Variables() iter.Seq[trace.Variable] { return slices.Values(v) }

// word reads ? as a quoted hole and * as an unquoted one.
func word(text string) trace.Word {
	var b trace.Builder
	for _, c := range text {
		if c == '?' || c == '*' {
			b.AddHole(&trace.Hole{Cause: "a hole", Splits: c == '*'})
		} else {
			b.AddText(string(c))
		}
	}
	return b.Word()
}

func TestCompare(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	start := Start{Args: []string{"npm", "i", "left-pad"}, Dir: dir, Env: map[string]string{"COMPOSER": "c"}}
	composer := trace.Variable{Name: "COMPOSER", Values: trace.Texts("b", "c")}
	command := func(args, dir string, env ...trace.Variable) *trace.Command {
		c := &trace.Command{Dir: word(dir), Env: variables(env)}
		for arg := range strings.FieldsSeq(args) {
			c.Args = append(c.Args, word(arg))
		}
		return c
	}
	only := func(commands ...*trace.Command) trace.Trace { return trace.Trace{Commands: commands} }
	right := command("/bin/npm i left-pad", dir, composer)
	for _, c := range []struct {
		name          string
		trace         trace.Trace
		missed, exact bool
	}{
		{"the same", only(right), false, true},
		{"other programs beside it", only(right, command("echo", dir)), false, true},
		{"a stub that did not run", only(right, command("pip", dir)), false, false},
		{"nothing", only(), true, false},
		{"another program", only(command("pip i left-pad", dir, composer)), true, false},
		{"a word too few", only(command("npm i", dir, composer)), true, false},
		{"a word too many", only(command("npm i left-pad ?", dir, composer)), true, false},
		{"another directory", only(command("npm i left-pad", dir+"/..", composer)), true, false},
		{"no variable", only(command("npm i left-pad", dir)), true, false},
		{"a variable that was not set", only(command("npm i left-pad", dir, composer, trace.Variable{Name: "PIP_INDEX_URL", Certain: true})), true, false},
		{"holes that fit", only(command("? i l?-?d", "?", composer)), false, false},
		{"a hole that does not fit", only(command("npm i right?", dir, composer)), true, false},
		{"a quoted hole is one word", only(command("npm ?", dir, composer)), true, false},
		{"an unquoted hole is any number", only(command("npm * *", dir, composer)), false, false},
		{"a gap", trace.Trace{Gaps: []trace.Gap{{Kind: trace.UnknownScript, Cause: "a gap"}}}, false, false},
		{"a syntax error that names it", trace.Trace{Gaps: []trace.Gap{{Kind: trace.SyntaxError, Cause: "a gap", Names: []string{"npm"}}}}, false, false},
		{"a syntax error that does not", trace.Trace{Gaps: []trace.Gap{{Kind: trace.SyntaxError, Cause: "a gap"}}}, true, false},
	} {
		outcome := Outcome{Comparison: Compare(&c.trace, []Start{start})}
		if outcome.Misses() != c.missed || outcome.Inexact() == c.exact {
			t.Errorf("%s: want missed %t and exact %t, got\n%s", c.name, c.missed, c.exact, outcome)
		}
	}
}

func TestRegressionsAreSavedOnce(t *testing.T) {
	file := filepath.Join(t.TempDir(), "bash.jsonl")
	first := Outcome{Program: generate.Program{Line: "a <b\n", Files: map[string]string{"b": "c"}}}
	second := Outcome{Program: generate.Program{Line: "d"}}
	for _, misses := range [][]Outcome{{first}, {second, first}} {
		if err := SaveRegressions(file, misses); err != nil {
			t.Fatal(err)
		}
	}
	programs, err := LoadRegressions(file)
	if err != nil || len(programs) != 2 || programs[0].String() != first.Program.String() || programs[1].Line != "d" {
		t.Errorf("got %q, %v", programs, err)
	}
}
