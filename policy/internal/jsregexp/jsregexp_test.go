package jsregexp

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"curfew/corpus/realtool"
)

var patterns = flag.Int("patterns", 5000, "how many patterns to put to Node")

// answers has a 1 or a 0 for whether a pattern matches each text, or is "refused".
func answers(pattern string, texts []string, budget int) string {
	re, err := Compile(pattern)
	if err != nil {
		return "refused"
	}
	var b strings.Builder
	for _, text := range texts {
		switch matches, err := re.Match([]rune(text), new(budget)); {
		case err != nil:
			return "spent"
		case matches:
			b.WriteByte('1')
		default:
			b.WriteByte('0')
		}
	}
	return b.String()
}

func TestAgreesWithNode(t *testing.T) {
	const script = `const {patterns, texts} = JSON.parse(require("fs").readFileSync(0))
console.log(JSON.stringify(patterns.map(p => { try { return texts.map(t => +new RegExp(p).test(t)).join("") } catch { return "refused" } })))`
	pieces := append(strings.Fields(`a a b b - . ^ $ | * + ? *? {2} {1,} {0,2} { } \b \B \d \w \W \s \S \1 \2 \x61 \u0062 \cJ \0 \- \
		( ) (a) (a|b) (b*) (?: (?:ab) (?=a) (?!a) (?!.*b) (?<=a) (?<!b) (?<=(a)b) [ab] [^a] [a-c] [\d-] [^] [] [ ] é`), " ")
	input := struct {
		Patterns []string `json:"patterns"`
		Texts    []string `json:"texts"`
	}{Texts: []string{"", "a", "b", "ab", "ba", "aab", "abab", "a b", "a-1", "a\nb", "é{", "bb a"}}
	random := rand.New(rand.NewPCG(1, 2))
	for range *patterns {
		var pattern strings.Builder
		for range 1 + random.IntN(6) {
			pattern.WriteString(pieces[random.IntN(len(pieces))])
		}
		input.Patterns = append(input.Patterns, pattern.String())
	}
	data, err := json.Marshal(input)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), realtool.Find(t, "node"), "-e", script)
	node.Stdin = bytes.NewReader(data)
	out, err := node.Output()
	var want []string
	if err := errors.Join(err, json.Unmarshal(out, &want)); err != nil {
		t.Fatal(err)
	}
	for i, pattern := range input.Patterns {
		// With no budget, Go's matcher answers where it can.
		got, linear := answers(pattern, input.Texts, 1e6), answers(pattern, input.Texts, 0)
		if got != want[i] || linear != want[i] && linear != "spent" {
			t.Errorf("/%s/ gives %s and %s, and %s in Node", pattern, got, linear, want[i])
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	long := []string{strings.Repeat("a", 100_000)}
	for pattern, want := range map[string]string{
		`^(a+)+(?=b)`: "spent", `(a*)*\1b`: "spent", `(?!.*a.*b)c`: "spent", `^(?:(?=a)a)*b`: "spent",
		`^(a+)+b`: "0", `.*a.*b|a$`: "1", `^(?!.*b)a`: "1",
	} {
		if got := answers(pattern, long, 1e6); got != want {
			t.Errorf("/%s/ gives %s, want %s", pattern, got, want)
		}
	}
}

func FuzzBothMatchersAgree(f *testing.F) {
	f.Add(`^(?<n>a|[^\d-z]){2,3}?\b(?!x)\k<n>$`, "aba")
	f.Add(`(a|b)*\s[\0-\x7f]{2}$`, "ab cd")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		backtracking, linear := answers(pattern, []string{text}, 1e5), answers(pattern, []string{text}, 0)
		if linear != "spent" && linear != backtracking {
			t.Errorf("/%s/ on %q gives %s and %s", pattern, text, backtracking, linear)
		}
	})
}
