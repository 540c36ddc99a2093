package cmd

import (
	"path"
	"strings"
	"unicode/utf8"

	"curfew/ast"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// A binding is the value of a loop variable, in front of those of the loops around.
type binding struct {
	outer *binding
	name  rune
	value string
}

func (b *binding) find(name rune) *binding {
	for b != nil && b.name != name {
		b = b.outer
	}
	return b
}

// over returns the bindings in front of others.
func (b *binding) over(others *binding) *binding {
	if b == nil || others == nil {
		if b == nil {
			return others
		}
		return b
	}
	return &binding{b.outer.over(others), b.name, b.value}
}

func literal(word *ast.Word) string {
	text, _ := word.Parts[0].(*ast.Literal)
	return text.Text
}

func joined(words []*ast.Word, text func(*ast.Word) string) string {
	var b strings.Builder
	for _, word := range words {
		b.WriteString(text(word))
	}
	return b.String()
}

// expand does to parsed text what cmd does just before it runs the command.
func (sh *shell) expand(text string) string { return sh.delayed(sh.withLoopVariables(text)) }

func (sh *shell) expandWord(word *ast.Word) string { return sh.expand(literal(word)) }

func (sh *shell) withLoopVariables(text string) string {
	if sh.loop == nil {
		return text
	}
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(text, "%")
		if b.WriteString(before); !found {
			return b.String()
		}
		value := "%"
		name, width := utf8.DecodeRuneInString(rest)
		if modifiers, letter, size := cutModifiers(rest, func(r rune) bool { return sh.loop.find(r) != nil }); size > 0 {
			value, rest = sh.modified(sh.loop.find(letter).value, modifiers), rest[size:]
		} else if bound := sh.loop.find(name); bound != nil && width > 0 {
			value, rest = bound.value, rest[width:]
		}
		sh.Budget.SpendBytes(8 * len(value))
		b.WriteString(value)
		text = rest
	}
}

// cutModifiers reads ~dpnx1. Of the letters that could name the variable, the last does.
func cutModifiers(text string, isVariable func(rune) bool) (modifiers string, name rune, width int) {
	if !strings.HasPrefix(text, "~") {
		return "", 0, 0
	}
	end := len(text) - len(strings.TrimLeft(text[1:], "fdpnxsatzFDPNXSATZ"))
	if colon := strings.IndexByte(text[end:min(end+64, len(text))], ':'); colon > 0 && text[end] == '$' {
		end += colon + 1
	}
	for ; end > 0; end-- {
		if name, size := utf8.DecodeRuneInString(text[end:]); size > 0 && isVariable(name) {
			return strings.ToLower(text[1:end]), name, end + size
		}
	}
	return "", 0, 0
}

// modified returns the parts of a path that modifiers pick.
func (sh *shell) modified(value, modifiers string) string {
	value = unwrapped(value)
	has := func(letters string) bool { return strings.ContainsAny(modifiers, letters) }
	switch {
	case modifiers == "" || value == "":
		return value
	case has("$"):
		return sh.unknown("a directory on the search path", trace.Computed) + `\` + value
	case has("atz"):
		return sh.unknown("a property of a file", trace.Output)
	}
	full := sh.fullPath(value)
	if !has("dpnx") || has("f") {
		return full
	}
	cut := strings.LastIndexAny(full, `\/`) + 1
	drive, dir, base := "", full[:cut], full[cut:]
	if hasDrive(dir) {
		drive, dir = dir[:2], dir[2:]
	}
	extension := path.Ext(base)
	name := strings.TrimSuffix(base, extension)
	if !isKnown(base) {
		part := sh.partOf(base)
		if dir, name = dir+part+`\`, part; extension == "" || !isKnown(extension) {
			extension = part
		}
	}
	var b strings.Builder
	for i, part := range [...]string{drive, dir, name, extension} {
		if has("dpnx"[i : i+1]) {
			b.WriteString(part)
		}
	}
	return b.String()
}

// delayedKey says whether !NAME! is expanded. Where nothing has said, the registry does.
var delayedKey = state.Key{Space: state.Option, Name: "delayed expansion"}

func (sh *shell) setDelayed(on bool) {
	if on {
		sh.Set(delayedKey, state.Value{Kind: state.Text})
	} else {
		sh.Set(delayedKey, state.Value{Kind: state.Unset})
	}
}

func (sh *shell) delays(text string) bool {
	setting := sh.Get(delayedKey)
	if setting.Kind != state.Inherited || sh.OnDisk() {
		return setting.Kind == state.Text
	}
	// It is off by default, so the other reading counts only where it looks meant
	// for this shell, and not for the one that cmd /v starts.
	pieces := strings.Split(text, "!")
	if before := strings.ToLower(pieces[0]); strings.Contains(before, "/v") && strings.Contains(before, "/c") {
		return false
	}
	for i := 1; i < len(pieces)-1; i++ {
		if name, _, _ := strings.Cut(pieces[i], ":"); looksLikeName(name) {
			choice, ok := sh.Choose(2)
			return choice == 0 || !ok
		}
	}
	return false
}

// delayed expands !NAME!. In text that has an exclamation mark, carets escape once more.
func (sh *shell) delayed(text string) string {
	if !strings.Contains(text, "!") || !sh.delays(text) {
		return text
	}
	var b strings.Builder
	for at := 0; at < len(text); {
		value, width := text[at:at+1], 1
		switch {
		case value == "^":
			value, width = text[at+1:min(at+2, len(text))], 2
		case strings.HasPrefix(text[at:], "!!") && sh.batch != nil:
			value = ""
		case value == "!":
			value, width = sh.reference(text, at, -1)
			sh.Budget.SpendBytes(8 * len(value))
		}
		b.WriteString(value)
		at += width
	}
	return b.String()
}
