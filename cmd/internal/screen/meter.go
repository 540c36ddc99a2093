package screen

import (
	"fmt"
	"strings"
	"time"
)

const redrawEvery = 100 * time.Millisecond

// A Meter is one line of a terminal that shows how far some work has come.
type Meter struct {
	screen *Screen
	label  string
	drawn  time.Time
}

// Meter returns a meter on a screen that has a width.
func (s *Screen) Meter() *Meter { return &Meter{screen: s} }

// Show redraws the meter, unless it has just been drawn. A total below 1 is unknown.
func (m *Meter) Show(label string, done, total int64, inBytes bool) {
	if label == m.label && time.Since(m.drawn) < redrawEvery {
		return
	}
	m.label, m.drawn = label, time.Now()
	amount := func(n int64) string {
		if inBytes {
			return fmt.Sprintf("%.1f MB", float64(n)/1e6)
		}
		return fmt.Sprint(n)
	}
	line := label + " " + amount(done)
	if total > 0 {
		line += " of " + amount(total)
		if room := min(30, m.screen.Width-Columns(line)-3); room > 0 {
			filled := int(min(done, total) * int64(room) / total)
			line = m.screen.Paint(strings.Repeat("█", filled), Good) + m.screen.Paint(strings.Repeat("░", room-filled), Faint) + "  " + line
		}
	}
	m.draw(line)
}

// Clear leaves the line empty for what is printed next.
func (m *Meter) Clear() {
	if m.label != "" {
		m.draw("")
	}
}

func (m *Meter) draw(line string) {
	_, _ = fmt.Fprint(m.screen, "\r", line, strings.Repeat(" ", max(0, m.screen.Width-1-Columns(line))), "\r")
}
