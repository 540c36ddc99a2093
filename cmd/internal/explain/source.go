package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"curfew/cmd/internal/screen"
	"curfew/expand/trace"
	"curfew/internal/safetext"
	"curfew/policy"
	"curfew/policy/finding"
)

const (
	// A command with more rows than this shows only the first and those around a finding.
	mostRows = 12
	// mostBytes is as much of a command as is ever read.
	mostBytes = 1 << 20
	// pipedWidth is where a long line is broken when no terminal gives a width.
	pipedWidth = 160
	tab        = "    "
)

// A row is a line of the command, or as much of one as fits the screen.
type row struct {
	trace.Span
	number int // of the line, or 0 for a row that continues one
}

// printSource shows the command with each finding's span underlined.
func printSource(s *screen.Screen, command string, findings []finding.Finding) {
	text := strings.TrimRight(maskURLs(policy.Mask(command[:min(len(command), mostBytes)])), "\r\n")
	digits := len(fmt.Sprint(strings.Count(text, "\n") + 1))
	gutter := func(number int) string {
		label := ""
		if number > 0 {
			label = fmt.Sprint(number)
		}
		if !strings.Contains(text, "\n") {
			return "  "
		}
		return s.Paint(fmt.Sprintf("  %*s │ ", digits, label), screen.Faint)
	}
	rows := splitRows(text, cmp.Or(s.Width, pipedWidth)-screen.Columns(gutter(0)))
	marks := underlines(rows, findings)
	skipping := false
	for i, r := range rows {
		if len(rows) > mostRows && i > 0 && len(marks[i-1])+len(marks[i])+len(marks[i+1]) == 0 {
			if !skipping {
				s.Line(gutter(0), s.Paint("…", screen.Faint))
			}
			skipping = true
			continue
		}
		skipping = false
		s.Line(gutter(r.number), visible(text[r.Start:r.End]))
		for _, f := range marks[i] {
			s.Line(gutter(0), underline(s, text, r, f, screen.Columns(gutter(0))))
		}
	}
}

// underlines returns, by row, the findings that start in it, from left to right.
func underlines(rows []row, findings []finding.Finding) map[int][]finding.Finding {
	marks := map[int][]finding.Finding{}
	for _, f := range findings {
		if f.Span.End <= f.Span.Start {
			continue
		}
		at, _ := slices.BinarySearchFunc(rows, f.Span.Start+1, func(r row, offset int) int { return r.Start - offset })
		at = max(at-1, 0)
		if !slices.ContainsFunc(marks[at], func(g finding.Finding) bool { return g.Span == f.Span && g.Code == f.Code }) {
			marks[at] = append(marks[at], f)
		}
	}
	for _, row := range marks {
		slices.SortStableFunc(row, func(a, b finding.Finding) int { return a.Span.Start - b.Span.Start })
	}
	return marks
}

// underline returns the marks under the part of a finding's span that lies in a row, with its code.
func underline(s *screen.Screen, text string, r row, f finding.Finding, margin int) string {
	start, end := min(max(f.Span.Start, r.Start), r.End), min(f.Span.End, r.End)
	offset := screen.Columns(visible(text[r.Start:start]))
	marks := strings.Repeat("^", max(1, screen.Columns(visible(text[start:max(start, end)]))))
	if f.Span.End > r.End && r.End < len(text) {
		marks += "…"
	}
	label := marks + " " + string(f.Code)
	if before := offset - len(f.Code) - 1; s.Width > 0 && margin+offset+screen.Columns(label) > s.Width && before >= 0 {
		offset, label = before, string(f.Code)+" "+marks
	}
	return strings.Repeat(" ", offset) + s.Paint(label, screen.StyleOf(f), screen.Strong)
}

// splitRows breaks text into lines, and long lines after a blank if they have one.
func splitRows(text string, width int) []row {
	var rows []row
	offset := 0
	for i, line := range strings.Split(text, "\n") {
		r := row{Span: trace.Span{Start: offset}, number: i + 1}
		end := offset + len(strings.TrimSuffix(line, "\r"))
		for {
			r.End = r.Start + fitting(text[r.Start:end], width)
			rows = append(rows, r)
			if r.End == end {
				break
			}
			r = row{Span: trace.Span{Start: r.End}}
		}
		offset += len(line) + 1
	}
	return rows
}

// fitting returns how many bytes of a line go into one row.
func fitting(line string, width int) int {
	for at, used := 0, 0; at < len(line); {
		_, size := utf8.DecodeRuneInString(line[at:])
		if used += screen.Columns(visible(line[at : at+size])); used > width && at > 0 {
			return cmp.Or(strings.LastIndexByte(line[:at], ' ')+1, at)
		}
		at += size
	}
	return len(line)
}

func visible(text string) string { return safetext.Escape(strings.ReplaceAll(text, "\t", tab)) }

// maskURLs stars out what [safetext.Redact] hides. It keeps the length, so spans stay true.
func maskURLs(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for word := range strings.SplitAfterSeq(line, " ") {
			redacted := safetext.Redact(word)
			start, end := 0, len(word)
			for start < min(end, len(redacted)) && word[start] == redacted[start] {
				start++
			}
			for last := len(redacted); end > start && last > start && word[end-1] == redacted[last-1]; last-- {
				end--
			}
			b.WriteString(word[:start] + strings.Repeat("*", end-start) + word[end:])
		}
	}
	return b.String()
}
