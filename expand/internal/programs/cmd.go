package programs

import (
	"slices"
	"strings"

	"curfew/expand/trace"
)

// The options of a [Shell] that is cmd.exe.
const (
	CmdRun        = "/c"     // the script is a command line, to which the rules on quotes apply
	CmdStay       = "/k"     // standard input is read after it
	CmdStrip      = "/s"     // its outer quotes always go
	CmdDelayed    = "/v:on"  // !NAME! is expanded
	CmdNotDelayed = "/v:off" // it is not
)

// WindowsLine returns the command line that Windows makes of some arguments.
// Quotes inside them stay as they are, which is how PowerShell hands them to cmd.
func WindowsLine(args []trace.Word) trace.Word {
	quoted := slices.Clone(args)
	for i, arg := range args {
		if text, known := arg.Known(); text == "" && known || !arg.Splits() && (!known || strings.ContainsAny(text, " \t")) {
			quoted[i] = trace.Concat(trace.Text(`"`), arg, trace.Text(`"`)).At(arg.Span)
		}
	}
	return Joined(quoted)
}

// readCmd returns what cmd.exe is told to run by a caller that has words.
func readCmd(args []trace.Word) *Shell {
	start := ReadCmdLine(WindowsLine(args))
	// The line starts at the first word that is no switch, as far as spans go.
	if first := slices.IndexFunc(args, func(w trace.Word) bool { return !strings.HasPrefix(w.Prefix(), "/") }); first >= 0 && start != nil && start.Script != nil {
		start.Script.Span.Start = args[first].Span.Start
		if len(args) == first+1 {
			// A script that is one word is code through and through.
			*start.Script = setQuoted(*start.Script, func(string) bool { return false })
		}
	}
	return start
}

// ReadCmdLine returns what cmd.exe does with its command line, or nil if that is
// nothing. It looks for switches anywhere, so Git Bash's //c is one too.
func ReadCmdLine(line trace.Word) *Shell {
	start, text := &Shell{Shell: trace.Cmd}, line.Prefix()
	for at := 0; at+1 < len(text); at++ {
		if text[at] != '/' {
			continue
		}
		switch text[at+1] {
		case '?':
			return nil
		case 's', 'S':
			start.Options = append(start.Options, CmdStrip)
		case 'v', 'V':
			option := CmdDelayed
			if strings.EqualFold(text[at:min(at+len(CmdNotDelayed), len(text))], CmdNotDelayed) {
				option = CmdNotDelayed
			}
			start.Options = append(start.Options, option)
		case 'k', 'K':
			start.Options = append(start.Options, CmdStay)
			fallthrough
		case 'c', 'C', 'r', 'R':
			script := line.Skip(len(text) - len(strings.TrimLeft(text[at+2:], " \t")))
			// An unknown argument is taken to add no syntax, like %NAME% itself.
			script = setQuoted(script, func(before string) bool { return strings.Trim(before, ` "`) != "" })
			start.Script, start.Options = &script, append(start.Options, CmdRun)
			return start
		}
	}
	if line.Hole() != nil {
		start.Script = new(trace.Unknown(*line.Hole())) // it may hold /c
	}
	return start
}

// setQuoted marks the holes of a script as adding no syntax, by the known text before each.
func setQuoted(script trace.Word, quoted func(before string) bool) trace.Word {
	var b trace.Builder
	isQuoted := false
	for text, hole := range script.Pieces() {
		if b.AddText(text); hole != nil {
			changed := *hole
			isQuoted = isQuoted || quoted(text)
			changed.Quoted = isQuoted && hole.Source != trace.Download
			b.AddHole(&changed)
		}
	}
	return b.Word().At(script.Span)
}

// HasCmdShim reports whether a program may be a batch file that hands its arguments on.
func HasCmdShim(program trace.Word) bool {
	return hasName("npm npx pnpm pnpx yarn yarnpkg corepack composer", program.Program()) &&
		!strings.HasSuffix(strings.ToLower(program.Suffix()), ".exe")
}

// readWindowsProgram reads the programs of Windows that start a command.
func readWindowsProgram(command *trace.Command) (plan Plan, ok bool) {
	args := command.Args[1:]
	switch command.Program() {
	case "wsl":
		plan.Launches = wsl(command)
	case "runas":
		if last := len(args) - 1; last > 0 {
			plan.Launches = []Launch{runCmd(args[last])}
		}
	case "start": // Git Bash has a script that hands its arguments to cmd's
		plan.Launches = []Launch{runCmd(WindowsLine(append([]trace.Word{trace.Text("start").At(command.Span)}, args...)))}
	case "setx":
		if len(args) > 1 {
			plan.Launches = []Launch{setx(args)}
		}
	case "forfiles":
		plan.Launches = forfiles(args)
	case "conhost":
		if first := slices.IndexFunc(args, func(w trace.Word) bool { return !strings.HasPrefix(w.Prefix(), "-") }); first >= 0 {
			plan.Launches = []Launch{runCmd(WindowsLine(args[first:]))}
		}
	case "timeout":
		// Windows has one of its own, which only waits.
		return plan, len(args) > 0 && strings.HasPrefix(args[0].Prefix(), "/")
	default:
		return plan, false
	}
	plan.Transparent = len(plan.Launches) > 0
	return plan, true
}

func runCmd(line trace.Word) Launch {
	return Launch{Launch: trace.Launch{Script: &line, Shell: trace.Cmd}}
}

// setx starts nothing, and sets a variable for the processes of later logons and windows.
func setx(args []trace.Word) Launch {
	if strings.EqualFold(args[0].String(), "/m") {
		args = args[1:]
	}
	return Launch{Launch: trace.Launch{Env: []trace.Assignment{{Name: args[0], Value: args[min(1, len(args)-1)]}}}}
}

// forfiles runs the command after /c for each file, in that file's directory.
func forfiles(args []trace.Word) []Launch {
	at := slices.IndexFunc(args, func(w trace.Word) bool { return hasName("/c -c //c", strings.ToLower(w.String())) })
	if at < 0 || at+1 == len(args) {
		return nil
	}
	line := args[at+1]
	file := trace.Unknown(trace.Hole{Span: line.Span, Cause: "a file that forfiles finds", Source: trace.Output, Quoted: true})
	for name := range strings.FieldsSeq("@file @fname @ext @path @relpath @isdir @fsize @fdate @ftime") {
		line = Replace(Replace(line, name, file), strings.ToUpper(name), file)
	}
	launch := runCmd(Replace(line, "0x22", trace.Text(`"`)))
	launch.Dir = new(derived(line.Span, "a directory that forfiles visits"))
	return []Launch{launch}
}
