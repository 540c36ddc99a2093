package powershell

import (
	"path"
	"slices"
	"strings"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// program starts a native program, whose lines of output become objects.
func (sh *shell) program(name trace.Word, args []argument) {
	words := append([]trace.Word{name}, sh.programArguments(name, args)...)
	run := func(f *walk.Frame, s *state.State) walk.Outcome {
		return sh.here.fork(f, s, sh.at, func(inner *shell) {
			if sh.input != nil {
				inner.Redirect(walk.Stdin, state.TextOf(sh.asLines(elements(*sh.input))))
			}
			inner.start(words, sh.redirects)
		})
	}
	if sh.here.out == nil {
		sh.resume(run(sh.Frame, sh.State))
		return
	}
	outcome, printed := sh.Capture(sh.State, run)
	sh.resume(outcome)
	sh.emit(lines(sh.Pick(printed).Text)...)
}

// start runs a program with its arguments, and with those that the second
// readings of Windows would give it.
func (sh *shell) start(words []trace.Word, redirects []trace.Redirect) {
	words[0] = sh.asBatchFile(words[0])
	before, line := sh.State, programs.WindowsLine(words[1:])
	sh.resume(sh.Run(words, redirects))
	again := func(read func(*shell)) { sh.goOn(sh.State, sh.After(sh.here.fork(sh.Frame, before, sh.at, read))) }
	// Windows PowerShell drops empty arguments and does not escape quotes, so the program takes them for its own.
	if slices.ContainsFunc(words[1:], isGarbled) && !slices.ContainsFunc(words, programs.IsShell) {
		again(func(sh *shell) {
			sh.resume(sh.Run(append(words[:1:1], sh.splitLine(legacyLine(words[1:]))...), redirects))
		})
	}
	// A batch file's arguments pass through cmd.exe, to which & and | start another command.
	batch := programs.HasCmdShim(words[0]) || isAmong(path.Ext(words[0].Suffix()), ".cmd .bat")
	if text, ok := line.Known(); ok && batch && words[0].Program() != "" && hasUnquoted(text, "&|") {
		again(func(sh *shell) {
			script := trace.Text(`@"` + words[0].Program() + `.exe" ` + text).At(sh.Span)
			sh.resume(sh.RunShell(trace.Cmd, sh.Nested(script), walk.Start{}))
		})
	}
}

func isGarbled(word trace.Word) bool { return word.Size() == 0 || strings.Contains(word.String(), `"`) }

// legacyLine returns the command line that Windows PowerShell makes of some arguments.
func legacyLine(args []trace.Word) trace.Word {
	var words []trace.Word
	for _, arg := range args {
		if hasUnquoted(arg.String(), " \t\n") || arg.Hole() != nil && !arg.Splits() {
			arg = trace.Concat(trace.Text(`"`), arg, trace.Text(`"`))
		}
		words = append(words, arg)
	}
	return trace.Join(words, " ")
}

// asBatchFile returns the path of the batch file that a program's name stands for,
// in which the case and the ending need not be given. Any other name stays as it is.
func (sh *shell) asBatchFile(program trace.Word) trace.Word {
	name, endings := sh.pathOf(state.TextOf(program)), []string{".cmd", ".bat"}
	if ending := path.Ext(name.Suffix()); isAmong(ending, ".cmd .bat") {
		endings = []string{""}
	} else if ending != "" {
		return program
	}
	for _, ending := range endings {
		if file, found := sh.FindProgram(trace.Concat(name, trace.Text(ending))); found && sh.Kind(sh.InAnyCase(file)) == host.File {
			return sh.InAnyCase(file).At(program.Span)
		}
	}
	return program
}

// hasUnquoted reports whether a line has one of some characters outside double quotes.
func hasUnquoted(line, characters string) bool {
	for i, piece := range strings.Split(line, `"`) {
		if i%2 == 0 && strings.ContainsAny(piece, characters) {
			return true
		}
	}
	return false
}

// splitLine splits a command line as a Windows program does.
func (sh *shell) splitLine(line trace.Word) []trace.Word {
	var holes []*trace.Hole
	for _, hole := range line.Pieces() {
		holes = append(holes, hole)
	}
	sh.Budget.Spend(line.Size() / 4)
	words := programs.SplitWindowsLine(state.Marked(line), func(word *trace.Builder, text string, unquoted bool) {
		for i, piece := range strings.Split(text, state.HoleMark) {
			if i > 0 {
				word.AddWord(splitting(trace.Unknown(*holes[0]), unquoted))
				holes = holes[1:]
			}
			word.AddText(piece)
		}
	})
	for i := range words {
		words[i].Span = sh.Span
	}
	return words
}

// verbatim returns the arguments after --%, in which only %NAME% is expanded.
func (sh *shell) verbatim(text string) (values []state.Value) {
	var line trace.Builder
	for {
		before, rest, _ := strings.Cut(text, "%")
		name, after, closed := strings.Cut(rest, "%")
		if !closed {
			line.AddWord(sh.Source.Word(text))
			break
		}
		if v := sh.getenv(trace.Text(name)); name == "" || strings.ContainsAny(name, " \t") || v.Kind == state.Unset {
			line.AddWord(sh.Source.Word(before + "%" + name))
			text = "%" + after
		} else {
			line.AddWord(sh.concat(sh.Source.Word(before), v.Text).Text)
			text = after
		}
	}
	// Outside Windows, quotes mean nothing there.
	if text := line.Word(); strings.Contains(text.Prefix(), `"`) && text.Hole() == nil && sh.otherwise() {
		return elements(sh.splitEach(state.TextOf(text), strings.Fields))
	}
	for _, word := range sh.splitLine(line.Word()) {
		values = append(values, state.TextOf(word))
	}
	return values
}

// programArguments returns arguments as the words that a program gets.
func (sh *shell) programArguments(program trace.Word, args []argument) (words []trace.Word) {
	namesEnded := false
	for _, arg := range args {
		first := len(words)
		if word, bare := arg.part.(*ast.Literal); bare && word.Text == "--" {
			namesEnded = true
		}
		if arg.apart = arg.apart || namesEnded && arg.name != "" && arg.part != nil; arg.apart {
			words = append(words, sh.Source.Word(arg.name))
		}
		if arg.apart || arg.forwarded {
			arg.name = ""
		}
		switch array, isArray := arg.part.(*ast.Array); {
		case !arg.hasValue() || arg.value.Kind == state.Inherited:
			words = append(words, sh.Source.Word(arg.name))
		case arg.value.Kind == state.Code && isAmong(program.Program(), "pwsh powershell"):
			words = append(words, sh.blockFor(words, arg.value)...)
		// Windows PowerShell hands a program the elements of a, b, and PowerShell 7 the text.
		case isArray && sh.otherwise():
			for field := range strings.FieldsSeq(arg.name + sh.Source.Text[array.Start:array.End]) {
				words = append(words, sh.Source.Word(field))
			}
		default:
			words = append(words, sh.wordsOf(arg)...)
		}
		for i := first; i < len(words); i++ {
			words[i].Span = arg.span
		}
	}
	return words
}

// blockFor returns a script block as the command of another PowerShell.
func (sh *shell) blockFor(before []trace.Word, code state.Value) []trace.Word {
	if n := len(before); n > 0 && abbreviates(before[n-1].String(), "-command") {
		return []trace.Word{sh.text(code)}
	}
	return []trace.Word{trace.Text("-Command"), sh.text(code)}
}

func (sh *shell) wordsOf(arg argument) (words []trace.Word) {
	sh.mayCall(arg.value)
	for _, v := range elements(arg.value) {
		word := v.Text
		switch v.Kind {
		case state.Unset:
			continue
		case state.Text:
		default:
			word = sh.text(v)
		}
		_, isArray := arg.part.(*ast.Array)
		switch {
		case arg.name != "" && (!isArray || len(words) == 0):
			words = append(words, trace.Concat(trace.Text(arg.name), word))
		case isQuoted(arg.part):
			words = append(words, word)
		// PowerShell 7 expands a tilde in a list's elements too.
		case isPath(arg.part) && arg.value.Kind == state.Text, strings.HasPrefix(word.Prefix(), "~") && sh.otherwise():
			words = append(words, sh.globbed(sh.withHome(word))...)
		default:
			words = append(words, sh.globbed(word)...)
		}
	}
	return words
}

func isQuoted(part ast.Part) bool {
	switch part.(type) {
	case *ast.Quoted, *ast.DoubleQuoted:
		return true
	}
	return false
}
