package powershell

import (
	"slices"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// itemCmdlets are those that work on files, on the other drives, and on paths.
func itemCmdlets() []cmdlet {
	const locationParameters = pathParameters + "PassThru StackName= UseTransaction,usetx"
	const newParameters = "Path=0 Name= Value,Target= Force Credential= UseTransaction,usetx"
	return []cmdlet{
		{name: "Set-Location", parameters: locationParameters, run: (*shell).setLocation},
		{name: "Push-Location", parameters: locationParameters, run: (*shell).pushLocation},
		{name: "Pop-Location", parameters: "PassThru StackName= UseTransaction,usetx", run: (*shell).popLocation},
		{name: "Get-Location", parameters: "PSProvider= PSDrive= Stack StackName=", run: func(sh *shell, _ *binding) { sh.emit(sh.location()) }},
		{name: "New-PSDrive", parameters: "Name=0 PSProvider=1 Root=2 Description= Scope= Persist Credential=", run: (*shell).newDrive},
		{name: "Join-Path", parameters: "Path,PSPath=0 ChildPath=1 AdditionalChildPath=2* Resolve Credential=", run: (*shell).joinPaths},
		{name: "Split-Path", parameters: pathParameters + "Qualifier NoQualifier Parent Leaf LeafBase Extension Resolve IsAbsolute Credential=", run: (*shell).splitPath},
		{name: "Resolve-Path", parameters: pathParameters + "Relative RelativeBasePath= Force Credential=", run: (*shell).getItem},
		{name: "Convert-Path", parameters: pathParameters + "Force", run: (*shell).getItem},
		{name: "Get-Item", parameters: itemParameters + "Stream=", run: (*shell).getItem},
		{name: "Get-ChildItem", run: (*shell).getChildItem, parameters: pathParameters + `Filter=1 Include= Exclude= Recurse,s,r Depth= Force Name
			Attributes= FollowSymlink Directory,ad File,af Hidden,ah,h ReadOnly,ar System,as UseTransaction,usetx`},
		{name: "Get-Content", run: (*shell).getContent, parameters: itemParameters + `ReadCount= TotalCount,First,Head= Tail,Last= Delimiter=
			Wait Raw Encoding= AsByteStream Stream=`},
		{name: "Set-Content", parameters: textParameters, run: func(sh *shell, b *binding) { sh.write(b, trace.Write) }, ownsBlocks: true},
		{name: "Add-Content", parameters: textParameters, run: func(sh *shell, b *binding) { sh.write(b, trace.Append) }},
		{name: "Clear-Content", parameters: itemParameters + "Stream=", run: func(sh *shell, b *binding) { sh.write(b, trace.Write) }},
		{name: "Out-File", run: (*shell).outFile, parameters: `FilePath,Path=0 LiteralPath,PSPath,LP= Encoding=1 Append Force
			NoClobber,NoOverwrite Width= NoNewline InputObject=`},
		{name: "Tee-Object", parameters: "FilePath,Path=0 LiteralPath,PSPath,LP= Append Encoding= Variable= InputObject=", run: (*shell).tee},
		{name: "Set-Item", parameters: itemParameters + "Value=1 PassThru Options=", run: (*shell).setItem, ownsBlocks: true},
		{name: "New-Item", parameters: newParameters + " ItemType,Type= Options=", run: (*shell).newItem, ownsBlocks: true},
		{name: "mkdir", parameters: newParameters, run: (*shell).makeDirectory},
		{name: "Clear-Item", parameters: itemParameters, run: (*shell).removeItem},
		{name: "Remove-Item", parameters: itemParameters + "Recurse Stream=", run: (*shell).removeItem},
		{name: "Copy-Item", parameters: itemParameters + "Destination=1 Container Recurse PassThru FromSession= ToSession=", run: (*shell).copyItem},
		{name: "Move-Item", parameters: itemParameters + "Destination=1 PassThru", run: (*shell).moveItem},
		{name: "Rename-Item", parameters: pathParameters + "NewName=1 Force PassThru Credential= UseTransaction,usetx", run: (*shell).moveItem},
		{name: "Set-ItemProperty", parameters: itemParameters + "Name,PSProperty=1 Value=2 InputObject= PassThru Type="},
		{name: "Expand-Archive", parameters: "Path=0 LiteralPath,PSPath= DestinationPath=1 Force PassThru"},
		{name: "Invoke-WebRequest", parameters: webParameters, run: (*shell).download},
		{name: "Invoke-RestMethod", run: (*shell).download, parameters: webParameters + `FollowRelLink,FL MaximumFollowRelLink,ML=
			ResponseHeadersVariable,RHV= StatusCodeVariable=`},
		{name: "Start-BitsTransfer", parameters: "Source=0 Destination=1 Asynchronous Priority= DisplayName= Description= TransferType=", run: (*shell).download},
	}
}

func (d drive) space() state.Space {
	switch d {
	case functions:
		return state.Function
	case aliasList:
		return state.Alias
	default:
		return state.Scoped
	}
}

// content returns what an item holds.
func (sh *shell) content(it item) state.Value {
	name, isKnown := it.name.Known()
	switch {
	case it.drive == environ:
		return sh.getenv(it.name)
	case it.drive == files:
		return unwrapped(sh.listOf(lines(sh.ReadFile(it.name))...))
	case it.drive == elsewhere || !isKnown:
	case it.drive == variables && !strings.Contains(name, ":"):
		return sh.variable(name, sh.at)
	default:
		if v := sh.lookup(it.drive.space(), name); v.Kind != state.Inherited {
			return v
		}
	}
	return sh.unknown("what " + it.spelled().String() + " holds")
}

func (sh *shell) setContent(it item, v state.Value) {
	name, isKnown := it.name.Known()
	switch {
	case it.drive == environ:
		sh.setenv(it.name, v)
	case it.drive == files:
		sh.WriteFile(it.name, sh.asLines(elements(v)), trace.Write)
	case it.drive == elsewhere:
	case !isKnown:
		sh.putUnknown(it.drive.space(), it.name)
	case it.drive == functions && v.Kind != state.Unset:
		sh.define(name, sh.compile(v))
	case it.drive == variables:
		sh.assign(name, v)
	default:
		sh.put(it.drive.space(), name, v)
	}
}

// given returns what a cmdlet is to store: its Value, or else its input.
func (sh *shell) given(b *binding) state.Value {
	if sh.input != nil && !b.has("Value") {
		return unwrapped(*sh.input)
	}
	return b.value("Value")
}

func (sh *shell) write(b *binding, mode trace.RedirectMode) {
	v := sh.given(b)
	for _, it := range sh.items(b) {
		switch {
		case it.drive != files && mode == trace.Append:
			sh.setContent(it, sh.unknown("a value that is added to", v))
		case it.drive != files:
			sh.setContent(it, v)
		case b.isOn("NoNewline"):
			sh.WriteFile(it.name, sh.join(elements(v), trace.Word{}), mode)
		default:
			sh.WriteFile(it.name, sh.asLines(elements(v)), mode)
		}
	}
	if b.has("PassThru") {
		sh.emit(elements(v)...)
	}
}

func (sh *shell) outFile(b *binding) {
	if b.isOn("Append") {
		sh.write(b, trace.Append)
	} else {
		sh.write(b, trace.Write)
	}
}

func (sh *shell) tee(b *binding) {
	sh.outFile(b)
	sh.setCommonVariables(b, sh.given(b))
	sh.emit(sh.piped()...)
}

func (sh *shell) setItem(b *binding) {
	for _, it := range sh.items(b) {
		// Files have no value to set, so a path that is not known may well be a variable's.
		if it.drive == files && it.name.Prefix() == "" {
			it.drive = environ
		}
		if it.drive != files {
			sh.setContent(it, sh.given(b))
		}
	}
}

// newItems returns what New-Item is to make, from its Path and its Name.
func (sh *shell) newItems(b *binding) []item {
	items, name := sh.items(b), b.value("Name")
	if len(items) == 0 {
		items = []item{sh.itemAt(trace.Text("."))}
	}
	for i, it := range items {
		switch {
		case it.drive != files && it.name.Size() == 0 && name.Kind == state.Unset:
			items[i].name = sh.Hole("a name that cannot be told", trace.Computed)
		case name.Kind == state.Unset:
		case it.drive == files:
			items[i].name = sh.joinPath(it.name, name)
		case it.name.Size() == 0:
			items[i].name = sh.text(name)
		}
	}
	return items
}

func (sh *shell) newItem(b *binding) {
	kind := sh.lower(b.value("ItemType"))
	if strings.HasPrefix(kind, "d") {
		sh.makeDirectory(b)
		return
	}
	for _, it := range sh.newItems(b) {
		switch v := sh.given(b); {
		case it.drive != files:
			sh.when(surely(b.isOn("Force") || !sh.lineHasMade(it)), func() { sh.setContent(it, v) })
		case kind != "" && kind[0] != 'f':
			sh.Link(it.name, sh.pathOf(v))
		case b.has("Force") || sh.Kind(it.name) == host.Missing:
			sh.WriteFile(it.name, sh.text(v), trace.Write)
		}
		sh.emit(flagged(sh.fullPath(state.TextOf(it.name)), located))
	}
}

// lineHasMade reports whether the line has given an item outside the files a value.
func (sh *shell) lineHasMade(it item) bool {
	key := scopedKey(it.drive.space(), sh.here.scope, strings.ToLower(it.name.String()))
	if it.drive == environ {
		key = sh.environmentKey(it.name.String())
	}
	return slices.ContainsFunc(sh.State.Get(key), func(v state.Value) bool { return v.Kind != state.Inherited && v.Kind != state.Unset })
}

func (sh *shell) makeDirectory(b *binding) {
	for _, it := range sh.newItems(b) {
		if it.drive == files {
			sh.MakeDir(it.name)
		}
		sh.emit(flagged(sh.fullPath(state.TextOf(it.name)), located))
	}
}

func (sh *shell) removeItem(b *binding) {
	for _, it := range sh.items(b) {
		if !b.has("Filter", "Include", "Exclude") && (it.drive != files || b.isOn("Recurse") || sh.Kind(it.name) == host.File) {
			sh.remove(it)
		}
	}
}

func (sh *shell) remove(it item) {
	switch name, isKnown := it.name.Known(); {
	case it.drive == files:
		sh.Remove(it.name)
	case it.drive == environ:
		sh.setenv(it.name, null)
	case it.drive == elsewhere:
	case isKnown:
		sh.forget(it.drive.space(), name)
	default:
		for name := range sh.State.All(it.drive.space(), "") {
			sh.Add(state.Key{Space: it.drive.space(), Name: name}, state.Value{})
		}
	}
}

// forget removes a name from the nearest scope that has it. One from before the line is hidden.
func (sh *shell) forget(space state.Space, name string) {
	key, v := sh.find(space, name)
	if space == state.Scoped {
		sh.Set(state.Key{Space: state.Own, Name: key.Name}) // its type goes with it
	}
	if v.Kind == state.Inherited || strings.HasPrefix(key.Name, "0:") {
		sh.Set(key, null)
	} else {
		sh.Set(key)
	}
}

func (sh *shell) copyItem(b *binding) {
	for _, from := range sh.items(b) {
		sh.copy(from, sh.target(from, b))
	}
}

func (sh *shell) moveItem(b *binding) {
	for _, from := range sh.items(b) {
		to := sh.target(from, b)
		// Of the drives, only that of the files is sure to move things.
		sh.when(surely(from.drive == files || b.has("NewName")), func() {
			if sh.copy(from, to); !sh.RealPath(from.name).Equal(sh.RealPath(to.name)) && (from.drive != files || sh.Kind(from.name) == host.File) {
				sh.remove(from)
			}
		})
	}
}

// target returns the item that a copy, a move or a renaming makes.
func (sh *shell) target(from item, b *binding) item {
	written := b.value("Destination", "NewName")
	to := sh.itemAt(sh.text(written))
	switch {
	case written.Kind == state.Code:
		return item{from.drive, sh.Hole("a name that a script block gives", trace.Computed)}
	case from.drive != files && to.drive == files:
		to.drive = from.drive
	case from.drive != files:
	case b.has("NewName"):
		to.name = sh.JoinPath(sh.partOfPath(state.TextOf(sh.Absolute(from.name)), "Parent").Text, to.name)
	case to.name.Size() == 0 || sh.Kind(to.name) == host.Dir:
		to.name = sh.joinPath(sh.Absolute(to.name), sh.partOfPath(state.TextOf(from.name), "Leaf"))
	}
	return to
}

func (sh *shell) copy(from, to item) {
	switch {
	case from.drive != files:
		v := sh.content(from)
		if v.Kind != state.Unset {
			sh.setContent(to, v)
		}
	case sh.Kind(from.name) == host.Dir:
		sh.MakeDir(to.name)
	case from.name.Hole() != nil && from.name.Program() != "":
		sh.Link(to.name, from.name) // all that is known of it is which program it is
	default:
		sh.WriteFile(to.name, sh.ReadFile(from.name), trace.Write)
	}
}
