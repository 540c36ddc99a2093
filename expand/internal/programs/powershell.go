package programs

import (
	"encoding/base64"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"curfew/expand/trace"
)

// powerShellOptions lists each option of pwsh and powershell.exe that matters as
// its name and its shortest spelling, in the order in which they are tried. Any
// other is a switch.
const powerShellOptions = `version,v help,h ?,? commandwithargs,commandwithargs cwa,cwa configurationfile,configurationfile
	configurationname,config custompipename,cus command,c windowstyle,w file,f outputformat,o of,o inputformat,inp if,if
	executionpolicy,ex ep,ep encodedcommand,e ec,e encodedarguments,encodeda ea,ea settingsfile,settings
	workingdirectory,wo wd,wd psconsolefile,ps`

// powerShellOption returns the option that a word is, "" for a switch, and
// whether it is one at all. An option starts with /, -- or any kind of dash.
func powerShellOption(word trace.Word) (name string, isOption bool) {
	text := strings.ToLower(strings.TrimSpace(word.Prefix()))
	written := strings.TrimLeft(text, "-–—―/")
	if written == text || written == "" || word.Hole() != nil || strings.ContainsAny(written, `/\. `) {
		return "", false
	}
	for option := range strings.FieldsSeq(powerShellOptions) {
		if name, shortest, _ := strings.Cut(option, ","); strings.HasPrefix(name, written) && len(written) >= len(shortest) {
			return name, true
		}
	}
	return "", true
}

// readPowerShell returns what pwsh or powershell.exe is told to run, or nil if that is nothing.
func readPowerShell(args []trace.Word) *Shell {
	start, legacy := &Shell{Shell: trace.PowerShell}, args[0].Program() == "powershell"
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		name, isOption := powerShellOption(rest[0])
		switch {
		case !isOption && legacy:
			return withCommand(start, rest)
		case !isOption:
			return withFile(start, rest)
		case name == "":
			continue
		case name == "help", name == "?", name == "version" && !legacy, len(rest) == 1:
			return nil
		}
		switch rest = rest[1:]; name {
		case "command":
			return withCommand(start, rest)
		case "file":
			return withFile(start, rest)
		case "commandwithargs", "cwa":
			start.Script, start.Args = &rest[0], rest[1:]
			return start
		case "encodedcommand", "ec":
			start.Script = new(decodeCommand(rest[0]))
		case "workingdirectory", "wd":
			start.Dir = &rest[0]
		}
	}
	return start
}

func withCommand(start *Shell, words []trace.Word) *Shell {
	if !words[0].Is("-") {
		start.Script = new(Joined(words))
	}
	return start
}

func withFile(start *Shell, words []trace.Word) *Shell {
	if !words[0].Is("-") {
		start.File, start.Name, start.Args = &words[0], &words[0], words[1:]
	}
	return start
}

// decodeCommand returns the text of -EncodedCommand, which is UTF-16 in base64.
func decodeCommand(encoded trace.Word) trace.Word {
	text, known := encoded.Known()
	if !known {
		return trace.Unknown(*encoded.Hole())
	}
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	if err != nil {
		return trace.Word{} // PowerShell refuses to start
	}
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	return trace.Text(string(decoded)).At(encoded.Span)
}

// IsShell reports whether a word names a shell, or a program that hands one its line.
func IsShell(word trace.Word) bool {
	_, ok := shellNamed(word.Program())
	return ok || hasName("wsl ssh", word.Program())
}
