package powershell

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// format is the -f operator. An item with a width or a format is unknown.
func (sh *shell) format(template state.Value, values []state.Value) state.Value {
	rest, ok := known(template)
	var words []trace.Word
	for ok && rest != "" {
		at := strings.IndexAny(rest, "{}")
		if at < 0 {
			words = append(words, trace.Text(rest))
			break
		}
		if brace := rest[at : at+1]; strings.HasPrefix(rest[at+1:], brace) {
			words, rest = append(words, trace.Text(rest[:at+1])), rest[at+2:]
			continue
		}
		words = append(words, trace.Text(rest[:at]))
		var item string
		item, rest, ok = strings.Cut(rest[at+1:], "}")
		if n, err := strconv.Atoi(item); err == nil && 0 <= n && n < len(values) && !slices.ContainsFunc(values[:n+1], isOpen) {
			words = append(words, sh.join(values[n:n+1], trace.Word{}))
		} else {
			words = append(words, sh.text(sh.unknown("a formatted value", values...)))
		}
	}
	if !ok {
		return sh.unknown("the result of -f", append(values, template)...)
	}
	return sh.concat(words...)
}

// pattern compiles a regular expression, or returns nil if Go's might read it otherwise.
func (sh *shell) pattern(v state.Value, exact bool) *regexp.Regexp {
	const maxPattern = 256
	text, ok := known(v)
	if !ok || len(text) > maxPattern || strings.Contains(text, "[:") || strings.Contains(text, "-[") {
		return nil
	}
	if sh.Budget.Spend(50 + len(text) + 1000*strings.Count(text, "{")); !exact {
		text = "(?i)" + text
	}
	compiled, err := regexp.Compile(text)
	// .NET numbers the groups that have a name after those that have none.
	if err != nil || strings.Contains(text, "(?<") && slices.Contains(compiled.SubexpNames()[1:], "") {
		return nil
	}
	return compiled
}

// searchable returns text on which a regular expression means the same to Go as to .NET.
func (sh *shell) searchable(v state.Value, pattern *regexp.Regexp) (text string, ok bool) {
	text, ok = sh.text(v).Known()
	if !ok || pattern == nil || strings.HasSuffix(text, "\n") && strings.Contains(pattern.String(), "$") {
		return "", false
	}
	sh.Budget.SpendBytes(len(text) * len(pattern.String()))
	return text, !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// mapped applies a function to a value, or to each element of a list.
func (sh *shell) mapped(v state.Value, change func(state.Value) state.Value) state.Value {
	if v.Kind != state.List {
		return change(v)
	}
	values := elements(v)
	for i, element := range values {
		values[i] = change(element)
	}
	return sh.listOf(values...)
}

func (sh *shell) replace(subject state.Value, args []state.Value, exact bool) state.Value {
	args = append(args, textOf(""), textOf(""))
	sh.mayCall(args[1])
	pattern := sh.pattern(args[0], exact)
	with, isKnown := known(args[1])
	template, simple := replacement(with, pattern)
	return sh.mapped(subject, func(v state.Value) state.Value {
		text, ok := sh.searchable(v, pattern)
		// Go passes over an empty match that follows another match, and .NET does not.
		if !ok || !isKnown || !simple || pattern.MatchString("") && strings.ContainsAny(args[0].Text.Prefix(), "*?{|") {
			return sh.unknown("the result of -replace", v, args[1])
		}
		sh.Budget.SpendBytes(len(text) * len(template))
		return textOf(pattern.ReplaceAllString(text, template))
	})
}

// replacement turns the $1, ${1} and $& of .NET into Go's, and reports whether there is no other use of $.
func replacement(with string, pattern *regexp.Regexp) (template string, ok bool) {
	pieces := strings.Split(strings.ReplaceAll(with, "$&", "${0}"), "$")
	for i, piece := range pieces[1:] {
		rest := strings.TrimLeft(piece, "0123456789")
		group := piece[:len(piece)-len(rest)]
		if braced, found := strings.CutPrefix(piece, "{"); found {
			if group, rest, found = strings.Cut(braced, "}"); !found {
				return "", false
			}
		}
		if pattern == nil || pattern.SubexpIndex(group) < 0 && (len(group) != 1 || int(group[0]-'0') > pattern.NumSubexp()) {
			return "", false
		}
		pieces[i+1] = "{" + group + "}" + rest
	}
	return strings.Join(pieces, "$"), true
}

func (sh *shell) split(subject state.Value, args []state.Value, exact bool) state.Value {
	sh.mayCall(args...)
	var pattern *regexp.Regexp
	most, ok := integer(argumentAt(args, 1))
	if ok && most >= 0 && (len(args) == 1 || len(args) == 2) {
		pattern = sh.pattern(args[0], exact)
	}
	if _, ok := sh.searchable(subject, pattern); !ok || pattern.NumSubexp() > 0 || pattern.MatchString("") {
		return sh.unknown("the result of -split", subject)
	}
	return sh.splitEach(subject, func(text string) []string { return pattern.Split(text, cmp.Or(most, -1)) })
}

func (sh *shell) splitEach(subject state.Value, split func(string) []string) state.Value {
	var parts []state.Value
	for _, v := range elements(subject) {
		text, ok := sh.text(v).Known()
		if !ok {
			parts = append(parts, sh.unknown("the parts of "+sh.text(v).Hole().Cause, v))
			continue
		}
		sh.Budget.Spend(len(text) / 4)
		for _, part := range split(text) {
			parts = append(parts, textOf(part))
		}
	}
	return sh.listOf(parts...)
}

// stringMethod works out the methods of a string, and reports whether it could.
func (sh *shell) stringMethod(object state.Value, name string, args []state.Value) (v state.Value, ok bool) {
	if name == "tostring" && len(args) == 0 && (object.Kind == state.Text || object.Kind == state.Code) {
		return state.TextOf(sh.text(sh.respelled(object))), true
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
	case len(args) == 2 && name == "padleft" && len(texts[1]) == 1 && isIndex(args[0], maxSeries):
		width, _ := integer(args[0])
		return textOf(strings.Repeat(texts[1], max(width-len(text), 0)) + text), true
	case len(args) == 2 && name == "insert" && isIndex(args[0], len(text)+1):
		at, _ := integer(args[0])
		return textOf(text[:at] + texts[1] + text[at:]), true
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
