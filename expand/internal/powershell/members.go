package powershell

import (
	"slices"
	"strings"
	"unicode/utf16"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// objectOf returns an object of a type, of which no property is known yet.
func (*shell) objectOf(typ string) state.Value {
	return state.Value{Kind: state.Map, Text: trace.Text(typ)}
}

func (sh *shell) member(m *ast.Member) state.Value {
	object, written := sh.eval(m.Object), sh.text(sh.eval(m.Name))
	args := sh.evalEach(m.Args)
	name, isKnown := written.Known()
	switch {
	case !isKnown && m.Call:
		sh.gap(state.TextOf(written))
		fallthrough
	case !isKnown:
		return sh.unknown("a member whose name is not known", object)
	case m.Static && !m.Call:
		return sh.staticProperty(object, name)
	case !m.Call:
		return sh.property(object, name)
	case m.Static:
		return sh.staticMethod(object, name, args, m.Args)
	}
	if changed, result, ok := sh.change(object, strings.ToLower(name), args); ok {
		sh.mutate(m.Object, object, changed)
		return result
	}
	return sh.method(object, name, args)
}

// anyMember is ForEach-Object Name, which takes a property or calls a method.
func (sh *shell) anyMember(object, written state.Value, args []state.Value) state.Value {
	name := sh.text(written).String()
	if _, found := entry(object, name); found || object.Flags&located != 0 && isAmong(name, pathProperties+" Name") {
		return sh.property(object, name)
	}
	return sh.method(object, name, args)
}

// pathProperties give the path of a file, a location or a command.
const pathProperties = "Path FullName ProviderPath Source Definition"

func (sh *shell) property(object state.Value, name string) state.Value {
	if v, found := entry(object, name); found && object.Kind == state.Map {
		return v
	}
	text, isText := known(object)
	switch counts := isAmong(name, "Count Length"); {
	case object.Kind == state.Map && object.Text.Size() == 0:
		return sh.tableProperty(object, name)
	case counts && object.Kind == state.List && object.Counted():
		return integerOf(len(object.Items))
	case isText && object.Flags == 0 && strings.EqualFold(name, "Length"):
		return integerOf(len(utf16.Encode([]rune(text))))
	case counts:
		return sh.unknownNumber()
	case object.Kind == state.List:
		var all []state.Value
		for _, v := range elements(object) {
			all = append(all, present(sh.property(v, name))...)
		}
		return unwrapped(sh.listOf(all...))
	case object.Flags&boolean != 0 && strings.EqualFold(name, "IsPresent"):
		return object
	case object.Flags&located != 0:
		return sh.pathProperty(object, name)
	}
	return sh.unknown("the property "+name, object)
}

func (sh *shell) tableProperty(table state.Value, name string) state.Value {
	var values []state.Value
	for _, item := range table.Items {
		if strings.EqualFold(name, "Keys") {
			values = append(values, textOf(item.Key))
		} else {
			values = append(values, *item.Value)
		}
	}
	switch {
	case isAmong(name, "Keys Values"):
		return sh.listOf(values...)
	case isAmong(name, "Count Length PSObject PSBase"):
		return sh.unknown("the property "+name, table)
	}
	return null
}

func (sh *shell) pathProperty(file state.Value, name string) state.Value {
	switch {
	case isAmong(name, pathProperties):
		file.Flags &^= located
		return file
	case isOpen(file):
	case isAmong(name, "Name"):
		return sh.partOfPath(file, "Leaf")
	case isAmong(name, "BaseName"):
		return sh.partOfPath(file, "LeafBase")
	case isAmong(name, "Parent Directory DirectoryName"):
		return flagged(sh.partOfPath(file, "Parent").Text, located)
	}
	return sh.unknown("the property "+name, file)
}

// change runs a method that changes a list or a table, and reports whether it is one.
func (sh *shell) change(object state.Value, name string, args []state.Value) (changed, result state.Value, ok bool) {
	if object.Kind != state.List && (object.Kind != state.Map || object.Text.Size() > 0) || !isAmong(name, changingMethods) {
		return null, null, false
	}
	switch isList := object.Kind == state.List; {
	case isList && name == "add" && len(args) == 1 && object.Flags&indexing != 0:
		changed, result = sh.listOf(append(elements(object), args[0])...), integerOf(len(object.Items))
	case isList && name == "add" && len(args) == 1:
		changed, result = sh.listOf(append(elements(object), args[0])...), null
	case isList && name == "addrange" && len(args) == 1:
		changed, result = sh.listOf(append(elements(object), elements(args[0])...)...), null
	case !isList && name == "add" && len(args) == 2:
		changed, result = sh.withElement(object, args[0], args[1]), null
	default:
		sh.mayCall(args...)
		changed = sh.unknown("a list or a table that has been changed", append(args, object)...)
		return changed, changed, true
	}
	changed.Flags = object.Flags
	return changed, result, true
}

const changingMethods = `add addrange tryadd insert insertrange remove removeat removeall removerange clear sort reverse
	set setvalue set_item push pop enqueue dequeue`

// method calls a method of an object.
func (sh *shell) method(object state.Value, written string, args []state.Value) state.Value {
	name := strings.ToLower(written)
	if v, ok := sh.stringMethod(object, name, args); ok {
		return v
	}
	sh.recordCall("."+written, append([]state.Value{object}, args...))
	if v, ok := sh.codeMethod(object, name, args); ok {
		return v
	}
	first := argumentAt(args, 0)
	switch {
	case name == "getenumerator" && object.Kind == state.Map && object.Text.Size() == 0:
		return sh.pairs(object)
	case isAmong(name, "toarray clone getenumerator") && (object.Kind == state.List || object.Kind == state.Map):
		return object
	case name == "containskey" && object.Kind == state.Map && first.Text.Hole() == nil:
		_, found := entry(object, first.Text.Prefix())
		return sh.booleanOf(truthIf(found))
	case name == "start" && object.Text.Is("diagnostics.process"):
		sh.startInfo(sh.property(object, "StartInfo"))
	case isAmong(name, "run exec") && strings.HasPrefix(object.Text.Prefix(), "wscript.shell"), name == "create" && strings.Contains(object.Text.String(), "wmiclass"):
		sh.launchLine(first)
	case name == "shellexecute":
		sh.launch(process{program: first, line: argumentAt(args, 1), dir: argumentAt(args, 2)})
	case strings.HasPrefix(name, "downloadfile"):
		sh.WriteFile(sh.pathOf(argumentAt(args, 1)), sh.Hole("a download", trace.Download), trace.Write)
	case strings.HasPrefix(name, "download"), isAmong(name, "openread getresponse getasync getstringasync getbytearrayasync getstreamasync"):
		return sh.anything("a download", trace.Download)
	case name == "getstring" && object.Flags&encoding != 0:
		return sh.decode(object, first)
	case name == "getbytes" && object.Flags&encoding != 0:
		return sh.encode(object, first)
	}
	sh.mayCall(args...)
	return sh.unknown("the result of "+written+"()", append(args, object)...)
}

func argumentAt(args []state.Value, i int) state.Value {
	if i < len(args) {
		return args[i]
	}
	return null
}

// recordCall traces the call of a method.
func (sh *shell) recordCall(name string, args []state.Value) {
	words := []trace.Word{trace.Text(name).At(sh.Span)}
	for _, v := range args {
		words = append(words, sh.shown("", v).At(sh.Span))
	}
	sh.Record(words, nil)
}

func (sh *shell) pairs(table state.Value) state.Value {
	pairs := make([]state.Value, len(table.Items))
	for i, item := range table.Items {
		pair := sh.withEntry(sh.objectOf("collections.dictionaryentry"), "Value", *item.Value)
		pairs[i] = sh.withEntry(sh.withEntry(pair, "Key", textOf(item.Key)), "Name", textOf(item.Key))
	}
	return sh.listOf(pairs...)
}

// codeMethod runs the methods that run or make code, and reports whether it was one.
func (sh *shell) codeMethod(object state.Value, name string, args []state.Value) (v state.Value, ok bool) {
	first := argumentAt(args, 0)
	switch {
	case isAmong(name, "invoke invokereturnasis") && object.Kind == state.Code:
		if len(args) == 1 {
			args = elements(first)
		}
		return sh.result(object, positional(args...), call{}), true
	case isAmong(name, "invoke invokereturnasis invokewithcontext") && object.Kind == state.Text:
		return unwrapped(sh.collect(func() { sh.gap(object) })), true
	case object.Kind == state.Code && name != "getnewclosure":
		sh.mayCall(object)
	case object.Kind == state.Code:
		// The closure keeps the variables as they are now.
		sh.aside(func() { sh.result(object, nil, call{}) })
		return object, true
	case name == "foreach" && first.Kind == state.Code:
		return sh.collect(func() {
			sh.eachItem(present(object), func(sh *shell, _ state.Value) { sh.callBlock(first, positional(args[1:]...), call{dot: true}) })
		}), true
	case name == "where" && len(args) == 1:
		return sh.collect(func() { sh.filter(present(object), first) }), true
	case name == "newscriptblock":
		return sh.compile(first), true
	case name == "invokescript" && len(args) == 1:
		return sh.result(sh.compile(first), nil, call{dot: true}), true
	case name == "invokescript", name == "addscript":
		sh.mayCall(sh.compile(first))
		return object, name == "addscript"
	case name == "addcommand":
		sh.perhaps(func() {
			sh.result(codeIn(sh.Nested(trace.Concat(trace.Text("& "), programs.Quote(sh.text(first), trace.PowerShell), trace.Text(" @AddedArguments")))), nil, call{})
		})
		return object, true
	case name == "expandstring":
		return sh.expandString(first), true
	}
	return null, false
}

// stringMethod works out the methods of a string, and reports whether it could.
func (sh *shell) stringMethod(object state.Value, name string, args []state.Value) (v state.Value, ok bool) {
	if name == "tostring" && len(args) == 0 && (object.Kind == state.Text || object.Kind == state.Code) {
		return state.TextOf(sh.text(object)), true
	}
	text, ok := known(object)
	texts := make([]string, len(args))
	for i, arg := range args {
		var isKnown bool
		texts[i], isKnown = known(arg)
		ok = ok && isKnown
	}
	if !ok || object.Flags&^state.ReadOnly != 0 || strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		return null, false
	}
	sh.Budget.SpendBytes(len(text) * (1 + len(strings.Join(texts, ""))/8))
	switch {
	case strings.HasPrefix(name, "trim"):
		return trimmed(text, name, strings.Join(texts, ""))
	case name == "substring" || name == "remove":
		return sliced(text, name, args)
	case len(args) == 0:
		return sh.plainMethod(text, name)
	case len(args) == 2 && name == "replace" && texts[0] != "":
		sh.Budget.SpendBytes(strings.Count(text, texts[0]) * len(texts[1]))
		return textOf(strings.ReplaceAll(text, texts[0], texts[1])), true
	case len(args) > 1:
	case name == "split" && len(texts[0]) == 1: // with more characters, the versions differ
		return sh.splitEach(object, func(string) []string { return strings.Split(text, texts[0]) }), true
	case name == "contains":
		return sh.booleanOf(truthIf(strings.Contains(text, texts[0]))), true
	case name == "startswith":
		return sh.booleanOf(truthIf(strings.HasPrefix(text, texts[0]))), true
	case name == "endswith":
		return sh.booleanOf(truthIf(strings.HasSuffix(text, texts[0]))), true
	case name == "indexof":
		return integerOf(strings.Index(text, texts[0])), true
	}
	return null, false
}

