package bash

import (
	"cmp"
	"strings"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// The builtins of this file decide what a command's name stands for.

// bind makes a name an alias, or ties it to a program.
func (sh *shell) bind(space state.Space, name, value trace.Word) {
	if text, ok := name.Known(); ok {
		sh.Set(state.Key{Space: space, Name: text}, state.TextOf(value))
		return
	}
	sh.AddGap(trace.Gap{Kind: trace.UnknownProgram, Span: sh.Span, Cause: "any command may be given another program by " + name.Hole().Cause})
}

func (sh *shell) hasAliases() bool {
	for range sh.State.All(state.Alias, "") {
		return true
	}
	return false
}

// alias returns the text that the lexer is to read in place of a name.
func (sh *shell) alias(name string) (text string, ok bool) {
	key := state.Key{Space: state.Alias, Name: name}
	if sh.State.Get(key) == nil || !sh.option("expand_aliases") {
		return "", false
	}
	value := sh.Get(key)
	if hole := value.Text.Hole(); hole != nil {
		sh.AddGap(trace.Gap{Kind: trace.UnknownScript, Span: hole.Span, Cause: "the alias " + name + " holds " + hole.Cause})
	}
	return value.Text.String(), value.Kind == state.Text
}

func (sh *shell) defineAliases(args []trace.Word) walk.Outcome {
	for _, arg := range noOptions.Parse(args).Operands {
		if name, value, _ := cutAssignment(arg); value != nil {
			sh.bind(state.Alias, name, *value)
		} else if name.Hole() != nil {
			sh.bind(state.Alias, name, name)
		}
	}
	return sh.Either()
}

func (sh *shell) unalias(args []trace.Word) walk.Outcome {
	line := noOptions.Parse(args)
	sh.forget(state.Alias, line.Has("a"), line.Operands)
	return sh.Either()
}

// forget removes all of a space's names, or some. An unknown one may be any.
func (sh *shell) forget(space state.Space, all bool, names []trace.Word) {
	for name := range sh.State.All(space, "") {
		key := state.Key{Space: space, Name: name}
		if all {
			sh.Set(key)
		}
		for _, given := range names {
			if sh.Budget.Spend(1); given.Is(name) {
				sh.Set(key)
			} else if given.Hole() != nil {
				sh.Add(key, state.Value{})
			}
		}
	}
}

var hashOptions = argv.Table{Style: builtinStyle, Spec: "p= r d t l"}

func (sh *shell) hash(args []trace.Word) walk.Outcome {
	line := hashOptions.Parse(args)
	if line.Has("r", "d") {
		sh.forget(state.Hashed, line.Has("r"), line.Operands)
	}
	for _, arg := range line.Operands {
		name, program, _ := cutAssignment(arg) // zsh's hash name=path
		if path, ok := line.Value("p"); ok {
			program = &path
		}
		if program == nil && name.Hole() == nil {
			continue
		}
		sh.bind(state.Hashed, name, *cmp.Or(program, &name))
		// Setting PATH empties the table, so the name may yet be itself.
		sh.Add(state.Key{Space: state.Hashed, Name: name.String()}, state.Value{})
	}
	return sh.Either()
}

func (sh *shell) command(args []trace.Word) walk.Outcome {
	line := noOptions.Parse(args)
	switch {
	case len(line.Operands) == 0:
	case line.Has("v"):
		sh.Print(trace.Concat(programs.Located(line.Operands[0]), trace.Text("\n")))
	case line.Has("V"):
		sh.Print(sh.Hole("the output of command", trace.Output))
	default:
		return sh.nested(line.Operands)
	}
	return sh.Either()
}

// nested runs the command that a builtin is given.
func (sh *shell) nested(args []trace.Word) walk.Outcome {
	sh.Budget.Descend()
	defer sh.Budget.Ascend()
	return sh.runCommand(args)
}

// precommand is builtin, and zsh's modifiers that just run the rest.
func (sh *shell) precommand(args []trace.Word) walk.Outcome {
	if len(args) > 0 && args[0].Is("--") {
		args = args[1:]
	}
	if len(args) == 0 {
		return sh.Either()
	}
	return sh.nested(args)
}

// repeat is zsh's repeat 3 command.
func (sh *shell) repeat(args []trace.Word) walk.Outcome {
	return sh.Join(sh.Either(), sh.precommand(args[min(1, len(args)):]))
}

// jobs -x runs a command.
func (sh *shell) jobs(args []trace.Word) walk.Outcome {
	if line := noOptions.Parse(args); line.Has("x") {
		return sh.precommand(line.Operands)
	}
	sh.Print(sh.Hole("the output of jobs", trace.Output))
	return sh.Either()
}

var execOptions = argv.Table{Style: builtinStyle, Spec: "a= c l"}

func (sh *shell) exec(args []trace.Word) walk.Outcome {
	operands := execOptions.Parse(args).Operands
	if len(operands) == 0 {
		return sh.Either()
	}
	outcome := sh.runProgram(operands)
	if operands[0].Splits() || sh.option("execfail") {
		return outcome // there may be no command after all
	}
	return sh.Exit(outcome)
}

// disabled names the option that is on while a builtin is turned off.
func disabled(builtin string) string { return "(no " + builtin + ")" }

// enable turns builtins off and on. The name of one that is off is a program's.
func (sh *shell) enable(args []trace.Word) walk.Outcome {
	line := noOptions.Parse(args)
	for _, name := range line.Operands {
		switch key := optionKey(disabled(name.String())); {
		case name.Hole() != nil:
			sh.bind(state.Hashed, name, name)
		case line.Has("n"):
			sh.Set(key, on)
		default:
			sh.Set(key)
		}
	}
	return sh.Either()
}

// importFunctions defines the functions that bash finds in its environment.
func (sh *shell) importFunctions() {
	const prefix, suffix = "BASH_FUNC_", "%%"
	for variable := range sh.State.All(state.Variable, prefix) {
		name, ok := strings.CutSuffix(variable[len(prefix):], suffix)
		if value := sh.Get(walk.VariableKey(variable)); ok && value.Kind == state.Text {
			definition := trace.Concat(trace.Text(name+" "), value.Text)
			sh.State = cmp.Or(sh.After(sh.eval([]trace.Word{definition})), sh.State)
		}
	}
}
