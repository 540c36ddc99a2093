package powershell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// Variables, functions and aliases are kept under their scope and their name in lower case.
func scopedKey(space state.Space, scope int, name string) state.Key {
	if name == "psitem" {
		name = "_"
	}
	return state.Key{Space: space, Name: strconv.Itoa(scope) + ":" + name}
}

// scopeOf splits a name such as script:x.
func (sh *shell) scopeOf(written string) (scope int, name string) {
	written = strings.ToLower(written)
	switch modifier, rest, _ := strings.Cut(written, ":"); {
	case rest == "":
	case modifier == "global":
		return 0, rest
	case modifier == "script":
		return sh.here.script, rest
	case modifier == "local", modifier == "private", modifier == "using":
		return sh.here.scope, rest
	}
	return sh.here.scope, written
}

// find returns what a name holds in the nearest scope that has it.
func (sh *shell) find(space state.Space, written string) (state.Key, state.Value) {
	scope, name := sh.scopeOf(written)
	for sh.Budget.Spend(scope / 4); ; scope-- {
		key := scopedKey(space, scope, name)
		if v := sh.get(key); v.Kind != state.Inherited || scope == 0 {
			return key, v
		}
	}
}

func (sh *shell) lookup(space state.Space, name string) state.Value {
	_, v := sh.find(space, name)
	return v
}

// get is [walk.Step.Get], where the value that stands for all others is open.
func (sh *shell) get(key state.Key) state.Value {
	v := sh.Get(key)
	if sh.Budget.Spend(weight(v) / 8); v.Flags&state.Any == 0 {
		return v
	}
	if v.Text.From(trace.Number) && v.Flags&state.Integer != 0 {
		return flagged(v.Text, state.Integer)
	}
	return state.TextOf(splitting(v.Text, true))
}

// put gives a name a value in the present scope, or in the one that it names.
func (sh *shell) put(space state.Space, written string, v state.Value) {
	scope, name := sh.scopeOf(written)
	key := scopedKey(space, scope, name)
	switch {
	case strings.Contains(name, state.HoleMark):
		sh.putUnknown(space, sh.Source.Word(name))
	case slices.ContainsFunc(sh.State.Get(key), isReadOnly):
		sh.Add(key, v)
	case len(written) > len(name) && strings.EqualFold(written[:len(written)-len(name)], "private:"):
		sh.Add(key, v) // the scopes inside do not see it
	default:
		sh.Set(key, v)
	}
}

func isReadOnly(v state.Value) bool { return v.Flags&state.ReadOnly != 0 }

// putUnknown takes in that something is set whose name is not known.
func (sh *shell) putUnknown(space state.Space, name trace.Word) {
	if space == state.Scoped {
		sh.loosen("a variable whose name is not known")
		return
	}
	cause := "any command may be the one that is named by " + name.String()
	if name.Hole() != nil {
		cause = "any command may be the one that is named by " + name.Hole().Cause
	}
	sh.AddGap(trace.Gap{Kind: trace.UnknownProgram, Span: sh.Span, Cause: cause})
}

// clearScope forgets all that a scope holds.
func (sh *shell) clearScope(scope int) {
	for _, space := range [...]state.Space{state.Scoped, state.Function, state.Alias, state.Own} {
		for name := range sh.State.All(space, scopedKey(space, scope, "").Name) {
			sh.Set(state.Key{Space: space, Name: name})
		}
	}
}

// loosen lets every variable have an unknown value too.
func (sh *shell) loosen(cause string) {
	for name, slot := range sh.State.All(state.Scoped, "") {
		sh.Set(state.Key{Space: state.Scoped, Name: name}, slot.Opened("a value from "+cause, nil)...)
	}
}

// unsettle makes all that unknown code could change unknown.
func (sh *shell) unsettle(cause string) {
	sh.Unsettle(cause)
	sh.loosen(cause)
}

// onDrive reports whether a variable's name is a path, as env:HOME is.
func (sh *shell) onDrive(written string) bool {
	_, name := sh.scopeOf(written)
	return len(name) == len(written) && strings.Contains(written, ":")
}

func (sh *shell) variable(written string, span ast.Span) state.Value {
	if sh.onDrive(written) {
		return sh.locate(sh.content(sh.itemAt(sh.Source.Word(written))), span)
	}
	name := strings.ToLower(written)
	switch name {
	case "null":
		return null
	case "true", "false":
		return sh.booleanOf(truthIf(name == "true"))
	case "?":
		return sh.booleanOf(maybe)
	case "lastexitcode", "pid":
		return flagged(sh.Hole("the variable "+written, trace.Number), state.Integer)
	}
	if v := sh.lookup(state.Scoped, name); v.Kind != state.Inherited {
		return v
	}
	if v, ok := sh.automatic(name); ok {
		return v
	}
	return sh.locate(sh.anything("the variable "+written, trace.Inherited), span)
}

