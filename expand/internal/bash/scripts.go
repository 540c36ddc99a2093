package bash

import (
	"strings"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// The builtins of this file run text as code.

func (sh *shell) eval(args []trace.Word) walk.Outcome {
	if len(args) > 0 && args[0].Is("--") && !sh.posix() {
		args = args[1:]
	}
	source := sh.Nested(programs.Joined(args))
	if source.Unknown {
		sh.unsettle("an unknown script")
	}
	return sh.Script(source, sh.State)
}

// unsettle makes all that unknown code could change unknown.
func (sh *shell) unsettle(cause string) {
	sh.Unsettle(cause)
	sh.Set(argumentsKey, sh.State.Get(argumentsKey).Opened("the arguments after "+cause, nil)...)
}

// perhaps takes in the outcome of code that may or may not have run.
func (sh *shell) perhaps(outcome walk.Outcome) {
	sh.State = state.Join(&sh.Budget, sh.State, outcome.OK, outcome.Fail)
}

func (sh *shell) source(args []trace.Word) walk.Outcome {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return sh.Either()
	}
	name, _ := sh.FindProgram(args[0])
	source := sh.ScriptFile(name)
	if sh.posix() && source != nil && isShellScript(source) {
		args = args[:1] // dash passes no arguments on
	}
	if source == nil || len(args) > 1 && !isShellScript(source) {
		// A manager that is a shell script does its work when it is sourced too.
		if len(args) > 1 && name.Program() != "" {
			sh.perhaps(sh.Run(args, nil))
		}
		return sh.sourceUnread(name)
	}
	if source.Unknown {
		sh.unsettle("an unknown script")
	}
	outer := sh.State.Get(argumentsKey)
	var passed state.Slot
	outcome := sh.CallScript(source, args[1:], func(f *walk.Frame, s *state.State, given []trace.Word) walk.Outcome {
		if len(args) > 1 {
			passed = state.Slot{state.ListOf(given)}
			s = s.Set(argumentsKey, passed...)
		}
		return Dialect{}.Script(f, s)
	})
	if len(args) == 1 {
		return outcome
	}
	return outcome.Map(func(s *state.State) *state.State {
		// Arguments that the script has set outlast it, though not those that it has only shifted.
		left := s.Get(argumentsKey)
		if len(passed.Union(left)) == 1 || !strings.Contains(source.Text, "set") {
			return s.Set(argumentsKey, outer...)
		}
		return s.Set(argumentsKey, outer.Union(left)...)
	})
}

// sourceUnread stands for a file that cannot be read. By its name, one that
// succeeds may be known to have activated a virtual environment.
func (sh *shell) sourceUnread(name trace.Word) walk.Outcome {
	environment := sh.Absolute(trace.Concat(name, trace.Text("/../..")))
	sh.Unsettle("a file that cannot be read")
	outcome := sh.Either()
	if last := "/" + name.Suffix(); strings.HasSuffix(last, "/bin/activate") || strings.HasSuffix(last, "/Scripts/activate") {
		outcome.OK = sh.State.Set(walk.VariableKey("VIRTUAL_ENV"), state.Value{Kind: state.Text, Flags: state.Exported, Text: environment})
	}
	return outcome
}

func isShellScript(source *state.Source) bool {
	_, ok := programs.ShellOfScript("", source.Text)
	return ok
}

const onExit = "EXIT"

func (sh *shell) trap(args []trace.Word) walk.Outcome {
	line := noOptions.Parse(args)
	if len(line.Operands) == 0 || line.Has("p", "l") {
		return sh.Either()
	}
	action, signals := line.Operands[0], line.Operands[1:]
	var handler state.Value
	switch {
	case len(signals) == 0 && !action.Splits():
		signals = line.Operands
	case !action.Is("-") && !action.Is(""):
		source := sh.Nested(action)
		handler = state.Value{Kind: state.Code, Block: &state.Block{Body: ast.Span{End: len(source.Text)}, Source: source}}
	}
	for _, signal := range signals {
		name := strings.TrimPrefix(strings.ToUpper(signal.String()), "SIG")
		if name == "0" {
			name = onExit
		}
		if sh.Set(state.Key{Space: state.Trap, Name: name}, handler); name != onExit {
			sh.runTrap(name)
		}
	}
	return sh.Either()
}

// runTrap lets a trap's action run here, or not.
func (sh *shell) runTrap(signal string) {
	for _, handler := range sh.State.Get(state.Key{Space: state.Trap, Name: signal}) {
		if handler.Kind == state.Code && !sh.InTrap {
			sh.perhaps(sh.Trapped().Script(handler.Block.Source, sh.State))
		}
	}
}

// runTraps lets the traps on signals and errors run before a command. In a
// script on disk that would multiply the work, so there only DEBUG does.
func runTraps(f *walk.Frame, s *state.State, at ast.Span) *state.State {
	for signal := range s.All(state.Trap, "") {
		if signal != onExit && !f.InTrap && (signal == "DEBUG" || !f.OnDisk()) {
			s = fork(f, s, at, func(sh *shell) walk.Outcome {
				sh.runTrap(signal)
				return sh.Succeed()
			}).OK
		}
	}
	return s
}

// End implements [walk.Dialect]: it runs the traps that may still fire.
func (Dialect) End(f *walk.Frame, s *state.State) *state.State {
	s = runTraps(f, s, ast.Span{})
	handlers := s.Get(state.Key{Space: state.Trap, Name: onExit})
	if handlers == nil {
		return s
	}
	ends := make([]*state.State, len(handlers))
	for i, handler := range handlers {
		if ends[i] = s; handler.Kind == state.Code {
			ends[i] = f.After(f.Trapped().Subshell(s, func(f *walk.Frame, s *state.State) walk.Outcome {
				return f.Script(handler.Block.Source, s)
			}))
		}
	}
	return state.Join(&f.Budget, ends...)
}

var compgenOptions = argv.Table{Style: builtinStyle, Spec: "o= A= G= W= F= C= X= P= S="}

// compgen runs its -C and -F, and expands its -W.
func (sh *shell) compgen(args []trace.Word) walk.Outcome {
	line := compgenOptions.Parse(args)
	for _, words := range line.Values("W") {
		sh.expandText(words)
	}
	word := append(line.Operands, trace.Word{})[0]
	for _, command := range line.Values("C", "F") {
		sh.perhaps(sh.eval([]trace.Word{command, trace.Text("compgen"), programs.Quote(word, trace.Bash), trace.Text("''")}))
	}
	sh.Print(sh.Hole("the output of compgen", trace.Output))
	return sh.Either()
}
