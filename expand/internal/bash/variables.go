package bash

import (
	"cmp"
	"slices"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// A target is a variable, or one of its elements.
type target struct {
	name  string
	index *trace.Word // or nil
	built *trace.Word // instead of name, where that has a hole
}

// nameLength returns the length of the variable name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		if isLetter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'; !isLetter && (i == 0 || c < '0' || c > '9') {
			return i
		}
	}
	return len(text)
}

// targetOf reads "name" or "name[subscript]", as builtins are given them.
func (sh *shell) targetOf(word trace.Word) (t target, ok bool) {
	text := word.Prefix()
	size := nameLength(text)
	switch t.name = text[:size]; {
	case size > 0 && word.Is(t.name):
		return t, true
	case size > 0 && strings.HasPrefix(text[size:], "[") && strings.HasSuffix(word.Suffix(), "]"):
		index := sh.Hole("a subscript", trace.Computed)
		if word.Hole() == nil {
			index = sh.expandText(trace.Text(strings.Trim(text[size+1:len(text)-1], `"'`)))
		}
		t.index = &index
		return t, true
	case word.Hole() != nil && size == len(text):
		return target{built: &word}, false
	}
	return target{}, false
}

func isReference(value state.Value) bool { return value.Kind == state.Reference }

// dereference follows namerefs.
func (sh *shell) dereference(t target) target {
	const maxReferences = 8
	for range maxReferences {
		if !slices.ContainsFunc(sh.State.Get(walk.VariableKey(t.name)), isReference) {
			break
		}
		value := sh.Get(walk.VariableKey(t.name))
		if value.Kind != state.Reference || value.Text.Is("") {
			break
		}
		index := t.index
		if t, _ = sh.targetOf(value.Text); t.index == nil {
			t.index = index
		}
	}
	return t
}

// lookup returns a variable's value. An Inherited one has a hole for its text.
func (sh *shell) lookup(name string, span trace.Span) state.Value {
	value := sh.Get(walk.VariableKey(name))
	if value.Kind != state.Inherited && !isVolatile(name) {
		return value
	}
	hole := trace.Hole{Span: span, Cause: "the variable " + cmp.Or(name, "that a reference names"), Source: trace.Inherited}
	switch name {
	case "HOME", "USERPROFILE", "CLAUDE_PROJECT_DIR":
		if text := sh.Host.Getenv(name); text != "" {
			return state.TextOf(trace.Text(text))
		}
		// Git Bash makes HOME of USERPROFILE.
		if home := sh.Host.Home(); name == "HOME" && home != "" {
			return state.TextOf(trace.Text(home))
		}
	case "PWD":
		return state.TextOf(sh.LogicalDir())
	case "0":
		value = sh.Get(nameKey)
	case "_":
		value = sh.Get(lastWordKey)
	case "BASH_SOURCE":
		if sh.Source.Name != "" && !sh.posix() {
			return state.TextOf(trace.Text(sh.Source.Name))
		}
	case "IFS":
		return state.TextOf(trace.Text(blanks))
	case "?", "$", "!", "UID", "EUID", "PPID", "OPTIND", "PIPESTATUS":
		hole.Source = trace.Number
	}
	if isVolatile(name) {
		value, hole.Source = state.Value{}, trace.Number
	}
	if value.Kind == state.Inherited {
		value.Text = trace.Unknown(hole)
	}
	return value
}

// isVolatile reports whether a variable changes by itself.
func isVolatile(name string) bool {
	switch name {
	case "RANDOM", "SRANDOM", "SECONDS", "EPOCHSECONDS", "LINENO", "BASHPID":
		return true
	}
	return false
}

// scalar returns a value as $name gives it.
func scalar(value state.Value) trace.Word {
	return elementAt(value, 0, "an element of an array", trace.Span{}).words[0]
}

// assign gives a variable or one of its elements a value.
func (sh *shell) assign(t target, value trace.Word) { sh.store(t, value, false) }

// store sets a target to a value, or appends the value to it.
func (sh *shell) store(t target, value trace.Word, appends bool) {
	if t = sh.dereference(t); t.built != nil {
		sh.assignUnknown(*t.built, value)
	}
	if t.name == "" {
		return
	}
	key := walk.VariableKey(t.name)
	// Text that simply replaces what was there need not choose among the old values.
	if t.index == nil && !appends && !slices.ContainsFunc(sh.State.Get(key), isSpecialValue) {
		sh.Update(key, func(old state.Value) state.Value {
			return state.Value{Kind: state.Text, Flags: sh.flagsAfter(t.name, old), Text: value}
		})
		sh.assigned(t, value)
		return
	}
	old := sh.Get(key)
	if appends {
		value = sh.appended(t, old, value)
	}
	value = sh.conformed(value, old.Flags)
	if sh.assigned(t, value); old.Flags&state.ReadOnly != 0 {
		sh.abort()
		return
	}
	changed := state.TextOf(value)
	switch {
	case old.Kind == state.Reference:
		changed.Kind = state.Reference // the first assignment to a nameref says what it names
	case t.index != nil:
		changed = sh.withElement(old, *t.index, value)
	case old.Kind == state.List || old.Kind == state.Map:
		changed = sh.withElement(old, trace.Text("0"), value)
	}
	changed.Flags = sh.flagsAfter(t.name, old)
	sh.Set(key, changed)
}

