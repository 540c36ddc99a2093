package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
	"curfew/internal/argv"
)

// This file reads the wrappers whose command is more than their last operands.

func sudo(command *trace.Command, line argv.Line) []Launch {
	launch := assigning(line.Operands)
	if !line.Has("E") {
		launch.Inherits = SomeVariables
	}
	switch {
	case len(launch.Args) == 1 && line.Has("shell", "login") && strings.Contains(launch.Args[0].String(), " "):
		// Some versions hand a lone word to the shell as it is.
		launch.Script, launch.Shell, launch.Args = &launch.Args[0], trace.AnySh, nil
	case len(launch.Args) > 0:
	case line.Has("shell", "login"):
		launch.Args = []trace.Word{trace.Text("sh").At(command.Span)}
	default:
		return nil
	}
	return []Launch{launch}
}

// su starts a shell, to which it passes -c and what follows the user.
func su(command *trace.Command, line argv.Line) []Launch {
	args := line.Operands
	if !line.Has("user") {
		if len(args) > 0 && args[0].Is("-") {
			args = args[1:]
		}
		shell, ok := line.Value("shell")
		if !ok {
			shell = trace.Text("sh").At(command.Span)
		}
		start := []trace.Word{shell}
		if script, ok := line.Value("command"); ok {
			start = append(start, trace.Text("-c"), script)
		}
		args = append(start, args[min(1, len(args)):]...)
	}
	launch := run(args)
	launch.Inherits = SomeVariables
	return []Launch{launch}
}

func flock(_ *trace.Command, line argv.Line) []Launch {
	switch args := line.Operands; {
	case len(args) > 2 && (args[1].Is("-c") || args[1].Is("--command")):
		return []Launch{runScript(args[2])}
	case len(args) > 1:
		return []Launch{run(args[1:])}
	}
	return nil
}

// script on a Mac takes the command after the file.
func script(command *trace.Command, line argv.Line) []Launch {
	if len(line.Operands) < 2 {
		return nil
	}
	return []Launch{run(command.Args[1+line.OperandAt[1]:])}
}

// none reads a program whose operands are no command.
func none(*trace.Command, argv.Line) []Launch { return nil }

// joinedScript reads a program that joins its operands and hands them to a shell.
func joinedScript(_ *trace.Command, line argv.Line) []Launch {
	if len(line.Operands) == 0 {
		return nil
	}
	return []Launch{runScript(Joined(line.Operands))}
}

// scriptOrCommand takes a lone word for a command line, and several for a command.
func scriptOrCommand(words []trace.Word) Launch {
	if len(words) == 1 {
		return runScript(words[0])
	}
	return run(words)
}

func watch(command *trace.Command, line argv.Line) []Launch {
	if line.Has("exec") {
		return []Launch{run(line.Operands)}
	}
	return joinedScript(command, line)
}

func entr(command *trace.Command, line argv.Line) []Launch {
	if line.Has("shell") {
		return joinedScript(command, line)
	}
	return []Launch{run(line.Operands)}
}

// sg reads sg [-] group [-c] script.
func sg(_ *trace.Command, line argv.Line) []Launch {
	args := slices.DeleteFunc(slices.Clone(line.Operands), func(w trace.Word) bool { return w.Is("-") || w.Is("-c") })
	// ast-grep has the same name, and its subcommands are no groups.
	if len(args) != 2 || hasName("run scan test new lsp completions", args[0].Prefix()) || len(line.Options) > 0 {
		return nil
	}
	return []Launch{runScript(args[1])}
}

// afterSetting reads a wrapper whose first operand may be followed by switches.
func afterSetting(_ *trace.Command, line argv.Line) []Launch {
	for i := 1; i < len(line.Operands); i++ {
		if !strings.HasPrefix(line.Operands[i].Prefix(), "-") {
			return []Launch{run(line.Operands[i:])}
		}
	}
	return nil
}

func lerna(command *trace.Command, line argv.Line) []Launch {
	return inUnknownDir(joinedScript(command, line), command.Span, "the directory of each package")
}

func inUnknownDir(launches []Launch, span trace.Span, cause string) []Launch {
	dir := derived(span, cause)
	for i := range launches {
		launches[i].Dir = &dir
	}
	return launches
}

// nix runs all that follows --command.
func nix(command *trace.Command, _ argv.Line) []Launch {
	if i := slices.IndexFunc(command.Args, func(w trace.Word) bool { return w.Is("-c") || w.Is("--command") }); i >= 0 {
		return []Launch{run(command.Args[i+1:])}
	}
	return nil
}

// eachScript reads a program that runs each operand as a command line.
func eachScript(_ *trace.Command, line argv.Line) (launches []Launch) {
	for _, script := range append(line.Values("each"), line.Operands...) {
		launches = append(launches, runScript(script))
	}
	return launches
}

// afterDashes reads a wrapper whose command follows "--", or else its options.
func afterDashes(command *trace.Command, line argv.Line) []Launch {
	if i := slices.IndexFunc(command.Args, func(w trace.Word) bool { return w.Is("--") }); i >= 0 {
		return []Launch{run(command.Args[i+1:])}
	}
	if line.Operand(0) == "run" {
		return []Launch{run(line.Operands[1:])}
	}
	return []Launch{run(line.Operands)}
}

// nvmExec reads nvm exec [version] command.
func nvmExec(_ *trace.Command, line argv.Line) []Launch {
	version := strings.TrimPrefix(line.Operand(0), "v")
	if version != "" && strings.Trim(version, "0123456789.") == "" || strings.HasPrefix(version, "lts/") || hasName("default stable node", version) {
		return []Launch{run(line.Operands[1:])}
	}
	return []Launch{run(line.Operands)}
}

var rebaseOptions = argv.Table{Style: argv.Getopt, Spec: "exec,x= onto= strategy,s= strategy-option,X="}

// git runs commands in submodule foreach, bisect run, rebase --exec, and an alias
// that -c defines.
func git(_ *trace.Command, line argv.Line) (launches []Launch) {
	for _, setting := range line.Values("c") {
		if name, script, ok := setting.Cut("=!"); ok && strings.EqualFold(name, "alias."+line.Operand(0)) && len(line.Operands) > 0 {
			launch := runScript(script)
			launch.Args = line.Operands[1:]
			return []Launch{launch}
		}
	}
	switch args := line.Operands; line.Operand(0) {
	case "submodule":
		if i := slices.IndexFunc(args, func(w trace.Word) bool { return w.Is("foreach") }); i >= 0 {
			rest := slices.DeleteFunc(slices.Clone(args[i+1:]), func(w trace.Word) bool { return w.Is("--recursive") })
			return inUnknownDir([]Launch{runScript(Joined(rest))}, args[i].Span, "the directory of each submodule")
		}
	case "bisect":
		if line.Operand(1) == "run" {
			return []Launch{run(args[2:])}
		}
	case "rebase":
		options := rebaseOptions.Parse(args[1:])
		for _, script := range options.Values("exec") {
			launches = append(launches, runScript(script))
		}
	}
	return launches
}
