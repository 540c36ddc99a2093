package powershell

import (
	"slices"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A cmdlet is one whose parameters are known.
type cmdlet struct {
	name       string
	parameters string // as [parametersOf] reads them
	// run does what the cmdlet does. If it is nil, the cmdlet outputs something unknown.
	run func(*shell, *binding)
	// ownsBlocks is set where run deals with script blocks. Any other cmdlet may run them.
	ownsBlocks bool
}

// Groups of parameters that several cmdlets have.
const (
	pathParameters = "Path=0 LiteralPath,PSPath,LP= "
	itemParameters = pathParameters + "Filter= Include= Exclude= Force Credential= UseTransaction,usetx "
	textParameters = itemParameters + "Value=1 PassThru NoNewline Encoding= AsByteStream Stream="
	webParameters  = `Uri=0 OutFile,o= InFile= Method= Body= Form= Headers= ContentType= UseBasicParsing PassThru Resume UserAgent=
		WebSession= SessionVariable,SV= Credential= UseDefaultCredentials Authentication= Token= Certificate= CertificateThumbprint=
		SkipCertificateCheck SkipHeaderValidation SkipHttpErrorCheck SslProtocol= HttpVersion= DisableKeepAlive TransferEncoding=
		ConnectionTimeoutSeconds,TimeoutSec= OperationTimeoutSeconds= MaximumRedirection= MaximumRetryCount= RetryIntervalSec=
		AllowUnencryptedAuthentication AllowInsecureRedirect PreserveAuthorizationOnRedirect PreserveHttpMethodOnRedirect
		CustomMethod,CM= UnixSocket= NoProxy Proxy= ProxyCredential= ProxyUseDefaultCredentials `
	aliasParameters    = "Name=0 Value=1 Description= Option= PassThru Scope= Force"
	variableParameters = "Name=0 Include= Exclude= Scope= "
	jobParameters      = "FilePath= Name= InitializationScript= InputObject= "
)

// cmdletNamed returns a cmdlet by its name in any case, or nil.
func cmdletNamed(name string) *cmdlet {
	for _, group := range [...]func() []cmdlet{itemCmdlets, objectCmdlets, codeCmdlets} {
		all := group()
		if i := slices.IndexFunc(all, func(c cmdlet) bool { return strings.EqualFold(c.name, name) }); i >= 0 {
			return &all[i]
		}
	}
	return nil
}

// Aliases that are the same everywhere, and those of Windows that are programs elsewhere.
const (
	aliases = `?=Where-Object %=ForEach-Object ac=Add-Content cd=Set-Location chdir=Set-Location clc=Clear-Content cli=Clear-Item
		cls=Clear-Host clv=Clear-Variable compare=Compare-Object copy=Copy-Item cpi=Copy-Item cvpa=Convert-Path del=Remove-Item
		dir=Get-ChildItem echo=Write-Output epcsv=Export-Csv erase=Remove-Item fl=Format-List foreach=ForEach-Object ft=Format-Table
		fw=Format-Wide gal=Get-Alias gc=Get-Content gci=Get-ChildItem gcm=Get-Command gi=Get-Item gl=Get-Location gm=Get-Member
		gp=Get-ItemProperty gps=Get-Process group=Group-Object gsv=Get-Service gv=Get-Variable icm=Invoke-Command
		iex=Invoke-Expression ihy=Invoke-History ii=Invoke-Item ipcsv=Import-Csv ipmo=Import-Module irm=Invoke-RestMethod
		iwr=Invoke-WebRequest measure=Measure-Object mi=Move-Item move=Move-Item nal=New-Alias ndr=New-PSDrive ni=New-Item
		nmo=New-Module nv=New-Variable oh=Out-Host popd=Pop-Location pushd=Push-Location pwd=Get-Location rcjb=Receive-Job
		rd=Remove-Item ren=Rename-Item ri=Remove-Item rni=Rename-Item rp=Remove-ItemProperty rv=Remove-Variable rvpa=Resolve-Path
		sajb=Start-Job sal=Set-Alias saps=Start-Process sasv=Start-Service select=Select-Object set=Set-Variable si=Set-Item
		sl=Set-Location sls=Select-String sp=Set-ItemProperty spps=Stop-Process spsv=Stop-Service start=Start-Process
		sv=Set-Variable type=Get-Content where=Where-Object wjb=Wait-Job write=Write-Output md=mkdir`
	windowsAliases = `cat=Get-Content cp=Copy-Item curl=Invoke-WebRequest ls=Get-ChildItem mv=Move-Item rm=Remove-Item
		rmdir=Remove-Item sc=Set-Content sleep=Start-Sleep sort=Sort-Object tee=Tee-Object wget=Invoke-WebRequest mkdir=mkdir`
)

// builtinAlias returns the name that an alias of PowerShell's own stands for, or else the name itself.
func builtinAlias(name string) (full string, alsoProgram bool) {
	for _, list := range [...]string{aliases, windowsAliases} {
		for pair := range strings.FieldsSeq(list) {
			if alias, full, _ := strings.Cut(pair, "="); strings.EqualFold(alias, name) {
				return full, list == windowsAliases
			}
		}
	}
	return name, false
}

// verbs are those that PowerShell approves for the names of cmdlets, and a few of its own.
const verbs = `Add Approve Assert Backup Block Build Checkpoint Clear Close Compare Complete Compress Confirm Connect Convert
	ConvertFrom ConvertTo Copy Debug Deny Deploy Disable Disconnect Dismount Edit Enable Enter Exit Expand Export Find ForEach
	Format Get Grant Group Hide Import Initialize Install Invoke Join Limit Lock Measure Merge Mount Move New Open Optimize Out
	Ping Pop Protect Publish Push Read Receive Redo Register Remove Rename Repair Request Reset Resize Resolve Restart Restore
	Resume Revoke Save Search Select Send Set Show Skip Sort Split Start Step Stop Submit Suspend Switch Sync Tee Test Trace
	Unblock Undo Uninstall Unlock Unprotect Unpublish Unregister Update Use Wait Watch Where Write`

// cmdlet runs a command if its name is that of a cmdlet, and reports whether it is.
func (sh *shell) cmdlet(name trace.Word, args []argument) bool {
	text := name.Prefix()
	if module, bare, found := strings.Cut(text, `\`); found && strings.HasPrefix(strings.ToLower(module), "microsoft.powershell.") {
		text = bare
	}
	verb, noun, found := strings.Cut(text, "-")
	if !strings.EqualFold(text, "mkdir") && (!found || strings.ContainsAny(noun, `-./\`) || !isAmong(verb, verbs)) {
		return false
	}
	c, parameters := cmdletNamed(text), []parameter(nil)
	if c == nil {
		c, parameters = &cmdlet{name: text}, guessParameters(args)
		if isAmong(text, "Write-Host Write-Error Write-Warning Write-Verbose Write-Progress Out-Null Out-Host Start-Sleep Set-StrictMode") {
			c.run = func(*shell, *binding) {}
		}
	} else {
		parameters = withCommon(parametersOf(c.parameters))
	}
	b := sh.bind(parameters, args)
	sh.addDefaults(c.name, parameters, b)
	sh.addInput(c, b)
	sh.Under(sh.record(trace.Text(c.name).At(name.Span), b))
	sh.runCmdlet(c, b)
	return true
}

func (sh *shell) runCmdlet(c *cmdlet, b *binding) {
	given := slices.Clone(b.extra)
	for _, one := range b.bound {
		given = append(given, one.value)
	}
	if !c.ownsBlocks {
		sh.mayCall(given...)
	}
	if sh.input != nil {
		given = append(given, *sh.input)
	}
	output := sh.unknown("the output of "+c.name, given...)
	sh.setCommonVariables(b, output)
	if len(b.extra) > 0 && sh.mayNameVariable(c, given) {
		sh.setenv(sh.Hole("an argument that "+c.name+" cannot be seen to take", trace.Computed), output)
	}
	switch {
	case c.run == nil:
		sh.emit(output)
	case len(b.extra) > 0 || b.has("WhatIf", "Confirm"): // it may refuse its arguments, or only pretend
		sh.perhaps(func() { c.run(sh, b) })
	case b.has("OutVariable"):
		list := sh.collect(func() { c.run(sh, b) })
		if name := state.Marked(sh.text(b.value("OutVariable"))); !strings.HasPrefix(name, "+") {
			sh.setVariable(name, list)
		}
		sh.emit(elements(list)...)
	default:
		c.run(sh, b)
	}
}

// mayNameVariable reports whether a cmdlet that writes items is given one of the Env: drive.
func (sh *shell) mayNameVariable(c *cmdlet, given []state.Value) bool {
	return isAmong(c.name, "Set-Item New-Item Copy-Item Move-Item Rename-Item Set-Content Add-Content") &&
		slices.ContainsFunc(given, func(v state.Value) bool { return v.Kind == state.Text && sh.itemAt(v.Text).drive == environ })
}

// guessParameters returns those that a cmdlet seems to have, by how it is called.
func guessParameters(args []argument) (parameters []parameter) {
	for i, arg := range args {
		if arg.name == "" {
			continue
		}
		p, isCommon := resolve(withCommon(nil), arg.parameterName())
		if !isCommon || len(arg.parameterName()) < len("ea") {
			p = parameter{names: arg.parameterName(), position: unplaced, isSwitch: !arg.hasValue() && (i+1 == len(args) || args[i+1].name != "")}
		}
		parameters = append(parameters, p)
	}
	return parameters
}

// addDefaults binds what $PSDefaultParameterValues holds for a cmdlet.
func (sh *shell) addDefaults(name string, parameters []parameter, b *binding) {
	defaults := sh.lookup(state.Scoped, "psdefaultparametervalues")
	if isOpen(defaults) {
		b.unsure = &defaults
	}
	for _, item := range defaults.Items {
		pattern, written, _ := strings.Cut(item.Key, ":")
		if p, ok := resolve(parameters, written); ok && !b.has(p.name()) && sh.like(name, pattern, false) != no {
			b.bound = append(b.bound, bound{p, *item.Value, sh.Span})
		}
	}
}

// addInput binds what is piped to a cmdlet that takes items, and lets
// -InputObject stand for a pipe.
func (sh *shell) addInput(c *cmdlet, b *binding) {
	if object, ok := b.lookup("InputObject"); ok && sh.input == nil && c.name != "Write-Output" {
		sh.input = new(sh.listOf(object))
	}
	takesItems := strings.HasPrefix(c.parameters, pathParameters) && !b.has("Path", "LiteralPath", "Name")
	if sh.input != nil && takesItems {
		b.bound = append(b.bound, bound{parameter{names: "Path"}, *sh.input, sh.Span})
		sh.input = nil
	}
}

// record traces a cmdlet in the form that [trace.Command] describes.
func (sh *shell) record(name trace.Word, b *binding) *trace.Command {
	words := []trace.Word{name}
	var parameters []trace.Parameter
	for _, one := range append(slices.Clip(b.bound), bound{value: sh.listOf(b.extra...), span: sh.Span}) {
		p := trace.Parameter{Name: one.name()}
		if one.isSwitch && truthOf(one.value) == no || p.Name == "" && len(b.extra) == 0 {
			continue
		}
		if p.Name != "" {
			words = append(words, trace.Text("-"+p.Name).At(one.span))
		}
		for _, v := range present(one.value) {
			if !one.isSwitch {
				p.Values = append(p.Values, sh.shown(p.Name, v).At(one.span))
			}
		}
		words, parameters = append(words, p.Values...), append(parameters, p)
	}
	if sh.input != nil {
		sh.Redirect(walk.Stdin, state.TextOf(sh.asLines(elements(*sh.input))))
	}
	command := sh.Record(words, sh.redirects)
	command.Parameters = parameters
	return command
}

// shown returns an argument of a cmdlet as the trace has it.
func (sh *shell) shown(parameter string, v state.Value) trace.Word {
	switch {
	case v.Kind == state.Code:
		return trace.Text("{…}")
	case v.Kind == state.Map && sourceOf(v) != trace.Download:
		return trace.Text("@{…}")
	case isAmong(parameter, "Path LiteralPath FilePath Destination DestinationPath OutFile"):
		word := sh.itemAt(sh.text(v)).spelled()
		if word = splitting(word, isOpen(v)); parameter == "Path" && hasWildcard(word) {
			word.Pattern = strings.ReplaceAll(word.String(), "…", "*")
		} else {
			word.Pattern = v.Text.Pattern
		}
		return word
	case v.Kind == state.Text:
		return v.Text
	}
	return sh.text(v)
}
