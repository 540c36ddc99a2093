package programs

import (
	"strings"

	"curfew/expand/trace"
)

const blanks = " \t"

// A TextAdder appends a piece of a command line to a word, with its holes put back.
type TextAdder func(word *trace.Builder, text string, unquoted bool)

// SplitWindowsLine splits a command line as Microsoft's C runtime does, and
// with it Node, Python and PHP.
func SplitWindowsLine(line string, add TextAdder) (args []trace.Word) {
	for line = strings.TrimLeft(line, blanks); line != ""; line = strings.TrimLeft(line, blanks) {
		var arg trace.Word
		arg, line = cutArgument(line, add)
		args = append(args, arg)
	}
	return args
}

func cutArgument(line string, add TextAdder) (arg trace.Word, rest string) {
	var b trace.Builder
	for quoted := false; ; {
		stops := `"` + blanks
		if quoted {
			stops = `"`
		}
		end := strings.IndexAny(line, stops)
		if end < 0 {
			end = len(line)
		}
		if !strings.HasPrefix(line[end:], `"`) {
			add(&b, line[:end], !quoted)
			return b.Word(), line[end:]
		}
		// Backslashes escape only each other and the quote that follows them.
		backslashes := end - len(strings.TrimRight(line[:end], `\`))
		add(&b, line[:end-(backslashes+1)/2], !quoted)
		switch line = line[end+1:]; {
		case backslashes%2 == 1:
			b.AddText(`"`)
		case quoted && strings.HasPrefix(line, `"`):
			b.AddText(`"`)
			line = line[1:]
		default:
			quoted = !quoted
		}
	}
}
