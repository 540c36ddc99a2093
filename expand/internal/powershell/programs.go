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
	words[0] = sh.withExtension(words[0])
	before, line := sh.State, programs.WindowsLine(words[1:])
	sh.resume(sh.Run(words, redirects))
	again := func(read func(*shell)) { sh.goOn(sh.State, sh.After(sh.here.fork(sh.Frame, before, sh.at, read))) }
	// Windows PowerShell does not escape quotes, so the program takes them for its own.
	if strings.Contains(programs.Joined(words[1:]).String(), `"`) && !slices.ContainsFunc(words, programs.IsShell) {
		again(func(sh *shell) { sh.resume(sh.Run(append(words[:1:1], sh.splitLine(line)...), redirects)) })
	}
	// A batch file's arguments pass through cmd.exe, to which & and | start another command.
	batch := programs.HasCmdShim(words[0]) || isAmong(path.Ext(words[0].Suffix()), ".cmd .bat")
	if text, ok := line.Known(); ok && batch && words[0].Program() != "" && hasCmdSyntax(text) {
		again(func(sh *shell) {
			script := trace.Text(`@"` + words[0].Program() + `.exe" ` + text).At(sh.Span)
			sh.resume(sh.RunShell(trace.Cmd, sh.Nested(script), walk.Start{}))
		})
	}
}

// withExtension adds the ending of a batch file to a path that leaves it out.
func (sh *shell) withExtension(program trace.Word) trace.Word {
	if !strings.ContainsAny(program.Prefix(), `/\`) || path.Ext(program.Suffix()) != "" {
		return program
	}
	for _, ending := range [...]string{".cmd", ".bat"} {
		if file := trace.Concat(program, trace.Text(ending)); sh.Kind(file) == host.File {
			return file
		}
	}
	return program
}

func hasCmdSyntax(line string) bool {
	for i, piece := range strings.Split(line, `"`) {
		if i%2 == 0 && strings.ContainsAny(piece, "&|") {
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
	for _, word := range sh.splitLine(line.Word()) {
		values = append(values, state.TextOf(word))
	}
	return values
}

// programArguments returns arguments as the words that a program gets.
func (sh *shell) programArguments(program trace.Word, args []argument) (words []trace.Word) {
	for _, arg := range args {
		first := len(words)
		switch array, isArray := arg.part.(*ast.Array); {
		case !arg.hasValue() || arg.value.Kind == state.Inherited:
			words = append(words, sh.Source.Word(arg.name))
		case arg.value.Kind == state.Code && isAmong(program.Program(), "pwsh powershell"):
			words = append(words, sh.blockFor(words, arg.value)...)
		case isArray && sh.keepsCommas():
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

// keepsCommas chooses between Windows PowerShell, which hands a program the
// elements of a, b, and PowerShell 7, which hands it the text.
func (sh *shell) keepsCommas() bool {
	choice, _ := sh.Choose(2)
	return choice == 1
}

// blockFor returns a script block as the command of another PowerShell.
func (sh *shell) blockFor(before []trace.Word, code state.Value) []trace.Word {
	if n := len(before); n > 0 && strings.HasPrefix("-command", strings.ToLower(before[n-1].String())) {
		return []trace.Word{sh.text(code)}
	}
	return []trace.Word{trace.Text("-Command"), sh.text(code)}
}

func (sh *shell) wordsOf(arg argument) (words []trace.Word) {
	sh.mayCall(arg.value)
	prefix := trace.Text(arg.name)
	for _, v := range elements(arg.value) {
		word := v.Text
		switch v.Kind {
		case state.Unset:
			continue
		case state.Text:
		default:
			word = sh.text(v)
		}
		if _, bare := arg.part.(*ast.Literal); bare && arg.name == "" {
			word = sh.withHome(word)
		}
		if arg.name != "" {
			word = trace.Concat(prefix, word)
		}
		// A splatted table repeats the name for each element, and a list written out does not.
		if words = append(words, word); arg.part != nil {
			prefix = trace.Word{}
		}
	}
	return words
}
