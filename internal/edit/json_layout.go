package edit

import (
	"encoding/json"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	blanks        = " \t\r\n"
	defaultIndent = "  "
)

// A layout says how a new entry of a container is written.
type layout struct {
	ownLine bool
	indent  string // before the entry
	step    string // added for each level inside it
	lineEnd string
}

func (d *JSON) layoutIn(container *hujson.Value) layout {
	l := layout{step: defaultIndent, lineEnd: LineEnd(d.text), ownLine: true}
	if top := entries(&d.root); len(top) > 0 {
		if l.ownLine = strings.Contains(d.inside(&d.root), "\n"); d.indentAt(top[0].start) != "" {
			l.step = d.indentAt(top[0].start)
		}
	}
	l.indent = d.indentAt(container.StartOffset) + l.step
	if list := entries(container); len(list) > 0 {
		l.ownLine = strings.Contains(d.inside(container), "\n")
		if last := list[len(list)-1]; strings.Contains(d.text[container.StartOffset:last.start], "\n") {
			l.indent = d.indentAt(last.start)
		}
	}
	return l
}

func (l layout) encode(value any) (string, error) {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if l.ownLine {
		encoder.SetIndent(l.indent, l.step)
	}
	err := encoder.Encode(value)
	return strings.ReplaceAll(strings.TrimSuffix(b.String(), "\n"), "\n", l.lineEnd), err
}

// entry returns the text of a new entry with the space before it. An element has no name.
func (l layout) entry(name *string, value any) (string, error) {
	lead, colon := "", ":"
	if l.ownLine {
		lead, colon = l.lineEnd+l.indent, ": "
	}
	if name != nil {
		quoted, err := l.encode(*name)
		if err != nil {
			return "", err
		}
		lead += quoted + colon
	}
	text, err := l.encode(value)
	return lead + text, err
}

func (d *JSON) replace(container, old *hujson.Value, value any) error {
	text, err := d.layoutIn(container).encode(value)
	if err != nil {
		return err
	}
	return d.load(splice(d.text, old.StartOffset, old.EndOffset, text))
}

// insert adds an entry after the container's last one and after its last comment.
func (d *JSON) insert(container *hujson.Value, name *string, value any) error {
	l := d.layoutIn(container)
	added, err := l.entry(name, value)
	if err != nil {
		return err
	}
	closing := container.EndOffset - 1
	at := len(strings.TrimRight(d.text[:closing], blanks))
	list := entries(container)
	if len(list) == 0 {
		if l.ownLine && !strings.Contains(d.text[at:closing], "\n") {
			return d.load(splice(d.text, at, closing, added+l.lineEnd+d.indentAt(container.StartOffset)))
		}
		return d.load(splice(d.text, at, at, added))
	}
	last := list[len(list)-1].value
	if d.commaAfter(last) >= 0 {
		return d.load(splice(d.text, at, at, added+","))
	}
	return d.load(splice(splice(d.text, at, at, added), last.EndOffset, last.EndOffset, ","))
}

// cut takes out one entry with its comma. It undoes insert to the byte.
func (d *JSON) cut(container *hujson.Value, index int) error {
	list := entries(container)
	text, start, end := d.text, list[index].start, list[index].value.EndOffset
	comma := d.commaAfter(list[index].value)
	if comma >= 0 {
		text = splice(text, comma, comma+1, "")
	}
	before := strings.TrimRight(text[:start], blanks)
	after := strings.TrimLeft(text[end:], " \t")
	endsLine := after[0] == '\r' || after[0] == '\n'
	if comma >= 0 && !endsLine || !endsLine && strings.Contains(text[len(before):start], "\n") {
		text = text[:start] + after // what follows takes the entry's place, and never joins a comment above
	} else {
		text = before + text[end:]
	}
	if comma < 0 && index > 0 {
		comma = d.commaAfter(list[index-1].value)
		text = splice(text, comma, comma+1, "")
	}
	return d.load(text)
}

// commaAfter returns the offset of the comma that follows a value, or -1.
func (d *JSON) commaAfter(value *hujson.Value) int {
	if at := value.EndOffset + len(value.AfterExtra); d.text[at] == ',' {
		return at
	}
	return -1
}

// inside returns the text between a container's brackets.
func (d *JSON) inside(container *hujson.Value) string {
	return d.text[container.StartOffset+1 : container.EndOffset-1]
}

// indentAt returns the indentation of the line that holds an offset.
func (d *JSON) indentAt(offset int) string {
	line := d.text[strings.LastIndexByte(d.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func splice(text string, start, end int, with string) string { return text[:start] + with + text[end:] }