// locate has an inherited value point at the place where it is used.
func (sh *shell) locate(v state.Value, span ast.Span) state.Value {
	if hole := v.Text.Hole(); hole != nil && hole.Source == trace.Inherited && v.Text.Size() == 1 && hole.Span == sh.Span {
		placed := *hole
		placed.Span = sh.Source.Locate(span)
		v.Text = trace.Unknown(placed)
	}
	return v
}

// automatic returns the variables that PowerShell sets itself, as far as they are known.
func (sh *shell) automatic(name string) (v state.Value, ok bool) {
	file := sh.Source.Origin.File
	switch name {
	case "home":
		return textOf(sh.Host.Home()), sh.Host.Home() != ""
	case "pwd":
		return flagged(sh.LogicalDir(), located), true
	case "psscriptroot":
		return textOf(path.Dir(file)), file != ""
	case "pscommandpath":
		return textOf(file), file != ""
	case "myinvocation":
		command := sh.withEntry(sh.objectOf("commandinfo"), "Path", textOf(file))
		return sh.withEntry(sh.objectOf("invocationinfo"), "MyCommand", sh.withEntry(command, "Definition", textOf(file))), file != ""
	case "profile":
		return sh.concat(sh.Hole("the directory of the profile", trace.Inherited), trace.Text("/profile.ps1")), true
	case "executioncontext":
		return sh.objectOf(engine), true
	case "erroractionpreference", "warningpreference", "progresspreference":
		return textOf("Continue"), true
	case "verbosepreference", "debugpreference", "informationpreference":
		return textOf("SilentlyContinue"), true
	case "confirmpreference":
		return textOf("High"), true
	case "psdefaultparametervalues":
		return state.Value{Kind: state.Map}, true
	case "input":
		if text := sh.Input(walk.Stdin); text != nil {
			return sh.listOf(lines(*text)...), true
		}
	}
	return null, false
}

func (sh *shell) setVariable(written string, v state.Value) {
	switch {
	case sh.onDrive(written):
		sh.setContent(sh.itemAt(sh.Source.Word(written)), v)
	case isAmong(written, "null true false home pid"):
	default:
		sh.assign(written, v)
	}
}

// environmentKey returns where a variable of the environment is kept. Its name counts in any case.
func (sh *shell) environmentKey(name string) state.Key {
	if isAmong(name, "PATH HOME") {
		return walk.VariableKey(strings.ToUpper(name))
	}
	if sh.State.Get(walk.VariableKey(name)) == nil {
		for other := range sh.State.All(state.Variable, "") {
			if sh.Budget.Spend(1); strings.EqualFold(name, other) {
				return walk.VariableKey(other)
			}
		}
	}
	return walk.VariableKey(name)
}

func (sh *shell) getenv(written trace.Word) state.Value {
	name, ok := written.Known()
	if !ok {
		return sh.anything("a variable of the environment", trace.Inherited)
	}
	switch v := sh.Get(sh.environmentKey(name)); {
	case v.Kind == state.Unset:
		return null
	case v.Kind == state.Text:
		return state.TextOf(splitting(v.Text, v.Flags&state.Any != 0))
	case isAmong(name, "HOME USERPROFILE") && sh.Host.Home() != "":
		return textOf(sh.Host.Home())
	case isAmong(name, "CLAUDE_PROJECT_DIR") && sh.Host.Getenv("CLAUDE_PROJECT_DIR") != "":
		return textOf(sh.Host.Getenv("CLAUDE_PROJECT_DIR"))
	}
	return sh.anything("the variable "+name, trace.Inherited)
}

func (sh *shell) setenv(written trace.Word, v state.Value) {
	text := sh.text(v)
	if v.Kind != state.Unset {
		sh.Assigned(written, text)
		v = flagged(text, state.Exported)
	}
	if name, ok := written.Known(); ok {
		sh.Set(sh.environmentKey(name), v)
		return
	}
	for name := range sh.State.All(state.Variable, "") {
		if _, mayBe := cutPrefix(trace.Text(name), written.Prefix()); mayBe {
			sh.Add(walk.VariableKey(name), v)
		}
	}
}
