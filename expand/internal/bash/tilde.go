package bash

import (
	"slices"
	"strconv"
	"strings"

	"curfew/ast"
	"curfew/expand/trace"
)

// An evaluated is a part whose value is settled before the word is expanded, as that of a tilde is.
type evaluated struct {
	*ast.Quoted
	value trace.Word
}

// tildes expands a tilde at the start of a word and, in an assignment, after
// the first "=" and after each ":".
func (sh *shell) tildes(parts []ast.Part, assigned bool) []ast.Part {
	if !slices.ContainsFunc(parts, func(p ast.Part) bool { return strings.Contains(leadingText([]ast.Part{p}), "~") }) {
		return parts
	}
	var result []ast.Part
	for i, part := range parts {
		p, ok := part.(*ast.Literal)
		if !ok {
			result = append(result, part)
			continue
		}
		ends, equals, from := "/", -1, 0
		if assigned {
			ends = "/:"
		}
		if assigned && i == 0 && looksAssigned(&ast.Word{Parts: parts}) {
			equals = strings.IndexByte(p.Text, '=')
		}
		for at := range len(p.Text) {
			starts := at == 0 && i == 0 || at > 0 && (at-1 == equals || assigned && p.Text[at-1] == ':')
			if p.Text[at] != '~' || !starts {
				continue
			}
			size := strings.IndexAny(p.Text[at:], ends)
			if size < 0 && i == len(parts)-1 {
				size = len(p.Text) - at
			}
			if size > 0 {
				home := &evaluated{&ast.Quoted{Span: p.Span}, sh.tilde(p.Text[at+1:at+size], p.Span)}
				result, from = append(result, &ast.Literal{Span: p.Span, Text: p.Text[from:at]}, home), at+size
			}
		}
		result = append(result, &ast.Literal{Span: p.Span, Text: p.Text[from:]})
	}
	return result
}

func (sh *shell) tilde(name string, at ast.Span) trace.Word {
	span := sh.Source.Locate(at)
	variable := ""
	switch {
	case name == "":
		variable = "HOME"
	case name == "+" && !sh.posix():
		variable = "PWD"
	case name == "-" && !sh.posix():
		variable = "OLDPWD"
	case name == "+" || name == "-" || strings.ContainsAny(name, ".^") && nameLength(name) == 0:
		return trace.Text("~" + name) // a version range such as ~1.2 names no user
	}
	if _, err := strconv.Atoi(name); err == nil && !sh.posix() {
		if !strings.HasPrefix(name, "-") {
			name = "+" + strings.TrimPrefix(name, "+")
		}
		if use := sh.readStackUse(trace.Texts(name)); !use.unknown && !use.outOfRange() {
			return use.stack[use.index]
		}
	}
	if value := sh.lookup(variable, span); variable != "" && value.Text.Size() > 0 {
		return value.Text
	}
	return trace.Unknown(trace.Hole{Span: span, Cause: "the directory ~" + name, Source: trace.Inherited})
}
