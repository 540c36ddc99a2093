package pip

import (
	"fmt"
	"strings"

	"curfew/expand/trace"
	"curfew/managers/internal/core"
)

// A config is one pip.conf.
type config struct {
	core.File
	call     *core.Call
	sections map[string]section
	certain  bool // pip is sure to read it
}

// A section holds the lines of each key's value.
type section map[string][]string

// get returns a key of a section. Every section that exists inherits from DEFAULT.
func (f config) get(name, key string) core.Values {
	own, exists := f.sections[name]
	lines, ok := own[key]
	if !ok && exists {
		lines, ok = f.sections["DEFAULT"][key]
	}
	if !ok {
		return nil
	}
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if strings.IndexAny(text, `"'`) == 0 || strings.Contains(text, " #") || strings.Contains(text, " ;") {
		f.call.Unreadable(f.Path, "pip takes the quotes or the comment after "+key+" for a part of its value")
	}
	return core.Values{f.Value(key, trace.Text(text))}.UncertainUnless(f.certain)
}

// parseConfig reads the dialect of Python's configparser, which INI libraries do
// not: a line that is indented further than its key continues the value, a colon
// may stand for the equals sign, and only whole lines are comments.
func parseConfig(c *core.Call, file core.File) map[string]section {
	sections := map[string]section{}
	var current section
	var key string
	var keyIndent int
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text), "\n") {
		text := strings.TrimSpace(line)
		indent := strings.Index(line, text)
		end, separator := strings.LastIndexByte(text, ']'), strings.IndexAny(text, "=:")
		switch {
		case text == "" || text[0] == '#' || text[0] == ';':
		case key != "" && indent > keyIndent:
			current[key] = append(current[key], text)
		case text[0] == '[' && end > 1:
			if current, key = sections[text[1:end]], ""; current == nil {
				current = section{}
				sections[text[1:end]] = current
			}
		case current != nil && separator > 0:
			key = strings.ToLower(strings.TrimSpace(text[:separator]))
			key, keyIndent = strings.TrimPrefix(strings.ReplaceAll(key, "_", "-"), "--"), indent
			current[key] = []string{text[separator+1:]}
		default:
			c.Unreadable(file.Path, fmt.Sprintf("line %d is neither a section nor a setting in one", i+1))
			return nil
		}
	}
	return sections
}
