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
	sh.mayCallMethod(name, nil)
	if v, found := entry(object, name); found && object.Kind == state.Map {
		return v
	}
	text, isText := known(object)
	switch counts := isAmong(name, "Count Length"); {
	case object.Kind == state.Map && object.Text.Is(engine) && isAmong(name, "SessionState InvokeCommand PSVariable Path"):
		return object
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
	case isList && name == "insert" && len(args) == 2 && object.Counted() && isIndex(args[0], len(object.Items)+1):
		at, _ := integer(args[0])
		changed, result = sh.listOf(slices.Insert(elements(object), at, args[1])...), null
	case !isList && name == "remove" && len(args) == 1 && args[0].Text.Hole() == nil:
		changed, result = object, null
		changed.Items = slices.DeleteFunc(slices.Clone(object.Items), func(item state.Item) bool { return strings.EqualFold(item.Key, args[0].Text.Prefix()) })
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

func isIndex(v state.Value, size int) bool {
	at, ok := integer(v)
	return ok && 0 <= at && at < size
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
	sh.mayCallMethod(name, args)
	first := argumentAt(args, 0)
	switch {
	case object.Kind == state.Map && object.Text.Is(engine):
		sh.engineMethod(name, args)
	case name == "getenumerator" && object.Kind == state.Map && object.Text.Size() == 0:
		return sh.pairs(object)
	case object.Kind == state.List && isAmong(name, "ToUpper ToLower Trim TrimStart TrimEnd Replace"):
		return unwrapped(sh.mapped(object, func(v state.Value) state.Value { return sh.method(v, written, args) }))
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
		sh.launchByMethod(process{program: first, line: argumentAt(args, 1), dir: argumentAt(args, 2)})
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

// engine is the type of $ExecutionContext, and here of its parts too.
const engine = "engineintrinsics"

// engineMethod follows the ways in which $ExecutionContext changes variables and the location.
func (sh *shell) engineMethod(name string, args []state.Value) {
	switch first := argumentAt(args, 0); {
	case name == "set" && len(args) == 2:
		sh.setVariable(state.Marked(sh.text(first)), args[1])
	case name == "set", name == "remove":
		sh.loosen("a method of $ExecutionContext")
	case name == "setlocation":
		sh.goTo(sh.itemAt(sh.text(first)))
	case name == "poplocation":
		sh.LoseDir("an earlier location")
	}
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
		output := sh.collect(func() { sh.callBlock(object, positional(args...), call{}) })
		if name == "invoke" {
			return output, true
		}
		return unwrapped(output), true
	case isAmong(name, "invoke invokereturnasis invokewithcontext") && object.Kind == state.Text:
		return unwrapped(sh.collect(func() { sh.gap(object) })), true
	case object.Kind == state.Code && name != "getnewclosure":
		sh.mayCall(object)
	case object.Kind == state.Code:
		return sh.closureOf(object), true
	case name == "foreach" && first.Kind == state.Code:
		return sh.collect(func() {
			sh.eachItem(present(object), func(sh *shell, v state.Value) {
				given := args[1:]
				if block, ok := first.Block.Body.(*ast.ScriptBlock); ok && len(given) == 0 && block.Parameters != nil {
					given = []state.Value{v} // it is the method of a generic list
				}
				sh.callBlock(first, positional(given...), call{dot: true})
			})
		}), true
	case name == "where" && len(args) == 1:
		return sh.collect(func() { sh.filter(present(object), passes(first)) }), true
	case name == "newscriptblock":
		return sh.compile(first), true
	case name == "invokescript" && len(args) == 1:
		return sh.collect(func() { sh.callBlock(sh.compile(first), nil, call{}) }), true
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
