package explain

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"curfew/cmd/internal/screen"
	"curfew/expand/trace"
	"curfew/policy/finding"
)

func source(command string, span trace.Span) string {
	var b strings.Builder
	printSource(&screen.Screen{Writer: &b, Width: 40}, command, []finding.Finding{{Code: "code", Span: span}})
	return b.String()
}

func TestSource(t *testing.T) {
	for _, tc := range []struct{ command, marked, want string }{
		{"echo 日本\t\x1b; npm i x", "x", `
  echo 日本    \u{1B}; npm i x
                             ^ code
`},
		{"a\r\nb 'c\r\nd'\r\n", "'c\r\nd'", `
  1 │ a
  2 │ b 'c
    │   ^^… code
  3 │ d'
`},
		{"npm install --save-dev --save-exact left-pad", "--save-exact", `
  npm install --save-dev --save-exact 
                    code ^^^^^^^^^^^^
  left-pad
`},
		{"curl https://ada:pw@a.example x1", "x1", `
  curl https://******@a.example x1
                                ^^ code
`},
		{strings.Repeat("a\n", 9) + "x\n" + strings.Repeat("b\n", 9), "x", `
   1 │ a
     │ …
   9 │ a
  10 │ x
     │ ^ code
  11 │ b
     │ …
`},
	} {
		start := strings.LastIndex(tc.command, tc.marked)
		got := source(tc.command, trace.Span{Start: start, End: start + len(tc.marked)})
		if diff := cmp.Diff(tc.want[1:], got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", tc.command, diff)
		}
	}
}

// FuzzSource holds that no command or span breaks the display or sends the terminal a control character.
func FuzzSource(f *testing.F) {
	f.Add("a\r\n\x1b[2J\xff\n\n", uint8(3), uint8(200))
	f.Fuzz(func(t *testing.T, command string, start, end uint8) {
		if got := source(command, trace.Span{Start: int(start), End: int(end)}); strings.ContainsAny(got, "\x1b\r\x07\u202e") {
			t.Errorf("printed %q", got)
		}
	})
}
