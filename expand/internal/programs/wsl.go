package programs

import (
	"strings"

	"curfew/expand/trace"
)

// wsl runs the rest of its command line in the Linux user's shell, or with
// --exec as a program. Of the environment, only what WSLENV names goes along.
func wsl(command *trace.Command) []Launch {
	launch := Launch{Inherits: SomeVariables}
	home := new(derived(command.Span, "the home directory in WSL"))
	args, direct := command.Args[1:], false
	for options := true; options && len(args) > 0; args = args[1:] {
		switch option := args[0].String(); {
		case option == "~":
			launch.Dir = home
		case option == "--", option == "-e", option == "--exec":
			options, direct = false, direct || option != "--"
		case option == "--system":
		case hasName("-d --distribution --distribution-id -u --user --cd --shell-type", option) && len(args) > 1:
			args = args[1:]
			direct = direct || option == "--shell-type" && args[0].Is("none")
			if option == "--cd" {
				if launch.Dir = &args[0]; strings.HasPrefix(args[0].Prefix(), "~") {
					launch.Dir = home
				}
			}
		case strings.HasPrefix(option, "-"):
			return nil // it manages the distributions
		default:
			return []Launch{inLinux(launch, args, direct)}
		}
	}
	if len(args) == 0 {
		args, direct = []trace.Word{trace.Text("bash").At(command.Span)}, true
	}
	return []Launch{inLinux(launch, args, direct)}
}

func inLinux(launch Launch, args []trace.Word, direct bool) Launch {
	if direct {
		launch.Args = args
		return launch
	}
	escaped := make([]trace.Word, len(args))
	for i, arg := range args {
		escaped[i] = Replace(arg, `"`, trace.Text(`\"`))
	}
	// An unknown argument is taken to add no syntax, as for cmd.
	script := setQuoted(WindowsLine(escaped), func(before string) bool { return strings.Trim(before, ` "`) != "" })
	launch.Script, launch.Shell = &script, trace.Bash
	return launch
}

// convertPath prints a path of Windows as WSL or Cygwin has it, or the reverse.
func (u utility) convertPath() bool {
	if len(u.args) == 0 {
		return false
	}
	last := len(u.args) - 1
	name, options := Replace(u.args[last], `\`, trace.Text("/")), trace.Join(u.args[:last], "").String()
	mount := "/mnt/"
	if u.Program() == "cygpath" {
		mount = "/"
	}
	switch text := name.Prefix(); {
	case strings.Trim(options, "-auwm") != "" || name.Splits():
		return false
	case strings.ContainsAny(options, "wm"):
		if rest, ok := strings.CutPrefix(text, mount); ok && strings.Index(rest, "/") == 1 {
			name = trace.Concat(trace.Text(strings.ToUpper(rest[:1])+":"), name.Skip(len(mount)+1))
		}
	case strings.Index(text, ":/") == 1:
		name = trace.Concat(trace.Text(mount+strings.ToLower(text[:1])), name.Skip(len("C:")))
	}
	u.Print(line(name))
	return true
}
