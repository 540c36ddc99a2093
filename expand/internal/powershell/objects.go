package powershell

import (
	"slices"
	"strconv"
	"strings"

	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// objectCmdlets are those that pass objects on, and those that keep names.
func objectCmdlets() []cmdlet {
	const setParameters = "Value=1 Description= Option= Force Visibility= PassThru"
	return []cmdlet{
		{name: "Write-Output", parameters: "InputObject=0* NoEnumerate", run: (*shell).writeOutput, ownsBlocks: true},
		{name: "Out-String", parameters: "Stream Width= NoNewline InputObject=", run: (*shell).outString},
		{name: "ForEach-Object", run: (*shell).forEachObject, ownsBlocks: true, parameters: `Process=0 Begin= End= RemainingScripts=*
			MemberName= ArgumentList,Args= Parallel= ThrottleLimit= TimeoutSeconds= AsJob UseNewRunspace InputObject=`},
		{name: "Where-Object", run: (*shell).whereObject, ownsBlocks: true, parameters: `FilterScript=0 Property= Value=1 InputObject=
			EQ,IEQ CEQ NE,INE CNE GT,IGT CGT LT,ILT CLT GE,IGE CGE LE,ILE CLE Like,ILike CLike NotLike,INotLike CNotLike Match,IMatch
			CMatch NotMatch,INotMatch CNotMatch Contains,IContains CContains NotContains,INotContains CNotContains In,IIn CIn
			NotIn,INotIn CNotIn Is IsNot Not`},
		{name: "Select-Object", run: (*shell).selectObject, parameters: `Property=0 ExcludeProperty= ExpandProperty= Unique
			CaseInsensitive Last= First= Skip= SkipLast= Wait Index= SkipIndex= InputObject=`},
		{name: "Sort-Object", parameters: "Property=0 Descending Unique Stable Top= Bottom= Culture= CaseSensitive InputObject=", run: (*shell).sortObject},
		{name: "New-Object", parameters: "TypeName=0 ArgumentList,Args=1 ComObject= Strict Property=", run: (*shell).newObject},
		{name: "Add-Member", run: (*shell).addMember, ownsBlocks: true, parameters: `MemberType,Type=0 Name=1 Value=2 SecondValue=3
			NotePropertyName= NotePropertyValue= NotePropertyMembers= TypeName= Force PassThru InputObject=`},
		{name: "Get-Command", run: (*shell).getCommand, parameters: `Name=0 Verb= Noun= Module,PSSnapin= CommandType,Type= TotalCount=
			Syntax All ListImported ParameterName= ParameterType= ShowCommandInfo`},
		{name: "Set-Alias", parameters: aliasParameters, run: (*shell).setAlias},
		{name: "New-Alias", parameters: aliasParameters, run: (*shell).newAlias},
		{name: "Remove-Alias", parameters: "Name=0 Scope= Force", run: func(sh *shell, b *binding) { sh.eachName(b, aliasList, sh.remove) }},
		{name: "Set-Variable", parameters: variableParameters + setParameters + " Append", run: (*shell).setVariables, ownsBlocks: true},
		{name: "New-Variable", parameters: "Name=0 Scope= " + setParameters, run: (*shell).newVariable, ownsBlocks: true},
		{name: "Clear-Variable", parameters: variableParameters + "Force PassThru", run: (*shell).setVariables},
		{name: "Remove-Variable", parameters: variableParameters + "Force", run: func(sh *shell, b *binding) { sh.eachName(b, variables, sh.remove) }},
		{name: "Get-Variable", parameters: variableParameters + "ValueOnly", run: (*shell).getVariable},
	}
}

// piped returns the objects that a cmdlet is handed.
func (sh *shell) piped() []state.Value {
	if sh.input == nil {
		return nil
	}
	return elements(*sh.input)
}

func (sh *shell) writeOutput(b *binding) {
	if v, ok := b.lookup("InputObject"); ok && b.isOn("NoEnumerate") {
		sh.emit(v)
	} else if ok {
		sh.emit(elements(v)...)
	}
	sh.emit(sh.piped()...)
}

func (sh *shell) outString(b *binding) {
	switch text := sh.asLines(sh.piped()); {
	case b.isOn("Stream"):
		sh.emit(lines(text)...)
	case b.isOn("NoNewline"):
		sh.emit(state.TextOf(sh.join(sh.piped(), trace.Word{})))
	default:
		sh.emit(state.TextOf(text))
	}
}

func (sh *shell) forEachObject(b *binding) {
	values := sh.piped()
	if sh.input == nil {
		values = []state.Value{null}
	}
	if code, ok := b.lookup("Parallel"); ok {
		sh.perhaps(func() { sh.eachItem(values, func(sh *shell, _ state.Value) { sh.callBlock(code, nil, call{}) }) })
		return
	}
	blocks := append(present(b.value("Process", "MemberName")), present(b.value("RemainingScripts"))...)
	if len(blocks) > 0 && blocks[0].Kind == state.Text && !isOpen(blocks[0]) {
		args := slices.Concat(blocks[1:], present(b.value("ArgumentList")))
		sh.eachItem(values, func(sh *shell, v state.Value) { sh.emit(present(sh.anyMember(v, blocks[0], args))...) })
		return
	}
	begin, _ := b.lookup("Begin")
	end, _ := b.lookup("End")
	if !b.has("Begin") && len(blocks) > 1 {
		begin, blocks = blocks[0], blocks[1:]
	}
	if last := len(blocks) - 1; !b.has("End") && last > 0 {
		end, blocks = blocks[last], blocks[:last]
	}
	sh.callBlock(begin, nil, call{dot: true})
	sh.eachItem(values, func(sh *shell, _ state.Value) {
		for _, code := range blocks {
			sh.callBlock(code, nil, call{dot: true})
		}
	})
	sh.callBlock(end, nil, call{dot: true})
}

func (sh *shell) whereObject(b *binding) {
	test := b.value("FilterScript", "Property")
	name, isProperty := known(test)
	at := slices.IndexFunc(b.bound, func(one bound) bool { return one.isSwitch && !one.common })
	if !isProperty || at < 0 || !b.has("Value") {
		sh.filter(sh.piped(), passes(test))
		return
	}
	sh.filter(sh.piped(), func(sh *shell, v state.Value) truth {
		return truthOf(sh.operate(sh.property(v, name), "-"+strings.ToLower(b.bound[at].name()), b.value("Value")))
	})
}

// A predicate tests an object, while $_ is set to it.
type predicate func(*shell, state.Value) truth

// passes returns a script block as a predicate.
func passes(test state.Value) predicate {
	return func(sh *shell, _ state.Value) truth {
		if test.Kind != state.Code && !isOpen(test) {
			return maybe
		}
		return truthOf(sh.result(test, nil, call{dot: true}))
	}
}

// filter outputs the values that may pass a test.
func (sh *shell) filter(values []state.Value, test predicate) {
	open := slices.ContainsFunc(values, isOpen)
	sh.eachItem(values, func(sh *shell, v state.Value) {
		if passed := test(sh, v); !open {
			sh.when(passed, func() { sh.emit(v) })
		}
	})
	if open {
		sh.emit(sh.someOf(values, "Where-Object")...)
	}
}

// someOf returns what stands for any choice among some values, in any order.
// Files that are picked from a listing no longer make up all that its pattern matches.
func (sh *shell) someOf(values []state.Value, by string) []state.Value {
	if len(values) == 1 && values[0].Flags&alike != 0 {
		if dir, _, recursive := strings.Cut(values[0].Text.Pattern, "/**/"); recursive {
			values[0].Text.Pattern = dir + "/**/…"
		} else {
			values[0].Text.Pattern = ""
		}
		return values
	}
	return []state.Value{sh.unknown("what "+by+" picks", values...)}
}

func (sh *shell) selectObject(b *binding) {
	values := sh.piped()
	for _, name := range [...]string{"Skip", "SkipLast", "First", "Last"} {
		n, ok := integer(b.value(name))
		switch n = min(n, len(values)); {
		case !b.has(name):
		case name == "First" && n == 1 && values[0].Flags&located != 0 && !isOpen(values[0]):
			values = values[:1]
		case !ok || n < 0 || slices.ContainsFunc(values, isOpen) || b.has("Last") && b.has("First", "Skip"):
			values = sh.someOf(values, "Select-Object")
		case name == "Skip":
			values = values[n:]
		case name == "SkipLast":
			values = values[:len(values)-n]
		case name == "First":
			values = values[:n]
		default:
			values = values[len(values)-n:]
		}
	}
	if property, ok := b.lookup("ExpandProperty"); ok {
		values = present(sh.property(sh.listOf(values...), sh.text(property).String()))
	}
	if b.has("Property", "ExcludeProperty", "Index", "SkipIndex", "Unique") {
		values = sh.someOf(values, "Select-Object")
	}
	sh.emit(values...)
}

func (sh *shell) sortObject(b *binding) {
	values := sh.piped()
	// How other characters sort depends on the culture.
	isSimple := func(v state.Value) bool {
		text, ok := known(v)
		return ok && v.Flags == 0 && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
	}
	if len(b.bound) > 0 || slices.ContainsFunc(values, func(v state.Value) bool { return !isSimple(v) }) {
		sh.emit(sh.someOf(values, "Sort-Object")...)
		return
	}
	slices.SortFunc(values, func(a, b state.Value) int { return strings.Compare(a.Text.Prefix(), b.Text.Prefix()) })
	sh.emit(values...)
}

func (sh *shell) newObject(b *binding) {
	object := sh.construct(typeName(sh.lower(b.value("TypeName", "ComObject"))), present(b.value("ArgumentList")))
	for _, item := range b.value("Property").Items {
		object = sh.withElement(object, textOf(item.Key), *item.Value)
	}
	sh.emit(object)
}

func (sh *shell) getCommand(b *binding) {
	for _, v := range elements(b.value("Name")) {
		switch name := sh.text(v); {
		case name.Size() == 0 || hasWildcard(name) || name.Hole() != nil:
			sh.emit(sh.unknown("the output of Get-Command"))
		case !sh.isDefined(name.Prefix()):
			sh.emit(flagged(programs.Located(name), located))
		case !b.has("CommandType", "All") || sh.otherwise():
			sh.emit(flagged(name, located))
		default:
			sh.emit(flagged(programs.Located(name), located))
		}
	}
}

// isDefined reports whether a name is that of a function, an alias or a cmdlet.
func (sh *shell) isDefined(name string) bool {
	full, _ := builtinAlias(name)
	return cmdletNamed(full) != nil || sh.lookup(state.Function, name).Kind != state.Inherited || sh.lookup(state.Alias, name).Kind != state.Inherited
}

// eachName visits the items that a cmdlet's Name and Scope stand for.
func (sh *shell) eachName(b *binding, d drive, visit func(item)) {
	place, scope := sh.here, sh.lower(b.value("Scope"))
	switch up, err := strconv.Atoi(scope); {
	case scope == "global":
		sh.here.scope = 0
	case scope == "script":
		sh.here.scope = place.script
	case err == nil:
		sh.here.scope = max(0, min(place.scope, place.scope-up))
	}
	for _, v := range present(b.value("Name")) {
		name := sh.text(v)
		if hasWildcard(name) && name.Size() > 1 || strings.Contains(scope, "…") {
			name = sh.Hole("a name with wildcards", trace.Computed)
		}
		visit(item{d, name})
	}
	sh.here = place
}

// setAlias may fail on an alias of PowerShell's own, most of which are protected.
func (sh *shell) setAlias(b *binding) {
	sh.eachName(b, aliasList, func(it item) {
		full, _ := builtinAlias(it.name.String())
		sh.when(surely(it.name.String() == full), func() { sh.setContent(it, state.TextOf(sh.text(b.value("Value")))) })
	})
}

// newAlias leaves one that exists alone, unless it is forced.
func (sh *shell) newAlias(b *binding) {
	sh.when(surely(b.isOn("Force") || !sh.lineHasMade(item{aliasList, sh.text(b.value("Name"))})), func() { sh.setAlias(b) })
}

func (sh *shell) setVariables(b *binding) {
	v := sh.given(b)
	if b.has("Append") {
		v = sh.unknown("a value that is added to", v)
	}
	if b.has("Option") {
		v.Flags |= state.ReadOnly
	}
	sh.eachName(b, variables, func(it item) { sh.setContent(it, v) })
}

// newVariable leaves one that exists alone, unless it is forced.
func (sh *shell) newVariable(b *binding) {
	if sh.lookup(state.Scoped, sh.lower(b.value("Name"))).Kind == state.Inherited || b.isOn("Force") {
		sh.eachName(b, variables, func(it item) { sh.Set(sh.constraintKey(it.name.String())) })
		sh.setVariables(b)
	} else {
		sh.perhaps(func() { sh.setVariables(b) })
	}
}

// placeEntry holds where the variable that an object stands for is kept. No property has such a name.
const placeEntry = "its place"

func (sh *shell) getVariable(b *binding) {
	sh.eachName(b, variables, func(it item) {
		if b.isOn("ValueOnly") {
			sh.emit(sh.content(it))
			return
		}
		object := sh.withEntry(sh.objectOf("psvariable"), "Value", sh.content(it))
		if name, ok := it.name.Known(); ok {
			key, _ := sh.find(state.Scoped, name)
			object = sh.withEntry(object, placeEntry, textOf(key.Name))
		}
		sh.emit(object)
	})
}
