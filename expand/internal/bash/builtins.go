package bash

import (
	"slices"
	"strconv"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A builtin runs a command of the shell's own. args lacks the command's name.
type builtin func(sh *shell, args []trace.Word) walk.Outcome

// builtin returns the builtin of a name, or nil.
func (sh *shell) builtin(name string) builtin {
	if found := posixBuiltin(name); found != nil || sh.posix() {
		return found
	}
	return extendedBuiltin(name)
}

//nolint:cyclop,funlen,gocyclo // a table, which costs nothing at start-up in this form
func posixBuiltin(name string) builtin {
	switch name {
	case ":", "true", "false", "umask", "ulimit", "kill", "bg", "fg", "times":
		return (*shell).inert
	case "echo":
		return (*shell).echo
	case "printf":
		return (*shell).printf
	case "test":
		return (*shell).test
	case "[":
		return (*shell).bracket
	case "cd", "chdir":
		return (*shell).cd
	case "pwd":
		return (*shell).pwd
	case "export", "readonly", "local":
		return declaration(name)
	case "unset":
		return (*shell).unset
	case "set":
		return (*shell).set
	case "shift":
		return (*shell).shift
	case "read":
		return (*shell).readLine
	case "getopts":
		return (*shell).getopts
	case "wait":
		return (*shell).wait
	case "alias":
		return (*shell).defineAliases
	case "unalias":
		return (*shell).unalias
	case "hash":
		return (*shell).hash
	case "command":
		return (*shell).command
	case "exec":
		return (*shell).exec
	case "eval":
		return (*shell).eval
	case ".":
		return (*shell).source
	case "trap":
		return (*shell).trap
	case "exit":
		return (*shell).exit
	case "return":
		return (*shell).leaveFunction
	case "break":
		return (*shell).leaveLoop
	case "continue":
		return (*shell).nextRound
	}
	return nil
}

// extendedBuiltin has those of bash, and those of zsh that run or set something.
func extendedBuiltin(name string) builtin {
	switch name {
	case "declare", "typeset", "integer":
		return declaration(name)
	case "let":
		return (*shell).let
	case "shopt":
		return (*shell).shopt
	case "pushd":
		return (*shell).pushd
	case "popd":
		return (*shell).popd
	case "dirs":
		return (*shell).dirs
	case "mapfile", "readarray":
		return (*shell).mapfile
	case "source":
		return (*shell).source
	case "builtin", "noglob", "nocorrect", "-":
		return (*shell).precommand
	case "repeat":
		return (*shell).repeat
	case "jobs":
		return (*shell).jobs
	case "enable":
		return (*shell).enable
	case "compgen":
		return (*shell).compgen
	case "print":
		return (*shell).print
	case "vared":
		return (*shell).vared
	}
	return nil
}

func isDeclaration(name string) bool {
	switch name {
	case "export", "readonly", "local", "declare", "typeset", "alias":
		return true
	}
	return false
}

// isSpecial reports whether assignments before a builtin outlast it in POSIX sh.
func isSpecial(name string) bool {
	switch name {
	case ":", ".", "break", "continue", "eval", "exec", "exit", "export", "readonly", "return", "set", "shift", "times", "trap", "unset":
		return true
	}
	return false
}

// builtinStyle is how builtins read their options.
const builtinStyle = argv.Grouped | argv.Leading

// noOptions passes over "--" and any letters.
var noOptions = argv.Table{Style: builtinStyle}

// inert is a builtin that changes nothing. Even true and false rule out no branch.
func (sh *shell) inert([]trace.Word) walk.Outcome { return sh.Either() }

func (sh *shell) echo(args []trace.Word) walk.Outcome {
	if !sh.posix() && sh.option("xpg_echo") {
		args = append(trace.Texts("-e"), args...)
	}
	sh.Print(programs.Echo(args, sh.posix()))
	return sh.Succeed()
}

var printfOptions = argv.Table{Style: builtinStyle, Spec: "v="}

func (sh *shell) printf(args []trace.Word) walk.Outcome {
	line := printfOptions.Parse(args)
	if name, ok := line.Value("v"); ok {
		sh.assignTo(name, programs.Printf(line.Operands))
	} else {
		sh.Print(programs.Printf(args))
	}
	return sh.Either()
}

// assignTo sets the variable that an argument names.
func (sh *shell) assignTo(name, value trace.Word) {
	t, _ := sh.targetOf(name)
	sh.assign(t, value)
}

var printOptions = argv.Table{Style: builtinStyle, Spec: "v= u= f= C= x= X="}

// print is that of zsh and ksh.
func (sh *shell) print(args []trace.Word) walk.Outcome {
	line := printOptions.Parse(args)
	text := sh.Hole("the output of print", state.SourceOf(args...))
	if name, ok := line.Value("v"); ok {
		sh.assignTo(name, text)
	} else {
		sh.Print(text)
	}
	return sh.Either()
}

// status returns the outcome that exit or return gives with its argument.
func (sh *shell) status(args []trace.Word) walk.Outcome {
	if len(args) != 1 {
		return sh.Either()
	}
	code := decimal(args[0])
	code.value &= 0xff
	return sh.outcomeOf(code.truth().not())
}

func (sh *shell) exit(args []trace.Word) walk.Outcome { return sh.Exit(sh.status(args)) }

func (sh *shell) leaveFunction(args []trace.Word) walk.Outcome { return sh.Return(sh.status(args)) }

func (sh *shell) leaveLoop(args []trace.Word) walk.Outcome { return sh.jump(args, sh.Break) }

func (sh *shell) nextRound(args []trace.Word) walk.Outcome { return sh.jump(args, sh.Continue) }

func (sh *shell) jump(args []trace.Word, to func(*state.State, int) walk.Outcome) walk.Outcome {
	if len(args) == 0 {
		return to(sh.State, 1)
	}
	if levels, err := strconv.Atoi(args[0].String()); err == nil && levels > 0 {
		return to(sh.State, levels)
	}
	const anyLevels = 8
	for levels := range anyLevels {
		to(sh.State, levels+1)
	}
	return sh.Either()
}

func (sh *shell) set(args []trace.Word) walk.Outcome {
	options, operands := programs.ReadSetOptions(args)
	for _, option := range options {
		sh.setOption(option.Name, option.On)
	}
	if operands != nil {
		sh.Set(argumentsKey, state.ListOf(operands))
	}
	return sh.Succeed()
}

func (sh *shell) shift(args []trace.Word) walk.Outcome {
	count, list := number{1, true}, sh.positional(sh.Span)
	if len(args) > 0 {
		count = decimal(args[0])
	}
	if isOpaque(list) {
		return sh.Either()
	}
	words := list.Words()
	if !count.known && len(words) < state.MaxAlternatives {
		// After getopts, any of the arguments may be the first that is left.
		choice, ok := sh.Choose(len(words) + 1)
		count = number{int64(choice), ok}
	}
	shifted := words[:min(max(count.value, 0), int64(len(words)))]
	switch {
	case !count.known || slices.ContainsFunc(shifted, trace.Word.Splits):
		unknown := anyWords(sh.Hole("the arguments that are left", state.SourceOf(words...)))
		sh.Set(argumentsKey, state.ListOf([]trace.Word{unknown}))
		return sh.Either()
	case int64(len(shifted)) != count.value:
		return sh.Either()
	}
	sh.Budget.Spend(len(words) / 4)
	sh.Set(argumentsKey, state.ListOf(words[len(shifted):]))
	return sh.Succeed()
}
