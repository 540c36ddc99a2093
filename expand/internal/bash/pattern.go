package bash

import (
	"regexp"
	"strings"

	"curfew/ast"
	"curfew/expand/trace"
)

// A pattern is the text of a shell pattern, with a backslash before each
// special byte that was quoted.
type pattern struct {
	text  string
	known bool
}

const specialBytes = `\*?[]()|!@+^-`

func (sh *shell) pattern(word *ast.Word) pattern { return patternOf(sh.expand(word.Parts, false)) }

func patternOf(chunks []chunk) pattern {
	var b strings.Builder
	for _, c := range chunks {
		if c.hole != nil {
			return pattern{}
		}
		for i := range len(c.text) {
			if c.role == quoted && strings.IndexByte(specialBytes, c.text[i]) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(c.text[i])
		}
	}
	return pattern{b.String(), true}
}

// isPlain reports whether the pattern matches nothing but its own text.
func (p pattern) isPlain() bool {
	for i := 0; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case '*', '?', '(':
			return false
		case '[':
			if bracketSize(p.text[i:]) > 0 {
				return false
			}
		}
	}
	return true
}

func (p pattern) unescaped() string {
	var b strings.Builder
	for i := 0; i < len(p.text); i++ {
		if p.text[i] == '\\' && i+1 < len(p.text) {
			i++
		}
		b.WriteByte(p.text[i])
	}
	return b.String()
}

func (sh *shell) matches(subject trace.Word, p pattern) truth {
	text, known := subject.Known()
	switch {
	case p.known && p.text == "*":
		return yes
	case !known || sh.option("nocasematch"):
		return maybe
	}
	if matcher := sh.compile(p); matcher != nil {
		return truthOf(matcher(text))
	}
	return maybe
}

// A matcher reports whether a whole text matches.
type matcher func(text string) bool

// compile returns nil for a pattern that is unknown, or has no regular expression.
func (sh *shell) compile(p pattern) matcher {
	if !p.known {
		return nil
	}
	if p.isPlain() {
		plain := p.unescaped()
		return func(text string) bool { return text == plain }
	}
	sh.Budget.Spend(10 + len(p.text))
	source, ok := translate(p.text)
	re, err := regexp.Compile("^(?s:" + source + ")$")
	if !ok || err != nil {
		return nil
	}
	return func(text string) bool {
		sh.Budget.SpendBytes(len(text) * (1 + len(p.text)/8))
		return re.MatchString(text)
	}
}

// translate turns a pattern into a regular expression. !(…) has none.
func translate(text string) (source string, ok bool) {
	var b strings.Builder
	var groups []string // how each open group ends
	for i := 0; i < len(text); i++ {
		c, opens := text[i], strings.HasPrefix(text[i+1:], "(")
		switch {
		case opens && c == '!':
			return "", false
		case opens && strings.IndexByte("?*+@", c) >= 0:
			groups = append(groups, strings.TrimSuffix(")"+string(c), "@"))
			b.WriteString("(?:")
			i++
		case c == ')' && len(groups) > 0:
			b.WriteString(groups[len(groups)-1])
			groups = groups[:len(groups)-1]
		case c == '|' && len(groups) > 0:
			b.WriteByte('|')
		case c == '*':
			b.WriteString(".*")
		case c == '?':
			b.WriteByte('.')
		case c == '[' && bracketSize(text[i:]) > 0:
			size := bracketSize(text[i:])
			b.WriteString(translateBracket(text[i+1 : i+size-1]))
			i += size - 1
		default:
			if c == '\\' && i+1 < len(text) {
				i++
			}
			b.WriteString(regexp.QuoteMeta(text[i : i+1]))
		}
	}
	return b.String(), true
}

// bracketSize returns the length of the […] that text starts with, or 0 if it is not closed.
func bracketSize(text string) int {
	const longest = 256 // keeps a run of "[" from taking quadratic time
	i := 1
	if strings.HasPrefix(text[i:], "!") || strings.HasPrefix(text[i:], "^") {
		i++
	}
	for first := i; i < min(len(text), longest); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], "[:"):
			i += max(strings.Index(text[i:min(len(text), longest)], ":]")+1, 0)
		case text[i] == ']' && i > first:
			return i + 1
		}
	}
	return 0
}

func translateBracket(inside string) string {
	var b strings.Builder
	b.WriteByte('[')
	for i := 0; i < len(inside); i++ {
		switch c := inside[i]; {
		case i == 0 && c == '!':
			b.WriteByte('^')
		case c == '\\' && i+1 < len(inside):
			if i++; strings.IndexByte(specialBytes, inside[i]) >= 0 {
				b.WriteByte('\\')
			}
			b.WriteByte(inside[i])
		default:
			b.WriteByte(c)
		}
	}
	b.WriteByte(']')
	return b.String()
}
