package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

var envOptions = argv.Table{Style: gnu, Spec: `ignore-environment,i unset,u= chdir,C= split-string,S= argv0,a= P= null,0 debug,v
	block-signal=? default-signal=? ignore-signal=? list-signal-handling` + help}

// maxSplitStrings bounds how often the words of env -S may hold another -S.
const maxSplitStrings = 16

func env(command *trace.Command, _ argv.Line) []Launch {
	args := command.Args[1:]
	line := envOptions.Parse(args)
	var before []argv.Option
	for n := 0; line.Has("split-string"); n++ {
		// The words take the option's place, and are read as options in turn.
		i := slices.IndexFunc(line.Options, func(o argv.Option) bool { return o.Name == "split-string" })
		words := splitString(command, line.Options[i].Value)
		if n == maxSplitStrings {
			words = []trace.Word{anyWords(derived(command.Span, "deeply nested strings of env -S"))}
		}
		before = append(before, line.Options[:i]...)
		args = append(words, args[line.Options[i].End:]...)
		line = envOptions.Parse(args)
	}
	line.Options = append(before, line.Options...)
	emptied := line.Operand(0) == "-"
	if emptied {
		line.Operands = line.Operands[1:]
	}
	launch := assigning(line.Operands)
	if emptied || line.Has("ignore-environment") {
		launch.Inherits = NoVariables
	}
	for _, name := range line.Values("unset") {
		launch.Unset = append(launch.Unset, name.String())
	}
	if dir, ok := line.Value("chdir"); ok {
		launch.Dir = &dir
	}
	if len(launch.Args) == 0 || line.Has("stop") {
		return nil
	}
	return []Launch{launch}
}

func assignThenRun(_ *trace.Command, line argv.Line) []Launch {
	return []Launch{assigning(line.Operands)}
}

func assignThenRunScript(_ *trace.Command, line argv.Line) []Launch {
	assigned := assigning(line.Operands)
	launch := runScript(Joined(assigned.Args))
	launch.Env = assigned.Env
	return []Launch{launch}
}

// assigning reads NAME=value words and the command after them.
func assigning(words []trace.Word) (launch Launch) {
	for i, word := range words {
		assignment := trace.Assignment{Name: word, Value: word, Span: word.Span}
		if name, value, ok := word.Cut("="); ok {
			assignment.Name, assignment.Value = trace.Text(name), value
		} else if !strings.Contains(word.String(), "=") {
			launch.Args = words[i:]
			break
		}
		launch.Env = append(launch.Env, assignment)
	}
	return launch
}

// splitString splits the string of env -S as GNU env does.
func splitString(command *trace.Command, text trace.Word) []trace.Word {
	known, ok := text.Known()
	if !ok {
		words := splitString(command, trace.Text(text.Prefix()[:strings.LastIndexByte(text.Prefix(), ' ')+1]).At(text.Span))
		return append(words, anyWords(text))
	}
	s := splitter{command: command, span: text.Span}
	for rest := known; rest != ""; {
		rest = s.next(rest)
	}
	s.endWord()
	return s.words
}

type splitter struct {
	command *trace.Command
	span    trace.Span
	words   []trace.Word
	word    *trace.Builder // nil between words
	quote   byte
}

func (s *splitter) add(text trace.Word) {
	if s.word == nil {
		s.word = new(trace.Builder)
	}
	s.word.AddWord(text)
}

func (s *splitter) endWord() {
	if s.word != nil {
		s.words = append(s.words, s.word.Word().At(s.span))
	}
	s.word = nil
}

// next reads one character, escape or variable, and returns what follows it.
func (s *splitter) next(text string) string {
	switch c := text[0]; {
	case s.quote == 0 && strings.IndexByte(" \t\n\v\f\r", c) >= 0:
		s.endWord()
	case s.quote == 0 && c == '#' && s.word == nil:
		return ""
	case s.quote == 0 && (c == '"' || c == '\''), c == s.quote:
		s.quote ^= c
		s.add(trace.Word{})
	case c == '\\' && len(text) > 1 && (s.quote != '\'' || text[1] == '\\' || text[1] == '\''):
		return s.escape(text[1], text[2:])
	case s.quote != '\'' && strings.HasPrefix(text, "${"):
		name, rest, _ := strings.Cut(text[2:], "}")
		s.add(variable(s.command, name))
		return rest
	default:
		s.add(trace.Text(text[:1]))
	}
	return text[1:]
}

func (s *splitter) escape(c byte, rest string) string {
	switch i := strings.IndexByte("fnrtv_", c); {
	case c == 'c':
		return ""
	case c == '_' && s.quote == 0:
		s.endWord()
	case i >= 0:
		s.add(trace.Text("\f\n\r\t\v "[i : i+1]))
	default:
		s.add(trace.Text(string([]byte{c})))
	}
	return rest
}

// variable returns a variable of a command's environment, if it has one sure value.
func variable(command *trace.Command, name string) trace.Word {
	for v := range command.Env.Variables() {
		if v.Name == name && v.Certain && len(v.Values) == 1 {
			return v.Values[0]
		}
	}
	return trace.Unknown(trace.Hole{Span: command.Span, Cause: "the variable " + name, Source: trace.Inherited})
}