func isSpecialValue(value state.Value) bool {
	return value.Kind > state.Text || value.Flags&^(state.Exported|state.Any) != 0
}

// flagsAfter returns a variable's attributes once it has been assigned.
func (sh *shell) flagsAfter(name string, old state.Value) state.Flags {
	flags := old.Flags &^ state.Any
	if sh.option("allexport") || old.Kind == state.Inherited && sh.Host.Getenv(name) != "" {
		flags |= state.Exported
	}
	return flags
}

func (sh *shell) appended(t target, old state.Value, more trace.Word) trace.Word {
	current := trace.Join(sh.read(t, sh.Span).words, "")
	if old.Flags&state.Integer != 0 {
		return trace.Concat(trace.Text("(0+"), current, trace.Text("+0)+("), more, trace.Text(")"))
	}
	sh.Budget.SpendBytes((current.Size() + more.Size()) / 4)
	return trace.Concat(current, more).At(more.Span)
}

// conformed returns a value as a variable with some attributes holds it.
func (sh *shell) conformed(value trace.Word, flags state.Flags) trace.Word {
	switch text, known := value.Known(); {
	case flags&state.Integer != 0:
		return sh.calculate(value).word(sh.Span)
	case known && flags&state.Lowercase != 0:
		return trace.Text(strings.ToLower(text))
	case known && flags&state.Uppercase != 0:
		return trace.Text(strings.ToUpper(text))
	}
	return value
}

// assigned traces an assignment, and follows up those that mean more to the shell.
func (sh *shell) assigned(t target, value trace.Word) {
	sh.Assigned(trace.Text(t.name), value)
	switch name := trace.Text("0"); t.name {
	case "BASH_ALIASES", "BASH_CMDS":
		if t.index != nil {
			name = *t.index
		}
		if t.name == "BASH_CMDS" {
			sh.bind(state.Hashed, name, value)
		} else {
			sh.bind(state.Alias, name, value)
		}
	case "DIRSTACK":
		sh.setStackEntry(t.index, value)
	case "POSIXLY_CORRECT":
		sh.setOption("posix", true)
	case "PS4": // expanded before each command under set -x
		sh.expandText(value)
	}
}

// assignUnknown sets a variable whose name has a hole: any that fits may have changed.
func (sh *shell) assignUnknown(name, value trace.Word) {
	sh.Assigned(name, value)
	prefix, suffix := name.Prefix(), name.Suffix()
	fits := func(candidate string) bool {
		return strings.HasPrefix(candidate, prefix) && strings.HasSuffix(candidate, suffix)
	}
	// Only a name that points at them is taken to change how the shell itself works.
	pointed := prefix != "" || suffix != ""
	changed := func(candidate string) {
		key := walk.VariableKey(candidate)
		sh.Set(key, sh.State.Get(key).Opened("a variable that may be set through "+name.Hole().Cause, nil)...)
	}
	for candidate := range sh.State.All(state.Variable, prefix) {
		if fits(candidate) && (pointed || candidate != "IFS") {
			changed(candidate)
		}
	}
	for _, candidate := range [...]string{"PWD", "OLDPWD", "CDPATH", "DIRSTACK", "HOME", "IFS", "BASH_CMDS", "BASH_ALIASES"} {
		steersDirectory := strings.HasSuffix(candidate, "PWD") || candidate == "CDPATH" || candidate == "DIRSTACK"
		if fits(candidate) && (pointed || steersDirectory && !sh.OnDisk()) {
			changed(candidate)
			sh.followUnknown(candidate, name)
		}
	}
}

func (sh *shell) followUnknown(variable string, name trace.Word) {
	switch variable {
	case "DIRSTACK":
		sh.loseStack()
	case "BASH_CMDS", "BASH_ALIASES":
		sh.bind(state.Hashed, name, name)
	}
}

func (sh *shell) addFlags(name string, flags state.Flags) { sh.changeFlags(name, flags, 0) }

func (sh *shell) changeFlags(name string, add, remove state.Flags) {
	sh.Update(walk.VariableKey(name), func(value state.Value) state.Value {
		value.Flags = value.Flags&^remove | add
		return value
	})
}
