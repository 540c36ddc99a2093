package powershell

import (
	"encoding/base64"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/grammar"
)

func (sh *shell) staticProperty(typ state.Value, name string) state.Value {
	switch full := typ.Text.String() + "::" + strings.ToLower(name); full {
	case "string::empty":
		return textOf("")
	case "environment::newline":
		return textOf("\n")
	case "environmentvariabletarget::process", "environmentvariabletarget::user", "environmentvariabletarget::machine",
		"environment+specialfolder::userprofile":
		return textOf(name)
	case "io.path::directoryseparatorchar":
		return textOf("/")
	case "text.encoding::utf8", "text.encoding::ascii", "text.encoding::default", "text.encoding::unicode":
		v := sh.objectOf(full)
		v.Flags = encoding
		return v
	}
	return sh.unknown("the property " + name)
}

// staticMethod calls a method of a type. The parts are those of its arguments.
func (sh *shell) staticMethod(typ state.Value, written string, args []state.Value, parts []ast.Part) state.Value {
	if typ.Kind != state.Reference {
		if text, ok := known(typ); ok {
			typ = typeOf(text)
		} else {
			sh.gap(typ)
		}
	}
	name, first := strings.ToLower(written), argumentAt(args, 0)
	sh.recordCall("["+typ.Text.String()+"]::"+written, args)
	switch full := typ.Text.String() + "::" + name; {
	case name == "new":
		return sh.construct(typ.Text.String(), args)
	case full == "scriptblock::create":
		return sh.compile(first)
	case full == "powershell::create":
		return sh.objectOf("powershell")
	case full == "diagnostics.process::start":
		sh.startMethod(first, argumentAt(args, 1))
		return sh.objectOf("a started process")
	case full == "microsoft.visualbasic.interaction::shell":
		sh.launchLine(first)
	case full == "array::reverse" && first.Kind == state.List && first.Counted() && len(args) == 1:
		values := elements(first)
		slices.Reverse(values)
		sh.mutate(parts[0], first, sh.listOf(values...))
		return null
	case typ.Text.Is("array"):
		for i, part := range parts {
			sh.mutate(part, args[i], sh.unknown("a list that has been changed", args...))
		}
	default:
		sh.mayCallMethod(name, args)
		for _, try := range [...]func(string, []state.Value) (state.Value, bool){sh.environmentMethod, sh.textMethod, sh.fileMethod} {
			if v, ok := try(full, args); ok {
				return v
			}
		}
	}
	sh.mayCall(args...)
	return sh.unknown("the result of "+written+"()", args...)
}

// startMethod is [Process]::Start, which takes a ProcessStartInfo, or a program with a line or a list.
func (sh *shell) startMethod(program, args state.Value) {
	switch {
	case program.Kind == state.Map:
		sh.startInfo(program)
	case args.Kind == state.List && !sh.otherwise(): // Windows PowerShell joins the list
		sh.launchByMethod(process{program: program, line: sh.listOf(sh.quotedEach(args)...)})
	default:
		sh.launchByMethod(process{program: program, line: args})
	}
}

func (sh *shell) environmentMethod(full string, args []state.Value) (v state.Value, ok bool) {
	name, target := sh.text(argumentAt(args, 0)), sh.lower(argumentAt(args, 2))
	switch {
	case full == "environment::getenvironmentvariable" && len(args) == 1:
		return sh.getenv(name), true
	case full == "environment::getfolderpath" && sh.lower(argumentAt(args, 0)) == "userprofile":
		return sh.variable("HOME", sh.at), true
	case full != "environment::setenvironmentvariable":
		return null, false
	case target == "" || target == "process":
		sh.setenv(name, argumentAt(args, 1))
		if text, ok := name.Known(); ok && argumentAt(args, 1).Kind == state.Unset {
			sh.Add(sh.environmentKey(text), flagged(trace.Word{}, state.Exported)) // from PowerShell 7.5 on
		}
	default:
		sh.perhaps(func() { sh.setenv(name, argumentAt(args, 1)) })
	}
	return null, true
}

func (sh *shell) textMethod(full string, args []state.Value) (v state.Value, ok bool) {
	if len(args) == 0 {
		return null, false
	}
	first, rest := args[0], args[1:]
	if len(rest) == 1 {
		rest = elements(rest[0])
	}
	switch text, isKnown := sh.text(first).Known(); {
	case full == "string::join":
		return state.TextOf(sh.join(rest, sh.text(first))), true
	case full == "string::concat":
		return state.TextOf(sh.join(append(elements(first), args[1:]...), trace.Word{})), true
	case full == "string::format":
		return sh.format(first, rest), true
	case full == "string::isnullorempty" && isKnown:
		return sh.booleanOf(truthIf(text == "")), true
	case full == "string::isnullorwhitespace" && isKnown:
		return sh.booleanOf(truthIf(strings.TrimSpace(text) == "")), true
	case full == "convert::frombase64string" && isKnown:
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		return sh.bytesOf(data), err == nil
	case full == "convert::tobase64string":
		data, ok := bytesIn(first)
		return textOf(base64.StdEncoding.EncodeToString(data)), ok
	}
	return null, false
}

