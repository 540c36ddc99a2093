package powershell

import (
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
	if !ok || len(text) > maxPattern || strings.Contains(text, "[:") || strings.Contains(text, "-[") || strings.Contains(text, "(?<") {
		return nil
	}
	if sh.Budget.Spend(50 + len(text) + 1000*strings.Count(text, "{")); !exact {
		text = "(?i)" + text
	}
	compiled, _ := regexp.Compile(text)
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

// replacement turns the $1 of .NET into Go's ${1}, and reports whether there is no other use of $.
func replacement(with string, pattern *regexp.Regexp) (template string, ok bool) {
	pieces := strings.Split(with, "$")
	for i, piece := range pieces[1:] {
		if digits := len(piece) - len(strings.TrimLeft(piece, "0123456789")); digits != 1 || pattern == nil || int(piece[0]-'0') > pattern.NumSubexp() {
			return "", false
		}
		pieces[i+1] = "{" + piece[:1] + "}" + piece[1:]
	}
	return strings.Join(pieces, "$"), true
}

func (sh *shell) split(subject state.Value, args []state.Value, exact bool) state.Value {
	sh.mayCall(args...)
	var pattern *regexp.Regexp
	if len(args) == 1 {
		pattern = sh.pattern(args[0], exact)
	}
	if _, ok := sh.searchable(subject, pattern); !ok || pattern.NumSubexp() > 0 || pattern.MatchString("") {
		return sh.unknown("the result of -split", subject)
	}
	return sh.splitEach(subject, func(text string) []string { return pattern.Split(text, -1) })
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
