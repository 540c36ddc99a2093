package bash

import (
	"cmp"
	"slices"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

// A declaring is one use of declare, or of a builtin that is declare with some options.
type declaring struct {
	*shell
	on, off string // the letters of its options
	local   bool
}

func declaration(name string) builtin {
	return func(sh *shell, args []trace.Word) walk.Outcome {
		d := declaring{shell: sh, local: sh.InFunction()}
		for ; len(args) > 0 && len(args[0].Prefix()) > 1 && strings.IndexByte("-+", args[0].Prefix()[0]) >= 0; args = args[1:] {
			if text := args[0].Prefix(); text[0] == '-' {
				d.on += text
			} else {
				d.off += text
			}
		}
		switch name {
		case "export":
			if d.local = false; d.has("n") {
				d.on, d.off = strings.ReplaceAll(d.on, "n", ""), "x"
			} else {
				d.on += "x"
			}
		case "readonly":
			d.on, d.local = d.on+"r", false
		case "integer":
			d.on += "i"
			sh.maySet(args)
		case "local":
			if !d.local {
				sh.maySet(args)
				return sh.Either()
			}
		}
		for _, arg := range args {
			d.declare(arg)
		}
		return sh.Either()
	}
}

// maySet notes the variables of a declaration that only zsh or ksh would set.
func (sh *shell) maySet(args []trace.Word) {
	for _, arg := range args {
		name, value, _ := cutAssignment(arg)
		sh.Assigned(name, *cmp.Or(value, new(trace.Text("0"))))
	}
}

func (d *declaring) has(letters string) bool { return strings.ContainsAny(d.on, letters) }

func flagsOf(letters string) (flags state.Flags) {
	for i, flag := range [...]state.Flags{state.Exported, state.ReadOnly, state.Integer, state.Lowercase, state.Uppercase} {
		if strings.IndexByte(letters, "xrilu"[i]) >= 0 {
			flags |= flag
		}
	}
	return flags
}

func (d *declaring) declare(arg trace.Word) {
	switch {
	case d.has("fF"):
		d.Update(state.Key{Space: state.Function, Name: arg.String()}, func(function state.Value) state.Value {
			function.Flags |= flagsOf(d.on) & state.Exported
			return function
		})
		return
	case arg.Is("-") && d.local:
		d.Set(optionKey(localOptions), on)
		return
	case d.has("p"):
		d.Print(d.Hole("the output of declare", trace.Output))
		return
	}
	name, value, appends := cutAssignment(arg)
	t, ok := d.targetOf(name)
	if !ok {
		if t.built != nil {
			d.assignUnknown(name, *cmp.Or(value, &name))
		}
		return
	}
	if d.local && !d.has("g") && d.MakeLocal(t.name) {
		d.hide(t.name)
	}
	if d.has("n") {
		d.reference(t.name, value)
		return
	}
	t = d.dereference(t)
	d.shape(t.name)
	// Read-only comes last, so that this assignment still goes through.
	d.changeFlags(t.name, flagsOf(d.on)&^state.ReadOnly, flagsOf(d.off)&^state.ReadOnly)
	if value != nil {
		d.initialise(t, *value, appends)
	}
	if d.addFlags(t.name, flagsOf(d.on)); slices.Contains(optionVariables[:], t.name) {
		d.exportOptions()
	}
}

// cutAssignment splits name=value or name+=value. Either may have holes.
func cutAssignment(arg trace.Word) (name trace.Word, value *trace.Word, appends bool) {
	var before, after trace.Builder
	into := &before
	for text, hole := range arg.Pieces() {
		start := 0
		if open := strings.IndexAny(text, "[="); open >= 0 && text[open] == '[' {
			start = max(strings.Index(text, "]="), strings.Index(text, "]+="), 0)
		}
		if at := strings.IndexByte(text[start:], '='); at >= 0 && into == &before {
			head, plus := strings.CutSuffix(text[:start+at], "+")
			before.AddText(head)
			into, appends, text = &after, plus, text[start+at+1:]
		}
		if into.AddText(text); hole != nil {
			into.AddHole(hole)
		}
	}
	if into == &after {
		value = new(after.Word().At(arg.Span))
	}
	return before.Word().At(arg.Span), value, appends
}

// hide starts a local variable. In dash it keeps the outer value.
func (d *declaring) hide(name string) {
	if d.posix() || d.has("I") || d.option("localvar_inherit") {
		return
	}
	d.Update(walk.VariableKey(name), func(old state.Value) state.Value {
		if old.Flags&state.ReadOnly != 0 {
			return old
		}
		return state.Value{Kind: state.Unset, Flags: d.flagsAfter(name, old) & state.Exported}
	})
}

func (d *declaring) reference(name string, to *trace.Word) {
	if to == nil {
		to = new(scalar(d.Get(walk.VariableKey(name))))
	}
	// Code that is not read, such as a sourced file, may assign through the reference.
	if to.Hole() == nil {
		d.Assigned(*to, d.Hole("what is assigned to "+name, trace.Computed))
	}
	d.Set(walk.VariableKey(name), state.Value{Kind: state.Reference, Text: *to})
}

// shape makes a variable an array, if the options say so.
func (d *declaring) shape(name string) {
	if !d.has("aA") {
		return
	}
	d.Update(walk.VariableKey(name), func(old state.Value) state.Value {
		array := state.Value{Kind: state.List, Flags: old.Flags}
		if d.has("A") {
			array.Kind = state.Map
		}
		switch {
		case old.Kind > state.Text || old.Flags&state.Any != 0:
			return old
		case old.Kind == state.Text:
			array.Items = []state.Item{{Word: old.Text}}
		}
		return array
	})
}

func (d *declaring) initialise(t target, value trace.Word, appends bool) {
	parenthesised := strings.HasPrefix(value.Prefix(), "(") && strings.HasSuffix(value.Suffix(), ")")
	if elements, ok := d.arrays[t.name]; ok && parenthesised {
		d.assignArray(t, elements, appends)
		return
	}
	// The text of an array that came in quotes is parsed now.
	if parenthesised && t.index == nil && d.Get(walk.VariableKey(t.name)).Kind > state.Text {
		assign := t.name + "="
		if appends {
			assign = t.name + "+="
		}
		d.State = cmp.Or(d.After(d.eval([]trace.Word{trace.Concat(trace.Text(assign), value)})), d.State)
		return
	}
	d.store(t, value, appends)
}

var unsetOptions = argv.Table{Style: builtinStyle, Spec: "f v n"}

func (sh *shell) unset(args []trace.Word) walk.Outcome {
	line := unsetOptions.Parse(args)
	for _, name := range line.Operands {
		function := state.Key{Space: state.Function, Name: name.String()}
		t, ok := sh.targetOf(name)
		switch {
		case name.Hole() != nil && t.index == nil:
			sh.unsetUnknown()
		case line.Has("f"):
			sh.Set(function)
		case ok && line.Has("n"):
			sh.Set(walk.VariableKey(t.name), state.Value{Kind: state.Unset})
		case ok:
			// Where there is no such variable, bash unsets the function.
			if sh.State.Get(function) != nil && !line.Has("v") {
				sh.Add(function, state.Value{})
			}
			sh.unsetVariable(sh.dereference(t))
		}
	}
	return sh.Either()
}

// unsetUnknown lets any variable or function be gone.
func (sh *shell) unsetUnknown() {
	for name := range sh.State.All(state.Variable, "") {
		sh.Add(walk.VariableKey(name), state.Value{Kind: state.Unset})
	}
	for name := range sh.State.All(state.Function, "") {
		sh.Add(state.Key{Space: state.Function, Name: name}, state.Value{})
	}
}

func (sh *shell) unsetVariable(t target) {
	key := walk.VariableKey(t.name)
	if t.index != nil && !t.index.Is("@") && !t.index.Is("*") {
		sh.unsetElement(key, *t.index)
		return
	}
	sh.Update(key, func(old state.Value) state.Value {
		if old.Flags&state.ReadOnly != 0 {
			return old
		}
		return state.Value{Kind: state.Unset}
	})
	// Unsetting a caller's local variable uncovers what that one hid.
	for _, hidden := range sh.Hidden(t.name) {
		sh.Add(key, hidden)
	}
}

func (sh *shell) unsetElement(key state.Key, subscript trace.Word) {
	array := sh.Get(key)
	if isOpaque(array) || array.Flags&state.ReadOnly != 0 {
		return
	}
	array.Items = itemsOf(array)
	array.Kind, array.Text = max(array.Kind, state.List), trace.Word{}
	if place, known := sh.itemAt(array, subscript); known && array.Counted() {
		array.Items = slices.DeleteFunc(slices.Clone(array.Items), func(item state.Item) bool { return samePlace(item, place) })
	} else {
		array = sh.withElement(array, sh.Hole("a subscript", trace.Computed), trace.Word{})
	}
	sh.Set(key, array)
}
