package generate

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const toy = `
[program 1]
plain → «item»⏎

[item 1]
leaf            → x«#»
pair         x3 → («item»␣«item»)
twice  branches → «item|upper»=«1»
bomb   outside a → bomb
nested a        → <«item@b»>
never  x0       → never
`

func load(text string) (*Grammar, error) {
	upper := func(text string, _ *Program) string { return strings.ToUpper(text) }
	return Load(fstest.MapFS{"toy.txt": {Data: []byte(text)}}, []string{"a", "b"}, map[string]Filter{"upper": upper})
}

func loadToy(t *testing.T) *Grammar {
	t.Helper()
	g, err := load(toy)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestPrograms(t *testing.T) {
	g := loadToy(t)
	for dialect, want := range map[string][]string{
		"a": {"item/bomb", "item/leaf", "item/nested", "item/pair", "item/twice", "program/plain"},
		"b": {"item/leaf", "item/pair", "item/twice", "program/plain"},
	} {
		var used, lines []string
		for index := range 300 {
			program := g.Program(g.Tree(dialect, 1, index))
			if again := g.Program(g.Tree(dialect, 1, index)); again.Line != program.Line {
				t.Fatalf("one seed gave %q and %q", program.Line, again.Line)
			}
			if branches := program.Traits&Branches != 0; branches != strings.Contains(program.Line, "=") {
				t.Errorf("%q has the traits %b", program.Line, program.Traits)
			}
			used, lines = append(used, program.Productions...), append(lines, program.Line)
		}
		slices.Sort(used)
		if used = slices.Compact(used); !slices.Equal(used, want) || !slices.Equal(g.Productions(dialect), want) {
			t.Errorf("dialect %s: used %q of %q, want %q", dialect, used, g.Productions(dialect), want)
		}
		for _, line := range []string{"x1\n", "(x1 x2)\n", "X1=X1\n"} {
			if !slices.Contains(lines, line) {
				t.Errorf("dialect %s never gave %q", dialect, line)
			}
		}
	}
}

func TestShrink(t *testing.T) {
	g := loadToy(t)
	fails := func(p Program) bool { return strings.Contains(p.Line, "BOMB") }
	shrunk := 0
	for index := range 100 {
		if tree := g.Tree("a", 1, index); fails(g.Program(tree)) {
			shrunk++
			if got := g.Shrink(tree, fails).Line; got != "BOMB=BOMB\n" {
				t.Errorf("%q shrank to %q", g.Program(tree).Line, got)
			}
		}
	}
	if shrunk == 0 {
		t.Error("no program failed")
	}
}

func TestLoadErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a → b":               `toy.txt:1: "a → b" is no production`,
		"[s]\n[s]":            "toy.txt:2: s has two headings",
		"[s]\na →\na →":       "toy.txt:3: there are two of s/a",
		"[s]\na often →":      "toy.txt:2: s/a has the unknown flag often",
		"[s]\na → «1»":        "toy.txt:2: s/a has no slot 1 to repeat",
		"[s]\na → «t»":        "s/a has a slot with an unknown name",
		"[s]\na → «s|nosuch»": "s/a has a slot with an unknown name",
	} {
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
