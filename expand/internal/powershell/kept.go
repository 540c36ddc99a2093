package powershell

import (
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
)

// This file has the code that is kept to be run later: closures, modules and methods.

// closureOf returns code with the variables of the present scope that it names, as
// they are now. They are the Items of the value.
func (sh *shell) closureOf(code state.Value) state.Value {
	text := sh.lower(code)
	code.Items = nil
	for key := range sh.State.All(state.Scoped, scopedKey(state.Scoped, sh.here.scope, "").Name) {
		_, name, _ := strings.Cut(key, ":")
		if sh.Budget.SpendBytes(len(text) / 8); mentions(text, name) && !isAmong(name, "args input _ psboundparameters") {
			code = sh.withEntry(code, name, sh.get(state.Key{Space: state.Scoped, Name: key}))
		}
	}
	return code
}

func mentions(code, variable string) bool {
	for _, lead := range [...]string{"$", "@", "{", ":"} {
		if strings.Contains(code, lead+variable) {
			return true
		}
	}
	return false
}

// module runs code in a scope of its own, and makes its functions and aliases global.
func (sh *shell) module(code state.Value, args []argument) {
	outer := sh.here
	sh.here.scope++
	sh.here.script = sh.here.scope
	sh.clearScope(sh.here.scope)
	sh.callBlock(code, args, call{kind: aScript, dot: true})
	for _, space := range [...]state.Space{state.Function, state.Alias} {
		for key, slot := range sh.State.All(space, scopedKey(space, sh.here.scope, "").Name) {
			_, name, _ := strings.Cut(key, ":")
			exported := make([]state.Value, len(slot))
			for i, v := range slot {
				if exported[i] = v; v.Kind == state.Code {
					exported[i] = sh.closureOf(v)
				}
			}
			sh.Set(scopedKey(space, 0, name), exported...)
		}
	}
	sh.clearScope(sh.here.scope)
	sh.here = outer
}

// methodKey holds all the code that the line has given some type or object under a
// member's name. A constructor has the name of its class.
func methodKey(name string) state.Key {
	return state.Key{Space: state.Function, Name: "method " + strings.ToLower(name)}
}

// keepMethod takes in code that runs when a member is used. Unless only later text
// uses it by name, it may run at any time.
func (sh *shell) keepMethod(name string, code state.Value) {
	sh.Add(methodKey(name), code)
	sh.Budget.SpendBytes(len(sh.Source.Text) / 8)
	uses := func(text string) bool {
		text, name := strings.ToLower(text), strings.ToLower(name)
		return strings.Contains(text, "."+name+"(") || strings.Contains(text, "::"+name+"(")
	}
	if uses(sh.Source.Text[:sh.at.Start]) || !uses(sh.Source.Text[sh.at.End:]) {
		sh.mayCall(code)
	}
}

// mayCallMethod runs the kept code that a member may stand for.
func (sh *shell) mayCallMethod(name string, args []state.Value) {
	for _, code := range sh.State.Get(methodKey(name)) {
		if code.Kind == state.Code {
			sh.perhaps(func() { sh.result(code, positional(args...), call{}) })
		}
	}
}

func (sh *shell) class(c *ast.Class) {
	for _, member := range c.Members {
		if method, ok := member.(*ast.Function); ok {
			sh.keepMethod(method.Name, sh.codeOf(method.Body))
		} else {
			sh.perhaps(func() { sh.mayCall(sh.output(member)) })
		}
	}
}

// addMember is Add-Member, whose first arguments are a name and a value, or a kind, a name and a value.
func (sh *shell) addMember(b *binding) {
	name, v := b.value("MemberType"), b.value("Name")
	if b.has("Value", "NotePropertyValue") {
		name, v = b.value("NotePropertyName", "Name"), b.value("NotePropertyValue", "Value")
	}
	if v.Kind == state.Code {
		sh.keepMethod(sh.lower(name), v)
		sh.mayCall(b.value("SecondValue"))
		v = sh.unknown("the result of a script block")
	}
	for _, object := range sh.piped() {
		changed := sh.unknown("an object that has been given a member", object, v)
		if object.Kind == state.Map && !b.has("NotePropertyMembers") {
			changed = sh.withElement(object, name, v)
		}
		if sh.mutate(nil, object, changed); b.has("PassThru") {
			sh.emit(changed)
		}
	}
}
