package cases

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"curfew/expand/trace"
)

var (
	offeredCommand = regexp.MustCompile("(?:write the command as|first run) `([^`]+)`")
	offeredInstead = regexp.MustCompile("^Run `([^`]+)`(?: in (\\S+))? instead")
	offeredPin     = regexp.MustCompile(`^(?:Install|Use) (\S+) instead`)
)

// An explanation is what the advice test needs of curfew explain --json.
type explanation struct {
	Commands []struct {
		Dir  *string
		Span trace.Span
	}
	Findings []explained
}

type explained struct {
	Level, Fix string
	Span       trace.Span
}

// TestAdviceGetsThrough does what each denial of a bash command suggests, as a
// model would, and expects that to get through.
func TestAdviceGetsThrough(t *testing.T) {
	var followed atomic.Int64
	t.Cleanup(func() { t.Logf("followed %d suggestions", followed.Load()) })
	forEachGroup(t, func(t *testing.T, g group) {
		s := newSite(t, g)
		for _, c := range g.cases {
			if c.Tool != "Bash" || c.Run == "" || !slices.Contains(c.accepted, deny) && !slices.Contains(c.Says, "[young-dependency]") {
				continue
			}
			for _, line := range s.follow(s.fill(c.Run)) {
				followed.Add(1)
				if got, text := s.hook(testCase{Run: line, Tool: c.Tool}); got == deny || got == ask && !s.asksAboutMore(text) {
					t.Errorf("%s\nleads to %s\nwhich gets %s: %s", c, line, got, text)
				}
			}
		}
	})
}

// asksAboutMore reports whether a question is not the package guard's.
func (s *site) asksAboutMore(reason string) bool {
	return s.group.Entry == "hook" && strings.HasPrefix(reason, "[machine-change]")
}

// follow returns the command lines that a denial suggests.
func (s *site) follow(line string) []string {
	var e explanation
	check(s.tb, json.Unmarshal(s.curfew([]byte(line), "explain", "--json", "-"), &e))
	var lines []string
	pinned, onlyPins := line, true
	// From the last to the first, so that a replacement moves no other span.
	findings := slices.Clone(e.Findings)
	slices.SortStableFunc(findings, func(a, b explained) int { return b.Span.Start - a.Span.Start })
	end := len(line)
	for _, f := range findings {
		command, pin := offeredCommand.FindStringSubmatch(f.Fix), offeredPin.FindStringSubmatch(f.Fix)
		if command != nil {
			lines = append(lines, e.inPlace(f.Span, command[1]))
		}
		if other := offeredInstead.FindStringSubmatch(f.Fix); other != nil && other[2] != "" {
			lines = append(lines, "cd "+other[2]+" && "+other[1])
		} else if other != nil {
			lines = append(lines, e.inPlace(f.Span, other[1]))
		}
		if f.Level != "error" {
			continue
		}
		if pin == nil || f.Span.End > end || !namesOnePackage(line[f.Span.Start:f.Span.End]) {
			onlyPins = false
			continue
		}
		pinned, end = pinned[:f.Span.Start]+pin[1]+pinned[f.Span.End:], f.Span.Start
	}
	if onlyPins && pinned != line {
		lines = append(lines, pinned)
	}
	return lines
}

// namesOnePackage tells a plain argument from a script, a variable or a list.
func namesOnePackage(word string) bool {
	return !strings.ContainsAny(word, " ${,`\n") && !strings.HasPrefix(word, "-") && (strings.Contains(word, "-lib") || strings.Contains(word, "-app"))
}

// inPlace returns a line that runs command in the directory of the innermost
// command around span.
func (e explanation) inPlace(span trace.Span, command string) string {
	for _, c := range slices.Backward(e.Commands) {
		if c.Span.Start <= span.Start && span.End <= c.Span.End && c.Dir != nil {
			return "mkdir -p '" + *c.Dir + "' && cd '" + *c.Dir + "' && " + command
		}
	}
	return command
}
