package programs

import (
	"path"
	"strings"

	"curfew/expand/trace"
)

// A Shell is a shell with what it is to run: Script, File, or else its input.
type Shell struct {
	Shell   trace.Shell
	Script  *trace.Word
	File    *trace.Word
	Name    *trace.Word // $0, or nil
	Dir     *trace.Word // to start in, or nil
	Args    []trace.Word
	Options []string // those that are turned on, by their long names
}

func shellNamed(name string) (trace.Shell, bool) {
	switch name {
	case "bash", "rbash":
		return trace.Bash, true
	case "dash", "posh":
		return trace.POSIX, true
	case "sh", "ash":
		return trace.AnySh, true
	// The others have no grammar here, and share enough with bash to be read as zsh is.
	case "zsh", "ksh", "ksh93", "mksh", "yash", "fish", "csh", "tcsh":
		return trace.Zsh, true
	case "pwsh", "pwsh-preview", "pwsh-lts", "powershell":
		return trace.PowerShell, true
	case "cmd":
		return trace.Cmd, true
	}
	return 0, false
}

// HasScriptEnding reports whether a file's name says that it is a shell script.
func HasScriptEnding(name string) bool {
	return hasName(".sh .bash .zsh .ps1 .cmd .bat", strings.ToLower(path.Ext(name)))
}

// ShellOfScript returns the shell that runs a file when it is started as a program.
func ShellOfScript(name, text string) (trace.Shell, bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".ps1":
		return trace.PowerShell, true
	case ".cmd", ".bat":
		return trace.Cmd, true
	}
	first, _, _ := strings.Cut(text, "\n")
	command, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return trace.AnySh, true
	}
	for word := range strings.FieldsSeq(command) {
		if program := trace.ProgramName(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			return shellNamed(program)
		}
	}
	return 0, false
}

// readShell returns what a shell is told to run, or nil if that is nothing.
func readShell(shell trace.Shell, args []trace.Word) *Shell {
	if shell == trace.Cmd {
		return readCmd(args[1:])
	}
	if shell == trace.PowerShell {
		return readPowerShell(args)
	}
	options, operands := ReadSetOptions(args[1:])
	start := &Shell{Shell: shell}
	var hasScript, fromInput bool
	for _, option := range options {
		switch option.Name {
		case "noexec", "version", "help":
			if option.On {
				return nil
			}
		case "c", "command":
			hasScript = true
		case "s":
			fromInput = true
		default:
			if option.On {
				start.Options = append(start.Options, option.Name)
			}
		}
	}
	switch {
	case hasScript && len(operands) == 0:
		return nil
	case hasScript:
		if start.Script, operands = &operands[0], operands[1:]; len(operands) > 0 {
			start.Name, operands = &operands[0], operands[1:]
		}
	case !fromInput && len(operands) > 0:
		start.File, start.Name, operands = &operands[0], &operands[0], operands[1:]
	}
	start.Args = operands
	return start
}

// A SetOption is an option of a Bourne shell or of its set builtin.
type SetOption struct {
	Name string // the long name, if it has one that matters
	On   bool
}

// ReadSetOptions reads options such as -eu, +x and -o pipefail, which no getopt
// reads. The operands are nil, rather than empty, unless "--" is given.
func ReadSetOptions(args []trace.Word) (options []SetOption, operands []trace.Word) {
	for i := 0; i < len(args); i++ {
		text, _ := args[i].Known()
		switch {
		case text == "--", text == "-" && i+1 < len(args):
			return options, args[i+1:]
		case text == "" || text[0] != '-' && text[0] != '+':
			return options, args[i:]
		case text == "--rcfile" || text == "--init-file":
			i++
		case strings.HasPrefix(text, "--"):
			options = append(options, SetOption{text[2:], true})
		default:
			for _, letter := range text[1:] {
				name := longName(letter)
				if (letter == 'o' || letter == 'O') && i+1 < len(args) {
					i++
					name, _ = args[i].Known()
				}
				options = append(options, SetOption{name, text[0] == '-'})
			}
		}
	}
	return options, nil
}

func longName(letter rune) string {
	switch letter {
	case 'a':
		return "allexport"
	case 'e':
		return "errexit"
	case 'f':
		return "noglob"
	case 'k':
		return "keyword"
	case 'n':
		return "noexec"
	case 'B':
		return "braceexpand"
	case 'C':
		return "noclobber"
	case 'P':
		return "physical"
	}
	return string(letter)
}
