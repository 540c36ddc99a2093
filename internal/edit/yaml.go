package edit

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"curfew/internal/bounded"
)

const yamlName = "YAML"

// ParseYAML reads one YAML document whose top level is a mapping.
func ParseYAML(text string) (*Document, error) { return newDocument(yamlFormat{}, text) }

type yamlFormat struct{}

func (yamlFormat) brackets() *syntax {
	return &syntax{name: yamlName, comment: "#", separator: ':', key: yamlKey}
}

func yamlKey(name string) string {
	reserved := slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(name))
	if name != "" && strings.Trim(name, keyLetters) == "" && name[0] >= 'A' && !reserved {
		return name
	}
	return new(syntax).inline(name)
}

func (yamlFormat) decode(text string) (document any, err error) {
	if err = bounded.YAML(text, &document); errors.Is(err, bounded.ErrTooComplex) {
		return nil, err
	} else if err != nil {
		if fault, ok := errors.AsType[yaml.Error](err); ok && fault.GetToken() != nil {
			return nil, invalid(yamlName, fault.GetToken().Position.Line)
		}
		return nil, invalid(yamlName, 0)
	}
	return document, nil
}

func (f yamlFormat) parse(text string) (*Node, error) {
	s := &yamlScanner{scanner: scanner{syntax: f.brackets(), text: text}, anchors: map[string]*Node{}}
	for s.skipGap(); s.sees("%"); s.skipGap() {
		s.at = nextLine(text, s.at)
	}
	if s.seesMark("---") {
		s.at += len("---")
	}
	root := s.node(-1, false)
	if s.skipGap(); root.Kind == Empty {
		root.to = lineStart(text, s.at) // where the first key goes
	}
	if s.seesMark("...") {
		s.at += len("...")
	}
	if s.skipGap(); !s.done() {
		s.fail()
	}
	if s.err == nil && root.Kind != Table && root.Kind != Empty {
		return nil, errors.New("the top level is not a mapping")
	}
	return annotate(root, text, true), s.err
}

func (f yamlFormat) insert(d *Document, path Path, depth int, value any) (string, error) {
	container := d.Get(path[:depth]...)
	step := indentStep(d)
	at, indent := nextLine(d.text, container.to), ""
	switch {
	case container.Kind == Empty && depth == 0:
		at = container.to
	case container.Kind == Empty:
		indent = columnOf(d.text, container.start) + step
	default:
		indent = columnOf(d.text, container.last().start)
		at = nextLine(d.text, container.last().to)
	}
	lines := f.lines(nested(path[depth:], value), indent, step)
	return insertLines(d.text, at, lines...), nil
}

// columnOf returns the blanks that lead to the column of an offset.
func columnOf(text string, offset int) string {
	return strings.Repeat(" ", offset-lineStart(text, offset))
}

// indentStep returns how far the document indents what stands under a key.
func indentStep(d *Document) string {
	for _, n := range d.root.Children {
		if len(n.Children) > 0 && !n.bracketed {
			if step := len(columnOf(d.text, n.Children[0].start)) - len(columnOf(d.text, n.start)); step > 0 {
				return strings.Repeat(" ", step)
			}
		}
	}
	return defaultIndent
}

// lines writes a mapping or a list as a block, with a mark on each value.
func (f yamlFormat) lines(value any, indent, step string) []string {
	var lines []string
	if list, ok := value.([]any); ok {
		for _, item := range list {
			lines = append(lines, indent+"- "+f.brackets().inline(item)+" "+lineMark)
		}
	}
	table, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key := indent + yamlKey(name) + ":"
		if below := f.lines(table[name], indent+step, step); len(below) > 0 {
			lines = append(append(lines, key), below...)
		} else {
			lines = append(lines, key+" "+f.brackets().inline(table[name])+" "+lineMark)
		}
	}
	return lines
}

// replace leaves a new list unmarked, since it may hold a person's entries.
func (f yamlFormat) replace(d *Document, old *Node, value any) string {
	text, written := d.text, f.brackets().inline(value)
	if old.Kind == Empty {
		written = " " + written
	}
	onKeyLine := lineStart(text, old.from) == lineStart(text, old.start)
	if list, _ := value.([]any); len(list) == 0 && !old.Managed && onKeyLine {
		end := endOfLine(text, old.to)
		text = splice(text, end, end, " "+lineMark)
	}
	return splice(text, old.from, old.to, written)
}

func (yamlFormat) cut(d *Document, parent, child *Node) string {
	if strings.TrimLeft(d.text[lineStart(d.text, child.start):child.start], " ") == "" {
		return cutLines(d.text, child)
	}
	// The first key of an element shares the line of its dash.
	end := endOfLine(d.text, child.to)
	if len(parent.Children) == 1 {
		return splice(d.text, child.start, end, "{}")
	}
	return splice(d.text, child.start, end, "")
}

func (yamlFormat) disposable(n *Node) bool { return n.Kind == Empty }
