package bash

import (
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
	"curfew/internal/argv"
)

var shoptOptions = argv.Table{Style: builtinStyle, Spec: "s u o q p"}

func (sh *shell) shopt(args []trace.Word) walk.Outcome {
	line := shoptOptions.Parse(args)
	for _, name := range line.Operands {
		if line.Has("s", "u") {
			sh.setOption(name.String(), line.Has("s"))
		}
	}
	return sh.Either()
}

// isShopt reports whether a name is that of an option of shopt that changes how a line is read.
func isShopt(name string) bool {
	switch name {
	case "cdable_vars", "dotglob", "execfail", "expand_aliases", "extglob", "globstar", "lastpipe",
		"localvar_inherit", "nocaseglob", "nocasematch", "nullglob", "xpg_echo":
		return true
	}
	return false
}

// setOption keeps the options that change how a line is read.
func (sh *shell) setOption(name string, enabled bool) {
	switch name {
	case "braceexpand":
		name, enabled = "nobraceexpand", !enabled
	case "posix":
		sh.setOption("expand_aliases", enabled)
	case "allexport", "errexit", "keyword", "noclobber", "noglob", "physical":
	default:
		if !isShopt(name) {
			return
		}
	}
	if enabled {
		sh.Set(optionKey(name), on)
	} else {
		sh.Set(optionKey(name))
	}
	sh.exportOptions()
}

// importOptions turns on the options that bash finds in its environment.
func (sh *shell) importOptions() {
	var names []string
	for _, variable := range optionVariables {
		names = append(names, strings.Split(sh.Get(walk.VariableKey(variable)).Text.Prefix(), ":")...)
	}
	for _, name := range names {
		sh.setOption(name, true)
	}
	if sh.Get(walk.VariableKey("POSIXLY_CORRECT")).Kind == state.Text {
		sh.setOption("posix", true)
	}
}

// exportOptions keeps SHELLOPTS and BASHOPTS up to date once the line has
// touched them, since they carry the options to another bash.
func (sh *shell) exportOptions() {
	for _, variable := range optionVariables {
		if sh.State.Get(walk.VariableKey(variable)) == nil {
			continue
		}
		var names []string
		for name := range sh.State.All(state.Option, "") {
			if name != "expand_aliases" && isShopt(name) == (variable == "BASHOPTS") && sh.option(name) {
				names = append(names, name)
			}
		}
		sh.Update(walk.VariableKey(variable), func(old state.Value) state.Value {
			return state.Value{Kind: state.Text, Flags: old.Flags & state.Exported, Text: trace.Text(strings.Join(names, ":"))}
		})
	}
}

var optionVariables = [...]string{"SHELLOPTS", "BASHOPTS"}

// localOptions is on from "local -" until the function returns.
const localOptions = "(local -)"

// restoreOptions gives the options of set the values that they had when a
// function was called, if the function has asked for that. Those that it changed
// before asking stay changed, so both count.
func restoreOptions(entry, end *state.State) *state.State {
	if end.Get(optionKey(localOptions)) == nil {
		return end
	}
	for _, s := range [...]*state.State{entry, end} {
		for name := range s.All(state.Option, "") {
			end = end.Set(optionKey(name), end.Get(optionKey(name)).Union(entry.Get(optionKey(name)))...)
		}
	}
	return end.Set(optionKey(localOptions), entry.Get(optionKey(localOptions))...)
}
