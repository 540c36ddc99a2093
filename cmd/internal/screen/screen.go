// Package screen lays text out for a person: colour on a terminal, wrapped
// prose, aligned columns, and one look for findings and notices.
package screen

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/fatih/color"
	"golang.org/x/term"
	"golang.org/x/text/width"
)

// Prose is hard to read in lines longer than maxWidth, and cannot be laid out in fewer than minWidth columns.
const (
	minWidth = 40
	maxWidth = 100
)

// A Screen is somewhere to print. Like [fmt.Print], it ignores write errors.
type Screen struct {
	io.Writer
	// Width is the number of columns to fill, or 0 for lines of any length.
	Width int
	Color bool
}

// For returns the screen behind a file. What goes to a pipe is neither wrapped nor coloured.
func For(file *os.File) *Screen {
	s := &Screen{Writer: file}
	if IsTerminal(file) {
		s.Width, s.Color = maxWidth, os.Getenv("TERM") != "dumb"
		if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
			s.Width = max(minWidth, min(columns, maxWidth))
		}
	}
	if force := os.Getenv("FORCE_COLOR"); force != "" {
		s.Color = force != "0"
	}
	s.Color = s.Color && os.Getenv("NO_COLOR") == ""
	return s
}

// IsTerminal reports whether a person is at the other end of a file.
func IsTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// A Style is how a piece of text looks on a terminal.
type Style = color.Attribute

// The styles, by what they mean.
const (
	Plain   = color.Reset
	Strong  = color.Bold
	Faint   = color.Faint
	Good    = color.FgGreen
	Caution = color.FgYellow
	Bad     = color.FgRed
	Aside   = color.FgCyan
	Unknown = color.FgMagenta
)

// Paint returns text in the given styles, if the screen has colour.
func (s *Screen) Paint(text string, styles ...Style) string {
	if !s.Color || text == "" {
		return text
	}
	brush := color.New(styles...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Line prints its pieces as one line.
func (s *Screen) Line(pieces ...string) {
	_, _ = fmt.Fprintln(s, strings.Join(pieces, ""))
}

// Heading starts a section.
func (s *Screen) Heading(title string) {
	s.Line("\n", s.Paint(title, Strong))
}

// Prose prints text after lead, with later lines indented as far as lead reaches.
func (s *Screen) Prose(lead, text string) {
	indent := Columns(lead)
	line, used := lead, indent
	for i, word := range strings.Split(text, " ") {
		size := Columns(word)
		switch {
		case i == 0:
		case s.Width > 0 && used+1+size > s.Width:
			s.Line(line)
			line, used = strings.Repeat(" ", indent), indent
		default:
			line, used = line+" ", used+1
		}
		line, used = line+word, used+size
	}
	s.Line(line)
}

// Table prints indented rows with their cells aligned. A cell too wide to
// align pushes the rest of its own row only.
func (s *Screen) Table(rows [][]string) {
	const widestAligned = 48
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if size := Columns(cell); size <= widestAligned {
				widths[i] = max(widths[i], size)
			}
		}
	}
	for _, row := range rows {
		var cells []string
		for i, cell := range row {
			if widths[i] > 0 || cell != "" {
				cells = append(cells, cell+strings.Repeat(" ", max(0, widths[i]-Columns(cell))))
			}
		}
		s.printRow(cells)
	}
}

// printRow wraps a row within its last cell, which moves to the next line where the others leave it too little room.
func (s *Screen) printRow(cells []string) {
	line := strings.TrimRight("  "+strings.Join(cells, "  "), " ")
	last := strings.TrimRight(cells[len(cells)-1], " ")
	if lead := strings.TrimSuffix(line, last); s.Width == 0 || Columns(line) <= s.Width || Columns(lead) <= s.Width/2 {
		s.Prose(lead, last)
		return
	}
	s.Prose("  ", strings.TrimRight(strings.Join(cells[:len(cells)-1], "  "), " "))
	if last != "" {
		s.Prose("      ", last)
	}
}

// Columns returns how many columns of a terminal text fills. Colour codes fill none.
func Columns(text string) int {
	columns, inCode := 0, false
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case inCode || r == '\x1b':
			inCode = r != 'm'
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
		default:
			columns++
		}
	}
	return columns
}
