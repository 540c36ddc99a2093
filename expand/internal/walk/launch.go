package walk

import (
	"slices"
	"strings"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// Run starts a program: it is traced, and so is all that it starts in turn.
func (st *Step) Run(args []trace.Word, redirects []trace.Redirect) Outcome {
	st.Budget.Descend()
	defer st.Budget.Ascend()
	command := st.describe(args, redirects)
	name := command.Program()
	plan := programs.Read(command)
	command.Code = plan.Code
	plan.Launches = append(plan.Launches, st.launchesOf(command)...)
	before, inner := st.State, *st
	inner.edit().parent = st.record(command)
	switch {
	case name == "" || isPattern(args[0]):
		st.unknownProgram(args[0])
	case plan.Shell != nil:
		inner.StartShell(*plan.Shell)
	case plan.Code != nil:
		inner.checkCode(name, plan)
	}
	for _, launch := range plan.Launches {
		inner.launch(launch)
	}
	// In $SUDO npm install, the first word may be none, or a wrapper.
	if len(args) > 1 && args[0].Size() == 1 && args[0].Splits() {
		st.State = inner.State
		st.launch(programs.Launch{Launch: trace.Launch{Args: args[1:]}})
		inner.State = st.State
	}
	if plan.Shell == nil && !plan.Transparent && !inner.runFile(args) {
		programs.Simulate(&inner, command)
	}
	return Either(before.After(inner.State))
}

// RunInPlace is [Step.Run] for a program that the dialect reads itself, such as
// a batch file, which runs in the shell's own process.
func (st *Step) RunInPlace(args []trace.Word, redirects []trace.Redirect, read func(*Step) Outcome) Outcome {
	st.Budget.Descend()
	defer st.Budget.Ascend()
	command, inner := st.describe(args, redirects), *st
	inner.Under(st.record(command))
	for _, launch := range st.launchesOf(command) {
		inner.launch(launch)
	}
	return read(&inner)
}

// Under makes a command the parent of those that the step goes on to start.
func (st *Step) Under(parent *trace.Command) { st.edit().parent = parent }

func (st *Step) launchesOf(command *trace.Command) (launches []programs.Launch) {
	if st.Launcher != nil && command.Program() != "" {
		for _, launch := range st.Launcher(command) {
			launches = append(launches, programs.Launch{Launch: launch})
		}
	}
	return launches
}

// isPattern reports whether a program's name is a pattern that matches no file
// yet. An earlier command may make one.
func isPattern(program trace.Word) bool {
	return program.Pattern != "" && strings.ContainsAny(program.Program(), "*?")
}

func (st *Step) unknownProgram(program trace.Word) {
	cause := "the program is a pattern"
	if program.Hole() != nil {
		cause = "the program is " + program.Hole().Cause
	} else if !isPattern(program) {
		return // an empty name, or a directory: the shell reports it
	}
	gap := trace.Gap{Kind: trace.UnknownProgram, Span: program.Span, Cause: cause, Download: program.From(trace.Download)}
	if gap.Span == (trace.Span{}) {
		gap.Span = st.Span
	}
	st.AddGap(gap)
}

// launch runs what a program starts, and keeps what that does to files.
func (st *Step) launch(launch programs.Launch) {
	before := st.State
	outcome := st.Fork(before, st.at, func(inner *Step) Outcome {
		inner.prepare(launch)
		switch {
		case launch.Script != nil:
			script := withArguments(*launch.Script, launch.Args, launch.Shell)
			if launch.Origin != (trace.Origin{}) {
				script.Span = st.Span
			}
			return inner.RunShell(launch.Shell, inner.Nested(script), Start{})
		case len(launch.Args) > 0:
			return inner.Run(launch.Args, nil)
		}
		return inner.Either()
	})
	st.State = before.After(st.After(outcome))
}

// prepare gives a step the directory, environment and input of a launch.
func (st *Step) prepare(launch programs.Launch) {
	frame := st.edit()
	frame.container = frame.container || launch.Container
	frame.background = frame.background || launch.Background
	if launch.Origin != (trace.Origin{}) {
		frame.Source = &state.Source{Span: st.Span, Origin: launch.Origin}
	}
	if launch.Dir != nil {
		// Where the directory stays the same, PWD still spells it for a shell.
		if dir := st.resolve(*launch.Dir); !dir.Equal(st.Dir()) {
			st.SetDir(dir)
		}
	}
	if launch.NoInput {
		st.Redirect(Stdin, state.Value{Kind: state.Unset})
	}
	st.prepareEnvironment(launch)
}

func (st *Step) prepareEnvironment(launch programs.Launch) {
	if launch.Inherits != programs.AllVariables || slices.Contains(launch.Unset, "PWD") {
		st.ForgetSymlinks()
	}
	if launch.Inherits != programs.AllVariables || launch.Container {
		for name := range st.State.All(state.Variable, "") {
			if key := VariableKey(name); launch.Inherits == programs.SomeVariables {
				st.Add(key, state.Value{})
			} else {
				st.Set(key)
			}
		}
	}
	for _, name := range launch.Unset {
		st.Set(VariableKey(name), state.Value{Kind: state.Unset})
	}
	for _, variable := range launch.Env {
		st.Assigned(variable.Name, variable.Value)
		if name, ok := variable.Name.Known(); ok {
			st.Set(VariableKey(name), state.Value{Kind: state.Text, Flags: state.Exported, Text: variable.Value})
		}
	}
}

// VariableKey returns the key of a variable.
func VariableKey(name string) state.Key { return state.Key{Space: state.Variable, Name: name} }

// withArguments appends words to a command line, quoted so that each stays one.
func withArguments(script trace.Word, args []trace.Word, shell trace.Shell) trace.Word {
	words := []trace.Word{script}
	for _, arg := range args {
		words = append(words, programs.Quote(arg, shell))
	}
	return trace.Join(words, " ")
}

// checkCode asks whether what an interpreter other than a shell runs can be seen.
func (st *Step) checkCode(interpreter string, plan programs.Plan) {
	code, piped := plan.Code.Text, plan.FromStdin
	switch plan.Code.Kind {
	case trace.Module:
		return
	case trace.ScriptFile:
		_, piped = descriptorOf(code)
		code = st.ReadFile(code)
	case trace.InlineCode:
	}
	// A value put into fixed code is data. Code of which nothing is known is not.
	whole := code.Hole() != nil && isBlank(code)
	download := code.From(trace.Download) && (whole || plan.Code.Kind == trace.ScriptFile)
	if download || whole && piped && !code.From(trace.FileText) && !code.From(trace.Inherited) {
		st.AddGap(trace.Gap{Kind: trace.PipedScript, Span: st.Span, Cause: interpreter + " runs " + code.Hole().Cause, Download: download})
	}
}
