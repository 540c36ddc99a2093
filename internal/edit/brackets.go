package edit

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

const defaultIndent = "  "

// A layout says how a new entry of a container in brackets is written.
type layout struct {
	*syntax
	ownLine bool
	tight   bool   // no blank follows a comma or a colon
	indent  string // before the entry
	step    string // added for each level inside it
	lineEnd string
}

func (d *Document) layoutIn(container *Node) layout {
	l := layout{syntax: d.format.brackets(), step: defaultIndent, lineEnd: LineEnd(d.text)}
	if l.ownLine = l.key == nil; l.ownLine && len(d.root.Children) > 0 {
		l.ownLine = strings.Contains(d.inside(d.root), "\n")
		l.tight = !l.ownLine
		if first := indentAt(d.text, d.root.Children[0].start); first != "" {
			l.step = first
		}
	}
	l.indent = indentAt(d.text, container.from) + l.step
	if len(container.Children) > 0 || l.key != nil {
		l.ownLine = strings.Contains(d.inside(container), "\n")
	}
	if len(container.Children) > 0 && strings.Contains(d.text[container.from:container.last().start], "\n") {
		l.indent = indentAt(d.text, container.last().start)
	}
	return l
}

func (l layout) encode(value any) (string, error) {
	if l.key != nil {
		return l.inline(value), nil
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if l.ownLine {
		encoder.SetIndent(l.indent, l.step)
	}
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", l.lineEnd), err
}

// inline writes a value on one line of TOML or YAML, whose scalars include JSON's.
func (s *syntax) inline(value any) string {
	var parts []string
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			parts = append(parts, s.inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, s.key(name)+s.assignment()+s.inline(v[name]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		text, _ := json.Marshal(v) // a scalar always has a form
		return string(text)
	}
}

func (s *syntax) assignment() string {
	if s.separator == '=' {
		return " = "
	}
	return ": "
}

// entry returns the text of a new entry with the space before it. An element has no name.
func (l layout) entry(name *string, value any, first bool) (string, error) {
	lead, assignment := "", l.assignment()
	switch {
	case l.ownLine:
		lead = l.lineEnd + l.indent
	case l.tight:
		assignment = ":"
	case !first:
		lead = " "
	}
	if name != nil && l.key != nil {
		lead += l.key(*name) + assignment
	} else if name != nil {
		quoted, _ := l.encode(*name) // a string always has a form
		lead += quoted + assignment
	}
	text, err := l.encode(value)
	return lead + text, err
}

// insertInBrackets adds an entry after the container's last one and after its last comment.
func (d *Document) insertInBrackets(container *Node, name *string, value any) (string, error) {
	l := d.layoutIn(container)
	added, err := l.entry(name, value, len(container.Children) == 0)
	closing := container.to - 1
	at := len(strings.TrimRight(d.text[:closing], blanks))
	switch {
	case len(container.Children) > 0 && d.commaAfter(container.last()) >= 0:
		return splice(d.text, at, at, added+","), err
	case len(container.Children) > 0:
		end := container.last().to
		return splice(splice(d.text, at, at, added), end, end, ","), err
	case l.ownLine && !strings.Contains(d.text[at:closing], "\n"):
		return splice(d.text, at, closing, added+l.lineEnd+indentAt(d.text, container.from)), err
	default:
		return splice(d.text, at, at, added), err
	}
}

// cutFromBrackets takes out one entry with its comma. It undoes insertInBrackets to the byte.
func (d *Document) cutFromBrackets(container *Node, index int) string {
	entry := container.Children[index]
	text, start, end := d.text, entry.start, entry.to
	comma := d.commaAfter(entry)
	if comma >= 0 {
		text = splice(text, comma, comma+1, "")
	}
	before := strings.TrimRight(text[:start], blanks)
	after := strings.TrimLeft(text[end:], spaces)
	endsLine := after[0] == '\r' || after[0] == '\n'
	if comma >= 0 && !endsLine || !endsLine && strings.Contains(text[len(before):start], "\n") {
		if after[0] == '#' && start == len(before) {
			after = " " + after // YAML wants a blank before a comment
		}
		text = text[:start] + after // what follows takes the entry's place, and never joins a comment above
	} else {
		text = before + text[end:]
	}
	if comma < 0 && index > 0 {
		comma = d.commaAfter(container.Children[index-1])
		text = splice(text, comma, comma+1, "")
	}
	return text
}

// commaAfter returns the offset of the comma that follows a value, or -1.
func (d *Document) commaAfter(n *Node) int {
	s := scanner{syntax: d.format.brackets(), text: d.text, at: n.to}
	if s.skipGap(); s.sees(",") {
		return s.at
	}
	return -1
}

// inside returns the text between a container's brackets.
func (d *Document) inside(container *Node) string { return d.text[container.from+1 : container.to-1] }
