package bash

import (
	"slices"
	"strings"
	"unicode/utf8"

	"curfew/ast"
	"curfew/expand/internal/programs"
	"curfew/expand/internal/state"
	"curfew/expand/trace"
)

// An edit changes known text, and reports whether it could.
type edit func(text string) (string, bool)

// maxEdited is the length of the longest text that a pattern is tried on piece by piece.
const maxEdited = 512

// operate applies an operator that changes a value's text.
func (sh *shell) operate(p *ast.Param, value parameter, span trace.Span) parameter {
	var change edit
	switch op := string(p.Op); op[0] {
	case '#', '%':
		change = trimming(sh.compile(sh.pattern(p.Args[0])), op[0] == '%', len(op) == 2)
	case '/':
		change = sh.replacing(p)
	case '^', ',':
		change = sh.recasing(p)
	case ':':
		if change = sh.slicing(p, &value, span); change == nil {
			return value
		}
	case '@':
		return sh.transform(literalOf(p.Args[0]), value, span)
	default:
		return value
	}
	return edited(value, change, span)
}

func edited(value parameter, change edit, span trace.Span) parameter {
	value.words = slices.Clone(value.words)
	for i, word := range value.words {
		text, ok := word.Known()
		if ok {
			text, ok = change(text)
		}
		if value.words[i] = trace.Text(text); !ok {
			hole := trace.Hole{Span: span, Cause: "an edited value", Source: state.SourceOf(word), Splits: word.Splits()}
			if word.Hole() != nil {
				hole.Cause = word.Hole().Cause
			}
			value.words[i] = trace.Unknown(hole)
		}
	}
	return value
}

func unknownEdit(string) (string, bool) { return "", false }

// cuts returns the places between the characters of a text, its ends included.
func cuts(text string, backwards bool) (places []int) {
	for i := range text {
		places = append(places, i)
	}
	if places = append(places, len(text)); backwards {
		slices.Reverse(places)
	}
	return places
}

// trimming removes the shortest or the longest match from one end.
func trimming(matches matcher, fromEnd, longest bool) edit {
	return func(text string) (string, bool) {
		if matches == nil || len(text) > 8*maxEdited {
			return "", false
		}
		for _, at := range cuts(text, fromEnd != longest) {
			if fromEnd && matches(text[at:]) {
				return text[:at], true
			}
			if !fromEnd && matches(text[:at]) {
				return text[at:], true
			}
		}
		return text, true
	}
}

// replacing is ${x/pattern/text} and its kin.
func (sh *shell) replacing(p *ast.Param) edit {
	pattern := sh.pattern(p.Args[0])
	var with []chunk
	if len(p.Args) > 1 {
		with = sh.expand(p.Args[1].Parts, false)
	}
	// An unquoted & stands for the match in bash 5.2, and for itself before.
	replacement, known := flatten(with).Known()
	matches := sh.compile(pattern)
	if matches == nil || !known || sh.option("nocasematch") || slices.ContainsFunc(with, func(c chunk) bool { return c.role != quoted && strings.ContainsAny(c.text, `&\`) }) {
		return unknownEdit
	}
	return func(text string) (string, bool) {
		sh.Budget.SpendBytes(len(text) * (1 + len(replacement)))
		switch {
		case p.Op == "/#":
			if rest, ok := trimming(matches, false, true)(text); !ok || rest != text || matches("") {
				return replacement + rest, ok
			}
		case p.Op == "/%":
			if rest, ok := trimming(matches, true, true)(text); !ok || rest != text || matches("") {
				return rest + replacement, ok
			}
		case pattern.text == "":
		case pattern.isPlain() && p.Op == "//":
			return strings.ReplaceAll(text, pattern.unescaped(), replacement), true
		case pattern.isPlain():
			return strings.Replace(text, pattern.unescaped(), replacement, 1), true
		default:
			return replaceMatches(text, matches, replacement, p.Op == "//")
		}
		return text, true
	}
}

func replaceMatches(text string, matches matcher, replacement string, all bool) (string, bool) {
	if len(text) > maxEdited/4 || text == "" {
		return text, text == "" && !matches("")
	}
	var b strings.Builder
	for text != "" {
		rest, _ := trimming(matches, false, true)(text)
		if rest == text {
			_, size := utf8.DecodeRuneInString(text)
			b.WriteString(text[:size])
			text = text[size:]
			continue
		}
		if b.WriteString(replacement); !all {
			return b.String() + rest, true
		}
		text = rest
	}
	return b.String(), true
}

// recasing is ${x^}, ${x^^}, ${x,} and ${x,,}.
func (sh *shell) recasing(p *ast.Param) edit {
	recase := strings.ToUpper
	if p.Op[0] == ',' {
		recase = strings.ToLower
	}
	only := sh.pattern(p.Args[0])
	matches := sh.compile(only)
	if matches == nil {
		return unknownEdit
	}
	return func(text string) (string, bool) {
		var b strings.Builder
		for i, r := range text {
			if c := string(r); (i == 0 || len(p.Op) == 2) && (only.text == "" || matches(c)) {
				b.WriteString(recase(c))
			} else {
				b.WriteString(c)
			}
		}
		return b.String(), utf8.ValidString(text)
	}
}

// slicing is ${x:offset:length}. It slices a list itself, and returns nil then.
func (sh *shell) slicing(p *ast.Param, value *parameter, span trace.Span) edit {
	offset, length := sh.calculate(sh.text(p.Args[0])), number{1 << 40, true}
	if len(p.Args) > 1 {
		length = sh.calculate(sh.text(p.Args[1]))
	}
	known := offset.known && length.known && !value.sparse
	if !value.list {
		return func(text string) (string, bool) {
			return string(slice([]rune(text), offset.value, length.value)), known && utf8.ValidString(text)
		}
	}
	words := value.words
	if p.Index == nil { // the arguments are counted from $0
		words = append(sh.read(target{name: "0"}, span).words, words...)
	}
	skipped := words[:min(max(offset.value, 0), int64(len(words)))]
	if len(p.Args) > 1 || offset.value < 0 {
		skipped = words
	}
	if value.words = slice(words, offset.value, length.value); !known || slices.ContainsFunc(skipped, trace.Word.Splits) {
		value.words = []trace.Word{trace.Unknown(trace.Hole{Span: span, Cause: "a part of a list", Source: state.SourceOf(words...), Splits: true})}
	}
	return nil
}

func slice[Element rune | trace.Word](all []Element, offset, length int64) []Element {
	size := int64(len(all))
	if offset < 0 {
		offset += size
	}
	end := size + length
	if length >= 0 {
		end = offset + min(length, size)
	}
	if offset < 0 || offset > min(end, size) {
		return nil
	}
	return all[offset:min(end, size)]
}

// transform is ${x@Q} and its kin.
func (sh *shell) transform(letter string, value parameter, span trace.Span) parameter {
	switch letter {
	case "U":
		return edited(value, func(text string) (string, bool) { return strings.ToUpper(text), true }, span)
	case "L":
		return edited(value, func(text string) (string, bool) { return strings.ToLower(text), true }, span)
	case "Q":
		value.words = slices.Clone(value.words)
		for i, word := range value.words {
			value.words[i] = programs.Quote(word, trace.Bash)
		}
		return value
	case "P": // a prompt may run commands
		value.words = slices.Clone(value.words)
		for i, word := range value.words {
			if value.words[i] = sh.expandText(word); strings.Contains(word.String(), `\`) {
				value.words[i] = sh.Hole("a prompt", trace.Computed)
			}
		}
		return value
	}
	return edited(value, unknownEdit, span)
}
