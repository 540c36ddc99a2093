package setup

import (
	"regexp"
	"strings"

	"curfew/internal/edit"
	"curfew/internal/safetext"
)

// Diff returns the planned change of a part as a unified diff that is safe to
// print. Settings hold credentials of any shape, so a string that the change
// leaves as it is shows only under a name that is known to be harmless.
func (p Part) Diff(name string) string {
	before, after := p.Before, p.After
	if strings.HasSuffix(p.Path, ".json") {
		before.Text, after.Text = hideValues(before.Text, after.Text), hideValues(after.Text, before.Text)
	}
	var b strings.Builder
	for line := range strings.Lines(edit.Diff(name, before, after)) {
		for i, piece := range strings.Split(strings.TrimRight(line, "\r\n"), "\t") {
			if i > 0 {
				b.WriteByte('\t')
			}
			b.WriteString(safetext.Escape(safetext.Redact(piece)))
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// hideValues hides the string values of text that stand in other as well, and the service's key.
func hideValues(text, other string) string {
	const quoted = `"(?:[^"\\\n]|\\.)*"`
	// A string, with the name before it if it is a member's value, and the colon after it if it is a name.
	pattern := regexp.MustCompile(`(?:(` + quoted + `)\s*:\s*)?(` + quoted + `)(\s*:)?`)
	kept := map[string]bool{}
	for _, match := range pattern.FindAllStringSubmatch(other, -1) {
		kept[match[2]] = true
	}
	return pattern.ReplaceAllStringFunc(text, func(found string) string {
		match := pattern.FindStringSubmatch(found)
		name, value, isName := match[1], match[2], match[3] != ""
		if isName || !kept[value] && name != `"`+KeyVariable+`"` || isHarmless(name, value) {
			return found
		}
		return strings.TrimSuffix(found, value) + `"…"`
	})
}

func isHarmless(name, value string) bool {
	switch name {
	case `"type"`, `"matcher"`, `"onFailure"`, `"model"`:
		return true
	}
	switch value {
	case `"hook"`, `"mcp"`, `"curfew"`, `"node"`, `"sh"`, `"-c"`:
		return true
	}
	return false
}
