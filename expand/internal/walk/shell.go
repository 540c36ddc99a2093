package walk

import (
	"path"
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// ScriptInput is the input of a shell that takes its script from there.
var ScriptInput = state.Value{Kind: state.Unset, Flags: state.Fresh}

// StartShell runs a shell that a command starts.
func (st *Step) StartShell(start programs.Shell) {
	var source *state.Source
	switch {
	case start.Script != nil:
		source = st.Nested(*start.Script)
	case start.File != nil && start.File.Program() == "" && start.File.Hole() != nil && !st.Wrote(*start.File):
		source = st.Nested(*start.File) // it may as well be -c
	case start.File != nil && start.Shell.Backslashes():
		source = st.ScriptFile(st.InAnyCase(programs.Replace(*start.File, `\`, trace.Text("/"))))
	case start.File != nil:
		source = st.ScriptFile(*start.File)
	default:
		source = st.scriptOn(Stdin)
	}
	if source == nil {
		st.Print(st.Hole("the output of a script", trace.Output))
		return
	}
	inner := *st
	if start.Dir != nil {
		inner.SetDir(st.resolve(*start.Dir))
	}
	if start.Script == nil && start.File == nil {
		inner.Redirect(Stdin, ScriptInput)
	}
	st.State = st.State.After(st.After(inner.RunShell(start.Shell, source, Start{Name: start.Name, Args: start.Args, Options: start.Options})))
}

// Wrote reports whether the line has written to a file.
func (st *Step) Wrote(name trace.Word) bool { return st.State.Get(fileKey(st.resolve(name))) != nil }

// RunShell runs a source in a new process of a shell.
func (st *Step) RunShell(shell trace.Shell, source *state.Source, start Start) Outcome {
	if shell == trace.AnySh {
		return st.runAnySh(source, start)
	}
	inner := *st
	frame := inner.edit()
	if frame.Shell, frame.dialect, frame.Tested = shell, st.Dialect(shell), false; frame.dialect == nil {
		frame.Reading(source).Unparsed(source.Text, source.Span, "this shell has no grammar")
		return st.Either()
	}
	inner.State = st.environment()
	outcome := inner.enter(wholeOf(source), start.Args, 0, func(frame *Frame, s *state.State, args []trace.Word) Outcome {
		frame.call.process = true
		return frame.Subshell(s, func(frame *Frame, s *state.State) Outcome {
			start.Args = args
			started := frame.Fork(s, st.at, func(step *Step) Outcome {
				frame.dialect.Start(step, start)
				return step.Succeed()
			})
			if started.OK == nil {
				return started
			}
			return frame.dialect.Script(frame, started.OK)
		})
	})
	return outcome.Map(st.State.After)
}

// runAnySh reads a script as both shells that sh may be. Any sh inside it is the same one.
func (st *Step) runAnySh(source *state.Source, start Start) Outcome {
	start.Options = append(slices.Clip(start.Options), "posix")
	if st.sh != nil {
		return st.RunShell(*st.sh, source, start)
	}
	var outcomes []Outcome
	for _, shell := range [...]trace.Shell{trace.Bash, trace.POSIX} {
		inner := *st
		inner.edit().sh = &shell
		if outcomes = append(outcomes, inner.RunShell(shell, source, start)); source.Origin.OnDisk && st.Reading(source).starved() {
			break
		}
	}
	return st.Join(outcomes...)
}

// environment returns the state of a new process: its directory, descriptors
// and exported names.
func (st *Step) environment() *state.State {
	s := new(state.State).After(st.State).Set(dirKey, st.State.Get(dirKey)...)
	for name, slot := range st.State.All(state.Descriptor, "") {
		s = s.Set(state.Key{Space: state.Descriptor, Name: name}, slot...)
	}
	for _, space := range [...]state.Space{state.Variable, state.Function} {
		for name, slot := range st.State.All(space, "") {
			if st.Budget.Spend(1); slices.ContainsFunc(slot, isExported) {
				st.Budget.Spend(3)
				s = s.Set(state.Key{Space: space, Name: name}, exportedValues(slot)...)
			}
		}
	}
	return s
}

func isExported(value state.Value) bool {
	return isExportedText(value) || value.Kind == state.Code && value.Flags&state.Exported != 0
}

func exportedValues(slot state.Slot) (values state.Slot) {
	for _, value := range slot {
		if isExported(value) {
			value.Flags &= state.Exported | state.Any
		} else {
			value = state.Value{}
		}
		values = append(values, value)
	}
	return values
}

// runFile reads the program of a command if it is a shell script, and reports whether it was.
func (st *Step) runFile(args []trace.Word) bool {
	name, found := st.FindProgram(args[0])
	if !found {
		return false
	}
	if st.runsLinkedProgram(name, args) {
		return true
	}
	source := st.ScriptFile(name)
	if source == nil {
		return false
	}
	shell, ok := programs.ShellOfScript(name.Suffix(), source.Text)
	if !ok {
		return false
	}
	start := Start{Name: &name, Args: args[1:]}
	outcome := st.RunShell(shell, source, start)
	// Without a #! line bash runs it itself, where other programs hand it to sh.
	if shell == trace.AnySh && !strings.HasPrefix(source.Text, "#!") {
		outcome = st.Join(outcome, st.RunShell(trace.Bash, source, start))
	}
	st.State = st.After(outcome)
	return true
}

// FindProgram returns a program's path, if it has one or lies in a directory
// that the line has put on PATH.
func (st *Step) FindProgram(program trace.Word) (name trace.Word, found bool) {
	separators := "/"
	if st.Host.Windows() || st.Shell.Backslashes() {
		separators += `\`
	}
	if strings.ContainsAny(program.Prefix(), separators) || program.Hole() != nil {
		return program, true
	}
	for _, value := range st.State.Get(VariableKey("PATH")) {
		for _, dir := range st.searchPath(state.Marked(value.Text)) {
			name = trace.Text(path.Join(dir, program.Prefix()))
			if value.Kind == state.Text && !strings.Contains(dir, state.HoleMark) && st.Kind(name) == host.File {
				return name, true
			}
		}
	}
	return program, false
}

// runsLinkedProgram follows a link or a copy that the line has made under another name.
func (st *Step) runsLinkedProgram(name trace.Word, args []trace.Word) bool {
	entry, ok := st.entry(name)
	if !ok {
		return false
	}
	for _, version := range st.State.Get(fileKey(trace.Text(entry))) {
		target := version.Text
		if hole := target.Hole(); version.Kind == state.Text && target.Size() == 1 && hole != nil && hole.Source == trace.FileText {
			target = trace.Text(hole.Path)
		} else if version.Kind != state.Reference {
			continue
		}
		if target.Program() != name.Program() && !target.Is("") {
			st.launch(programs.Launch{Launch: trace.Launch{Args: append([]trace.Word{target.At(name.Span)}, args[1:]...)}})
			return true
		}
	}
	return false
}
