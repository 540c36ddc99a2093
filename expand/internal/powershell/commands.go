package powershell

import (
	"path"
	"strings"

	"curfew/ast"
	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

func (sh *shell) invocation(c *ast.Invocation) {
	command := sh.eval(c.Args[0])
	args := sh.arguments(c.Args[1:])
	if sh.risky = true; sh.ended {
		return
	}
	how := call{dot: c.Dot, input: sh.input}
	if command.Kind == state.Code {
		sh.RecordRedirects(sh.redirects)
		sh.callBlock(command, args, how)
		return
	}
	sh.invoke(sh.text(command).At(sh.Source.Locate(c.Args[0].Pos())), args, how)
}

// maxAliases is how many aliases may stand for one another.
const maxAliases = 8

// invoke finds what a name stands for: an alias, a function, a cmdlet, a script or a program.
func (sh *shell) invoke(name trace.Word, args []argument, how call) {
	written, _ := name.Known()
	for range maxAliases {
		alias := sh.lookup(state.Alias, written)
		if alias.Kind != state.Text {
			break
		}
		name = sh.text(alias).At(name.Span)
		written, _ = name.Known()
	}
	full, alsoProgram := written, false
	if sh.lookup(state.Alias, written).Kind != state.Unset {
		full, alsoProgram = builtinAlias(written)
	}
	// A function may go before an alias that only Windows has.
	function := sh.lookup(state.Function, full)
	if alsoProgram && function.Kind == state.Inherited {
		function = sh.lookup(state.Function, written)
	}
	// Where no program is found, Get- is put before the name.
	if getter := sh.lookup(state.Function, "get-"+written); function.Kind == state.Inherited && getter.Kind == state.Code && sh.otherwise() {
		function = getter
	}
	switch {
	case function.Kind == state.Code || function.Kind == state.Text:
		sh.RecordRedirects(sh.redirects)
		how.name = full
		sh.callBlock(function, args, how)
	case alsoProgram && !sh.takesForCmdlet(written, full, args):
		sh.external(name, args, how)
	case sh.cmdlet(trace.Text(full).At(name.Span), args), sh.changesDrive(written):
	default:
		sh.external(name, args, how)
	}
}

// takesForCmdlet decides about a name such as rm, which is an alias on Windows
// and a program elsewhere. It is the cmdlet if the arguments fit that.
func (sh *shell) takesForCmdlet(written, full string, args []argument) bool {
	c := cmdletNamed(full)
	if c == nil {
		return true
	}
	for _, arg := range args {
		if word, ok := arg.part.(*ast.Literal); ok && strings.HasPrefix(word.Text, "--") {
			return false
		}
	}
	if len(sh.bind(withCommon(parametersOf(c.parameters)), args).extra) > 0 {
		return false
	}
	// These two are programs in PowerShell 7 on Windows too, and save other files.
	return !isAmong(written, "curl wget") || !sh.otherwise()
}

// external runs a script or a program.
func (sh *shell) external(name trace.Word, args []argument, how call) {
	file, isScript := sh.findScript(name)
	switch {
	case isScript:
		sh.script(name, file, args, how)
	case how.dot && name.Program() == "":
		sh.unsettle("a file that cannot be read")
		fallthrough
	default:
		sh.program(name, args)
	}
}

// findScript returns the PowerShell script that a name stands for. Its ending may be left out.
func (sh *shell) findScript(name trace.Word) (file trace.Word, found bool) {
	file = sh.pathOf(state.TextOf(name)).At(name.Span)
	if isAmong(path.Ext(file.Suffix()), ".ps1 .psm1") {
		file, _ = sh.FindProgram(file)
		return sh.InAnyCase(file), true
	}
	if file, found = sh.FindProgram(trace.Concat(file, trace.Text(".ps1"))); found {
		file = sh.InAnyCase(file)
	}
	return file, found && (sh.Kind(file) == host.File || isActivation(file))
}

// script runs a file in this process.
func (sh *shell) script(name, file trace.Word, args []argument, how call) {
	// With a bare name, PowerShell looks along PATH and not in the working directory.
	var source *state.Source
	if strings.Contains(file.String(), "/") || file.Hole() != nil {
		source = sh.ScriptFile(file)
	}
	switch {
	case source != nil:
		how.kind = aScript
		sh.resume(sh.RunInPlace(append([]trace.Word{name}, sh.programArguments(name, args)...), sh.redirects, func(step *walk.Step) walk.Outcome {
			return sh.here.fork(step.Frame, step.State, sh.at, func(sh *shell) { sh.callBlock(codeIn(source), args, how) })
		}))
	case isActivation(file):
	default:
		if sh.program(name, args); how.dot {
			sh.unsettle("a file that cannot be read")
		}
	}
	if isActivation(file) {
		environment := sh.RealPath(trace.Concat(file, trace.Text("/../..")))
		sh.setenv(trace.Text("VIRTUAL_ENV"), state.TextOf(environment))
		sh.put(state.Function, "global:deactivate", codeIn(sh.Inline("$env:VIRTUAL_ENV = $null", sh.Span)))
	}
}

// isActivation recognises the script that activates a Python virtual environment.
func isActivation(file trace.Word) bool {
	text := strings.ToLower(file.Suffix())
	return strings.HasSuffix(text, "/scripts/activate.ps1") || strings.HasSuffix(text, "/bin/activate.ps1")
}

// codeIn returns a whole source as a script block, which is parsed when it runs.
func codeIn(source *state.Source) state.Value {
	return state.Value{Kind: state.Code, Block: &state.Block{Body: ast.Span{End: len(source.Text)}, Source: source}}
}

// compile returns text as a script block.
func (sh *shell) compile(text state.Value) state.Value {
	if text.Kind == state.Code {
		return text
	}
	return codeIn(sh.Nested(sh.text(text)))
}

// define makes a function, and the aliases that its [Alias()] names.
func (sh *shell) define(name string, code state.Value) {
	sh.put(state.Function, name, code)
	block, ok := code.Block.Body.(*ast.ScriptBlock)
	for i := 0; ok && i < len(block.Attributes); i++ {
		for _, arg := range block.Attributes[i].Args {
			if alias, ok := arg.Key.(*ast.Quoted); ok && strings.EqualFold(block.Attributes[i].Name, "Alias") {
				sh.put(state.Alias, alias.Text, textOf(name))
			}
		}
	}
	if isAmong(name, "prompt Out-Default global:prompt global:Out-Default") { // the host calls these itself
		sh.mayCall(code)
	}
}
