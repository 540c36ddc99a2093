package cmd

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"curfew/expand/trace"
)

// percent expands what starts at a percent sign of a line, before it is parsed.
// The command starts at an offset of the source, which is negative if it is not there.
func (sh *shell) percent(line string, at, offset int) (text string, width int) {
	rest := line[at+1:]
	if line[at] != '%' {
		if sh.reread || sh.Source.Hole == nil {
			return markEdge, 1
		}
		return sh.mark(*sh.Source.Hole), 1
	}
	if sh.batch != nil && rest != "" {
		switch c := rest[0]; {
		case c == '%':
			return "%", 2
		case c == '*':
			return sh.batch.all, 2
		case isDigit(c):
			return sh.parameter(int(c - '0')), 2
		case c == '~':
			if modifiers, name, width := cutModifiers(rest, func(r rune) bool { return r < 0x80 && isDigit(byte(r)) }); width > 0 {
				return sh.modifiedParameter(int(name-'0'), modifiers), 1 + width
			}
		}
	}
	return sh.reference(line, at, offset)
}

func (sh *shell) modifiedParameter(n int, modifiers string) string {
	value := sh.parameter(n)
	if n == 0 && modifiers != "" && value == sh.batch.name {
		value = sh.batch.path
	}
	return sh.modified(value, modifiers)
}

// reference expands %NAME% or !NAME!, with what may follow a colon in it. A
// batch file drops what refers to nothing, and a command line keeps it.
func (sh *shell) reference(line string, at, offset int) (text string, width int) {
	sign := line[at : at+1]
	body, _, closed := strings.Cut(line[at+1:], sign)
	name, edit, _ := strings.Cut(body, ":")
	if edit == "" {
		name = body
	}
	value, defined := "", false
	if closed && !isKnown(body) && looksLikeName(strings.ReplaceAll("_"+name, markEdge, "")) {
		return sh.unknown("a variable whose name is not known", trace.Computed), len(body) + 2
	}
	if closed && name != "" && !sh.isLoopVariables(line, name) {
		value, defined = sh.lookup(name, sh.locate(sign+body+sign, offset))
	}
	if defined {
		if edited, ok := sh.edited(value, edit); ok {
			return edited, len(body) + 2
		}
	}
	switch {
	case sh.batch == nil:
		return sign, 1
	case !closed || defined:
		return "", 1
	case edit != "":
		return "", len(name) + 2
	}
	return "", len(body) + 2
}

// locate returns where text first stands from an offset of the source on.
func (sh *shell) locate(text string, offset int) trace.Span {
	const reach = 1024
	if offset < 0 {
		return sh.Span
	}
	if !sh.Source.Exact {
		return sh.Source.Span
	}
	ahead := sh.Source.Text[offset:min(offset+reach, len(sh.Source.Text))]
	if at := strings.Index(ahead, text); at >= 0 {
		return sh.Source.Locate(trace.Span{Start: offset + at, End: offset + at + len(text)})
	}
	return sh.Source.Span
}

// isLoopVariables reports whether the "name" of %a_%b is just what lies between two loop variables.
func (sh *shell) isLoopVariables(line, name string) bool {
	if sh.batch != nil || strings.Trim(name[1:], "_()-") != "" || sh.State.Get(sh.knownKey(name)) != nil {
		return false
	}
	sh.Budget.SpendBytes(len(line))
	for rest, found := line, true; found; {
		_, rest, found = strings.Cut(rest, " %"+name[:1]+" ")
		if _, declares := cutPrefixFold(strings.TrimLeft(rest, blanks), "in"); declares {
			return true
		}
	}
	return false
}

// looksLikeName reports whether a variable that the line has not set may be one
// that it inherits. Text between two unrelated percent signs is not.
func looksLikeName(name string) bool {
	return name != "" && !isDigit(name[0]) && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_()-", r)
	})
}

// edited applies ~1,2 or a=b to a value, and reports whether the edit is one of those.
func (sh *shell) edited(value, edit string) (string, bool) {
	bounds, isSubstring := strings.CutPrefix(edit, "~")
	old, replacement, isReplacement := strings.Cut(edit, "=")
	switch {
	case edit == "":
		return value, true
	case !isSubstring && (!isReplacement || old == ""):
		return "", false
	case !isKnown(value):
		return sh.partOf(value), true
	case isSubstring:
		sh.Budget.SpendBytes(4 * len(value))
		return substring([]rune(value), bounds)
	}
	return sh.replaced(value, old, replacement), true
}

func substring(value []rune, bounds string) (string, bool) {
	first, second, hasLength := strings.Cut(bounds, ",")
	start, err := strconv.ParseInt(cmp.Or(strings.TrimSpace(first), "0"), 0, 32)
	length, lengthErr := strconv.ParseInt(cmp.Or(strings.TrimSpace(second), "0"), 0, 32)
	if err != nil || lengthErr != nil {
		return "", false
	}
	size := int64(len(value))
	if start < 0 {
		start = max(0, size+start)
	}
	end := size
	if length < 0 {
		end += length
	} else if hasLength {
		end = min(size, start+length)
	}
	if start >= end {
		return "", true
	}
	return string(value[start:end]), true
}

// replaced replaces each old in any case. With a star before it, old stands for
// all up to its first occurrence.
func (sh *shell) replaced(value, old, replacement string) string {
	old, toFirst := strings.CutPrefix(old, "*")
	sh.Budget.SpendBytes(len(value) * (1 + len(old)/8))
	var b strings.Builder
	for value != "" && old != "" {
		rest, found := cutPrefixFold(value, old)
		switch {
		case found && toFirst:
			return replacement + rest
		case found:
			sh.Budget.SpendBytes(8 * len(replacement))
			b.WriteString(replacement)
		default:
			b.WriteByte(value[0])
			rest = value[1:]
		}
		value = rest
	}
	return b.String() + value
}
