package cmd

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// extensions are the endings of what cmd runs, in the order in which it tries them.
var extensions = [...]string{".com", ".exe", ".bat", ".cmd"}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }
func isExecutable(name string) bool  { return slices.Contains(extensions[:], extensionOf(name)) }
func isBatch(name string) bool       { return slices.Contains(extensions[2:], extensionOf(name)) }

// hasSyntax reports whether text would mean more if cmd parsed it again.
func hasSyntax(text string) bool { return indexUnquoted(text, "&|<>^") < len(text) }

// external runs a command that is no builtin.
func (sh *shell) external(line invocation, name, tail string) walk.Outcome {
	// cmd/c needs no blank, but C:/tools/npm is a path.
	if head, _, found := strings.Cut(name, "/"); found && trace.ProgramName(withoutQuotes(head)) == "cmd" && !strings.Contains(head, `\`) {
		name, tail = head, name[len(head):]+tail
	}
	args := sh.placed(line, append([]trace.Word{sh.field(name, true)}, sh.programArguments(tail)...))
	if args[0].Program() == "cmd" {
		return sh.startCmd(args, tail)
	}
	sh.activate(withoutQuotes(name))
	if file, found := sh.findProgram(withoutQuotes(name)); found && isBatch(file) {
		return sh.RunInPlace(args, sh.redirects, func(step *walk.Step) walk.Outcome {
			inner := &shell{Step: step, place: sh.place}
			source := inner.ScriptFile(sh.file(file))
			if source == nil {
				return inner.Either()
			}
			return inner.callBatch(&batchFile{source: source, path: sh.fullPath(file)}, 0, name, tail)
		})
	}
	outcome := sh.Run(args, sh.redirects)
	if hasSyntax(tail) && programs.HasCmdShim(args[0]) {
		// The shim passes its arguments on with %*, which has them parsed again.
		program := `@"` + args[0].Program() + `.exe"`
		outcome = sh.Join(outcome, sh.Subshell(sh.State, func(f *walk.Frame, s *state.State) walk.Outcome {
			return sh.child(f, s, program+strings.ReplaceAll(tail, "%", "%^"), sh.Span)
		}))
	}
	return outcome
}

// activate does what a Python virtual environment's script does, which may not exist yet.
func (sh *shell) activate(program string) {
	script := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(`\`+program, "/", `\`)), ".bat")
	if strings.HasSuffix(script, `\scripts\activate`) {
		sh.assign("VIRTUAL_ENV", sh.marked(sh.RealPath(trace.Concat(sh.file(program), trace.Text("/../..")))))
	}
}

// startCmd starts another cmd, which gets the command line as it stands.
func (sh *shell) startCmd(args []trace.Word, tail string) walk.Outcome {
	return sh.RunInPlace(args, sh.redirects, func(step *walk.Step) walk.Outcome {
		if start := programs.ReadCmdLine(sh.word(tail).At(sh.Span)); start != nil {
			step.StartShell(*start)
		}
		return step.Either()
	})
}

// findProgram returns the file that a name stands for. cmd looks in the working
// directory, and then along PATH, of which only what the line has added is known.
func (sh *shell) findProgram(name string) (file string, found bool) {
	if file, found = sh.withExtension(name); found || strings.ContainsAny(name, `\/:`) {
		return file, found
	}
	for _, value := range sh.State.Get(walk.VariableKey("PATH")) {
		for dir := range strings.SplitSeq(withoutQuotes(sh.marked(value.Text)), ";") {
			if dir == "" {
				continue
			}
			if file, found = sh.withExtension(dir + `\` + name); found {
				return file, true
			}
		}
	}
	return "", false
}

func (sh *shell) withExtension(name string) (file string, found bool) {
	endings := extensions[:]
	if isExecutable(name) {
		endings = []string{""}
	}
	for _, ending := range endings {
		if file := sh.file(name + ending); sh.Kind(file) == host.File || sh.Wrote(file) && sh.Absolute(file).Hole() != nil {
			return name + ending, true
		}
	}
	return "", false
}

// startProgram is start: start ["title"] [/d dir] [/wait] [/b] command.
func (sh *shell) startProgram(tail string) walk.Outcome {
	var dir string
	waits, titled := false, false
	for {
		field, rest := cutField(tail)
		option := strings.ToLower(field)
		switch {
		case field == "":
			return sh.Either()
		case field[0] == '"' && !titled:
			titled = true
		case field[0] != '/' || len(field) > 2 && option[1] != 'd' && strings.Contains(field, "."):
			return sh.started(strings.TrimLeft(tail, delimiters), withoutQuotes(dir), waits)
		case option == "/d":
			dir, rest = cutField(rest)
		case strings.HasPrefix(option, "/d"):
			dir = field[len("/d"):]
		case option == "/node" || option == "/affinity" || option == "/machine":
			_, rest = cutField(rest)
		default:
			waits = waits || strings.Contains(option, "/w")
		}
		tail = rest
	}
}

func (sh *shell) started(text, dir string, waits bool) walk.Outcome {
	if name, _ := cutField(text); strings.Contains(name, "://") {
		return sh.Either() // the browser opens it
	}
	run := func(f *walk.Frame, s *state.State) walk.Outcome {
		return sh.fork(f, s, sh.At(), func(sh *shell) walk.Outcome {
			if dir != "" {
				sh.SetDir(sh.Absolute(sh.file(dir)))
			}
			return sh.apart(invocation{text: text})
		})
	}
	if waits {
		return walk.Either(sh.After(sh.Subshell(sh.State, run)))
	}
	return walk.Either(sh.After(sh.Detach(sh.State, run)))
}

// apart runs a command in the step's subshell. For a builtin or a batch file
// that takes another cmd, which parses the text again.
func (sh *shell) apart(line invocation) walk.Outcome {
	name, tail := cutField(line.text)
	run, _, _ := sh.findBuiltin(line.text)
	if file, _ := sh.findProgram(withoutQuotes(name)); run == nil && !isBatch(file) && name != "" {
		return sh.external(line, name, tail)
	}
	sh.RecordRedirects(sh.redirects)
	return sh.child(sh.Frame, sh.State, "@"+line.text, sh.Span)
}
