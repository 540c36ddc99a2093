package spec

import (
	"slices"
	"strings"
)

// MayApply reports whether a Python requirement can apply when its dependent is
// installed with the given extras, in some environment. Of its marker only the
// tests of "extra" are decided; a marker that cannot be read applies.
func (s Spec) MayApply(extras []string) bool {
	if s.Marker == "" {
		return true
	}
	tokens := markerTokens(s.Marker)
	return slices.ContainsFunc(append([]string{""}, extras...), func(extra string) bool {
		m := marker{tokens, extra}
		return m.either() || len(m.tokens) > 0
	})
}

func markerTokens(text string) (tokens []string) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		token := text[:1]
		switch c := rune(text[0]); {
		case c == '"' || c == '\'':
			quoted, _, _ := strings.Cut(text[1:], token)
			token = text[:min(len(text), len(quoted)+2)]
		case isAlnum(c):
			token, _ = cutWhile(text, func(c rune) bool { return isAlnum(c) || c == '_' || c == '.' })
		case strings.HasPrefix(text[1:], "="):
			token = text[:2]
		}
		tokens, text = append(tokens, token), text[len(token):]
	}
	return tokens
}

// A marker is evaluated with every unknown test as true. Markers have no
// negation, so the result is true if any environment can make it so.
type marker struct {
	tokens []string
	extra  string
}

func (m *marker) accept(token string) bool {
	if len(m.tokens) == 0 || m.tokens[0] != token {
		return false
	}
	m.tokens = m.tokens[1:]
	return true
}

func (m *marker) either() bool {
	value := m.both()
	for m.accept("or") {
		value = m.both() || value
	}
	return value
}

func (m *marker) both() bool {
	value := m.test()
	for m.accept("and") {
		value = m.test() && value
	}
	return value
}

func (m *marker) test() bool {
	if m.accept("(") {
		value := m.either()
		return !m.accept(")") || value
	}
	end := slices.IndexFunc(m.tokens, func(t string) bool { return t == "and" || t == "or" || t == ")" })
	if end < 0 {
		end = len(m.tokens)
	}
	words := m.tokens[:end]
	m.tokens = m.tokens[end:]
	side := slices.Index(words, "extra")
	if len(words) != 3 || words[1] != "==" || side < 0 {
		return true
	}
	return normalizePythonName(strings.Trim(words[2-side], `"'`)) == m.extra
}
