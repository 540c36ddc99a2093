package bounded

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

func parseAs(format, text string) (value any, err error) {
	switch format {
	case "TOML":
		err = TOML(text, &value)
	case "YAML":
		err = YAML(text, &value)
	default:
		value, err = JSONC(text)
	}
	return value, err
}

func many(text string) string { return strings.Repeat(text, 2000) }

func TestRefusals(t *testing.T) {
	merges := []byte("a0: &a0 {x: 1}\n")
	for i := range 30 {
		merges = fmt.Appendf(merges, "a%d: &a%[1]d {<<: [*a%d, *a%[2]d]}\n", i+1, i)
	}
	for format, texts := range map[string][]string{
		"JSONC": {many("["), many(`["]",`), many(`["\"]",`), many("[/*]*/"), many("[//]\n")},
		"TOML": {
			"a=" + many("["), "a=" + many("{a="), "a=" + many(`["]",`), "a=" + many(`['\',`), "a=" + many(`["""]"""",`), "a=" + many("[#]\n"),
			many("a.") + "a=1", "[" + many("a.") + "a]", "[" + many("a") + "]", `"` + many("a") + `"={b=1}`,
		},
		"YAML": {many("["), many(`["]",`), many("{a: "), many("- "), many("? "), many("!a "), many("a") + ":\n b: 1", string(merges), "a: &a {<<: *a}", strings.Repeat("a:\n", maxTokens)},
	} {
		for _, text := range texts {
			if _, err := parseAs(format, text); !errors.Is(err, ErrTooComplex) {
				t.Errorf("%s %.30q: got %v", format, text, err)
			}
		}
	}
}

func TestLargeFilesThatAreNotDeep(t *testing.T) {
	for format, texts := range map[string][]string{
		"JSONC": {"[" + many(`["[", {}], // [`+"\n") + "]"},
		"TOML":  {many("[[a.b]] # [[.\nc.d = '[.'\n"), "a = [" + many("1.5, {b = [2]}, ") + "]", "a = [\n'" + many("a") + "']", "a = '''\n" + many("[a.\n") + "'''"},
		"YAML":  {many("- a:\n    b: !!str '['\n"), "[" + many("{a: [b]}, c: d, ") + "]", "a: |\n" + many("  - [\n"), "a: &a {b: 1}\nc:\n" + many("- <<: *a\n")},
	} {
		for _, text := range texts {
			if _, err := parseAs(format, text); err != nil {
				t.Errorf("%s %.30q: %v", format, text, err)
			}
		}
	}
}

func TestYAMLAsPeopleSaveIt(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                        "<nil>",
		"%YAML 1.2\n---\na: 1\n---\nb: 2\n":  "map[a:1]",
		"# a\n---\na: 1\r\na: |\r\n  b\r\n":  "map[a:b\n]",
		"a: &a {b: 1}\nc: {<<: *a}\nd: *a\n": "map[a:map[b:1] c:map[b:1] d:map[b:1]]",
	} {
		if got, err := parseAs("YAML", text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func FuzzParsers(f *testing.F) {
	f.Add("[a.b]\nc = [{d = '''e'''}, \"\\\"\"] # f\n")
	f.Add("a: &a {b: !!str c}\n? d\n: - <<: *a\ne: |\n  f\n")
	f.Add(`{"a": [1, /* b */ "\""], // c` + "\n}")
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []string{"JSONC", "TOML", "YAML"} {
			_, err := parseAs(format, text)
			if errors.Is(err, ErrTooComplex) && len(text) < maxWeight/(levelWeight+1) && !strings.Contains(text, "*") {
				t.Errorf("%s refuses a short text", format)
			}
		}
	})
}
