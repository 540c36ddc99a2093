package cmd

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// An invocation is a simple command after all expansions.
type invocation struct {
	text  string
	spans []trace.Span // of its words as they were written
}

func locateAll(source *state.Source, words []*ast.Word) (spans []trace.Span) {
	for _, word := range words {
		if strings.Trim(literal(word), delimiters) != "" {
			spans = append(spans, source.Locate(word.Span))
		}
	}
	return spans
}

// placed gives each argument the span of its word, where they still pair up.
func (sh *shell) placed(line invocation, args []trace.Word) []trace.Word {
	for i := range args {
		if args[i].Span = sh.Span; len(args) == len(line.spans) {
			args[i].Span = line.spans[i]
		}
	}
	return args
}

// simple expands a simple command, opens its files and hands it to run.
func (sh *shell) simple(c *ast.Call, run func(invocation) walk.Outcome) walk.Outcome {
	line := invocation{spans: locateAll(sh.Source, c.Args)}
	if len(c.Args) > 0 {
		line.text = sh.expandWord(c.Args[0]) + sh.expand(joined(c.Args[1:], literal))
	}
	sh.redirect(c.Redirects)
	return sh.mayFailToOpen(run(line))
}

func (sh *shell) redirected(c *ast.Redirected) walk.Outcome {
	sh.redirect(c.Redirects)
	sh.RecordRedirects(sh.redirects)
	return sh.mayFailToOpen(sh.Walk(sh.State, c.Command))
}

func (sh *shell) mayFailToOpen(outcome walk.Outcome) walk.Outcome {
	if len(sh.redirects) > 0 && outcome.Fail == nil {
		outcome.Fail = outcome.OK
	}
	return outcome
}

func (sh *shell) redirect(redirects []*ast.Redirect) {
	for _, r := range redirects {
		number, mode := walk.Stdout, trace.Write
		switch r.Op {
		case ast.ReadFrom, ast.CopyInput:
			number, mode = walk.Stdin, trace.Read
		case ast.AppendTo:
			mode = trace.Append
		default:
		}
		if given, err := strconv.Atoi(r.Descriptor); err == nil {
			number = given
		}
		target := withoutQuotes(sh.expandWord(r.Target))
		switch other, err := strconv.Atoi(target); {
		case r.Op == ast.CopyInput || r.Op == ast.CopyOutput:
			if err == nil {
				sh.Redirect(number, sh.Descriptor(other))
			}
		case isDevice(target):
			sh.Redirect(number, state.Value{Kind: state.Unset})
		default:
			file := sh.file(target).At(sh.Source.Locate(r.Target.Span))
			sh.redirects = append(sh.redirects, trace.Redirect{Mode: mode, Path: file})
			sh.Redirect(number, sh.Open(file, mode))
		}
	}
}

func isDevice(name string) bool {
	return slices.Contains([]string{"nul", "con"}, strings.ToLower(strings.TrimSuffix(name, ":")))
}

// execute runs a command: a builtin, a batch file or a program.
func (sh *shell) execute(line invocation) walk.Outcome {
	sh.Budget.SpendBytes(4 * len(line.text))
	name, tail := cutField(line.text)
	switch {
	case name == "" || name[0] == ':':
		sh.RecordRedirects(sh.redirects)
		return sh.Succeed()
	case len(name) == 2 && hasDrive(name):
		return sh.changeDrive(name)
	}
	if run, name, tail := sh.findBuiltin(line.text); run != nil {
		command := sh.Record(sh.placed(line, append([]trace.Word{trace.Text(name)}, sh.builtinArguments(tail)...)), sh.redirects)
		if strings.EqualFold(name, "start") {
			sh.Under(command)
		}
		sh.redirects = slices.DeleteFunc(slices.Clone(sh.redirects), func(trace.Redirect) bool { return !strings.EqualFold(name, "call") })
		return run(sh, tail)
	}
	return sh.external(line, name, tail)
}

// A builtin is given all that follows its name.
type builtin func(sh *shell, tail string) walk.Outcome

// findBuiltin returns the builtin that a command starts with, or nil. Its name
// needs no blank after it, as in cd.. and echo(text.
func (sh *shell) findBuiltin(text string) (run builtin, name, tail string) {
	text = strings.TrimLeft(text, delimiters)
	end := strings.IndexAny(text, delimiters+`+/[](.\:`)
	if end < 0 {
		end = len(text)
	}
	name, tail = text[:end], text[end:]
	if run = builtinNamed(strings.ToLower(name)); run != nil && tail != "" && strings.ContainsAny(tail[:1], `.\:`) {
		whole, _ := cutField(text)
		if _, found := sh.findProgram(whole); found || isExecutable(whole) {
			return nil, "", ""
		}
	}
	return run, name, tail
}

func builtinNamed(name string) builtin {
	switch name {
	case "call":
		return (*shell).call
	case "cd", "chdir":
		return (*shell).cd
	case "copy":
		return (*shell).copyFiles
	case "del", "erase":
		return (*shell).del
	case "echo":
		return (*shell).echo
	case "endlocal":
		return (*shell).endlocal
	case "exit":
		return (*shell).exit
	case "goto":
		return (*shell).goTo
	case "md", "mkdir":
		return (*shell).mkdir
	case "mklink":
		return (*shell).mklink
	case "move":
		return (*shell).move
	case "path":
		return (*shell).path
	case "popd":
		return (*shell).popd
	case "pushd":
		return (*shell).pushd
	case "rd", "rmdir":
		return (*shell).rmdir
	case "ren", "rename":
		return (*shell).rename
	case "set":
		return (*shell).set
	case "setlocal":
		return (*shell).setlocal
	case "shift":
		return (*shell).shift
	case "start":
		return (*shell).startProgram
	case "type":
		return (*shell).typeFiles
	case "break", "cls", "color", "prompt", "rem", "title":
		return func(sh *shell, _ string) walk.Outcome { return sh.Either() }
	case "assoc", "date", "dir", "dpath", "ftype", "keys", "pause", "time", "ver", "verify", "vol":
		return func(sh *shell, _ string) walk.Outcome {
			sh.Print(sh.Hole("the output of "+name, trace.Output))
			return sh.Either()
		}
	}
	return nil
}

// echo ends its line with a line feed alone, which every reader of the text takes.
func (sh *shell) echo(tail string) walk.Outcome {
	switch setting := strings.ToLower(strings.Trim(tail, blanks)); {
	case setting == "":
		sh.Print(trace.Text("ECHO is on.\n"))
	case setting != "on" && setting != "off":
		sh.Print(sh.word(tail[1:] + "\n"))
	}
	return sh.Succeed()
}
