package expand_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"curfew/expand/trace"
)

func reachedLimit(t *trace.Trace) bool {
	return slices.ContainsFunc(t.Gaps, func(gap trace.Gap) bool { return gap.Kind == trace.LimitReached })
}

// numbered repeats a format, which is given a number, up to size bytes.
func numbered(format string, size int) string {
	var b strings.Builder
	for i := 0; b.Len() < size; i++ {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

// shapes are inputs of any size, which must be read to their end.
var shapes = []struct {
	name string
	text func(size int) string
}{
	{"list", func(size int) string { return numbered("npm install --save-exact package-%d; ", size) }},
	{"nesting", func(size int) string {
		return numbered(strings.Repeat("if true; then ( ", 40)+"npm install package-%d"+strings.Repeat(" ); fi", 40)+"\n", size)
	}},
	{"heredoc", func(size int) string {
		return "cat >notes <<E\n" + numbered("line %d of the notes in $HOME\n", size) + "E\n"
	}},
	{"branches", func(size int) string {
		return numbered("if test -f file-%d; then v%[1]d=left; else v%[1]d=right; fi; npm install $v%[1]d\n", size)
	}},
}

// BenchmarkGrowth shows that ten times the input takes ten times the time and memory.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes {
		for _, size := range []int{100_000, 1_000_000} {
			text := shape.text(size)
			b.Run(fmt.Sprintf("%s/%dKB", shape.name, size/1000), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					if result := runBare(text, trace.Bash); len(result.Gaps) > 0 {
						b.Fatal(result.Gaps[0].Cause)
					}
				}
			})
		}
	}
}

// Each of these lines multiplies the possible values, so that precision has to give way.
func TestLongScriptsAreReadToTheirEnd(t *testing.T) {
	for _, format := range []string{
		`test -f %d && options="$options -x"; echo $options`,
		`while read -r line; do n=$((n+1)); done <%d`,
		`mkdir d%d && cd d%[1]d && ls; cd ..`,
	} {
		var script strings.Builder
		for i := range 5000 {
			fmt.Fprintf(&script, format+"\n", i)
		}
		result := runBare(script.String()+"npm ci", trace.Bash)
		if reachedLimit(result) || result.Commands[len(result.Commands)-1].Program() != "npm" {
			t.Errorf("5,000 lines like %s are not read to their end", format)
		}
	}
}

func TestVeryLongPathsAreUnknown(t *testing.T) {
	result := runBare("cd "+strings.Repeat("a/", 100_000)+" && npm ci", trace.Bash)
	if reachedLimit(result) || result.Commands[1].Dir.Hole() == nil {
		t.Errorf("got the gaps %v, and a known directory or none", result.Gaps)
	}
}

// doubling returns 40 lines from a format that is given a level and the one below it.
func doubling(format string) string {
	var b strings.Builder
	for level := 1; level <= 40; level++ {
		fmt.Fprintf(&b, format+"\n", level, level-1)
	}
	return b.String()
}

var bombs = []struct{ name, text string }{
	{"alias", "shopt -s expand_aliases; alias a0='npm i x'\n" + doubling("alias a%d='a%d; a%[2]d'") + "a40"},
	{"brace", "npm i " + strings.Repeat("{a,b}", 40)},
	{"eval", "e0='npm i x'\n" + doubling(`e%d='eval "$e%d"; eval "$e%[2]d"'`) + `eval "$e40"`},
	{"endless-eval", `e='eval "$e"'; eval "$e"`},
	{"variable", "v0=x\n" + doubling("v%d=$v%d$v%[2]d") + "npm i $v40"},
	{"function", "f0() { npm i x; }\n" + doubling("f%d() { f%d; f%[2]d; }") + "f40"},
	{"tokens", strings.Repeat("a;", 500_000)},
	{"parentheses", strings.Repeat("( ", 100_000)},
}

func TestBombsAreRefused(t *testing.T) {
	for _, bomb := range bombs {
		if !reachedLimit(runBare(bomb.text, trace.Bash)) {
			t.Errorf("the %s bomb reached no limit", bomb.name)
		}
	}
}

// BenchmarkBombs shows what a refusal costs.
func BenchmarkBombs(b *testing.B) {
	for _, bomb := range bombs {
		b.Run(bomb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if !reachedLimit(runBare(bomb.text, trace.Bash)) {
					b.Fatal("no limit was reached")
				}
			}
		})
	}
}
