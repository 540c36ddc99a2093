package edit

import "strings"

const (
	spaces = " \t"
	blanks = " \t\r\n"
)

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }

// lineStart returns the start of the line that holds an offset.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

// nextLine returns the start of the line after the one that holds an offset.
func nextLine(text string, offset int) int {
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(text)
}

// endOfLine returns the offset of the line end that follows an offset.
func endOfLine(text string, offset int) int {
	return offset + len(strings.TrimRight(text[offset:nextLine(text, offset)], "\r\n"))
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[lineStart(text, offset):]
	return line[:len(line)-len(strings.TrimLeft(line, spaces))]
}

func insertLines(text string, at int, lines ...string) string {
	end := LineEnd(text)
	return splice(text, at, at, strings.Join(lines, end)+end)
}

// afterPreamble returns the first offset at which lines can go. A comment that
// names the file's encoding or schema counts only at the top.
func afterPreamble(text string) int {
	at := 0
	for offset, n := 0, 0; n < 2; offset, n = nextLine(text, offset), n+1 {
		line := text[offset:nextLine(text, offset)]
		if strings.HasPrefix(line, "#") && (strings.Contains(line, "coding") || strings.HasPrefix(line, "#!") || strings.HasPrefix(line, "#:")) {
			at = offset + len(line)
		} else if !strings.HasPrefix(line, "#") {
			break
		}
	}
	return at
}
