package ci

import (
	"strings"
	"testing"

	"curfew/expand/trace"
)

// What the steps mean is tested through the audit, in package policy.

func FuzzFiles(f *testing.F) {
	f.Add("a: &a\n  env: {A: b}\n  script: [*a, 'x ${{ env.A }}']\n")
	f.Add("run: &a [*a, *a]\nenv: &b {c: *b}\n")
	f.Add("# escape=`\nFROM a AS b\nENV A b `\n c\nRUN <<A <<-B\nx\nA\nB\nCOPY [\"a\", \"b\"]\nSHELL []\nONBUILD\nRUN --a")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(*File, string){(*File).readWorkflow, (*File).readDockerfile} {
			file := &File{}
			file.parse(text, parse)
			for _, step := range file.Steps {
				for start := 0; start < len(step.Script); start += 1 + len(step.Script)/8 {
					if line := file.Line(step, trace.Span{Start: start}); line < 1 || line > len(file.lines) {
						t.Errorf("offset %d of %q is on line %d of %d", start, step.Script, line, len(file.lines))
					}
				}
			}
		}
	})
}

func TestAliasesThatLeadBackAreRefused(t *testing.T) {
	for _, text := range []string{"run: &a [x, *a, *a]", "a: &a {b: *a, c: *a, run: x}", "env: &a {b: *a, c: *a}", strings.Repeat("[", 100_000)} {
		file := &File{}
		if file.parse(text, (*File).readWorkflow); file.Problem == "" || file.Steps != nil {
			t.Errorf("%.40q has %d steps and the problem %q", text, len(file.Steps), file.Problem)
		}
	}
}
