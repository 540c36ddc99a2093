package cmd

import (
	"cmp"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/internal/walk"
	"curfew/expand/trace"
)

// key returns where a variable is kept. Names count in any case, and keep the
// spelling that they first had.
func (p *process) key(name string) state.Key {
	upper := strings.ToUpper(name)
	if _, ok := p.spellings[upper]; !ok {
		if p.spellings == nil {
			p.spellings = map[string]string{"PATH": "PATH"}
		}
		p.spellings[upper] = cmp.Or(p.spellings[upper], name)
	}
	return walk.VariableKey(p.spellings[upper])
}

// knownKey is key for a name that is only looked at.
func (p *process) knownKey(name string) state.Key {
	return walk.VariableKey(cmp.Or(p.spellings[strings.ToUpper(name)], name))
}

// adoptVariables takes over the environment, in which two names may differ only in case.
func (sh *shell) adoptVariables() {
	for name, slot := range sh.State.All(state.Variable, "") {
		if key := sh.key(name); key.Name != name {
			if other := sh.State.Get(key); other != nil {
				slot = other.Union(slot)
			}
			sh.Set(key, slot...)
			sh.Set(walk.VariableKey(name))
		}
	}
}

// lookup returns the value of a variable that is referred to at a span.
func (sh *shell) lookup(name string, span trace.Span) (text string, defined bool) {
	if value := sh.Get(sh.knownKey(name)); value.Kind == state.Text {
		return sh.marked(value.Text), value.Text.Size() > 0
	} else if text, ok := sh.dynamic(strings.ToUpper(name), span); ok || value.Kind != state.Inherited {
		return text, ok
	}
	hole := trace.Hole{Span: span, Cause: "the variable " + strings.ToUpper(name), Source: trace.Inherited}
	switch upper := strings.ToUpper(name); upper {
	case "HOME", "CLAUDE_PROJECT_DIR":
		text = sh.Host.Getenv(upper)
	case "USERPROFILE":
		text = cmp.Or(sh.Host.Getenv(upper), sh.Host.Home())
	case "COMSPEC":
		text = sh.mark(hole) + `\cmd.exe`
	}
	if text == "" && (looksLikeName(name) || sh.Host.Getenv(name) != "") {
		text = sh.mark(hole)
	}
	return text, text != ""
}