func (sh *shell) plainMethod(text, name string) (v state.Value, ok bool) {
	switch strings.TrimSuffix(name, "invariant") {
	case "tolower":
		return textOf(strings.ToLower(text)), true
	case "toupper":
		return textOf(strings.ToUpper(text)), true
	case "tochararray":
		return sh.convert(textOf(text), "char[]"), true
	case "split":
		blanks := strings.NewReplacer("\t", " ", "\r", " ", "\n", " ", "\v", " ", "\f", " ")
		return sh.splitEach(textOf(blanks.Replace(text)), func(text string) []string { return strings.Split(text, " ") }), true
	}
	return null, false
}

func trimmed(text, name, set string) (v state.Value, ok bool) {
	if set == "" {
		set = " \t\r\n\v\f"
	}
	if name != "trimend" {
		text = strings.TrimLeft(text, set)
	}
	if name != "trimstart" {
		text = strings.TrimRight(text, set)
	}
	return textOf(text), isAmong(name, "trim trimstart trimend")
}

func sliced(text, name string, args []state.Value) (v state.Value, ok bool) {
	start, ok := integer(argumentAt(args, 0))
	size := len(text) - start
	if len(args) == 2 && ok {
		size, ok = integer(args[1])
	}
	switch {
	case !ok || !slices.Contains([]int{1, 2}, len(args)) || start < 0 || size < 0 || start+size > len(text):
		return null, false
	case name == "remove":
		return textOf(text[:start] + text[start+size:]), true
	}
	return textOf(text[start : start+size]), true
}
