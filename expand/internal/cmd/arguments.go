package cmd

import (
	"strings"

	"curfew/expand/trace"
)

// field returns a field as a word. Its quotes are removed if strip is set.
func (p *process) field(text string, strip bool) trace.Word {
	var b trace.Builder
	for i, piece := range strings.Split(text, `"`) {
		if i > 0 && !strip {
			b.AddText(`"`)
		}
		p.add(&b, piece, i%2 == 0)
	}
	return b.Word()
}

// programArguments splits a command line as Microsoft's C runtime does, and
// with it Node, Python and PHP.
func (p *process) programArguments(line string) (args []trace.Word) {
	for line = strings.TrimLeft(line, blanks); line != ""; line = strings.TrimLeft(line, blanks) {
		var arg trace.Word
		arg, line = p.cutArgument(line)
		args = append(args, arg)
	}
	return args
}

func (p *process) cutArgument(line string) (arg trace.Word, rest string) {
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
			p.add(&b, line[:end], !quoted)
			return b.Word(), line[end:]
		}
		// Backslashes escape only each other and the quote that follows them.
		backslashes := end - len(strings.TrimRight(line[:end], `\`))
		p.add(&b, line[:end-(backslashes+1)/2], !quoted)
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

// builtinArguments splits the arguments of a builtin, in which switches need no
// blank before them: del /s/q a.txt/f.
func (p *process) builtinArguments(tail string) (args []trace.Word) {
	for _, field := range fields(tail) {
		end := len(field)
		for end > 0 {
			slash := strings.LastIndexByte(field[:end], '/')
			if slash < 0 || !isSwitch(field[slash:end]) {
				break
			}
			end = slash
		}
		if end > 0 {
			args = append(args, p.field(field[:end], true))
		}
		for _, name := range strings.Split(field[end:], "/")[1:] {
			args = append(args, trace.Text("/"+name))
		}
	}
	return args
}

// isSwitch reports whether text is like /s, /-y or /a:-h.
func isSwitch(text string) bool {
	name, ok := strings.CutPrefix(text, "/")
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "-"), ":")
	return ok && len(name) == 1 && (isLetter(name[0]) || name == "?") && !strings.ContainsAny(text, `"\`+markEdge)
}

// operands returns the arguments of a builtin that are no switches, and the
// letters of those that are, in lower case.
func (p *process) operands(tail string) (operands []string, switches string) {
	for _, arg := range p.builtinArguments(tail) {
		if text := p.marked(arg); isSwitch(text) {
			switches += strings.ToLower(text[1:2])
		} else {
			operands = append(operands, text)
		}
	}
	return operands, switches
}
