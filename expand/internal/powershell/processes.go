package powershell

import (
	"path"
	"strings"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// codeCmdlets are those that run code or start a program.
func codeCmdlets() []cmdlet {
	return []cmdlet{
		{name: "Invoke-Expression", parameters: "Command=0", run: (*shell).invokeExpression, ownsBlocks: true},
		{name: "Invoke-Command", run: (*shell).invokeCommand, ownsBlocks: true, parameters: `ScriptBlock,Command=0 ArgumentList,Args=
			NoNewScope InputObject= FilePath,PSPath= ComputerName,Cn= Session= HostName= Credential= AsJob`},
		{name: "Measure-Command", parameters: "Expression=0 InputObject=", run: (*shell).measureCommand, ownsBlocks: true},
		{name: "Start-Job", run: (*shell).startJob, ownsBlocks: true, parameters: jobParameters + `ScriptBlock,Command=0
			ArgumentList,Args= LiteralPath,PSPath,LP= WorkingDirectory= Credential= Authentication= RunAs32 PSVersion=`},
		{name: "Start-ThreadJob", parameters: jobParameters + "ScriptBlock=0 ArgumentList= ThrottleLimit= StreamingHost=", run: (*shell).startJob, ownsBlocks: true},
		{name: "Import-Module", run: (*shell).importModule, parameters: `Name=0 Global Prefix= Function= Cmdlet= Alias= Force PassThru
			MinimumVersion,Version= MaximumVersion= RequiredVersion= ArgumentList,Args= DisableNameChecking NoClobber,NoOverwrite Scope=`},
		{name: "Invoke-Item", parameters: pathParameters + "Filter= Include= Exclude= Credential=", run: (*shell).invokeItem},
		{name: "Start-Process", run: (*shell).startProcess, parameters: `FilePath,PSPath,Path=0 ArgumentList,Args=1 Credential,RunAs=
			WorkingDirectory= LoadUserProfile,Lup NoNewWindow,nnw PassThru RedirectStandardError,RSE= RedirectStandardInput,RSI=
			RedirectStandardOutput,RSO= Verb= WindowStyle= Wait UseNewEnvironment Environment=`},
		{name: "Invoke-CimMethod", run: (*shell).invokeManagementMethod, parameters: `ClassName,Class=0 Arguments=1 MethodName,Name=2
			Namespace= ComputerName,CN= CimSession= Query= InputObject=`},
		{name: "Invoke-WmiMethod", run: (*shell).invokeManagementMethod, parameters: `Class=0 Name=1 ArgumentList,Args=2 Path= Namespace=
			ComputerName,Cn= Credential= InputObject=`},
		{name: "New-ScheduledTaskAction", parameters: "Execute=0 Argument=1 WorkingDirectory=2 Id=", run: func(sh *shell, b *binding) {
			sh.launch(process{program: b.value("Execute"), line: b.value("Argument"), dir: b.value("WorkingDirectory")})
			sh.emit(sh.unknown("the output of New-ScheduledTaskAction"))
		}},
	}
}

func (sh *shell) invokeExpression(b *binding) {
	texts := sh.piped()
	if text := b.value("Command"); text.Kind != state.Unset {
		texts = []state.Value{state.TextOf(sh.text(text).At(sh.spanOf(b, "Command")))}
	}
	for _, text := range texts {
		sh.callBlock(sh.compile(text), nil, call{dot: true})
	}
}

func (sh *shell) spanOf(b *binding, name string) trace.Span {
	for _, one := range b.bound {
		if one.name() == name {
			return one.span
		}
	}
	return sh.Span
}

// runGiven runs the script block or the file that a cmdlet is given, with its ArgumentList.
func (sh *shell) runGiven(b *binding, how call) {
	args, code := positional(present(b.value("ArgumentList"))...), b.value("ScriptBlock")
	if file, ok := b.lookup("FilePath", "LiteralPath"); ok || code.Kind == state.Text && code.Text.Hole() == nil {
		if !ok {
			file = code
		}
		sh.external(sh.fullPath(file).At(sh.Span), args, how)
		code = null
	}
	sh.callBlock(code, args, how)
	sh.mayCall(b.extra...) // the block comes after the computers, where those have no name
}

func (sh *shell) invokeCommand(b *binding) {
	run := func() { sh.runGiven(b, call{dot: b.isOn("NoNewScope"), input: sh.input}) }
	if b.has("ComputerName", "Session", "HostName") {
		sh.perhaps(run)
	} else {
		run()
	}
}

func (sh *shell) measureCommand(b *binding) {
	sh.collect(func() {
		if sh.input == nil {
			sh.callBlock(b.value("Expression"), nil, call{dot: true})
			return
		}
		sh.eachItem(sh.piped(), func(sh *shell, _ state.Value) { sh.callBlock(b.value("Expression"), nil, call{dot: true}) })
	})
	sh.emit(sh.unknown("the output of Measure-Command"))
}

// apart runs code in another process, which has a copy of this one's state.
func (sh *shell) apart(waits bool, code func(*shell)) {
	run := sh.Detach
	if waits {
		run = sh.Subshell
	}
	place := Dialect{scope: sh.here.scope, script: sh.here.script}
	sh.resume(run(sh.State, func(f *walk.Frame, s *state.State) walk.Outcome { return place.fork(f, s, sh.at, code) }))
}

func (sh *shell) startJob(b *binding) {
	input := sh.input
	sh.apart(false, func(sh *shell) {
		if dir, ok := b.lookup("WorkingDirectory"); ok {
			sh.SetDir(sh.fullPath(dir))
		}
		sh.collect(func() {
			sh.callBlock(b.value("InitializationScript"), nil, call{dot: true})
			sh.runGiven(b, call{input: input})
		})
	})
	sh.emit(sh.unknown("a job"))
}

func (sh *shell) importModule(b *binding) {
	for _, v := range present(b.value("Name")) {
		if file, isScript := sh.findScript(sh.text(v)); isScript {
			switch source, args := sh.ScriptFile(file), positional(present(b.value("ArgumentList"))...); {
			case source == nil:
			case isAmong(path.Ext(file.Suffix()), ".psm1"):
				sh.module(codeIn(source), args)
			default:
				sh.callBlock(codeIn(source), args, call{kind: aScript, dot: true})
			}
		}
	}
}

func (sh *shell) invokeItem(b *binding) {
	for _, it := range sh.items(b) {
		if it.drive == files && it.name.Program() != "" {
			sh.launch(process{program: state.TextOf(sh.Absolute(it.name))})
		}
	}
}

// invokeManagementMethod follows Win32_Process.Create.
func (sh *shell) invokeManagementMethod(b *binding) {
	if sh.lower(b.value("MethodName", "Name")) == "create" && strings.Contains(sh.lower(b.value("ClassName", "Class", "Path")), "win32_process") {
		line := argumentAt(present(b.value("Arguments", "ArgumentList")), 0)
		if line.Kind == state.Map {
			line = sh.property(line, "CommandLine")
		}
		sh.launchLine(line)
	}
	sh.emit(sh.unknown("the result of a method"))
}

// A process is a program that is started with a command line, and not with words.
type process struct {
	program, line, dir state.Value
	environment        state.Value // a table of variables to add
	input, output      state.Value // files
	waits              bool
}

func (sh *shell) startProcess(b *binding) {
	input, _ := b.lookup("RedirectStandardInput")
	output, _ := b.lookup("RedirectStandardOutput")
	sh.launch(process{
		program: b.value("FilePath"), line: b.value("ArgumentList"), dir: b.value("WorkingDirectory"),
		environment: b.value("Environment"), input: input, output: output, waits: b.isOn("Wait"),
	})
	if b.has("PassThru") {
		sh.emit(sh.unknown("the output of Start-Process"))
	}
}

func (sh *shell) launch(p process) {
	program := sh.text(p.program).At(sh.Span)
	if program.Size() == 0 || strings.Contains(program.Prefix(), "://") {
		return // an address, which opens in the browser
	}
	sh.apart(p.waits, func(sh *shell) {
		var redirects []trace.Redirect
		if p.input.Kind == state.Text {
			redirects = append(redirects, trace.Redirect{Mode: trace.Read, Path: sh.pathOf(p.input)})
			sh.Redirect(walk.Stdin, sh.Open(sh.pathOf(p.input), trace.Read))
		}
		if p.output.Kind == state.Text {
			redirects = append(redirects, trace.Redirect{Mode: trace.Write, Path: sh.pathOf(p.output)})
			sh.Redirect(walk.Stdout, sh.Open(sh.pathOf(p.output), trace.Write))
		}
		if sh.text(p.dir).Size() > 0 {
			sh.SetDir(sh.fullPath(p.dir))
		}
		for _, item := range p.environment.Items {
			sh.setenv(trace.Text(item.Key), *item.Value)
		}
		if isOpen(p.environment) {
			sh.setenv(sh.text(p.environment), p.environment)
		}
		line := sh.join(present(p.line), trace.Text(" "))
		sh.start(append([]trace.Word{program}, sh.splitLine(line)...), redirects)
	})
}

// launchByMethod is launch for .NET and COM, which know the directory of the process and not the location.
func (sh *shell) launchByMethod(p process) {
	p.dir = state.TextOf(sh.JoinPath(sh.Get(startKey).Text, sh.pathOf(p.dir)))
	sh.launch(p)
}

// launchLine starts the program that a whole command line names.
func (sh *shell) launchLine(line state.Value) {
	if words := sh.splitLine(sh.text(line)); len(words) > 0 {
		sh.apart(false, func(sh *shell) {
			sh.SetDir(sh.Get(startKey).Text)
			sh.start(words, nil)
		})
	}
}

// quotedEach returns the elements of a list as pieces of a command line, in which each stays one word.
func (sh *shell) quotedEach(list state.Value) (pieces []state.Value) {
	for _, v := range present(list) {
		if !isOpen(v) {
			v = sh.concat(trace.Text(`"`), programs.Replace(sh.text(v), `"`, trace.Text(`\"`)), trace.Text(`"`))
		}
		pieces = append(pieces, v)
	}
	return pieces
}

// startInfo starts what a ProcessStartInfo describes.
func (sh *shell) startInfo(info state.Value) {
	if info.Kind != state.Map {
		sh.launchByMethod(process{program: info})
		return
	}
	field := func(name string) state.Value {
		v, _ := entry(info, name)
		return v
	}
	line := append(present(field("Arguments")), sh.quotedEach(field("ArgumentList"))...)
	p := process{program: field("FileName"), line: sh.listOf(line...), dir: field("WorkingDirectory")}
	for _, name := range [...]string{"Environment", "EnvironmentVariables"} {
		if table := field(name); table.Items != nil || isOpen(table) {
			p.environment = table
		}
	}
	sh.launchByMethod(p)
}