// fileMethod follows .NET's work on files. It takes a relative path from the
// directory in which the process started, which Set-Location does not change.
func (sh *shell) fileMethod(full string, args []state.Value) (v state.Value, ok bool) {
	name := sh.pathOf(argumentAt(args, 0))
	if start := sh.Get(startKey).Text; strings.HasPrefix(full, "io.") && !strings.HasPrefix(full, "io.path") {
		name = sh.JoinPath(start, name)
	}
	mode := trace.Write
	if strings.Contains(full, "append") {
		mode = trace.Append
	}
	switch full {
	case "io.file::readalltext":
		return state.TextOf(sh.ReadFile(name)), true
	case "io.file::readalllines":
		return sh.listOf(lines(sh.ReadFile(name))...), true
	case "io.file::writealltext", "io.file::appendalltext", "io.file::writeallbytes":
		sh.WriteFile(name, sh.text(argumentAt(args, 1)), mode)
	case "io.file::writealllines", "io.file::appendalllines":
		sh.WriteFile(name, sh.asLines(elements(argumentAt(args, 1))), mode)
	case "io.directory::createdirectory":
		sh.MakeDir(name)
		return flagged(name, located), true
	case "io.directory::setcurrentdirectory":
		sh.Set(startKey, state.TextOf(name))
	case "io.path::getfilename":
		return sh.partOfPath(state.TextOf(name), "Leaf"), true
	case "io.path::getdirectoryname":
		return sh.partOfPath(state.TextOf(name), "Parent"), true
	case "io.path::combine", "io.path::join":
		for _, part := range args[min(1, len(args)):] {
			if next := sh.pathOf(part); host.IsAbs(next.Prefix()) && full == "io.path::combine" {
				name = next
			} else {
				name = sh.joinPath(name, part)
			}
		}
		return state.TextOf(name), true
	default:
		return null, false
	}
	return null, true
}

// construct returns a new object of a type.
func (sh *shell) construct(typ string, args []state.Value) state.Value {
	sh.mayCallMethod(typ, args)
	switch first := argumentAt(args, 0); {
	case isList(typ) && len(args) == 0:
		return sh.convert(sh.listOf(), typ)
	case isAmong(typ, "psobject pscustomobject hashtable collections.hashtable") && len(args) == 0:
		return state.Value{Kind: state.Map}
	case isAmong(typ, "io.directoryinfo io.fileinfo"):
		return sh.convert(first, typ)
	case typ == "diagnostics.process":
		return sh.withEntry(sh.objectOf(typ), "StartInfo", sh.construct("diagnostics.processstartinfo", nil))
	case typ == "diagnostics.processstartinfo":
		info := sh.withEntry(sh.withEntry(sh.objectOf(typ), "FileName", first), "Arguments", argumentAt(args, 1))
		for _, name := range [...]string{"Environment", "EnvironmentVariables"} {
			info = sh.withEntry(info, name, state.Value{Kind: state.Map})
		}
		return sh.withEntry(info, "ArgumentList", sh.listOf())
	case len(args) == 0:
		return sh.objectOf(typ)
	}
	sh.mayCall(args...)
	return sh.unknown("an object of the type "+typ, args...)
}

func (sh *shell) bytesOf(data []byte) state.Value {
	sh.Budget.Spend(len(data))
	values := make([]state.Value, len(data))
	for i, b := range data {
		values[i] = integerOf(int(b))
	}
	return sh.listOf(values...)
}

func bytesIn(list state.Value) (data []byte, ok bool) {
	for _, v := range elements(list) {
		n, ok := integer(v)
		if !ok || n < 0 || n > 0xff {
			return nil, false
		}
		data = append(data, byte(n))
	}
	return data, true
}

func isUTF16(encoding state.Value) bool { return encoding.Text.Is("text.encoding::unicode") }

func (sh *shell) decode(encoding, bytes state.Value) state.Value {
	data, ok := bytesIn(bytes)
	if !ok {
		return state.TextOf(sh.text(sh.unknown("decoded text", bytes)))
	}
	if isUTF16(encoding) {
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data)
	}
	return textOf(string(data))
}

func (sh *shell) encode(encoding, v state.Value) state.Value {
	text, ok := sh.text(v).Known()
	if !ok {
		return sh.unknown("encoded text", v)
	}
	if isUTF16(encoding) {
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	}
	return sh.bytesOf([]byte(text))
}

// expandString expands text as if it stood in double quotes.
func (sh *shell) expandString(text state.Value) state.Value {
	source := sh.Nested(sh.text(text))
	part, err := grammar.PowerShellTemplate(source.Text, &sh.Budget)
	if unparsed(sh.Frame, source, err); err != nil {
		return sh.unknown("expanded text", text)
	}
	return unwrapped(sh.collect(func() {
		sh.resume(sh.CallBlock(codeIn(source).Block, nil, func(f *walk.Frame, s *state.State, _ []trace.Word) walk.Outcome {
			return sh.here.fork(f, s, part.Pos(), func(sh *shell) { sh.emit(sh.eval(part)) })
		}))
	}))
}
