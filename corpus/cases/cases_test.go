package cases

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"curfew/corpus/realtool"
)

func TestCases(t *testing.T) {
	forEachGroup(t, func(t *testing.T, g group) {
		s := newSite(t, g)
		for _, c := range g.cases {
			got, text := s.hook(c)
			if strings.Contains(text, "git failed") {
				realtool.Find(t, "git")
			}
			if testing.Verbose() {
				t.Logf("%s\n%s %s", c, got, text)
			}
			if !slices.Contains(c.accepted, got) {
				t.Errorf("%s\ngot %s, want %s: %s", c, got, c.accepted, text)
				continue
			}
			for _, part := range c.Says {
				if !strings.Contains(text, s.fill(part)) {
					t.Errorf("%s\nthe answer lacks %q: %s", c, part, text)
				}
			}
			for _, part := range c.Never {
				if strings.Contains(text, s.fill(part)) {
					t.Errorf("%s\nthe answer holds %q: %s", c, part, text)
				}
			}
		}
	})
}

func (c testCase) String() string { return cmp.Or(c.Run, fmt.Sprint(c.Tool, c.Input)) }
