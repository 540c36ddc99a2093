package powershell

import (
	"path"
	"strings"

	"curfew/expand/host"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// A drive says what kind of thing a path leads to.
type drive string

const (
	files     drive = ""
	variables drive = "Variable:"
	functions drive = "Function:"
	aliasList drive = "Alias:"
	environ   drive = "Env:"
	elsewhere drive = "?" // the registry, or certificates
)

// An item is what a path leads to.
type item struct {
	drive drive
	name  trace.Word
}

func (it item) spelled() trace.Word {
	if it.drive == files || it.drive == elsewhere {
		return it.name
	}
	return trace.Concat(trace.Text(string(it.drive)), it.name)
}

// driveKey holds the drive of the present location, where that is not among the files.
var driveKey = state.Key{Space: state.Own, Name: "drive"}

// mappedKey holds the path that a drive from New-PSDrive stands for.
func mappedKey(name string) state.Key {
	return state.Key{Space: state.Own, Name: "drive " + strings.ToLower(name)}
}

func driveNamed(name string) (d drive, ok bool) {
	switch strings.ToLower(name) {
	case "env", "environment":
		return environ, true
	case "variable":
		return variables, true
	case "function":
		return functions, true
	case "alias":
		return aliasList, true
	case "hklm", "hkcu", "registry", "cert", "certificate", "wsman":
		return elsewhere, true
	}
	return files, strings.EqualFold(name, "filesystem")
}

func (sh *shell) itemAt(written trace.Word) item {
	name := programs.Replace(written, `\`, trace.Text("/"))
	name, _ = cutPrefix(name, "Microsoft.PowerShell.Core/")
	if prefix, rest, found := name.Cut(":"); found {
		if mapped := sh.Get(mappedKey(prefix)); mapped.Kind == state.Text {
			name = trace.Concat(mapped.Text, trace.Text("/"), rest)
		}
	}
	prefix, rest, found := name.Cut(":")
	d, isDrive := driveNamed(prefix)
	switch {
	case found && d == elsewhere:
		return item{d, name}
	case isDrive:
		name, _ = cutPrefix(rest, ":")
	case !found && !host.IsAbs(name.Prefix()) && !strings.HasPrefix(name.Prefix(), "~"):
		d = drive(sh.Get(driveKey).Text.Prefix())
	}
	if d == files {
		return item{d, sh.withHome(name)}
	}
	if name.Is(".") {
		return item{drive: d}
	}
	name, _ = cutPrefix(name, "./")
	return item{d, name.Skip(len(name.Prefix()) - len(strings.TrimLeft(name.Prefix(), "/")))}
}

func (sh *shell) withHome(name trace.Word) trace.Word {
	if text := name.Prefix(); name.Is("~") || strings.HasPrefix(text, "~/") || strings.HasPrefix(text, `~\`) {
		return trace.Concat(sh.text(sh.variable("HOME", sh.at)), name.Skip(1))
	}
	return name
}

// pathOf returns a value as the path of a file.
func (sh *shell) pathOf(v state.Value) trace.Word {
	return sh.withHome(programs.Replace(sh.text(v), `\`, trace.Text("/")))
}

func (sh *shell) fullPath(v state.Value) trace.Word {
	return sh.JoinPath(sh.LogicalDir(), sh.pathOf(v))
}

func hasWildcard(name trace.Word) bool { return strings.ContainsAny(name.String(), "*?[") }

// items returns what a cmdlet's Path or LiteralPath names. Wildcards become holes.
func (sh *shell) items(b *binding) (items []item) {
	for _, v := range present(b.value("Path", "LiteralPath", "FilePath")) {
		if own, isItem := entry(v, "PSPath"); isItem {
			v = own
		}
		it := sh.itemAt(sh.text(v))
		if at := strings.IndexAny(it.name.Prefix(), "*?["); at >= 0 && !b.has("LiteralPath") {
			pattern := it.name.String()
			it.name = trace.Concat(trace.Text(it.name.Prefix()[:at]), sh.Hole("a name that matches "+pattern, trace.Computed))
			it.name.Pattern = pattern
		}
		items = append(items, it)
	}
	return items
}

// joinPath joins paths as Join-Path does, by their text.
func (sh *shell) joinPath(dir trace.Word, names ...state.Value) trace.Word {
	for _, v := range names {
		name := sh.text(v)
		name = name.Skip(len(name.Prefix()) - len(strings.TrimLeft(name.Prefix(), `/\`)))
		if !strings.HasSuffix(dir.Suffix(), "/") && !strings.HasSuffix(dir.Suffix(), `\`) {
			dir = trace.Concat(dir, trace.Text("/"))
		}
		dir = sh.concat(dir, name).Text
	}
	return programs.Replace(dir, `\`, trace.Text("/"))
}

// partOfPath returns the parent, the leaf, its stem or its extension.
func (sh *shell) partOfPath(v state.Value, part string) state.Value {
	whole := programs.Replace(sh.text(v), `\`, trace.Text("/"))
	tail := strings.TrimRight(whole.Suffix(), "/")
	at := strings.LastIndexByte(tail, '/')
	if at < 0 && whole.Hole() != nil || tail == "" {
		return state.TextOf(sh.text(sh.unknown("a part of a path", v)))
	}
	switch leaf := tail[at+1:]; part {
	case "Leaf":
		return textOf(leaf)
	case "LeafBase":
		return textOf(strings.TrimSuffix(leaf, path.Ext(leaf)))
	case "Extension":
		return textOf(path.Ext(leaf))
	}
	if whole.Hole() == nil && at >= 0 {
		return textOf(host.Parent(tail))
	}
	var parent trace.Builder
	for text, hole := range whole.Pieces() {
		if hole == nil {
			parent.AddText(text[:max(at, 0)])
		} else {
			parent.AddText(text)
			parent.AddHole(hole)
		}
	}
	return state.TextOf(parent.Word())
}

func (sh *shell) splitPath(b *binding) {
	part := "Parent"
	for _, name := range [...]string{"Leaf", "LeafBase", "Extension"} {
		if b.isOn(name) {
			part = name
		}
	}
	for _, v := range present(b.value("Path", "LiteralPath")) {
		if b.has("Qualifier", "NoQualifier", "IsAbsolute", "Resolve") || isAmong(sh.lower(v), ". ..") {
			sh.emit(sh.unknown("the output of Split-Path", v))
		} else {
			sh.emit(sh.partOfPath(v, part))
		}
	}
}

func (sh *shell) joinPaths(b *binding) {
	dirs := b.value("Path")
	if sh.input != nil {
		dirs = *sh.input
	}
	for _, dir := range elements(dirs) {
		joined := sh.joinPath(sh.text(dir), append(elements(b.value("ChildPath")), present(b.value("AdditionalChildPath"))...)...)
		if b.has("Resolve") {
			joined = sh.fullPath(state.TextOf(joined))
		}
		sh.emit(state.TextOf(joined))
	}
}

// Where PowerShell keeps the locations that it may go back to.
var previousKey = state.Key{Space: state.Own, Name: "previous"}

func (sh *shell) stackKey(b *binding) state.Key {
	return state.Key{Space: state.Own, Name: "stack " + sh.lower(b.value("StackName"))}
}

// location returns the present location as a path that leads back to it.
func (sh *shell) location() state.Value {
	if d := sh.Get(driveKey).Text; d.Size() > 0 {
		return state.TextOf(d)
	}
	return flagged(sh.LogicalDir(), located)
}

func (sh *shell) setLocation(b *binding) {
	switch to := sh.lower(b.value("Path", "LiteralPath")); {
	case b.has("StackName") && to == "":
		sh.Set(sh.stackKey(new(binding)), sh.unknown("a location from another stack"))
	case to == "":
		// Windows PowerShell stays where it is.
		sh.perhaps(func() { sh.goTo(sh.itemAt(trace.Text("~"))) })
	case to == "-" && sh.get(previousKey).Kind == state.Text:
		sh.goTo(sh.itemAt(sh.text(sh.get(previousKey))))
		sh.Set(previousKey, sh.unknown("an earlier location"))
	case to == "-", to == "+":
		sh.LoseDir("an earlier location")
	default:
		sh.goToAny(sh.items(b))
	}
	sh.passLocation(b)
}

func (sh *shell) passLocation(b *binding) {
	if b.has("PassThru") {
		sh.emit(sh.location())
	}
}

// goToAny goes to what a cmdlet's Path names. A list of paths is an error.
func (sh *shell) goToAny(items []item) {
	if len(items) == 0 {
		return
	}
	to := items[0]
	if pattern := to.name.Pattern; to.drive == files && pattern != "" && !strings.Contains(pattern, "…") {
		if found := sh.matches(pattern); len(found) == 1 {
			to.name = trace.Text(found[0])
		}
	}
	sh.when(surely(len(items) == 1), func() { sh.goTo(to) })
}

// goTo changes the location. A directory that does not exist may be made by
// then, so both outcomes count.
func (sh *shell) goTo(to item) {
	before := sh.State
	sh.Set(previousKey, sh.location())
	if to.drive != files {
		sh.Set(driveKey, textOf(string(to.drive)))
		return
	}
	dir := sh.JoinPath(sh.LogicalDir(), to.name)
	if text, _ := to.name.Known(); len(text) == len("C:") && text[1] == ':' {
		dir = sh.Hole("the directory last used on "+text, trace.Inherited)
	}
	sh.Set(driveKey)
	if sh.SetDir(sh.InAnyCase(dir)); sh.Kind(dir) != host.Dir {
		sh.refused = before
	}
}

// changesDrive runs the functions cd.., cd\ and C:, and reports whether a name is one.
func (sh *shell) changesDrive(name string) bool {
	switch {
	case isAmong(name, `cd.. cd\ cd~`):
		name = name[len("cd"):]
	case len(name) != len("C:") || name[1] != ':':
		return false
	}
	return sh.cmdlet(trace.Text("Set-Location").At(sh.Span), []argument{{value: textOf(name), span: sh.Span}})
}

func (sh *shell) pushLocation(b *binding) {
	key, from := sh.stackKey(b), sh.location()
	sh.goToAny(sh.items(b))
	stack := sh.get(key)
	if stack.Kind == state.Inherited {
		stack = sh.listOf()
	}
	sh.Set(key, sh.listOf(append(elements(stack), from)...))
	sh.passLocation(b)
}

func (sh *shell) popLocation(b *binding) {
	key := sh.stackKey(b)
	stack := sh.get(key)
	if values := elements(stack); stack.Kind != state.Inherited && len(values) > 0 {
		last := len(values) - 1
		sh.goTo(sh.itemAt(sh.text(values[last])))
		if sh.refused = nil; !isOpen(values[last]) {
			sh.Set(key, sh.listOf(values[:last]...))
		}
	}
	sh.passLocation(b)
}

func (sh *shell) newDrive(b *binding) {
	root := sh.fullPath(b.value("Root"))
	if d, _ := driveNamed(sh.lower(b.value("PSProvider"))); d != files {
		root = trace.Text(string(d))
	}
	sh.Set(mappedKey(sh.lower(b.value("Name"))), state.TextOf(root))
	sh.emit(sh.unknown("the output of New-PSDrive"))
}
