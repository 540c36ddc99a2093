package screen

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestLayout(t *testing.T) {
	for name, tc := range map[string]struct {
		width int
		print func(*Screen)
		want  string
	}{
		"prose hangs under its lead": {12, func(s *Screen) { s.Prose("→ ", "one two three unbreakable-word") }, "→ one two\n  three\n  unbreakable-word\n"},
		"a pipe gets whole lines":    {0, func(s *Screen) { s.Prose("", "one two three") }, "one two three\n"},
		"wide letters align": {0, func(s *Screen) { s.Table([][]string{{"日本", "", "a"}, {"e\u0301", "", "b"}}) },
			"  日本  a\n  e\u0301     b\n"},
		"a long cell pushes only its row": {0, func(s *Screen) { s.Table([][]string{{strings.Repeat("x", 50), "a"}, {"y", "b"}}) },
			"  " + strings.Repeat("x", 50) + "  a\n  y  b\n"},
		"a last cell wraps in place, or moves down": {20, func(s *Screen) {
			s.Table([][]string{{"a", "one two three four"}})
			s.Table([][]string{{"a long first cell", "last"}})
		}, "  a  one two three\n     four\n  a long first cell\n      last\n"},
		"a meter stays on its line": {20, func(s *Screen) {
			m := s.Meter()
			m.Show("a", 1, 2, false)
			m.Show("b", 2500000, -1, true)
			m.Clear()
		}, "\r████░░░░░  a 1 of 2\r\rb 2.5 MB           \r\r                   \r"},
	} {
		var got strings.Builder
		tc.print(&Screen{Writer: &got, Width: tc.width})
		if diff := cmp.Diff(tc.want, got.String()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestColourTakesNoRoom(t *testing.T) {
	painted := (&Screen{Color: true}).Paint("warm", Bad, Strong)
	if painted == "warm" || Columns(painted) != 4 {
		t.Errorf("%q fills %d columns, want colour and 4", painted, Columns(painted))
	}
}
