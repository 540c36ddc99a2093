package programs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/escapes"
)

// Echo returns what echo prints. That of dash always decodes escapes, and has no option but -n.
func Echo(args []trace.Word, posix bool) trace.Word {
	newline, decode, style := true, posix, escapes.Echo
	if posix {
		style = escapes.Argument
	}
	for ; len(args) > 0 && isEchoOption(args[0], posix) && (newline || !posix); args = args[1:] {
		for _, letter := range args[0].Prefix()[1:] {
			if newline = newline && letter != 'n'; letter != 'n' {
				decode = letter == 'e'
			}
		}
	}
	text, stopped := trace.Join(args, " "), false
	if decode {
		text, stopped = decoded(text, style)
	}
	if newline && !stopped {
		return line(text)
	}
	return text
}

func isEchoOption(arg trace.Word, posix bool) bool {
	text, _ := arg.Known()
	return text == "-n" || !posix && len(text) > 1 && text[0] == '-' && strings.Trim(text[1:], "neE") == ""
}

func decoded(word trace.Word, style escapes.Style) (result trace.Word, stopped bool) {
	var b trace.Builder
	for text, hole := range word.Pieces() {
		text, stopped = escapes.Decode(text, style)
		if b.AddText(text); stopped || hole == nil {
			break
		}
		b.AddHole(hole)
	}
	return b.Word(), stopped
}

// maxPrinted is how much printf may print before the rest is unknown.
const maxPrinted = 1 << 20

// Printf returns what printf prints.
func Printf(args []trace.Word) trace.Word {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return trace.Word{}
	}
	p := printer{args: args[1:], unknown: derived(args[0].Span, "the output of printf", args...)}
	format, ok := args[0].Known()
	if !ok {
		if text, _ := decoded(args[0], escapes.Format); !strings.Contains(text.String(), "%") {
			return text
		}
		return p.unknown
	}
	if slices.ContainsFunc(p.args, trace.Word.Splits) && !repeatsOnePiece(format) {
		return p.unknown
	}
	// The format is used again for as long as it takes arguments and some are left.
	for left := len(args); !p.stopped && len(p.args) < left && (left == len(args) || len(p.args) > 0); {
		left = len(p.args)
		p.format(format)
	}
	return p.out.Word()
}

// repeatsOnePiece reports whether a hole in a format's one conversion also
// covers the output for any further arguments.
func repeatsOnePiece(format string) bool { return strings.Count(format, "%") == 1 }

type printer struct {
	out     trace.Builder
	size    int
	args    []trace.Word
	unknown trace.Word
	stopped bool
}

func (p *printer) add(text trace.Word) {
	if p.size += text.Size() + 1; p.size > maxPrinted {
		text, p.stopped = p.unknown, true
	}
	p.out.AddWord(text)
}

func (p *printer) format(format string) {
	for !p.stopped {
		plain, rest, found := strings.Cut(format, "%")
		text, _ := escapes.Decode(plain, escapes.Format)
		if p.add(trace.Text(text)); !found {
			return
		}
		flags := len(rest) - len(strings.TrimLeft(rest, "-+ #0123456789."))
		if flags == len(rest) {
			p.stopped = true
			return
		}
		p.convert(rest[:flags], rest[flags])
		format = rest[flags+1:]
	}
}

func (p *printer) convert(flags string, verb byte) {
	if verb == '%' {
		p.add(trace.Text("%"))
		return
	}
	var arg trace.Word
	if len(p.args) > 0 {
		arg, p.args = p.args[0], p.args[1:]
	}
	switch verb {
	case 'b':
		arg, p.stopped = decoded(arg, escapes.Argument)
	case 'q':
		arg = Quote(arg, trace.Bash)
	case 'c':
		flags += ".1"
	}
	text, known := arg.Known()
	number, err := strconv.ParseInt(cmp.Or(text, "0"), 0, 64)
	const maxFlags = 5 // a longer width would make a huge text
	switch isText := strings.IndexByte("sbqc", verb) >= 0; {
	case isText && flags == "":
		p.add(arg)
	case isText && known && len(flags) <= maxFlags:
		p.add(trace.Text(fmt.Sprintf("%"+strings.TrimLeft(flags, "0+ #")+"s", text)))
	case strings.IndexByte("diuoxX", verb) >= 0 && known && err == nil && number >= 0 && len(flags) <= maxFlags:
		p.add(trace.Text(fmt.Sprintf("%"+flags+strings.NewReplacer("i", "d", "u", "d").Replace(string(verb)), number)))
	case isText || strings.IndexByte("diuoxXeEfFgG", verb) >= 0:
		p.add(p.unknown)
	default:
		p.add(p.unknown)
		p.stopped = true
	}
}
