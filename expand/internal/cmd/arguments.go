package cmd

import (
	"strings"

	"curfew/expand/internal/programs"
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

// programArguments splits a command line as the program that gets it does.
func (p *process) programArguments(line string) []trace.Word {
	return programs.SplitWindowsLine(line, p.add)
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