// dynamic returns the variables that cmd works out itself.
func (sh *shell) dynamic(name string, span trace.Span) (string, bool) {
	hole := trace.Hole{Span: span, Cause: "the variable " + name}
	switch name {
	case "CD":
		return sh.fullPath("."), true
	case "__CD__":
		return sh.fullPath(`.\`), true
	case "ERRORLEVEL", "RANDOM", "CMDEXTVERSION":
		hole.Source = trace.Number
	case "DATE", "TIME", "CMDCMDLINE", "=EXITCODE", "=EXITCODEASCII":
	default:
		return "", false
	}
	return sh.mark(hole), true
}

// assign sets a variable, or unsets it if the value is empty.
func (sh *shell) assign(name, text string) {
	value := state.Value{Kind: state.Text, Flags: state.Exported, Text: sh.word(text)}
	if text == "" {
		value = state.Value{Kind: state.Unset}
	} else {
		sh.Assigned(sh.word(name), value.Text)
	}
	prefix, _, unknown := strings.Cut(name, markEdge)
	if !unknown {
		sh.Set(sh.key(name), value)
		return
	}
	for other := range sh.State.All(state.Variable, "") {
		if _, mayBe := cutPrefixFold(other, prefix); mayBe {
			sh.Add(walk.VariableKey(other), value)
		}
	}
}

func (sh *shell) set(tail string) walk.Outcome {
	text := strings.TrimLeft(tail, blanks)
	if expression, ok := cutPrefixFold(text, "/a"); ok {
		return sh.calculate(expression)
	}
	text, prompts := cutPrefixFold(text, "/p")
	text = strings.TrimLeft(text, blanks+",;")
	if inner, quoted := strings.CutPrefix(text, `"`); quoted {
		if text = strings.TrimLeft(inner, blanks); strings.Contains(text, `"`) {
			text = text[:strings.LastIndexByte(text, '"')]
		}
	}
	switch name, value, found := strings.Cut(text, "="); {
	case !found && !isKnown(text):
		prefix, _, _ := strings.Cut(text, markEdge) // the name may end anywhere in what is unknown
		sh.assign(prefix+sh.partOf(text), sh.partOf(text))
	case !found:
		sh.Print(sh.Hole("the output of set", trace.Output))
	case prompts:
		sh.Print(sh.word(unwrapped(strings.TrimLeft(value, blanks))))
		return sh.prompt(name)
	case name != "":
		if sh.assign(name, value); value != "" {
			return sh.Succeed()
		}
	}
	return sh.Either()
}

// prompt reads a line into a variable, which keeps its value if there is none.
func (sh *shell) prompt(name string) walk.Outcome {
	opened, input := sh.Descriptor(walk.Stdin), sh.Input(walk.Stdin)
	if name == "" || opened.Kind == state.Unset {
		return sh.Failed()
	}
	before, line := sh.State, sh.unknown("the input of set /p", trace.Inherited)
	if input != nil {
		text := sh.marked(*input)
		line, _, _ = strings.Cut(strings.ReplaceAll(text, "\r", ""), "\n")
		if sh.Touched(walk.Stdin) || !isKnown(line) {
			line = sh.unknown("the input of set /p", state.SourceOf(*input))
		}
		sh.Touch(walk.Stdin)
	}
	if line == "" {
		return sh.Failed()
	}
	if sh.assign(name, line); isKnown(line) {
		return sh.Succeed()
	}
	return walk.Outcome{OK: sh.State, Fail: before}
}

func (sh *shell) path(tail string) walk.Outcome {
	if value := strings.TrimLeft(tail, blanks+"="); value != "" {
		sh.assign("PATH", strings.TrimPrefix(value, ";"))
	} else {
		sh.Print(sh.Hole("the output of path", trace.Output))
	}
	return sh.Succeed()
}

// A scope is what setlocal saves.
type scope struct {
	saved *state.State
	dir   trace.Word
}

// scopeKey holds the number of the latest scope of the running batch file. The
// state that a scope has saved holds the number of the one before.
var scopeKey = state.Key{Space: state.Own, Name: "scope"}

func (sh *shell) setlocal(tail string) walk.Outcome {
	if sh.batch == nil {
		return sh.Succeed()
	}
	dir := sh.LogicalDir()
	sh.scopes = append(sh.scopes, &scope{sh.State, dir})
	sh.Set(scopeKey, state.TextOf(trace.Text(strconv.Itoa(len(sh.scopes)-1))))
	for _, option := range fields(strings.ToLower(withoutQuotes(tail))) {
		if verb, ok := strings.CutSuffix(option, "delayedexpansion"); ok {
			sh.setDelayed(verb == "enable")
		} else if !isKnown(option) {
			sh.Set(delayedKey, state.Value{Kind: state.Text}, state.Value{Kind: state.Unset})
		}
	}
	return sh.Succeed()
}

func (sh *shell) endlocal(string) walk.Outcome {
	if sh.batch != nil {
		sh.endScope()
	}
	return sh.Succeed()
}

// endScopes ends all that a batch file has left open.
func (sh *shell) endScopes() walk.Outcome {
	for more := true; more; {
		more = sh.endScope()
	}
	return sh.Succeed()
}

// endScope ends the latest scope, and reports whether an earlier one may be open.
func (sh *shell) endScope() (more bool) {
	latest := sh.Get(scopeKey)
	if latest.Kind != state.Text {
		return false
	}
	if number, err := strconv.Atoi(latest.Text.String()); err == nil {
		sh.restore(sh.scopes[number])
		return true
	}
	// A loop has opened any number of scopes.
	states := []*state.State{sh.State}
	for _, scope := range sh.scopes {
		sh.restore(scope)
		states = append(states, sh.State)
	}
	sh.State = state.Join(&sh.Budget, states...)
	return false
}

func (sh *shell) restore(scope *scope) {
	for _, s := range [...]*state.State{sh.State, scope.saved} {
		for name := range s.All(state.Variable, "") {
			key := walk.VariableKey(name)
			sh.Budget.Spend(1)
			sh.State = sh.State.Set(key, scope.saved.Get(key)...)
		}
	}
	sh.Set(delayedKey, scope.saved.Get(delayedKey)...)
	sh.Set(scopeKey, scope.saved.Get(scopeKey)...)
	sh.SetDir(scope.dir)
}
